"""Intersection over union of boxes."""

from trackscore import limits
from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.matching.graph import Edges
from trackscore.similarity._overlap import overlaps
from trackscore.tracks.rows import Rows


def box_iou(gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
    """The non-zero IoUs within each timestep, given each side's first row in each."""
    return corner_iou(gt.boxes.corners, gt_starts, pred.boxes.corners, pred_starts, pred.origin.name)


def corner_iou(gt: Floats, gt_starts: Index, pred: Floats, pred_starts: Index, where: str) -> Edges:
    found = overlaps(gt, gt_starts, pred, pred_starts, limits.OVERLAPPING_PAIRS)
    if found is None:
        raise InputError(
            f"{where}: the boxes overlap in more pairs than the limit of {limits.OVERLAPPING_PAIRS:,}. "
            "Check the box format, or score fewer with --frames or --min-score."
        )
    return Edges(*found)
