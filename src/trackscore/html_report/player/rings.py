"""A mask's outline in a bounded number of corners."""

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.html_report import budget
from trackscore.tracks.geometry.masks import Masks


def corners_allowed(masks: Masks) -> Ints:
    """Known without tracing: a run takes two characters or more, and seldom adds more than four corners."""
    characters = np.fromiter(map(len, masks.counts), dtype=np.int64, count=len(masks.counts))
    return np.minimum(2 * characters + 8, budget.CORNERS_OF_A_MASK)


def rings_within(masks: Masks, row: int, corners: int) -> list[Floats] | list[Ints]:
    """The exact outline if it fits; else its largest rings, each thinned to its share."""
    rings = masks.outline(row)
    if sum(map(len, rings)) <= corners:
        return rings
    if len(rings) > (most := corners // 8):
        rings = sorted(rings, key=lambda ring: -int(np.ptp(ring, axis=0).sum()))[:most]
    return list(map(_thinned, rings, budget.fair_shares(list(map(len, rings)), corners)))


def _thinned(ring: Ints, corners: int) -> Floats:
    """Evenly along its length, since a long straight edge has only two corners to be remembered by.

    >>> _thinned(np.array([[0, 0], [0, 4], [3, 4], [3, 3], [4, 3], [4, 0]]), 4).tolist()
    [[0.0, 0.0], [0.0, 4.0], [3.0, 3.0], [4.0, 0.0]]
    """
    if len(ring) <= corners:
        return ring.astype(np.float64)
    closed = np.concatenate([ring, ring[:1]])
    along = np.append(0, np.abs(np.diff(closed, axis=0)).sum(axis=1).cumsum())
    wanted = np.arange(corners) * (along[-1] / corners)
    return np.column_stack([np.interp(wanted, along, axis) for axis in closed.T])
