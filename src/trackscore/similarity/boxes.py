"""Intersection over union of boxes, or of the boxes around masks."""

from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.graph import Edges
from trackscore.similarity.measure import Measure, box_overlaps, overlapping
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.rows import Rows


@immutable_value
class BoxIoU(Measure):
    name = "iou"
    title = "IoU"
    needs = Boxes.kind

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        return box_overlaps(gt.boxes, gt_starts, pred.boxes, pred_starts, pred.origin.name)


@immutable_value
class BoundsIoU(Measure):
    name = "bounds-iou"
    title = "IoU of the bounding boxes"

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        return overlapping(_bounds(gt), gt_starts, _bounds(pred), pred_starts, pred.origin.name)


def _bounds(rows: Rows) -> Floats:
    if isinstance(rows.geometry, Masks):
        return rows.geometry.bounds
    if isinstance(rows.geometry, Boxes):
        return rows.geometry.corners
    raise InputError(
        f"The similarity bounds-iou needs boxes or masks, but {rows.origin.name} holds {rows.geometry.kind}."
    )
