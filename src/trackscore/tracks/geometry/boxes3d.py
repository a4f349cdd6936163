"""Upright boxes in three dimensions, each turned about the vertical."""

from typing import Any, Self

import numpy as np

from trackscore.arrays import Floats
from trackscore.immutable import immutable
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry.declaration import Coordinates
from trackscore.tracks.geometry.points import per_axis


@immutable
class Boxes3D(Coordinates):
    """(rows, 7) centre x, y and z; length, width and height; yaw in radians.

    z is up. At a yaw of 0 the length lies along x, and a positive yaw turns it towards y.
    """

    kind, noun, similarity = "3D boxes", "3D box", "iou3d"
    extent = "height"
    forms = ("boxes3d",)

    @classmethod
    def checked(cls, given: Any, form: str, columns: Columns, **details: Any) -> Self:
        return cls(columns.coordinates(given, "boxes3d", (7,), "a 3D box"))

    def scaled(self, factors: tuple[float, float]) -> Self:
        return type(self)(self.values * np.append(np.tile(per_axis(factors, 3), 2), [1]))

    def extents(self) -> Floats:
        return self.values[:, 5]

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
