"""Where each row is: the part of a row that similarities read."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias, get_args

import numpy as np

from trackscore.arrays import Floats, Ints

Layout: TypeAlias = Literal["xywh", "xyxy", "cxcywh"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)


class Geometry:
    """Rows without a place, as when the caller brings the similarities. Subclasses give them one."""

    def take(self, rows: Ints) -> Self:
        return self

    def numbers(self) -> list[Floats]:
        """Arrays with a row for each row, equal for equal geometry however it was written."""
        return []


@dataclass(frozen=True, eq=False)
class Boxes(Geometry):
    """Axis-aligned boxes. The numbers are kept as given, so that they can be written back without loss."""

    values: Floats  # (rows, 4)
    layout: Layout

    def take(self, rows: Ints) -> Self:
        return type(self)(self.values.take(rows, axis=0), self.layout)

    def numbers(self) -> list[Floats]:
        # Adding zero turns -0.0 into 0.0.
        return [self.corners + 0.0]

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
        corners = self.xywh.copy()
        corners[:, 2] += corners[:, 0]
        corners[:, 3] += corners[:, 1]
        return corners

    @property
    def feet(self) -> Floats:
        """(rows, 2) the bottom centres: where upright objects touch the ground."""
        corners = self.corners
        return np.column_stack([(corners[:, 0] + corners[:, 2]) / 2, corners[:, 3]])
