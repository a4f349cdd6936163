"""What a metric family is made of: declared fields, counts that add, and the way from one to the other."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from trackscore.matching.prepared import Prepared

# A number, or an array with one number per alpha.
Value: TypeAlias = int | float | NDArray[Any]


@dataclass(frozen=True)
class Field:
    """One reported number. Tables, JSON, gates and the docs all derive from this declaration."""

    name: str
    unit: Literal["ratio", "count", "number"]  # ratios are shown as percent; counts add across classes
    better: Literal["higher", "lower"] | None
    meaning: str


@dataclass(frozen=True, eq=False)
class Counts:
    """Statistics that add: over sequences, classes, resamples or workers."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, vars(self).values(), vars(other).values()))


C = TypeVar("C", bound=Counts)


class Family(ABC, Generic[C]):
    """A metric family. Subclasses are frozen dataclasses whose attributes are its parameters."""

    name: ClassVar[str]
    fields: ClassVar[tuple[Field, ...]]
    headline: ClassVar[tuple[str, ...]]  # the fields that a table shows unasked

    @abstractmethod
    def count(self, sequence: Prepared) -> C: ...

    @abstractmethod
    def derive(self, counts: C) -> dict[str, Value]:
        """The fields of any sum of counts."""

    def derive_alone(self, counts: C) -> dict[str, Value]:
        """The fields of one sequence, where TrackEval reports them differently from a sum of one."""
        return self.derive(counts)


class ArrayFamily(Family[C]):
    """A family of the array API, whose callers hold fields and combine them later."""

    @abstractmethod
    def restore(self, fields: Mapping[str, Any]) -> C:
        """The counts that these fields were derived from."""


def total(counts: Iterable[C]) -> C:
    return reduce(add, counts)


def share(part: Any, whole: Any) -> Any:
    """part / whole, where TrackEval's rule for nothing to divide by is to divide by 1."""
    return part / (np.maximum(1, whole) if isinstance(whole, np.ndarray) else max(1, whole))
