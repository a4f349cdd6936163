"""The outline of a mask: traced from its runs, and simplified for drawing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Ints


def outline(spans: Ints, height: int) -> list[Ints]:
    """Rings of (corners, 2) x and y along the edges of pixels. Filled, they are the mask.

    A hole's ring runs the other way round, so both the even-odd rule and the non-zero rule serve.
    `spans` is (runs, 2): the first pixel of each run, counted down the columns, and the one after its last.

    >>> outline(np.array([[1, 3], [5, 7]]), 4)[0].tolist()
    [[0, 1], [0, 3], [2, 3], [2, 1]]
    """
    corners = _corners(spans, height)
    # Along any line, edges join the first corner to the second, the third to the fourth, and so on.
    by_row = np.argsort(corners[:, 1], kind="stable")
    across = np.empty_like(by_row)
    across[by_row] = by_row.reshape(-1, 2)[:, ::-1].ravel()
    # A ring begins at its top left corner, and is a hole's if the pixel there is not the mask's.
    is_outer = (np.searchsorted(spans.ravel(), corners @ (height, 1), side="right") % 2).tolist()
    unvisited, rings = dict(enumerate(across.tolist())), []
    for corner in range(0, len(corners), 2):
        ring = []
        while corner in unvisited:
            ring += [corner, corner ^ 1]
            del unvisited[corner]
            corner = unvisited.pop(corner ^ 1)
        if ring:
            rings.append(corners[ring if is_outer[ring[0]] else ring[::-1]])
    return rings


def simplified(rings: Sequence[Ints], tolerance: float) -> list[Ints]:
    """Each ring with fewer of its corners, and nowhere further than `tolerance` pixels from where it was.

    This is Douglas and Peucker's method, on all stretches of all rings at once. No ring shrinks to a line.

    >>> simplified([np.array([[0, 0], [0, 9], [8, 9], [8, 8], [9, 8], [9, 0]])], 1)[0].tolist()
    [[0, 0], [0, 9], [8, 9], [9, 0]]
    """
    if not rings:
        return []
    closed = np.concatenate([part for ring in rings for part in (ring, ring[:1])])
    ends = np.cumsum([len(ring) + 1 for ring in rings])
    starts = np.append([0], ends[:-1])
    kept = np.zeros(len(closed), dtype=np.bool_)
    kept[starts] = kept[ends - 1] = True
    # The corners in doubt, each with the kept ones on either side of it.
    corner = np.flatnonzero(~kept)
    before, after = (each[np.searchsorted(ends, corner, side="right")] for each in (starts, ends - 1))
    points, rounds = closed[:, 0] + 1j * closed[:, 1], 0
    while len(corner):
        distance = _distances(points[corner], points[before], points[after])
        opens = np.diff(before, prepend=-1) > 0
        first, stretch = np.flatnonzero(opens), opens.cumsum() - 1
        greatest = np.maximum.reduceat(distance, first)[stretch]
        farthest = np.minimum.reduceat(np.where(distance == greatest, corner, len(closed)), first)[stretch]
        # The first two rounds make a ring a quadrilateral, however small it is.
        split = greatest > (tolerance if rounds >= 2 else 0)
        kept[farthest[split]] = True
        before, after = np.where(corner > farthest, (farthest, after), (before, farthest))
        corner, before, after = (each[split & (corner != farthest)] for each in (corner, before, after))
        rounds += 1
    kept[ends - 1] = False
    return np.split(closed[kept], kept.cumsum()[ends[:-1] - 1])


def _distances(points: NDArray[np.complex128], *ends: NDArray[np.complex128]) -> Floats:
    """From each point to the segment between its two ends."""
    offset, along = points - ends[0], ends[1] - ends[0]
    share = (offset * along.conj()).real / np.maximum((along * along.conj()).real, 1)
    return np.abs(offset - share.clip(0, 1) * along)


def _corners(spans: Ints, height: int) -> Ints:
    """In order of x, then y. A point where two pixels touch diagonally comes twice."""
    first, last = spans[:, 0] // height, (spans[:, 1] - 1) // height
    pieces = last - first + 1
    run = np.repeat(np.arange(len(spans)), pieces)
    column = (np.arange(len(run)) + (last + 1 - pieces.cumsum())[run])[:, None]
    ends = column * (height + 1) + np.clip(spans[run] - column * height, 0, height)
    # Each piece of a column is a rectangle. With alternating signs, the corners that neighbours share cancel.
    points, which = np.unique(np.hstack([ends, ends + height + 1]).ravel(), return_inverse=True)
    turns = np.bincount(which, np.tile([1, -1, -1, 1], len(run)))
    return np.column_stack(np.divmod(points.repeat(np.abs(turns).astype(np.int64)), height + 1))
