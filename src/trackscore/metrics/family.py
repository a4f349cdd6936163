"""What a metric family is made of: declared fields, counts that add, and the way from one to the other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import Prepared, View
from trackscore.wording import exact

# A number, or an array with one number per threshold. NaN is undefined, and becomes None in a result.
Value: TypeAlias = int | float | NDArray[Any]


@immutable_value
class Field:
    """One reported number. Tables, JSON, gates and the docs all derive from this declaration."""

    name: str
    unit: Literal["ratio", "count", "number"]  # ratios are shown as percent; counts add across classes
    better: Literal["higher", "lower"] | None
    meaning: str  # a template for `Nouns.fill`, as in "True {shapes} without a match"


@immutable
class Counts:
    """Statistics that add: over sequences, classes, resamples or workers."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(add, vars(self).values(), vars(other).values()))


C = TypeVar("C", bound=Counts)


class Counting(ABC, Generic[C]):
    """A way to count one class of one sequence."""

    view: ClassVar[View] = View.ONE_CLASS  # which rows `count` is given

    @abstractmethod
    def count(self, sequence: Prepared) -> C: ...


class Family(Counting[C]):
    """A metric family. Subclasses are `immutable_value`s whose attributes are its parameters."""

    name: ClassVar[str]
    fields: ClassVar[tuple[Field, ...]]
    headline: ClassVar[tuple[str, ...]]  # the fields that a table shows unasked
    # Further arrays that `derive` gives. They are no fields, and only rows over all sequences hold them.
    pooled_curves: ClassVar[tuple[str, ...]] = ()
    # What may follow the name in --metrics. Each parser raises ValueError with what the value must be.
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {}
    averages_classes: ClassVar[bool] = (
        False  # TrackEval gives the class mean even where a benchmark pools classes
    )
    # A benchmark's class with nothing on either side would count as perfect, or leave the class mean undefined.
    skips_empty_classes: ClassVar[bool] = False
    needs_ids: ClassVar[bool] = True  # or else it scores each frame alone, and a side may be without them
    example: ClassVar[str] = ""  # of the name with its parameters
    repeatable: ClassVar[str | None] = (
        None  # a parameter that may be given several values; `suffix` tells them apart
    )

    @property
    def suffix(self) -> str:
        """What follows each field's name in a result, such as "@10"."""
        return ""

    @property
    def key(self) -> str:
        return self.name + self.suffix

    def settings(self) -> str:
        """The parameters, for the signature and for people."""
        values = {name: getattr(self, name) for name in self.parameters}
        return ",".join(
            f"{name}={exact(v) if isinstance(v, float) else v}" for name, v in values.items() if v is not None
        )

    def reported(self) -> list[Field]:
        return [replace(field, name=field.name + self.suffix) for field in self.fields]

    def survey(self) -> Counting[Any] | None:
        """What must be counted in every sequence before any is scored, such as the confidences to cut at."""
        return None

    def after_survey(self, pooled: Any) -> Counting[C]:
        """What counts a class in the second pass, given that class's survey, added over all sequences."""
        return self

    def kept_by_shard(self, sequence: Prepared) -> dict[str, Any]:
        """For a family with a survey: what `recounted` needs of one sequence, as values that JSON can hold."""
        return {}

    def recounted(self, kept: Sequence[Mapping[str, Any]]) -> list[C]:
        """The counts of one class in each sequence of several shards, under the survey of them all.

        Raises `LookupError` if `kept` does not hold what that takes.
        """
        raise LookupError(self.name)

    @abstractmethod
    def derive(self, counts: C) -> dict[str, Value]:
        """The fields of any sum of counts."""

    def derive_alone(self, counts: C) -> dict[str, Value]:
        """The fields of one sequence."""
        return self.derive(counts) | self.differences_alone(counts)

    def differences_alone(self, counts: C) -> dict[str, Value]:
        """The fields that TrackEval reports differently for one sequence than for a sum of one."""
        return {}

    def restore(self, fields: Mapping[str, Any]) -> C:
        """The counts of one sequence, from its fields, without their suffix, and from what `stored` gave.

        Raises `LookupError` if these do not hold the counts.
        """
        raise LookupError(self.name)

    def stored(self, counts: C) -> dict[str, Any]:
        """What `restore` needs beside the fields of one sequence, as values that JSON can hold."""
        return {}

    def average(self, classes: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
        """The class mean of derived fields. As in TrackEval, counts add and everything else is averaged."""
        return {
            field.name: (np.sum if field.unit == "count" else np.mean)(
                [each[field.name] for each in classes], axis=0
            )
            for field in self.fields
            if field.name in classes[0]
        }


class ArrayFamily(Family[C]):
    """A family of the array API, whose callers hold fields and combine them later."""

    @abstractmethod
    def restore(self, fields: Mapping[str, Any]) -> C:
        """The counts that these fields were derived from."""


def total(counts: Iterable[C]) -> C:
    return reduce(add, counts)


def counts_in(kind: type[C], fields: Mapping[str, Any]) -> C:
    """Counts that are named as the fields that report them."""
    return kind(*(fields[name] for name in kind.__dataclass_fields__))


def share(part: Any, whole: Any) -> Any:
    """part / whole, where TrackEval's rule for nothing to divide by is to divide by 1."""
    return part / (np.maximum(1, whole) if isinstance(whole, np.ndarray) else max(1, whole))


def ratio(part: float, whole: float) -> float:
    """part / whole, undefined where there is nothing to divide by."""
    return part / whole if whole else np.nan
