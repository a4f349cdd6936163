"""SLEAP projects, from `.slp` files or as sleap-io's `Labels`. No video is opened."""

from dataclasses import replace
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Ints
from trackscore.errors import InputError, needing_extra
from trackscore.formats.files.hdf import open_hdf
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.sleap.annotations import Annotations, places_in
from trackscore.formats.sleap.format import SUPERSEDED
from trackscore.formats.sleap.masks import masks_of
from trackscore.formats.sleap.poses import poses_of, stored_poses
from trackscore.formats.sleap.videos import corner, image_size, places_of_videos, video_paths
from trackscore.tracks.building import build_rows
from trackscore.tracks.duplicates import settle_duplicates
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.labelled import NEGATIVE_FRAMES
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import quoted

_UNSCORED = ("centroids", "bboxes", "rois", "label_images")


def read_sleap(input_path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    """The rows of every listed video, by its path without the suffix."""
    with needing_extra("poses", "Reading a .slp file"):
        from sleap_io import load_slp  # type: ignore[import-untyped]
    with open_hdf(input_path, "a SLEAP project", _is_read) as file:
        labels = load_slp(file.filename, open_videos=False, lazy=True)
        # Only a full load links masks to their instances.
        if labels.masks:
            _refuse_renumbered_videos(labels, str(input_path))
            labels = load_slp(file.filename, open_videos=False)
        return read_project(labels, options, str(input_path))


def _refuse_renumbered_videos(labels: Any, where: str) -> None:
    """A full load follows a package's own numbers for its videos only if it may open them."""
    store = _store(labels)
    numbers = np.empty(0, dtype=np.int64) if store is None else store.frames_data["video"].astype(np.int64)
    if (places_of_videos(numbers, labels.videos) != numbers).any():
        raise InputError(
            f"{where}: the project holds masks of some of a package's videos, which sleap-io reads only by "
            "opening them. In Python, give sleap_io.load_slp(path) in place of the path."
        )


def _store(labels: Any) -> Any:
    """A lazy project's arrays, which are read many times faster than an object for each instance.

    They are private to sleap-io, so a test holds what is read from them equal to what its objects give.
    """
    return getattr(labels, "_lazy_store", None)


def _is_read(dataset: str) -> bool:
    """Embedded frames and label images stay packed, and may be far larger than the rest."""
    return not dataset.endswith("/video") and dataset != "label_image_data"


def read_project(labels: Any, options: ReadOptions, where: str) -> dict[str, Rows]:
    videos, annotations, negatives = _annotations(labels, options, where)
    limits.refuse_past(limits.SEQUENCES, len(videos), "videos", where)
    if not len(annotations.frame) and (others := [kind for kind in _UNSCORED if getattr(labels, kind, None)]):
        raise InputError(
            f"{where}: the project holds {others[0]}, but only its poses or masks can be scored."
        )
    order = np.lexsort((annotations.frame, annotations.video))
    members = np.split(order, annotations.video[order].searchsorted(np.arange(1, len(videos))))
    sequences: dict[str, Rows] = {}
    used = {at for at, rows in enumerate(members) if len(rows)}
    for at, (video, path) in enumerate(zip(videos, video_paths(videos, used), strict=True)):
        rows = members[at]
        if len(rows) and len(sequences.get(path, ())):
            raise InputError(
                f"{where}: two videos have the path {path}, so neither can be paired. Merge them, or keep one."
            )
        if len(rows) or path not in sequences:
            name = f"{where}, video {path.rpartition('/')[2]}"
            origin = Origin(
                name,
                "frame",
                "sleap",
                image_size=image_size(video),
                first_frame=0,
                pictures_from_zero=True,
                facts={NEGATIVE_FRAMES: np.unique(negatives[at])} if at in negatives else {},
            )
            sequences[path] = _rows(annotations, rows, corner(video), origin, options)
    return sequences


def _annotations(
    labels: Any, options: ReadOptions, where: str
) -> tuple[list[Any], Annotations, dict[int, list[int]]]:
    """The videos, what they hold, and by each video's place the frames that are marked as holding no animal."""
    store, negatives = _store(labels), dict[int, list[int]]()
    if store is not None and not labels.masks:
        numbers = store.frames_data["video"].astype(np.int64)
        places = places_of_videos(numbers, store.videos)
        place_of = dict(zip(numbers.tolist(), places.tolist(), strict=True))
        for number, frame in store._negative_frames:  # noqa: SLF001
            negatives.setdefault(place_of.get(number, -1), []).append(frame)
        return list(store.videos), stored_poses(store, places), negatives
    frames = list(labels.labeled_frames)
    # A frame that was appended by hand may have a video that the project does not list.
    videos = list({id(video): video for video in (*labels.videos, *(f.video for f in frames))}.values())
    has_masks = any(getattr(frame, "masks", None) for frame in frames)
    as_masks = has_masks and (options.shapes == Masks.kind or not any(frame.instances for frame in frames))
    marked = [frame for frame in frames if frame.is_negative]
    for at, frame in zip(places_in(videos, [each.video for each in marked]).tolist(), marked, strict=True):
        negatives.setdefault(at, []).append(frame.frame_idx)
    return videos, masks_of(frames, videos, where) if as_masks else poses_of(frames, videos), negatives


def _rows(
    annotations: Annotations, members: Ints, offset: tuple[int, int], origin: Origin, options: ReadOptions
) -> Rows:
    """`offset` takes poses from a crop to the whole image, where masks already lie."""
    kept = members[~annotations.superseded[members]]
    if len(kept) < len(members):
        origin = replace(origin, skipped=((SUPERSEDED, len(members) - len(kept)),))
    predicted, shapes = annotations.predicted[kept], annotations.shapes[kept]
    if any(offset) and annotations.skeleton:
        shapes += offset
    rows = build_rows(
        origin,
        frame=annotations.frame[kept],
        ids=np.array([*annotations.track_names, -1], dtype=object)[annotations.track[kept]],
        shapes=shapes,
        node_scores=None if annotations.node_scores is None else annotations.node_scores[kept],
        form=annotations.form,
        skeleton=annotations.skeleton,
        # What a person placed among the predictions is certain.
        score=np.where(predicted, annotations.score[kept], 1.0) if predicted.any() else None,
        source_line=annotations.frame[kept].astype(np.int32),
        duplicates="allow",
        copy=False,
    )
    if options.duplicates == "error" and (repeat := first_repeat(rows.frame, rows.ids)):
        name = rows.ids.text(repeat[0])
        cause = (
            f"two tracks are named {quoted(name)}, and both are in this frame. Rename one"
            if annotations.track_names.count(name) > 1
            else f"the track {quoted(name)} has two instances. Delete one, or keep the higher score with "
            "--duplicates keep-best"
        )
        raise InputError(f"{rows.at(repeat[0])}: {cause}.")
    return settle_duplicates(rows, options.duplicates)
