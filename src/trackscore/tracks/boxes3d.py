"""Upright boxes in three dimensions, each turned about the vertical."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trackscore.arrays import Floats, Ints
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry import Geometry
from trackscore.tracks.points import per_axis


@dataclass(frozen=True, eq=False)
class Boxes3D(Geometry):
    """z is up. At a yaw of 0 the length lies along x, and a positive yaw turns it towards y."""

    values: Floats  # (rows, 7) centre x, y and z; length, width and height; yaw in radians

    kind = "3D boxes"

    @classmethod
    def checked(cls, given: ArrayLike, columns: Columns) -> Self:
        return cls(columns.coordinates(given, "boxes3d", (7,), "a 3D box"))

    def take(self, rows: Ints) -> Self:
        return type(self)(self.values.take(rows, axis=0))

    def joined(self, other: Self) -> Self:
        return type(self)(np.concatenate([self.values, other.values]))

    def numbers(self) -> Iterable[Floats]:
        return [self.values + 0.0]

    def scaled(self, factors: tuple[float, float]) -> Self:
        return type(self)(self.values * np.append(np.tile(per_axis(factors, 3), 2), 1))

    def given(self) -> Floats:
        return self.values

    @property
    def centres(self) -> Floats:
        return self.values[:, :3]

    @property
    def footprints(self) -> Floats:
        """(rows, 4, 2) the corners seen from above: front left, back left, back right and front right."""
        x, y, _, length, width, _, yaw = self.values.T[:, :, None]
        along, across = length * [0.5, -0.5, -0.5, 0.5], width * [0.5, 0.5, -0.5, -0.5]
        cos, sin = np.cos(yaw), np.sin(yaw)
        return np.stack([x + (cos * along - sin * across), y + (sin * along + cos * across)], axis=2)
