"""The outline of a mask, traced from its runs."""

import numpy as np

from trackscore.arrays import Ints


def outline(spans: Ints, height: int) -> list[Ints]:
    """Rings of (corners, 2) x and y along the edges of pixels. Filled by the even-odd rule, they are the mask.

    `spans` is (runs, 2): the first pixel of each run, counted down the columns, and the one after its last.

    >>> outline(np.array([[1, 3], [5, 7]]), 4)[0].tolist()
    [[0, 1], [0, 3], [2, 3], [2, 1]]
    """
    corners = _corners(spans, height)
    # Along any line, edges join the first corner to the second, the third to the fourth, and so on.
    by_row = np.argsort(corners[:, 1], kind="stable")
    across = np.empty_like(by_row)
    across[by_row] = by_row.reshape(-1, 2)[:, ::-1].ravel()
    unvisited, rings = dict(enumerate(across.tolist())), []
    for corner in range(0, len(corners), 2):
        ring = []
        while corner in unvisited:
            ring += [corner, corner ^ 1]
            del unvisited[corner]
            corner = unvisited.pop(corner ^ 1)
        if ring:
            rings.append(corners[ring])
    return rings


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
