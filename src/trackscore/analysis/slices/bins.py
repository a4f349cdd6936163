"""Cutting a condition's values into bins: ranges of numbers, or each value by itself."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
import polars as pl

from trackscore.analysis.slices.conditions import UNKNOWN, Condition
from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.wording import exact, natural_key, quoted

_MOST_NUMBERS_APART = 12
_MOST_DIGITS = 11
_QUANTILES = (0.2, 0.4, 0.6, 0.8)


@immutable
class Bins:
    """The last bin is for rows without a value. A number on an edge lies in the lower bin, or in the first."""

    values: list[Any]  # for a bin each; or else
    edges: tuple[float, ...] = ()  # with one more bin below them and one above
    whole: bool = False  # the numbers and the edges are all whole
    chosen: bool = False  # the user gave the edges

    @classmethod
    def of(cls, conditions: Sequence[Condition], edges: Any = None) -> Self:
        """For one condition in one or more runs."""
        first = conditions[0]
        if first.gt.dtype == pl.String and edges is not None:
            raise InputError(f"--by {first.name}: edges are for numbers, but its values are words.")
        numbers = np.empty(0) if first.gt.dtype == pl.String else first.gt.drop_nulls().to_numpy()
        if edges is None and first.edges is None and _are_few(numbers):
            sides = [side for each in conditions for side in (each.gt, each.pred) if side is not None]
            values = pl.concat(sides).drop_nulls().unique().to_list()
            if not len(numbers) or len(values) <= _MOST_NUMBERS_APART:
                return cls(sorted(values, key=natural_key if first.gt.dtype == pl.String else None))
        cut = _checked(edges, first.name) if edges is not None else first.edges or _at_quantiles(numbers)
        whole = all(np.array_equal(each, np.floor(each)) for each in (cut, numbers))
        return cls([], cut, whole and first.pred is None, edges is not None)

    def __len__(self) -> int:
        return len(self.edges) + 2 if self.edges else len(self.values) + 1

    def codes(self, values: pl.Series) -> Ints:
        if not self.edges:
            places = values.replace_strict(self.values, range(len(self.values)), default=len(self) - 1)
            return places.to_numpy().astype(np.int64)
        numbers = values.to_numpy()
        codes = np.searchsorted(self.edges, numbers)
        codes[numbers == self.edges[0]] = 1
        codes[np.isnan(numbers)] = len(self) - 1
        return codes

    def labels(self) -> list[str]:
        return [*(self.label(at, at) for at in range(len(self) - 1)), UNKNOWN]

    def label(self, first: int, last: int) -> str:
        """Of one bin, or of a run of ranges."""
        if not self.edges:
            value = self.values[first]
            return value if isinstance(value, str) else exact(value)
        low, high = self.ends()[first][0], self.ends()[last][1]
        if last == 0:
            return f"under {exact(high)}"
        if low == -np.inf:
            return f"up to {exact(high)}" if high < np.inf else "any"
        if high == np.inf:
            return f"over {exact(low)}"
        low += self.whole and first > 1
        return exact(high) if low == high else f"{exact(low)} to {exact(high)}"

    def ends(self) -> list[tuple[float, float]]:
        """Of each range."""
        return list(pairwise((-np.inf, *self.edges, np.inf))) if self.edges else []

    def always_shown(self) -> list[bool]:
        """The bins that the user asked for are listed even if they are empty."""
        return [self.chosen and 0 < at < len(self.edges) for at in range(len(self))]


def _are_few(numbers: Any) -> bool:
    """And each short enough to name a bin."""
    # The first rows settle it for measurements, and save a sort.
    if any(len(np.unique(some)) > _MOST_NUMBERS_APART for some in (numbers[:1000], numbers)):
        return False
    return all(each.is_integer() or each == _rounded(each, 6) for each in np.unique(numbers).tolist())


def _rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def _at_quantiles(numbers: Any) -> tuple[float, ...]:
    """About five bins that hold as many rows each, with edges as round as their spread allows."""
    cuts = np.quantile(numbers[np.isfinite(numbers)], _QUANTILES, method="lower").tolist()
    # Cuts that differ only by a rounding error are one.
    distinct = len({_rounded(cut, _MOST_DIGITS) for cut in cuts})
    for digits in range(2, _MOST_DIGITS + 1):
        rounded = sorted({_rounded(cut, digits) for cut in cuts})
        if len(rounded) == distinct:
            break
    return (-np.inf, *rounded, np.inf)


def _checked(edges: Any, name: str) -> tuple[float, ...]:
    given = list(edges) if isinstance(edges, Iterable) and not isinstance(edges, str) else [edges]
    try:
        numbers = tuple(map(float, given))
    except (TypeError, ValueError):
        numbers = ()
    if len(numbers) < 2 or not all(low < high for low, high in pairwise(numbers)):
        raise InputError(
            f"--by {name}: the edges must be two or more rising numbers, as in {name}:0:50:inf, not "
            f"{quoted(':'.join(map(str, given)))}."
        )
    return numbers


def requested(given: Iterable[str], known: Iterable[str]) -> dict[str, tuple[str, ...] | None]:
    """Conditions as --by takes them, each with its edges, if any. A name that is known may hold commas and colons.

    >>> requested(["size:0:50:inf, gap", "a:b"], ["a:b"])
    {'size': ('0', '50', 'inf'), 'gap': None, 'a:b': None}
    """
    asked: dict[str, tuple[str, ...] | None] = {}
    names = set(known)
    for text in given:
        for item in [text] if text in names else [each.strip() for each in text.split(",")]:
            name, *edges = [item] if item in names else item.split(":")
            asked[name] = tuple(edges) or None
    return asked
