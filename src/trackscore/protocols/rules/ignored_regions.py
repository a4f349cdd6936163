"""Which boxes lie in an ignored region, as the MATLAB toolkits of VisDrone, UAVDT and UA-DETRAC each decide it."""

import numpy as np

from trackscore.arrays import Floats, Mask
from trackscore.similarity.union_cover import covered_by, touching
from trackscore.tracks.rows import Rows


def in_visdrone_regions(rows: Rows, regions: Rows) -> Mask:
    """At least half in their union. A box that starts outside the image is moved in, and keeps its size."""
    boxes = _whole_pixels(rows)
    corners = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])
    return covered_by(rows, corners, regions, _painted(regions), boxes[:, 2:].prod(axis=1) / 2)


def in_detrac_regions(rows: Rows, regions: Rows) -> Mask:
    """At least half in their union. The size is rounded about the bottom centre, where the toolkit holds a box."""
    xywh = rows.boxes.xywh
    size = np.maximum(_rounded(xywh[:, 2:]), 1)
    # Summed in the toolkit's order, which decides how a half is rounded.
    x, y = (xywh[:, :2] + xywh[:, 2:] / 2).T
    y = y + xywh[:, 3] / 2 - size[:, 1] / 2
    start = _rounded(np.column_stack([x, y]) - size / 2)
    corners = np.maximum(np.hstack([start, start + size]), 1)
    return covered_by(rows, corners, regions, _painted(regions), size.prod(axis=1) / 2)


def in_uavdt_region(rows: Rows, regions: Rows) -> Mask:
    """Wholly in one of them, without touching its edge."""
    boxes, areas = rows.boxes.corners, regions.boxes.corners
    row, region = touching(rows, boxes, regions, areas)
    box, area = boxes[row], areas[region]
    inside = np.zeros(len(rows), dtype=np.bool_)
    inside[row[((box[:, :2] > area[:, :2]) & (box[:, 2:] < area[:, 2:])).all(axis=1)]] = True
    return inside


def _painted(regions: Rows) -> Floats:
    """The toolkits paint both ends of a region, which makes it one pixel larger to the left and above."""
    boxes = _whole_pixels(regions)
    return np.hstack([boxes[:, :2] - 1, boxes[:, :2] + boxes[:, 2:]])


def _whole_pixels(rows: Rows) -> Floats:
    return np.maximum(_rounded(rows.boxes.xywh), 1)


def _rounded(numbers: Floats) -> Floats:
    """MATLAB rounds a half away from zero."""
    return np.trunc(numbers + np.copysign(0.5, numbers))
