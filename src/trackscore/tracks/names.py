"""A column of ids or class labels: any integers or words, held as small codes."""

import re
import unicodedata
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Index, Ints, Mask
from trackscore.immutable import immutable
from trackscore.tracks import _rows
from trackscore.wording import natural_key

_INTEGER = re.compile(r"([+-]?[0-9]{1,40})(?:\.0*)?")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?")
_SMALL_TABLE = 2**14
_INT64 = range(-(2**63), 2**63)


class NotANameError(ValueError):
    """A value that is neither a whole number nor a word. `args[0]` is its row."""


@immutable
class Names:
    codes: Index  # (rows,) into `values`, or -1 for a row without a name
    values: NDArray[Any]  # distinct and sorted: int64, or else str objects; some may be unused

    @classmethod
    def of_integers(cls, numbers: Ints) -> Self:
        low, high = _rows.extremes(numbers)
        if high - low > 4 * len(numbers) + _SMALL_TABLE:
            values, codes = np.unique(numbers, return_inverse=True)
            return cls(codes.astype(np.int32), values)
        # A look-up table saves the sort, and is used only while it is small, or no larger than the input.
        return cls(*_rows.ranks(numbers, low, high))

    @classmethod
    def of(cls, column: NDArray[Any]) -> Self:
        """Names as users give them: 7, 7.0 and "7" are one name, and -1, None, NaN and "" are none."""
        if column.dtype != np.int64:
            if column.dtype.kind == "f" and len(column) and np.abs(column).max() < 2**53:
                whole = column.astype(np.int64)
                column = whole if np.array_equal(whole, column) else column
            if not np.can_cast(column.dtype, np.int64):
                return cls._of_objects(column.tolist())
            column = column.astype(np.int64, copy=False)
        names = cls.of_integers(column)
        if not len(column) or names.values.item(0) >= 0 or (named := names.values != -1).all():
            return names
        renumbered = np.where(named, named.cumsum() - 1, -1).astype(np.int32)
        return cls(renumbered.take(names.codes), names.values[named])

    @classmethod
    def _of_objects(cls, column: list[Any]) -> Self:
        texts = list(map(str, column))
        spellings = {text: index for index, text in enumerate(dict.fromkeys(texts))}
        spelling_of_row = np.fromiter(map(spellings.__getitem__, texts), dtype=int, count=len(texts))
        meanings = []
        for index, spelling in enumerate(spellings):
            try:
                meanings.append(_meaning(spelling.strip()))
            except ValueError:
                raise NotANameError(int(np.argmax(spelling_of_row == index))) from None
        distinct = {meaning for meaning in meanings if meaning is not None}
        if all(isinstance(meaning, int) and meaning in _INT64 for meaning in distinct):
            ordered = sorted(distinct)
            values = np.array(ordered, dtype=np.int64)
        else:
            ordered = sorted(distinct, key=lambda meaning: (natural_key(str(meaning)), str(meaning)))
            values = np.array([str(meaning) for meaning in ordered], dtype=object)
        code_of: dict[int | str | None, int] = {meaning: code for code, meaning in enumerate(ordered)}
        codes = np.array([code_of.get(meaning, -1) for meaning in meanings], dtype=np.int32)
        return cls(codes.take(spelling_of_row), values)

    @property
    def are_integers(self) -> bool:
        return self.values.dtype == np.int64

    def unnamed(self) -> Mask | None:
        """The rows without a name, if there are any."""
        return self.codes < 0 if _rows.any_negative(self.codes) else None

    def take(self, rows: Ints | Index) -> Self:
        return type(self)(self.codes.take(rows), self.values)

    def without_unused(self) -> Self:
        """So that what is sized by names, such as a class's tracks, is sized by those of these rows alone."""
        used = Names.of(self.codes)
        return type(self)(used.codes, self.values.take(used.values))

    def rows_by_name(self) -> dict[str, Ints]:
        """The rows that bear each name, in order."""
        ends = np.bincount(self.codes + 1, minlength=len(self.values) + 1).cumsum().tolist()
        # NumPy's stable sort is a linear radix sort for 16-bit keys.
        order = np.argsort(self.codes.astype(np.int16) if len(ends) < 2**15 else self.codes, kind="stable")
        return {
            text: order[start:end] for text, (start, end) in zip(self.texts(), pairwise(ends), strict=True)
        }

    def texts(self) -> list[str]:
        """Each code's name."""
        return [str(value) for value in self.values.tolist()]

    def text(self, row: int) -> str:
        return "-1" if self.codes[row] < 0 else str(self.values[self.codes[row]])

    def used(self) -> list[str]:
        """The names that some row bears."""
        counts = np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]
        return [str(value) for value in self.values[counts > 0].tolist()]

    def column(self) -> NDArray[Any]:
        """Each row's name, with -1 for none."""
        return np.concatenate([self.values, np.array([-1], dtype=self.values.dtype)]).take(self.codes)

    def among(self, wanted: frozenset[str]) -> NDArray[np.bool_]:
        """Which rows bear one of these names."""
        return np.array([text in wanted for text in self.texts()] + [False]).take(self.codes)

    def codes_in(self, other: "Names") -> Index:
        """Each row's code among other names, or -1 if they lack its name."""
        code_of = {text: code for code, text in enumerate(other.texts())}
        return np.array([*(code_of.get(text, -1) for text in self.texts()), -1], dtype=np.int32).take(
            self.codes
        )

    def within(self, groups: "Names") -> Self:
        """Names that differ between groups, such as ids that restart in each class: "car:1"."""
        stride = len(self.values)
        paired = Names.of(
            np.where(self.codes < 0, -1, (groups.codes.astype(np.int64) + 1) * stride + self.codes)
        )
        group_texts, texts = ["-1", *groups.texts()], self.texts()
        joined = [f"{group_texts[pair // stride]}:{texts[pair % stride]}" for pair in paired.values.tolist()]
        return type(self)(paired.codes, np.array(joined, dtype=object))


def _meaning(spelling: str) -> int | str | None:
    if spelling in ("", "None", "nan", "<NA>"):
        return None
    if integer := _INTEGER.fullmatch(spelling):
        number = int(integer[1])
    elif _DECIMAL.fullmatch(spelling):
        from decimal import Decimal

        number = int(exact := Decimal(spelling))
        if number != exact:
            raise ValueError(spelling)
    elif spelling.lstrip("+-").lower() in ("inf", "nan"):
        raise ValueError(spelling)
    else:
        # An accented letter has two encodings that look alike.
        return unicodedata.normalize("NFC", spelling)
    return None if number == -1 else number
