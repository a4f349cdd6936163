"""Positions in two or three dimensions."""

from typing import Any, Self

import numpy as np

from trackscore.arrays import Floats, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry.declaration import Coordinates


@immutable
class Points(Coordinates):
    """`values` is (rows, 2 or 3)."""

    kind, noun, similarity = "points", "point", "distance"
    forms = ("points",)

    @classmethod
    def checked(cls, given: Any, form: str, columns: Columns, **details: Any) -> Self:
        return cls(columns.coordinates(given, "points", (2, 3), "a point", gaps=True))

    def absent(self) -> Mask:
        return np.isnan(self.values[:, 0])

    def scaled(self, factors: tuple[float, float]) -> Self:
        return type(self)(self.values * per_axis(factors, self.values.shape[-1]))

    @property
    def centres(self) -> Floats:
        return self.values


def per_axis(factors: tuple[float, float], dimensions: int) -> Floats:
    if dimensions > 2 and factors[0] != factors[1]:
        raise InputError("--pred-scale takes one factor for coordinates in three dimensions.")
    return np.array([*factors, factors[0]][:dimensions])
