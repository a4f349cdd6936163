"""Writing SLEAP projects through sleap-io, with a video for each sequence."""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from trackscore.errors import InputError, needing_extra
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.tracks.geometry import _rle
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Poses, Skeleton
from trackscore.tracks.labelled import NEGATIVE_FRAMES
from trackscore.tracks.rows import Rows
from trackscore.wording import storable

_VIDEO_SUFFIX = ".mp4"


def _write(sequences: Mapping[str, Rows], losses: Losses) -> bytes:
    with needing_extra("poses", "Writing a .slp file"):
        import sleap_io as sio  # type: ignore[import-untyped]
    if len({rows.geometry.kind for rows in sequences.values() if len(rows)}) > 1:
        raise InputError(
            "Some sequences hold masks and others poses, and only one kind is read from a SLEAP project. "
            "Write a folder: end -o with a slash."
        )
    videos: list[Any] = []
    frames: list[Any] = []
    tracks: dict[str, Any] = {}
    skeletons: dict[Skeleton, Any] = {}
    for name, rows in sequences.items():
        videos.append(video := _video(sio, name or "sequence", rows))
        empty = np.setdiff1d(rows.origin.facts.get(NEGATIVE_FRAMES, ()), rows.frames()).tolist()
        frames.extend(sio.LabeledFrame(video, frame, is_negative=True) for frame in empty if frame >= 0)
        for each in rows.ids.used():
            tracks.setdefault(each, sio.Track(storable(each)))
        owners = [*map(tracks.get, rows.ids.texts()), None]
        details: list[dict[str, Any]] = [{"track": owners[code]} for code in rows.ids.codes.tolist()]
        if rows.score is not None:
            with np.errstate(over="ignore"):
                rounded = (rows.score.astype(np.float32) != rows.score) & ~np.isnan(rows.score)
            losses.add("Scores are rounded to single precision", rounded.sum())
            details = [
                each | {"score": score} for each, score in zip(details, rows.score.tolist(), strict=True)
            ]
        if isinstance(rows.geometry, Poses):
            part, held = "instances", list(_instances(sio, rows.geometry, details, skeletons))
        elif isinstance(rows.geometry, Masks):
            part, held = "masks", list(_masks(sio, rows.geometry, details))
        else:
            continue
        starts = rows.starts(rows.frames()).tolist()
        for frame, start, end in zip(rows.frames().tolist(), starts, starts[1:], strict=False):
            frames.append(sio.LabeledFrame(video, frame, **{part: held[start:end]}))
    labels = sio.Labels(frames, videos, list(skeletons.values()), list(tracks.values()))
    with tempfile.TemporaryDirectory() as folder:
        sio.save_slp(labels, str(draft := Path(folder, "draft.slp")), verbose=False)
        return draft.read_bytes()


def _video(sio: Any, name: str, rows: Rows) -> Any:
    """The file is never opened. SLEAP asks where it is."""
    filename = storable(name) + _VIDEO_SUFFIX
    metadata: dict[str, Any] = {"type": "MediaVideo", "filename": filename, "fps": rows.origin.frame_rate}
    size = rows.origin.image_size
    if isinstance(rows.geometry, Masks) and len(rows):
        size = rows.geometry.sizes.max(axis=0)[::-1].tolist()
    if size:
        length = max(rows.origin.length or 0, int(rows.frame.max(initial=0)) + 1)
        metadata["shape"] = [length, round(size[1]), round(size[0]), 3]
    return sio.Video(filename, backend_metadata=metadata, open_backend=False)


def _instances(
    sio: Any, poses: Poses, details: list[dict[str, Any]], skeletons: dict[Skeleton, Any]
) -> Iterator[Any]:
    key = Skeleton(poses.names, poses.skeleton.edges)
    if key not in skeletons:
        edges = [(poses.names[first], poses.names[second]) for first, second in key.edges]
        skeletons[key] = sio.Skeleton(list(poses.names), edges)
    for points, scores, each in zip(poses.values, poses.node_scores_or_nan(), details, strict=True):
        if "score" in each or poses.node_scores is not None:
            yield sio.PredictedInstance.from_numpy(
                points, skeletons[key], scores, **({"score": np.nan} | each)
            )
        else:
            yield sio.Instance.from_numpy(points, skeletons[key], **each)


def _masks(sio: Any, masks: Masks, details: list[dict[str, Any]]) -> Iterator[Any]:
    """COCO's runs go down the columns, and SLEAP's along the rows."""
    for counts, (height, width), each in zip(masks.counts, masks.sizes.tolist(), details, strict=True):
        lengths = np.diff(_rle.spans(counts).ravel(), prepend=0, append=height * width)
        image = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(width, height).T
        kind = sio.PredictedSegmentationMask if "score" in each else sio.UserSegmentationMask
        yield kind.from_numpy(image, **each)


SLEAP = Target(
    "sleap",
    "a SLEAP project",
    suffixes=(".slp",),
    read_as="sleap",
    write=_write,
    shapes=(Poses.kind, Masks.kind),
    holds=frozenset({"score", "words as ids", "frame rate", "negative frames", "image size"}),
    first_frame=0,
    several=True,
    is_text=False,
)
