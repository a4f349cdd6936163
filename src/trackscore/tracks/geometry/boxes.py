"""Axis-aligned boxes."""

from collections.abc import Sequence
from dataclasses import field
from typing import Any, Literal, Self, TypeAlias, cast, get_args

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index, Ints
from trackscore.immutable import immutable
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry import _boxes
from trackscore.tracks.geometry.declaration import Geometry

Layout: TypeAlias = Literal["xywh", "xyxy", "cxcywh"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
# The attributes in which rows of another shape may keep their box in the image.
IMAGE_BOX = ("image-left", "image-top", "image-right", "image-bottom")
# Past this many rows, corners are worked out whenever they are needed: keeping them adds half to the rows' memory.
_MOST_KEPT_CORNERS = 2_000_000


@immutable
class Boxes(Geometry):
    """The numbers are kept as given, so that they can be written back without loss."""

    values: Floats  # (rows, 4)
    layout: Layout

    _corners: list[Floats] = field(default_factory=list, init=False, repr=False)  # once they have been found

    kind, noun, similarity = "boxes", "box", "iou"
    extent = "height"
    forms = LAYOUTS

    @classmethod
    def checked(cls, given: Any, form: str, columns: Columns, **details: Any) -> Self:
        return cls(columns.coordinates(given, form, (4,), "a box"), cast(Layout, form))

    def take(self, rows: Ints | Index) -> Self:
        return type(self)(self.values.take(rows, axis=0), self.layout)

    def stir_into(self, hashes: NDArray[np.uint64]) -> None:
        _boxes.stir(*self.for_kernels(), hashes)

    def for_kernels(self) -> tuple[Floats, bool]:
        """The numbers, and `sized`: whether left and top are followed by a size, and not by right and bottom."""
        return (self.values, False) if self.layout == "xyxy" else (self.xywh, True)

    def without_area(self) -> tuple[int, int]:
        """How many have a width or a height of zero or less, and the row of the first."""
        return _boxes.without_area(*self.for_kernels())

    def outermost(self) -> tuple[float, float, float, float]:
        """The corners of the box around them all."""
        return _boxes.outermost(*self.for_kernels())

    def count_near(self, lines: Sequence[float], slack: float) -> list[int]:
        """For left, top, right and bottom, how many have that side within `slack` of its line."""
        return _boxes.count_near(*self.for_kernels(), lines, slack)

    def joined(self, other: Self) -> Self:
        return type(self)(np.concatenate([self.corners, other.corners]), "xyxy")

    def scaled(self, factors: tuple[float, float]) -> Self:
        return type(self)(self.values * np.tile(factors, 2), self.layout)

    def extents(self) -> Floats:
        return self.xywh[:, 3]

    def given(self) -> Floats:
        return self.xywh

    @property
    def centres(self) -> Floats:
        corners = self.corners
        return (corners[:, :2] + corners[:, 2:]) / 2

    @property
    def xywh(self) -> Floats:
        if self.layout == "xywh":
            return self.values
        boxes = self.values.copy()
        if self.layout == "xyxy":
            boxes[:, 2:] -= boxes[:, :2]
        else:
            boxes[:, :2] -= boxes[:, 2:] / 2
        return boxes

    @property
    def corners(self) -> Floats:
        """Left, top, right and bottom."""
        if self.layout == "xyxy":
            return self.values
        if len(self.values) > _MOST_KEPT_CORNERS:
            return _boxes.corners(self.xywh, True)
        if not self._corners:
            self._corners.append(_boxes.corners(self.xywh, True))
        return self._corners[0]

    @property
    def feet(self) -> Floats:
        """The bottom centres."""
        corners = self.corners
        return np.column_stack([(corners[:, 0] + corners[:, 2]) / 2, corners[:, 3]])
