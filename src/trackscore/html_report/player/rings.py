"""Masks' outlines, true to a pixel, in a number of corners that is bounded before they are traced."""

import numpy as np

from trackscore.arrays import Ints
from trackscore.html_report import budget
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.outlines import simplified

TOLERANCE = 1.0  # in pixels; just enough to turn a staircase into a slope
_CHARACTERS_FOR_A_CORNER = 3  # real masks have four or more


def corners_allowed(masks: Masks) -> Ints:
    """A run takes two characters or more, and seldom adds more than four corners."""
    characters = np.fromiter(map(len, masks.counts), dtype=np.int64, count=len(masks.counts))
    ample = np.maximum(characters // _CHARACTERS_FOR_A_CORNER, budget.CORNERS_OF_A_MASK)
    return np.minimum(2 * characters + 8, ample)


def drawn_rings(masks: Masks) -> list[list[Ints]]:
    """Of each mask. An intricate one takes the corners that the others leave.

    Only where the masks are mostly speckle is there too little for all, and the most intricate are drawn coarser.
    """
    outlines = [simplified(masks.outline(row), TOLERANCE) for row in range(len(masks.counts))]
    shares = budget.fair_shares(list(map(_corner_count, outlines)), int(corners_allowed(masks).sum()))
    return [
        rings if _corner_count(rings) <= share else _coarser(masks.outline(row), share)
        for row, (rings, share) in enumerate(zip(outlines, shares, strict=True))
    ]


def _coarser(rings: list[Ints], corners: int) -> list[Ints]:
    """The tolerance doubles until they fit. Rings that are no larger than it go, but for the largest."""
    sizes = [np.ptp(ring, axis=0).max() for ring in rings]
    largest, tolerance = int(np.argmax(sizes)), TOLERANCE
    while True:
        kept = [ring for at, ring in enumerate(rings) if sizes[at] > tolerance or at == largest]
        if _corner_count(fewer := simplified(kept, tolerance)) <= corners or tolerance > sizes[largest]:
            return fewer
        tolerance *= 2


def _corner_count(rings: list[Ints]) -> int:
    return sum(map(len, rings))
