"""Intersection over union of boxes."""

from dataclasses import dataclass

from trackscore.arrays import Index
from trackscore.matching.graph import Edges
from trackscore.similarity.measure import Measure, overlapping
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows


@dataclass(frozen=True)
class BoxIoU(Measure):
    name = "iou"
    title = "IoU"
    needs = Boxes.kind

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        return overlapping(gt.boxes.corners, gt_starts, pred.boxes.corners, pred_starts, pred.origin.name)
