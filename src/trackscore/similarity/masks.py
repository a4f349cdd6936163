"""Intersection over union of masks."""

import numpy as np

from trackscore.arrays import Index, Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.graph import Edges, owners
from trackscore.similarity.measure import Measure, overlapping, remeasured
from trackscore.tracks.geometry import _rle
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.rows import Rows


@immutable_value
class MaskIoU(Measure):
    """One division of two exact counts of pixels, and so equal to pycocotools' to the bit."""

    name = "mask-iou"
    title = "mask IoU"
    needs = Masks.kind

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        true, predicted = masks_of(gt), masks_of(pred)
        # Masks at two resolutions may not even be candidates, and would then score 0 without a word.
        _refuse_other_sizes(gt, pred, *_with_first_opposite(gt_starts, pred_starts))
        _refuse_other_sizes(gt, pred, *_with_first_opposite(pred_starts, gt_starts)[::-1])
        candidates = overlapping(true.bounds, gt_starts, predicted.bounds, pred_starts, pred.origin.name)
        gt_row, pred_row = candidates.gt_row(), candidates.pred_row
        shared = intersections(gt, gt_row, pred, pred_row)
        return remeasured(candidates, shared / (true.areas[gt_row] + predicted.areas[pred_row] - shared))


def intersections(gt: Rows, gt_row: Index, pred: Rows, pred_row: Index) -> Ints:
    """The number of pixels that the masks of each pair of rows share."""
    if len(gt_row) != len(pred_row) or min(gt_row.min(initial=0), pred_row.min(initial=0)) < 0:
        raise IndexError("The rows must come in pairs, and none may be negative.")
    _refuse_other_sizes(gt, pred, gt_row, pred_row)
    gt_row, pred_row = (np.ascontiguousarray(row, dtype=np.int32) for row in (gt_row, pred_row))
    return _rle.intersections(*masks_of(gt).packed(), gt_row, *masks_of(pred).packed(), pred_row)


def masks_of(rows: Rows) -> Masks:
    if not isinstance(rows.geometry, Masks):
        raise InputError(f"{rows.origin.name} holds {rows.geometry.kind}, but this needs masks.")
    return rows.geometry


def _with_first_opposite(starts: Index, other_starts: Index) -> tuple[Index, Index]:
    """Pairs of a row and the other side's first row in its timestep. Sizes may differ between timesteps."""
    step = owners(starts)
    rows = np.flatnonzero(np.diff(other_starts)[step]).astype(np.int32)
    return rows, other_starts[step[rows]]


def _refuse_other_sizes(gt: Rows, pred: Rows, gt_row: Index, pred_row: Index) -> None:
    true, predicted = masks_of(gt).sizes[gt_row], masks_of(pred).sizes[pred_row]
    if (differs := (true != predicted).any(axis=1)).any():
        pair = differs.argmax()
        raise InputError(
            f"{pred.at(pred_row[pair])}: the mask's height and width are {predicted[pair].tolist()}, but the ground "
            f"truth's are {true[pair].tolist()} ({gt.at(gt_row[pair])}). Resize the masks to the same image size."
        )
