"""Segmentation masks, held as COCO run-length encodings."""

from dataclasses import dataclass
from typing import Any, Self

from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry import Geometry


@dataclass(frozen=True, eq=False)
class Masks(Geometry):
    kind = "masks"

    @classmethod
    def checked(cls, given: Any, columns: Columns) -> Self:
        raise NotImplementedError
