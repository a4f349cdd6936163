"""The overlaps of a very long sequence of boxes, found a stretch of frames at a time.

Only that stretch's corners are then held, where those of every box would take half as much memory as the rows.
"""

from itertools import pairwise

import numpy as np

from trackscore import limits
from trackscore.arrays import Index
from trackscore.matching.graph import Edges
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.measure import Measure, too_many_pairs
from trackscore.tracks.rows import Rows

_MOST_ROWS_AT_ONCE, _SLICE_ROWS = 4_000_000, 1_000_000  # of both sides together


def edges_in_slices(measure: Measure, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
    """The same as `measure.edges`."""
    if len(gt) + len(pred) <= _MOST_ROWS_AT_ONCE or not isinstance(measure, BoxIoU):
        return measure.edges(gt, gt_starts, pred, pred_starts)
    cuts = (gt_starts + pred_starts).searchsorted(np.arange(0, len(gt) + len(pred), _SLICE_ROWS))
    indptr, pred_rows, similarities = np.zeros(len(gt) + 1, dtype=np.int32), [], []
    for first, last in pairwise(np.union1d(cuts, [len(gt_starts) - 1])):
        ours, theirs = gt_starts[first : last + 1], pred_starts[first : last + 1]
        edges = measure.edges(*_within(gt, ours), *_within(pred, theirs))
        if int(indptr[ours[0]]) + len(edges.pred_row) > limits.OVERLAPPING_PAIRS:
            raise too_many_pairs(pred.origin.name)
        indptr[ours[0] : ours[-1] + 1] = edges.indptr + indptr[ours[0]]
        pred_rows.append(edges.pred_row + theirs[0])
        # A copy frees the room that the kernel set aside for more.
        similarities.append(edges.similarity.copy())
    return Edges(indptr, np.concatenate(pred_rows), np.concatenate(similarities))


def _within(rows: Rows, starts: Index) -> tuple[Rows, Index]:
    return rows.take(np.arange(starts[0], starts[-1])), starts - starts[0]
