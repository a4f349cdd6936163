"""SLEAP projects, from `.slp` files or as sleap-io's `Labels`. No video is opened."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Ints
from trackscore.errors import InputError, needing_extra
from trackscore.formats.files.hdf import open_hdf
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.sleap.annotations import Annotations
from trackscore.formats.sleap.format import SUPERSEDED
from trackscore.formats.sleap.masks import masks_of
from trackscore.formats.sleap.poses import poses_of, stored_poses
from trackscore.tracks.building import build_rows
from trackscore.tracks.duplicates import settle_duplicates
from trackscore.tracks.geometry.masks import Masks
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
            labels = load_slp(file.filename, open_videos=False)
        return read_project(labels, options, str(input_path))


def _is_read(dataset: str) -> bool:
    """Embedded frames and label images stay packed, and may be far larger than the rest."""
    return not dataset.endswith("/video") and dataset != "label_image_data"


def read_project(labels: Any, options: ReadOptions, where: str) -> dict[str, Rows]:
    videos, annotations = _annotations(labels, options, where)
    limits.refuse_past(limits.SEQUENCES, len(videos), "videos", where)
    if not len(annotations.frame) and (others := [kind for kind in _UNSCORED if getattr(labels, kind, None)]):
        raise InputError(
            f"{where}: the project holds {others[0]}, but only its poses or masks can be scored."
        )
    order = np.lexsort((annotations.frame, annotations.video))
    members = np.split(order, annotations.video[order].searchsorted(np.arange(1, len(videos))))
    sequences: dict[str, Rows] = {}
    for video, path, rows in zip(videos, _paths(videos), members, strict=False):
        if len(rows) and len(sequences.get(path, ())):
            raise InputError(
                f"{where}: two videos have the path {path}, so neither can be paired. Merge them, or keep one."
            )
        if len(rows) or path not in sequences:
            name = f"{where}, video {path.rpartition('/')[2]}"
            origin = Origin(name, "frame", "sleap", pictures_from_zero=True, image_size=_image_size(video))
            sequences[path] = _rows(annotations, rows, origin, options)
    return sequences


def _annotations(labels: Any, options: ReadOptions, where: str) -> tuple[list[Any], Annotations]:
    # The file's own arrays are read many times faster than an object for each instance.
    store = getattr(labels, "_lazy_store", None)
    if store is not None and not labels.masks:
        return list(store.videos), stored_poses(store)
    frames = list(labels.labeled_frames)
    # A frame that was appended by hand may have a video that the project does not list.
    videos = list({id(video): video for video in (*labels.videos, *(f.video for f in frames))}.values())
    has_masks = any(getattr(frame, "masks", None) for frame in frames)
    as_masks = has_masks and (options.shapes == Masks.kind or not any(frame.instances for frame in frames))
    return videos, masks_of(frames, videos, where) if as_masks else poses_of(frames, videos)


def _rows(annotations: Annotations, members: Ints, origin: Origin, options: ReadOptions) -> Rows:
    kept = members[~annotations.superseded[members]]
    if len(kept) < len(members):
        origin = replace(origin, skipped=((SUPERSEDED, len(members) - len(kept)),))
    predicted = annotations.predicted[kept]
    rows = build_rows(
        origin,
        frame=annotations.frame[kept],
        ids=np.array([*annotations.track_names, -1], dtype=object)[annotations.track[kept]],
        shapes=annotations.shapes[kept],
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


def _paths(videos: list[Any]) -> list[str]:
    """Short forms, which survive a change of container, unless only the long ones tell videos apart."""
    forms = [_short_and_long(video) for video in videos]
    uses = Counter(short for short, _ in set(forms))
    return [short if uses[short] == 1 else long for short, long in forms]


def _short_and_long(video: Any) -> tuple[str, str]:
    # A package keeps the frame numbers of its source. A trimmed clip also has a source, but does not.
    while str(video.filename).endswith(".slp") and video.source_video is not None:
        video = video.source_video
    is_images = isinstance(video.filename, list)
    path = PurePosixPath(str(video.filename[0] if is_images else video.filename).replace("\\", "/"))
    if is_images:
        return str(path.parent if path.parent.name else path.with_suffix("")), str(path)
    dataset = str(video.backend_metadata.get("dataset") or "").removesuffix("/video").replace("/", ".")
    short = str(path.parent / path.stem)
    return short, f"{short}.{dataset}" if dataset else str(path)


def _image_size(video: Any) -> tuple[float, float] | None:
    # Asking the video for its shape would open it.
    shape = video.backend_metadata.get("shape")
    return (float(shape[2]), float(shape[1])) if shape is not None and len(shape) > 2 else None
