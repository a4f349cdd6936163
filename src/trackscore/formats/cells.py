"""The cells of a text table, however irregularly it was typed or saved, and their conversion to numbers."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.formats.dialect import SPACES, Dialect
from trackscore.formats.table import EXACT_ROLES
from trackscore.tracks.rows import Origin
from trackscore.wording import counted, quoted

_NOT_DATA = r"^\s*(?:#|%|//)|^[\s,;\x1a]*$"
_PADDING = r"^(?:-1(?:[.,]0*)?)?$"
_NOTHING = ["", "na", "n/a", "null", "none"]
_TRUTH = {"true": "1", "false": "0", "yes": "1", "no": "0"}
_MAY_BE_EMPTY = ("id", "score", "class", "visibility", "ignore")
_WHOLE_BOX = ("xywh", "xyxy", "cxcywh")


@dataclass(frozen=True, eq=False)
class Cells:
    origin: Origin
    columns: list[pl.Series]  # floats, or text without padding; null where a row is short
    lines: Index

    @property
    def width(self) -> int:
        return len(self.columns)

    def under(self, header: Sequence[str]) -> Self:
        """As many columns as the header names; any beyond it must hold nothing."""
        for column in self.columns[len(header) :]:
            speaks = ~column.cast(pl.String).fill_null("").str.contains(_PADDING)
            if speaks.any():
                raise InputError(
                    f"{self._at(speaks)}: the row has more columns than the {len(header)} that the header names."
                )
        absent = pl.Series(dtype=pl.String).extend_constant(None, len(self.lines))
        return replace(self, columns=(self.columns + [absent] * len(header))[: len(header)])

    def column(self, role: str, at: int) -> NDArray[Any]:
        cells = self.columns[at]
        if cells.dtype != pl.String:
            if role == "sequence":
                return cells.cast(pl.String).str.strip_suffix(".0").to_numpy()
            return cells.to_numpy()
        cells = cells.fill_null("")
        if role == "sequence" or role in _WHOLE_BOX:
            return cells.to_numpy()
        if role not in _MAY_BE_EMPTY:
            self._refuse(cells == "", cells, f"{role} (column {at + 1}) is empty")
        if role in EXACT_ROLES:
            return _exact(cells)
        numbers = _decimal_points(cells).cast(pl.Float64, strict=False)
        if numbers.has_nulls():
            words = cells.str.to_lowercase()
            if role in _MAY_BE_EMPTY:
                numbers = numbers.fill_null(words.replace(_TRUTH).cast(pl.Float64, strict=False))
            unread = numbers.is_null() & ~(words.is_in(_NOTHING) & (role in _MAY_BE_EMPTY))
            self._refuse(unread, cells, f"{role} (column {at + 1}) must be a number")
        return numbers.to_numpy()

    def refuse_mixed_decimals(self, roles: Mapping[str, int]) -> None:
        """Beside 12.5, is 1,250 a thousand or one and a quarter?"""
        places = [at for role, at in roles.items() if role not in (*EXACT_ROLES, *_WHOLE_BOX, *_MAY_BE_EMPTY)]
        text = [self.columns[at] for at in places if self.columns[at].dtype == pl.String]
        with_comma = next((cells for cells in text if cells.str.contains(",", literal=True).any()), None)
        if with_comma is not None and any(cells.str.contains(".", literal=True).any() for cells in text):
            cause = "numbers are written with both commas and points, so one may group thousands"
            self._refuse(with_comma.str.contains(",", literal=True), with_comma, cause)

    def _refuse(self, bad: pl.Series, cells: pl.Series, cause: str) -> None:
        if bad.any():
            found = cells[bad.arg_true()[0]]
            raise InputError(f"{self._at(bad)}: {cause}{f'; found {quoted(found)}' if found else ''}.")

    def _at(self, bad: pl.Series) -> str:
        return self.origin.at(int(self.lines[bad.arg_true()[0]]))


def split_cells(text: str, dialect: Dialect, origin: Origin) -> Cells:
    """Cut every row into cells, passing over blank lines, comments and repeats of the header."""
    # Python's csv module on Windows ends lines with two carriage returns unless told not to.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined with cat keep their byte order marks.
    text = text.replace("\ufeff", "")
    rows = _quoted_rows(text, dialect, origin) if '"' in text else _plain_rows(text, dialect)
    widths = rows["cells"].list.len()
    width = int(np.max(widths.to_numpy(), initial=0))
    if not width:
        raise InputError(f"{origin.at(dialect.skip + 1)}: the row cannot be split into columns.")
    limits.refuse_past(limits.COLUMNS, width, "columns", origin.at(rows["line"][widths.arg_max() or 0]))
    # One very wide row among many would otherwise cost a cell for each of the others.
    if width > 4 * len(dialect.first_row) + 16:
        _refuse_ragged(origin, rows["line"].to_numpy(), widths.to_numpy())
    cell = pl.col("cells").list.get
    table = rows.select(
        "line", *(cell(at, null_on_oob=True).str.strip_chars().alias(str(at)) for at in range(width))
    )
    if dialect.header:
        is_data = table.select(
            ~pl.all_horizontal(
                pl.col(str(at)).eq_missing(name) for at, name in enumerate(dialect.header[:width])
            )
        ).to_series()
        table, widths = table.filter(is_data), widths.filter(is_data)
    lines, *columns = table.get_columns()
    if widths.n_unique() > 1:
        filled = np.zeros(len(lines), dtype=np.int64)
        for at, column in enumerate(columns):
            filled[~column.fill_null("").str.contains(_PADDING).to_numpy()] = at + 1
        if filled.min() != filled.max():
            _refuse_ragged(origin, lines.to_numpy(), _without_empty_tails(columns))
    while len(columns) > 1 and not columns[-1].fill_null("").str.len_bytes().any():
        columns.pop()
    return Cells(origin, columns, lines.to_numpy().astype(np.int32))


def _plain_rows(text: str, dialect: Dialect) -> pl.DataFrame:
    lines = pl.Series("text", text.split("\n")).to_frame().with_row_index("line", offset=1)
    line = pl.col("text")
    cells = line.str.extract_all(r"\S+") if dialect.separator == SPACES else line.str.split(dialect.separator)
    return lines.slice(dialect.skip).filter(~line.str.contains(_NOT_DATA)).select("line", cells=cells)


def _quoted_rows(text: str, dialect: Dialect, origin: Origin) -> pl.DataFrame:
    data = io.StringIO(text.split("\n", dialect.skip)[-1])
    lines = (" ".join(line.split()) for line in data) if dialect.separator == SPACES else data
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=True)
    numbers, rows, start = [], [], dialect.skip + 1
    try:
        for row in reader:
            if dialect.header is None and any("\n" in cell for cell in row):
                raise csv.Error
            if any(cell.strip() for cell in row) and not row[0].lstrip().startswith(("#", "%", "//")):
                numbers.append(start)
                rows.append(row)
            start = dialect.skip + reader.line_num + 1
    except csv.Error:
        raise InputError(f"{origin.at(start)}: a quotation mark is never closed.") from None
    if rows and text.count('"') % 2 and "\n" in rows[-1][-1]:
        raise InputError(f"{origin.at(numbers[-1])}: a quotation mark is never closed.")
    return pl.DataFrame({"line": numbers, "cells": rows}, {"line": pl.Int64, "cells": pl.List(pl.String)})


def _without_empty_tails(columns: list[pl.Series]) -> NDArray[np.int64]:
    widths = np.zeros(len(columns[0]), dtype=np.int64)
    for at, column in enumerate(columns):
        widths[(column.fill_null("") != "").to_numpy()] = at + 1
    return widths


def _refuse_ragged(origin: Origin, lines: NDArray[Any], widths: NDArray[Any]) -> None:
    """A row of another width has lost or gained a cell, and there is no telling where."""
    sizes, first, counts = np.unique(widths, return_index=True, return_counts=True)
    if len(sizes) > 1:
        usual = widths[first[counts == counts.max()].min()]
        odd = int(np.argmax(widths != usual))
        cut = " Was the file cut off?" if odd == len(widths) - 1 and widths[odd] < usual else ""
        raise InputError(
            f"{origin.at(int(lines[odd]))}: the row has {counted(int(widths[odd]), 'column')}, but line "
            f"{lines[np.argmax(widths == usual)]} has {usual}.{cut}"
        )


def _decimal_points(cells: pl.Series) -> pl.Series:
    # Some spreadsheets write a true minus sign.
    return cells.str.replace(",", ".", literal=True).str.replace("\u2212", "-", literal=True)


def _exact(cells: pl.Series) -> NDArray[Any]:
    """Integers if all are; else the text, for `Names` to make sense of."""
    integers = cells.str.replace(r"[.,]0*$", "").cast(pl.Int64, strict=False)
    if not integers.has_nulls():
        return integers.to_numpy()
    cells = cells.str.replace(r"^([+-]?[0-9]+),([0-9]+(?:[eE][+-]?[0-9]+)?)$", "$1.$2")
    return cells.replace({"NA": "", "NaN": "", "null": "", "NULL": ""}).to_numpy()
