"""Each kind of geometry as columns of integers. scripts/shapes.js draws them, under the same kind's name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.tracks.boxes import Boxes
from trackscore.tracks.geometry import Geometry
from trackscore.tracks.rows import Rows

_STEPS_ACROSS = 8192  # a quarter of a pixel in full HD
_FARTHEST = 2**29
_POINTS_SAMPLED, _STRAY_SHARE, _MARGIN = 20_000, 0.001, 0.06


@dataclass(frozen=True)
class Extent:
    """The rectangle that the player shows, in the input's units. Shapes are sent as steps from its corner."""

    left: float
    top: float
    width: float
    height: float
    is_image: bool

    @property
    def step(self) -> float:
        return max(self.width, self.height) / _STEPS_ACROSS

    def columns(self, points: Floats) -> list[Ints]:
        """The x and the y of (rows, 2) points."""
        with np.errstate(over="ignore"):
            steps = np.rint((points - (self.left, self.top)) / self.step)
        return list(np.clip(steps, -_FARTHEST, _FARTHEST).astype(np.int64).T)

    def document(self) -> dict[str, Any]:
        return {
            "rectangle": [self.left, self.top, self.width, self.height],
            "step": self.step,
            "isImage": self.is_image,
        }


@dataclass(frozen=True)
class _Kind:
    name: str
    outline: Callable[[Any], Floats]  # (points, 2) that the shapes lie within
    encode: Callable[[Any, Extent], dict[str, Any]]


def _encode_boxes(boxes: Boxes, extent: Extent) -> dict[str, Any]:
    corners = boxes.corners
    (left, top), (right, bottom) = extent.columns(corners[:, :2]), extent.columns(corners[:, 2:])
    return {"left": left, "top": top, "width": right - left, "height": bottom - top}


_KINDS: dict[type[Geometry], _Kind] = {
    Boxes: _Kind("boxes", lambda boxes: boxes.corners.reshape(-1, 2), _encode_boxes),
}


def encoded(geometry: Geometry, extent: Extent) -> dict[str, Any] | None:
    """None for a geometry that cannot be drawn."""
    kind = _KINDS.get(type(geometry))
    return {"kind": kind.name} | kind.encode(geometry, extent) if kind else None


def extent_of(sides: Sequence[Rows]) -> Extent:
    """The image if its size is known; else where the shapes are, leaving out a few strays."""
    if size := next((rows.origin.image_size for rows in sides if rows.origin.image_size), None):
        return Extent(0, 0, float(size[0]), float(size[1]), is_image=True)
    outlines = [
        kind.outline(rows.geometry.take(np.arange(0, len(rows), len(rows) // _POINTS_SAMPLED + 1)))
        for rows in sides
        if len(rows) and (kind := _KINDS.get(type(rows.geometry)))
    ]
    if not outlines:
        return Extent(0, 0, 16, 9, is_image=False)
    low, high = np.quantile(np.concatenate(outlines), [_STRAY_SHARE, 1 - _STRAY_SHARE], 0, method="nearest")
    margin = _MARGIN * (high - low).max() or 1.0
    (left, top), (width, height) = (low - margin).tolist(), (high - low + 2 * margin).tolist()
    return Extent(left, top, width, height, is_image=False)
