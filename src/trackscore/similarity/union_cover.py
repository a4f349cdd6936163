"""How much of each box lies inside the union of its frame's regions, which may overlap each other."""

import numpy as np

from trackscore.arrays import Floats, Ints, Mask
from trackscore.similarity.measure import overlapping
from trackscore.tracks.rows import Rows, frames_of_either


def touching(rows: Rows, boxes: Floats, regions: Rows, areas: Floats) -> tuple[Ints, Ints]:
    """The row and the region of each pair that overlaps, in the order of the rows. Shapes are (n, 4) corners."""
    frames = frames_of_either(rows.frames(), regions.frames())
    pairs = overlapping(boxes, rows.starts(frames), areas, regions.starts(frames), rows.origin.name)
    return pairs.gt_row().astype(np.int64), pairs.pred_row.astype(np.int64)


def covered_by(rows: Rows, boxes: Floats, regions: Rows, areas: Floats, least: Floats) -> Mask:
    """Whether the regions together cover at least this area of each box."""
    row, region = touching(rows, boxes, regions, areas)
    box, area = boxes[row], areas[region]
    parts = np.hstack([np.maximum(box[:, :2], area[:, :2]), np.minimum(box[:, 2:], area[:, 2:])])
    sizes = (parts[:, 2:] - parts[:, :2]).prod(axis=1)
    covered = np.zeros(len(rows), dtype=np.bool_)
    covered[row[sizes >= least[row]]] = True
    # The union lies between the largest part and the sum of the parts, which settles nearly every box.
    for undecided in np.flatnonzero(~covered & (np.bincount(row, sizes, len(rows)) >= least)):
        own = parts[slice(*row.searchsorted([undecided, undecided + 1]))]
        covered[undecided] = _union_area(own) >= least[undecided]
    return covered


def _union_area(corners: Floats) -> float:
    """
    >>> _union_area(np.array([[0, 0, 2, 2], [1, 1, 3, 3]]))
    7.0
    """
    xs, ys = np.unique(corners[:, ::2]), np.unique(corners[:, 1::2])
    filled = np.zeros((max(len(xs) - 1, 0), max(len(ys) - 1, 0)))
    for across, down in zip(xs.searchsorted(corners[:, ::2]), ys.searchsorted(corners[:, 1::2]), strict=True):
        filled[slice(*across), slice(*down)] = 1
    return float((filled * np.outer(np.diff(xs), np.diff(ys))).sum())
