"""How much of each shape lies inside the areas that a benchmark leaves unlabelled."""

import numpy as np

from trackscore.arrays import Floats, Mask
from trackscore.matching.assignment import EPSILON
from trackscore.similarity.masks import MaskIoU, intersections, masks_of
from trackscore.similarity.measure import overlapping
from trackscore.tracks.geometry.boxes import IMAGE_BOX
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.rows import Rows, frames_of_either


def mostly_inside(rows: Rows, regions: Rows) -> Mask:
    return share_inside(rows, regions) > 0.5 + EPSILON


def image_corners(rows: Rows) -> Floats:
    if IMAGE_BOX[0] in rows.flags:
        return np.column_stack([rows.flags[name] for name in IMAGE_BOX])
    return rows.boxes.corners


def share_inside(rows: Rows, regions: Rows) -> Floats:
    """For each box, its greatest share in any one region of its frame; for each mask, its share in them all.

    That difference is TrackEval's, which merges a frame's ignored masks. They must not overlap each other.
    """
    frames = frames_of_either(rows.frames(), regions.frames())
    starts, region_starts = rows.starts(frames), regions.starts(frames)
    if isinstance(rows.geometry, Masks):
        pairs = MaskIoU().edges(regions, region_starts, rows, starts)
        pixels = intersections(regions, pairs.gt_row(), rows, pairs.pred_row)
        return np.bincount(pairs.pred_row, pixels, len(rows)) / np.maximum(masks_of(rows).areas, 1)
    boxes, areas = image_corners(rows), image_corners(regions)
    pairs = overlapping(areas, region_starts, boxes, starts, rows.origin.name)
    box, area = boxes[pairs.pred_row], areas[pairs.gt_row()]
    shared = (np.minimum(box[:, 2:], area[:, 2:]) - np.maximum(box[:, :2], area[:, :2])).prod(axis=1)
    share = np.zeros(len(rows))
    np.maximum.at(share, pairs.pred_row, shared / (box[:, 2:] - box[:, :2]).prod(axis=1))
    return share
