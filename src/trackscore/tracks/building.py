"""The one place where columns are validated and become `Rows`, whether from a file or from memory."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.tracks.boxes import Boxes, Layout
from trackscore.tracks.boxes3d import Boxes3D
from trackscore.tracks.columns import Columns, as_array
from trackscore.tracks.duplicates import Duplicates, settle_duplicates
from trackscore.tracks.geometry import Geometry
from trackscore.tracks.masks import Masks
from trackscore.tracks.origin import Origin
from trackscore.tracks.points import Points
from trackscore.tracks.poses import Poses, Skeleton
from trackscore.tracks.rows import Rows

# How shapes are given: the names of the arguments of `Tracks`.
Form: TypeAlias = Layout | Literal["points", "keypoints", "masks", "boxes3d"]


def build_rows(
    origin: Origin,
    *,
    frame: ArrayLike,
    ids: ArrayLike | None,
    shapes: Any,
    form: Form = "xywh",
    skeleton: Skeleton | None = None,
    score: ArrayLike | None = None,
    label: ArrayLike | None = None,
    visibility: ArrayLike | None = None,
    ignore: ArrayLike | None = None,
    attributes: Mapping[str, NDArray[Any]] | None = None,
    place: Index | None = None,
    duplicates: Duplicates = "error",
    copy: bool = True,
) -> Rows:
    """Check the columns and sort them by frame.

    `ids=None` makes every row untracked. `place` gives each row's line; by default rows count from 0.
    `copy=False` is for arrays that nobody will change.
    """
    given = as_array(frame, "frame", origin, exact=True)
    if given.ndim != 1:
        raise InputError(f"{origin.name}: frame must have one value per row, but has shape {given.shape}.")
    limits.refuse_past(limits.ROWS, len(given), "rows", origin.name)
    columns = Columns(origin, np.arange(len(given), dtype=np.int32) if place is None else place, copy)
    frames = columns.frames(given)
    labels = None if label is None else columns.names(label, "class")
    attributes = dict(attributes or {})
    if visibility is not None:
        attributes["visibility"] = columns.reals(visibility, "visibility")
    if ignore is not None:
        attributes["ignore"] = columns.flags(ignore, "ignore")
    rows = Rows(
        frame=frames,
        ids=columns.names(np.full(len(frames), -1) if ids is None else ids, "id"),
        geometry=_geometry(shapes, form, skeleton, columns),
        place=columns.place,
        origin=origin,
        score=None if score is None else columns.reals(score, "score"),
        labels=labels if labels is not None and len(labels.values) else None,
        attributes=attributes,
    )
    return settle_duplicates(_in_frame_order(_with_coordinates(rows)), duplicates)


def no_rows(origin: Origin) -> Rows:
    return build_rows(origin, frame=[], ids=[], shapes=[])


def _geometry(shapes: Any, form: Form, skeleton: Skeleton | None, columns: Columns) -> Geometry:
    match form:
        case "points":
            return Points.checked(shapes, columns)
        case "keypoints":
            return Poses.checked(shapes, skeleton, columns)
        case "masks":
            return Masks.checked(shapes, columns)
        case "boxes3d":
            return Boxes3D.checked(shapes, columns)
    return Boxes(columns.coordinates(shapes, form, (4,), "a box"), form)


def _with_coordinates(rows: Rows) -> Rows:
    """Arrays of poses and points have a row for every animal in every frame, with NaN where it is absent."""
    absent = rows.geometry.absent()
    if absent is None or not absent.any():
        return rows
    skipped = (*rows.origin.skipped, ("no-coordinates", int(absent.sum())))
    return replace(rows.where(~absent), origin=replace(rows.origin, skipped=skipped))


def _in_frame_order(rows: Rows) -> Rows:
    frame = rows.frame
    if (frame[1:] >= frame[:-1]).all():
        return rows
    elapsed = frame - frame.min()
    # NumPy's stable sort is a linear radix sort for 16-bit keys.
    return rows.take(np.argsort(elapsed.astype(np.uint16) if elapsed.max() < 2**16 else frame, kind="stable"))
