"""Where each row is: the part of a row that similarities read. Each kind of shape has a module of its own."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.tracks import _rows

if TYPE_CHECKING:
    from trackscore.tracks.columns import Columns


class Geometry:
    """Rows without a place, as when the caller brings the similarities. Subclasses give them one."""

    kind: ClassVar[str] = "no shapes"  # what several rows are called
    noun: ClassVar[str] = "row"  # and one
    extent: ClassVar[str] = ""  # what `extents` measures
    forms: ClassVar[tuple[str, ...]] = ()  # the ways to give it, each an argument of `Tracks`
    similarity: ClassVar[str]  # the name of the one that serves unless another is asked for

    @classmethod
    def checked(cls, given: Any, form: str, columns: "Columns", **details: Any) -> Self:
        """From shapes as a user or a reader gives them. `details` are what else this kind takes, such as a skeleton."""
        raise NotImplementedError

    def take(self, rows: Ints) -> Self:
        return self

    def joined(self, other: Self) -> Self:
        """Our rows, then those of another geometry of this kind."""
        return self

    def numbers(self) -> Iterable[NDArray[Any]]:
        """Arrays of 8-byte items with a row for each row, equal for equal geometry however it was written."""
        return []

    def stir_into(self, hashes: NDArray[np.uint64]) -> None:
        """Mix each row's `numbers` into its running hash."""
        for column in self.numbers():
            _rows.stir(hashes, column.reshape(len(hashes), -1).view(np.uint64))

    def absent(self) -> Mask | None:
        """The rows that have no coordinates, for kinds that allow such rows."""
        return None

    def extents(self) -> Floats | None:
        """How large each row is, as one length, for kinds that have a size."""
        return None

    def sizes_for_radius(self) -> Floats | None:
        """Each row's size, for kinds from which a radius for matching by distance is taken."""
        return None

    def scaled(self, factors: tuple[float, float]) -> Self:
        raise InputError(f"--pred-scale cannot resize {self.kind}.")

    def given(self) -> NDArray[Any]:
        """An array with an item for each row, as users see it."""
        raise NotImplementedError

    @property
    def centres(self) -> Floats:
        """(rows, 2 or 3) the positions that distances are measured between."""
        raise NotImplementedError

    @property
    def feet(self) -> Floats:
        """(rows, 2) the positions that regions are judged by."""
        return self.centres[:, :2]


@immutable
class Coordinates(Geometry):
    """A geometry that is just some numbers for each row."""

    values: Floats

    def take(self, rows: Ints) -> Self:
        return type(self)(self.values.take(rows, axis=0))

    def joined(self, other: Self) -> Self:
        return type(self)(np.concatenate([self.values, other.values]))

    def numbers(self) -> Iterable[Floats]:
        return [self.values + 0.0]

    def given(self) -> Floats:
        return self.values
