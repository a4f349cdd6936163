"""Tables of boxes by FrameId and Id, cut into the frames that an accumulator takes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index, Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.matching.graph import offsets, owners
from trackscore.similarity.measure import overlapping

BOX = ["X", "Y", "Width", "Height"]
# The core's IoU takes a box of almost no area for an empty one. Between these sizes it equals py-motmetrics'.
_LEAST_SIZE, _GREATEST = 1e-6, 1e15


@immutable
class TableSide:
    """A table's rows in the order of their frames, and otherwise in its own."""

    starts: Index  # (frames + 1,)
    ids: NDArray[Any]
    values: Floats  # (rows, fields)

    @classmethod
    def of(cls, table: pd.DataFrame, frame_ids: pd.Index, fields: Sequence[str]) -> Self:
        if lacking := [name for name in fields if name not in table.columns]:
            raise InputError(
                f"A table lacks the column {lacking[0]}. Load it with io.loadtxt, or give distfields."
            )
        step = frame_ids.get_indexer(table.index.get_level_values(0))
        order = np.argsort(step, kind="stable")[np.count_nonzero(step < 0) :]
        return cls(
            offsets(np.bincount(step[order], minlength=len(frame_ids))),
            table.index.get_level_values(1).to_numpy()[order],
            np.column_stack([table[name].to_numpy(dtype=float)[order] for name in fields]),
        )

    def by_frame(self, column: NDArray[Any]) -> Iterator[NDArray[Any]]:
        return _pieces(column, self.starts)


def frames_of_both(gt: pd.DataFrame, pred: pd.DataFrame) -> pd.Index:
    for table in (gt, pred):
        if not isinstance(table, pd.DataFrame) or list(table.index.names[:2]) != ["FrameId", "Id"]:
            raise InputError(
                "Each side must be a pandas frame with the index FrameId, Id, as io.loadtxt gives for a file of "
                "up to 10 columns."
            )
    frames = [table.index.levels[0] for table in (gt, pred)]
    if all(map(_has_just_its_frames, (gt.index, pred.index))) and frames[0].dtype == frames[1].dtype:
        return frames[0].union(frames[1])
    # Whether a frame counts after all its rows were filtered out is up to this operation of pandas.
    return gt.index.union(pred.index).levels[0]


def near_pairs(
    gt: TableSide, pred: TableSide, distances: Callable[[Floats, Floats], Floats]
) -> Iterator[tuple[Ints, Floats]]:
    """For each frame, the cells of its flattened matrix that hold a finite distance, and those distances."""
    for true, predicted in zip(gt.by_frame(gt.values), pred.by_frame(pred.values), strict=True):
        matrix = distances(true, predicted).ravel()
        cells = np.flatnonzero(np.isfinite(matrix))
        yield cells, matrix[cells]


def has_ordinary_boxes(side: TableSide) -> bool:
    sizes = side.values[:, 2:]
    in_range = (np.abs(side.values) < _GREATEST).all() and ((sizes <= 0) | (sizes > _LEAST_SIZE)).all()
    return sizes.shape[1] == 2 and bool(in_range)


def overlapping_pairs(gt: TableSide, pred: TableSide, limit: float) -> Iterator[tuple[Ints, Floats]]:
    """As `near_pairs` for 1 - IoU up to a limit below 1, without a look at boxes that lie apart."""
    edges = overlapping(_corners(gt.values), gt.starts, _corners(pred.values), pred.starts, "The tables")
    edges = edges.where(1 - edges.similarity <= limit)
    row = edges.gt_row().astype(np.int64)
    step = owners(gt.starts)[row]
    cells = (row - gt.starts[step]) * np.diff(pred.starts)[step] + edges.pred_row - pred.starts[step]
    starts = edges.indptr[gt.starts]
    return zip(_pieces(cells, starts), _pieces(1 - edges.similarity, starts), strict=True)


def _has_just_its_frames(index: pd.MultiIndex) -> bool:
    frames, codes = index.levels[0], index.codes[0]
    in_use = len(codes) > 0 and codes.min() >= 0 and np.bincount(codes, minlength=len(frames)).all()
    return bool(in_use and frames.is_monotonic_increasing)


def _corners(boxes: Floats) -> Floats:
    return np.ascontiguousarray(np.hstack([boxes[:, :2], boxes[:, :2] + np.maximum(boxes[:, 2:], 0)]))


def _pieces(column: NDArray[Any], starts: Index) -> Iterator[NDArray[Any]]:
    return (column[start:end] for start, end in pairwise(starts.tolist()))
