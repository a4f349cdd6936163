"""Overlaps where a frame holds thousands of boxes. The kernel's time grows with their square, so it gets strips."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.matching.graph import offsets, owners
from trackscore.similarity._overlap import count_overlaps, overlaps, widest_step
from trackscore.tracks.geometry.boxes import Boxes

WIDEST = 8_000  # rows of each side in a frame that the kernel takes whole
_STRIP = 1_000  # true rows


def has_wide_steps(gt_starts: Index, pred_starts: Index) -> bool:
    return widest_step(gt_starts, pred_starts) > WIDEST


def overlaps_in_strips(
    gt: Boxes, gt_starts: Index, pred: Boxes, pred_starts: Index, most: int
) -> tuple[Index, Index, Floats] | None:
    """What `overlaps` finds, or None past `most` pairs."""
    # Counted first, so that a refusal does not come after gigabytes of pairs have been stored.
    total, sides = 0, (gt.corners, gt_starts, pred.corners, pred_starts)
    for rows, row_starts, cols, col_starts in _pieces(*sides):
        total += count_overlaps(gt.take(rows), row_starts, pred.take(cols), col_starts, most - total)
        if total > most:
            return None
    parts = []
    for rows, row_starts, cols, col_starts in _pieces(*sides):
        found = overlaps(gt.take(rows), row_starts, pred.take(cols), col_starts, most)
        assert found is not None
        indptr, col, iou = found
        parts.append((rows[owners(indptr)], cols[col], iou.copy()))
    gt_row, pred_row, similarity = map(np.concatenate, zip(*parts, strict=True))
    order = gt_row.argsort(kind="stable")
    return offsets(np.bincount(gt_row, minlength=len(gt.values))), pred_row[order], similarity[order]


def _pieces(
    gt: Floats, gt_starts: Index, pred: Floats, pred_starts: Index
) -> Iterator[tuple[Index, Index, Index, Index]]:
    """Each side's rows and their starts: for every strip of a wide frame, and every run of frames between those."""
    wide = np.flatnonzero(np.minimum(np.diff(gt_starts), np.diff(pred_starts)) > WIDEST)
    for first, end in pairwise(np.unique([0, *wide, *(wide + 1), len(gt_starts) - 1]).tolist()):
        row_starts, col_starts = gt_starts[first : end + 1], pred_starts[first : end + 1]
        rows, cols = (np.arange(each[0], each[-1], dtype=np.int32) for each in (row_starts, col_starts))
        if first not in wide:
            yield rows, row_starts - row_starts[0], cols, col_starts - col_starts[0]
            continue
        left, top, right, bottom = pred[cols].T.copy()
        for strip in _strips(gt, rows):
            # Unlike min and max, these pass over a NaN.
            low, high = np.fmin.reduce(gt[strip, :2]), np.fmax.reduce(gt[strip, 2:])
            near = cols[(left < high[0]) & (top < high[1]) & (right > low[0]) & (bottom > low[1])]
            yield strip, np.array([0, len(strip)], np.int32), near, np.array([0, len(near)], np.int32)


def _strips(gt: Floats, rows: Index) -> list[Index]:
    """Cut across the axis on which the middle half of the boxes lies farthest apart."""
    corners = np.sort(gt[rows, :2], axis=0)
    lower, upper = corners[[len(rows) // 4, 3 * len(rows) // 4]].tolist()
    axis = int(upper[1] - lower[1] > upper[0] - lower[0])
    return np.array_split(rows[gt[rows, axis].argsort()], 1 + len(rows) // _STRIP)
