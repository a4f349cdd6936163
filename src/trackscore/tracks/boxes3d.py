"""Upright boxes in three dimensions, each turned about the vertical."""

from dataclasses import dataclass
from typing import Any, Self

from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry import Geometry


@dataclass(frozen=True, eq=False)
class Boxes3D(Geometry):
    kind = "3D boxes"

    @classmethod
    def checked(cls, given: Any, columns: Columns) -> Self:
        raise NotImplementedError
