"""Intersection over union of the volumes of upright 3D boxes, at any yaw."""

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.immutable import immutable_value
from trackscore.matching.graph import Edges
from trackscore.similarity import _clipping
from trackscore.similarity.measure import Measure, overlapping, remeasured
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.rows import Rows


@immutable_value
class Box3DIoU(Measure):
    """As in two dimensions, a box with a size of zero or less overlaps nothing."""

    name = "iou3d"
    title = "3D IoU"
    needs = Boxes3D.kind

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        true, predicted = gt.geometry.given(), pred.geometry.given()
        candidates = overlapping(_bounds(true), gt_starts, _bounds(predicted), pred_starts, pred.origin.name)
        _clipping.measure(true, predicted, candidates.indptr, candidates.pred_row, candidates.similarity)
        return remeasured(candidates, candidates.similarity)


def _bounds(boxes: Floats) -> Floats:
    """The corners of a rectangle around each footprint, which is empty for a box without volume."""
    centre, size, yaw = boxes[:, :2], boxes[:, 3:5], boxes[:, 6:]
    half = (size * np.abs(np.cos(yaw)) + size[:, ::-1] * np.abs(np.sin(yaw))) / 2
    # A rectangle of tiny area overlaps nothing, and far from the origin its sides could round inwards.
    half += 1e-7 + 1e-15 * (np.abs(centre) + half)
    bounds = np.hstack([centre - half, centre + half])
    bounds[(boxes[:, 3:6] <= 0).any(axis=1)] = 0
    return bounds
