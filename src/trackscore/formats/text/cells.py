"""The cells of a text table, and their conversion to numbers and names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.formats.tables.grid import EXACT_IN_A_FLOAT, Grid, number_or_nan, whole_if_possible
from trackscore.formats.tables.positions import POINT
from trackscore.formats.tables.table import EXACT_ROLES, KEYPOINTS
from trackscore.formats.text.dialect import VERBATIM
from trackscore.immutable import immutable
from trackscore.tracks.origin import Origin
from trackscore.wording import quoted

PADDING = r"^(?:-1(?:[.,]0*)?)?$"

_NOTHING = ["", "na", "n/a", "#n/a", "<na>", "null", "none"]
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_REMARKS = ("id", "score", "node_score", "class", "visibility", "ignore")
# An animal that is out of sight has no position.
_MAY_BE_EMPTY = (*_REMARKS, *POINT, "coordinate")
_GROUPED = r"^-?[1-9][0-9]?[.,][0-9]{3}$"
_WHOLE_BOX = ("xywh", "xyxy", "cxcywh")


@immutable
class Cells:
    origin: Origin
    columns: list[pl.Series]  # numbers, or text without padding; null where a row is short
    lines: Index

    @property
    def width(self) -> int:
        return len(self.columns)

    def numbers(self, at: int) -> Floats:
        """A column, with NaN for whatever is not a number."""
        cells = self.columns[at]
        if cells.dtype == pl.String:
            cells = _decimal_points(cells).cast(pl.Float64, strict=False)
        return cells.to_numpy().astype(np.float64, copy=False)

    def plain(self, at: int) -> NDArray[Any]:
        """A column as integers or as floats if all its cells are such, or else as text with None for a gap."""
        cells = self.columns[at]
        if cells.dtype == pl.String:
            cells = cells.replace("", None)
            if not (integers := cells.cast(pl.Int64, strict=False)).has_nulls():
                return integers.to_numpy()
            numbers = _decimal_points(cells).cast(pl.Float64, strict=False)
            if (numbers.is_null() & ~cells.fill_null("").str.to_lowercase().is_in(_NOTHING)).any():
                return cells.to_numpy()
            cells = numbers
        return whole_if_possible(cells.to_numpy())

    def grid(self, header: Sequence[str] | None) -> Grid:
        return Grid(
            self.origin,
            header,
            self.width,
            self.lines,
            column=self.column,
            plain=self.plain,
            numbers=self.numbers,
            first=lambda at: number_or_nan(self.columns[at][0]),
        )

    def under(self, header: Sequence[str]) -> Self:
        """As many columns as the header names; any beyond it must hold nothing."""
        for column in self.columns[len(header) :]:
            speaks = ~column.cast(pl.String).fill_null("").str.contains(PADDING)
            if speaks.any():
                raise InputError(
                    f"{self._at(speaks)}: the row has more columns than the {len(header)} that the header names."
                )
        absent = (
            [pl.repeat(None, len(self.lines), dtype=pl.String, eager=True)]
            if self.width < len(header)
            else []
        )
        return replace(self, columns=(self.columns + absent * len(header))[: len(header)])

    def column(self, role: str, at: int) -> NDArray[Any]:
        cells = self.columns[at]
        if cells.dtype != pl.String:
            return cells.to_numpy()
        cells = cells.fill_null("")
        if role in EXACT_ROLES:
            # As a name, it would join unrelated rows into one track.
            cause = f"{role} (column {at + 1}) holds a spreadsheet's error"
            self._refuse(cells.str.contains(r"^#[A-Z/0]+[!?]$|^##+$"), cells, cause)
        if role in (*VERBATIM, *_WHOLE_BOX, KEYPOINTS):
            return cells.to_numpy()
        if role not in _MAY_BE_EMPTY:
            self._refuse(cells == "", cells, f"{role} (column {at + 1}) is empty")
        if role in EXACT_ROLES:
            return _exact(cells)
        numbers = _decimal_points(cells).cast(pl.Float64, strict=False)
        if numbers.has_nulls():
            words = cells.str.to_lowercase()
            if role in _REMARKS:
                numbers = numbers.fill_null(words.replace(_TRUTH).cast(pl.Float64, strict=False))
            unread = numbers.is_null() & ~(words.is_in(_NOTHING) & (role in _MAY_BE_EMPTY))
            self._refuse(unread, cells, f"{role} (column {at + 1}) must be a number")
        return numbers.to_numpy()

    def refuse_grouped_thousands(self, roles: Mapping[str, int], marks: str) -> None:
        """Is 1,250 a thousand or one and a quarter? `marks` are those that could group digits here."""
        places = [at for role, at in roles.items() if role not in (*EXACT_ROLES, *_WHOLE_BOX, *_REMARKS)]
        text = [self.columns[at] for at in places if self.columns[at].dtype == pl.String]
        marked = {m: [c.filter(c.str.contains(m, literal=True)) for c in text] for m in ",."} if text else {}
        used = [mark for mark, columns in marked.items() if any(map(len, columns))]
        if not used or used[0] not in marks:
            return
        mark = used[0]
        # Grouping gives three digits after each mark, and no mark to the numbers below a thousand.
        grouped = all(c.str.contains(_GROUPED).all() for c in marked[mark]) and (
            2 * sum(map(len, marked[mark])) <= sum(map(len, text))
        )
        if grouped or len(used) > 1:
            cells = next(cells for cells, held in zip(text, marked[mark], strict=True) if len(held))
            cause = f"{quoted(mark)} may group thousands or mark decimals. Save the numbers without grouping"
            self._refuse(cells.str.contains(mark, literal=True), cells, cause)

    def _refuse(self, bad: pl.Series, cells: pl.Series, cause: str) -> None:
        if bad.any():
            found = cells[bad.arg_true()[0]]
            raise InputError(f"{self._at(bad)}: {cause}{f'; found {quoted(found)}' if found else ''}.")

    def _at(self, bad: pl.Series) -> str:
        return self.origin.at(int(self.lines[bad.arg_true()[0]]))


def _decimal_points(cells: pl.Series) -> pl.Series:
    # Some spreadsheets write a true minus sign.
    return cells.str.replace(",", ".", literal=True).str.replace("\u2212", "-", literal=True)


def _exact(cells: pl.Series) -> NDArray[Any]:
    """Numbers if they hold every cell exactly; else the text, for `Names` to make sense of."""
    integers = cells.str.replace(r"[.,]0*$", "").cast(pl.Int64, strict=False)
    if not integers.has_nulls():
        return integers.to_numpy()
    floats = _decimal_points(cells).cast(pl.Float64, strict=False)
    if not floats.has_nulls() and (floats.abs() < EXACT_IN_A_FLOAT).all():
        return floats.to_numpy()
    cells = cells.str.replace(r"^([+-]?[0-9]+),([0-9]+(?:[eE][+-]?[0-9]+)?)$", "$1.$2")
    return cells.replace(["NA", "N/A", "n/a", "#N/A", "NaN", "null", "NULL"], "nan").to_numpy()
