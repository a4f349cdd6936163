"""Intersection over union of boxes."""

from dataclasses import dataclass

from trackscore.arrays import Index
from trackscore.matching.graph import Edges
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows


@dataclass(frozen=True)
class Box3DIoU(Measure):
    name = "iou3d"
    title = "3D IoU"

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        raise NotImplementedError
