"""Parts of the image, as boxes or polygons."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Mask
from trackscore.immutable import immutable_value
from trackscore.protocols.options.values import BadValueError
from trackscore.wording import exact

_MUST_BE = "a box as left,top,right,bottom or a polygon as x1,y1,x2,y2,x3,y3,..., with some area"


@immutable_value
class Region:
    corners: tuple[tuple[float, float], ...]

    def __str__(self) -> str:
        return ",".join(exact(value) for corner in self.corners for value in corner)

    def holds(self, points: Floats) -> Mask:
        """Which of these (n, 2) points lie inside or on the edge, by the even-odd rule."""
        x, y = points[:, 0], points[:, 1]
        inside, on_edge = np.zeros(len(points), dtype=np.bool_), np.zeros(len(points), dtype=np.bool_)
        for (x0, y0), (x1, y1) in zip(self.corners, (*self.corners[1:], self.corners[0]), strict=True):
            side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
            inside ^= ((y0 > y) != (y1 > y)) & ((side > 0) == (y1 > y0))
            between = (min(x0, x1) <= x) & (x <= max(x0, x1)) & (min(y0, y1) <= y) & (y <= max(y0, y1))
            on_edge |= between & (side == 0)
        return inside | on_edge


def in_any(regions: Iterable[Region], points: Floats) -> Mask:
    return np.logical_or.reduce([region.holds(points) for region in regions])


def parse_regions(given: Any) -> tuple[Region, ...]:
    """One region or a list of them, each as text, flat numbers or (x, y) pairs.

    >>> [str(region) for region in parse_regions(["0,0,4,2", [(0, 0), (9, 0), (0, 9)]])]
    ['0,0,4,0,4,2,0,2', '0,0,9,0,0,9']
    """
    if isinstance(given, str) or not isinstance(given, Iterable):
        return (_region(given),)
    items = list(given)
    is_list = all(isinstance(item, str) or _is_several_numbers(item) for item in items)
    return tuple(map(_region, items)) if is_list else (_region(items),)


def _is_several_numbers(item: Any) -> bool:
    """More than the one coordinate or one point that would be a part of a region."""
    return isinstance(item, Iterable) and (
        len(parts := list(item)) > 2 or any(isinstance(p, Iterable) for p in parts)
    )


def _region(given: Any) -> Region:
    try:
        parts = re.findall(r"[^\s,;()\[\]]+", given) if isinstance(given, str) else given
        corners = np.array(parts, dtype=np.float64).reshape(-1, 2)
    except (TypeError, ValueError, OverflowError):
        raise BadValueError(_MUST_BE, given) from None
    if len(corners) < 2 or not (np.abs(corners) <= limits.COORDINATE).all():
        raise BadValueError(_MUST_BE, given)
    if len(corners) == 2:
        (left, top), (right, bottom) = corners
        if right <= left or bottom <= top:
            raise BadValueError(_MUST_BE, given)
        corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    if np.linalg.matrix_rank(corners - corners[0]) < 2:
        raise BadValueError(_MUST_BE, given)
    return Region(tuple((x, y) for x, y in corners.tolist()))
