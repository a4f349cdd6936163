"""The one place where columns are validated and become `Rows`, whether from a file or from memory."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.tracks import _rows
from trackscore.tracks.columns import Columns, as_array
from trackscore.tracks.duplicates import Duplicates, settle_duplicates
from trackscore.tracks.geometry.catalogue import geometries_by_form
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

_NO_COORDINATES = reason("no-coordinates", "without coordinates")


def build_rows(
    origin: Origin,
    *,
    frame: ArrayLike,
    ids: ArrayLike | None,
    shapes: Any,
    form: str = "xywh",
    skeleton: Skeleton | None = None,
    node_scores: ArrayLike | None = None,
    score: ArrayLike | None = None,
    label: ArrayLike | None = None,
    visibility: ArrayLike | None = None,
    ignore: ArrayLike | None = None,
    flags: Mapping[str, NDArray[Any]] | None = None,
    attributes: Mapping[str, ArrayLike] | None = None,
    source_line: Index | None = None,
    duplicates: Duplicates = "error",
    copy: bool = True,
) -> Rows:
    """Check the columns and sort them by frame.

    `ids=None` makes every row untracked. By default `source_line` counts the rows from 0.
    `node_scores` is (rows, nodes), for keypoints; NaN where unknown.
    `flags` are further columns for rules to read, and `attributes` the user's own.
    `copy=False` is for arrays that nobody will change.
    """
    given = as_array(frame, "frame", origin, exact=True)
    if given.ndim != 1:
        raise InputError(f"{origin.name}: frame must have one value per row, but has shape {given.shape}.")
    limits.refuse_past(limits.ROWS, len(given), "rows", origin.name, limits.SPLIT_THE_SEQUENCE)
    columns = Columns(
        origin, np.arange(len(given), dtype=np.int32) if source_line is None else source_line, copy
    )
    frames = columns.frames(given)
    labels = None if label is None else columns.names(label, "class")
    flags = dict(flags or {})
    if visibility is not None:
        flags["visibility"] = columns.reals(visibility, "visibility")
    if ignore is not None:
        flags["ignore"] = columns.flags(ignore, "ignore")
    rows = Rows(
        frame=frames,
        ids=columns.names(np.full(len(frames), -1) if ids is None else ids, "id"),
        geometry=geometries_by_form()[form].checked(
            shapes, form, columns, skeleton=skeleton, node_scores=node_scores
        ),
        source_line=columns.source_line,
        origin=origin,
        score=None if score is None else columns.reals(score, "score"),
        labels=labels if labels is not None and len(labels.values) else None,
        flags=flags,
        attributes={name: columns.attribute(values, name) for name, values in (attributes or {}).items()},
    )
    return settle_duplicates(_in_frame_order(with_coordinates(rows)), duplicates)


def no_rows(origin: Origin) -> Rows:
    return build_rows(origin, frame=[], ids=[], shapes=[])


def with_coordinates(rows: Rows, why: str = _NO_COORDINATES) -> Rows:
    """Arrays of poses and points have a row for every animal in every frame, with NaN where it is absent."""
    absent = rows.geometry.absent()
    if absent is None or not absent.any():
        return rows
    skipped = (*rows.origin.skipped, (why, int(absent.sum())))
    return replace(rows.where(~absent), origin=replace(rows.origin, skipped=skipped))


def _in_frame_order(rows: Rows) -> Rows:
    frame = rows.frame
    if _rows.is_in_order(frame):
        return rows
    elapsed = frame - frame.min()
    # NumPy's stable sort is a linear radix sort for 16-bit keys.
    return rows.take(np.argsort(elapsed.astype(np.uint16) if elapsed.max() < 2**16 else frame, kind="stable"))
