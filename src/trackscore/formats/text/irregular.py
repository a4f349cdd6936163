"""The careful path for text: cutting rows into cells, however irregularly they were typed or saved."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.formats.files.paths import decode
from trackscore.formats.text.cells import PADDING, Cells
from trackscore.formats.text.dialect import BLANK, SPACES, SPREADSHEET_ERROR, Dialect
from trackscore.formats.text.lines import with_line_feeds
from trackscore.immutable import immutable
from trackscore.tracks.origin import Origin
from trackscore.wording import counted

_BATCH = 100_000  # rows; the lists of cells cost more than the columns made from them


@immutable
class CutRows:
    """Rows that have been cut into cells, and may differ in width."""

    columns: list[pl.Series]  # null where a row is short
    lines: Index
    widths: frozenset[int]

    def column(self, at: int) -> pl.Series:
        """Also one that no row reaches."""
        if at < len(self.columns):
            return self.columns[at]
        return pl.repeat(None, len(self.lines), dtype=pl.String, eager=True)

    def refuse_ragged(self, origin: Origin) -> None:
        # Rows may differ in how many -1 they end with.
        if len(self.widths) > 1 and np.ptp(_widths(self.columns, PADDING)):
            _refuse_ragged(origin, self.lines, _widths(self.columns, "^$"))

    def cells(self, origin: Origin) -> Cells:
        self.refuse_ragged(origin)
        columns = list(self.columns)
        while len(columns) > 1 and columns[-1].dtype == pl.String and (columns[-1].fill_null("") == "").all():
            columns.pop()
        return Cells(origin, columns, self.lines)


def irregular_cells(content: bytes, dialect: Dialect, origin: Origin) -> Cells:
    rows = cut_rows(content, dialect, origin)
    if not rows.columns:
        raise InputError(f"{origin.at(dialect.skip + 1)}: the row cannot be split into columns.")
    return rows.cells(origin)


def cut_rows(content: bytes, dialect: Dialect, origin: Origin, lines_before: int = 0) -> CutRows:
    """Cut every row into cells, passing over blank lines, comments and repeats of the header."""
    lines = _data_lines(content, dialect, origin, lines_before)
    batches = _quoted_rows(lines, dialect, origin) if b'"' in content else _plain_rows(lines, dialect)
    tables, width = [], 0
    for rows in batches:
        width = max(width, _checked_width(rows, dialect, origin))
        advice = "Give every row the same number of columns."
        limits.refuse_past(limits.RAGGED_CELLS, width * len(lines), "irregular cells", origin.name, advice)
        tables.append(_columns(rows, width, dialect))
    if not tables:
        return CutRows([], np.empty(0, dtype=np.int32), frozenset())
    numbers, widths, *columns = pl.concat(tables, how="diagonal").get_columns()
    return CutRows(columns, numbers.to_numpy().astype(np.int32), frozenset(widths.unique()))


def _data_lines(content: bytes, dialect: Dialect, origin: Origin, lines_before: int) -> pl.DataFrame:
    """Each line's number and text."""
    first = lines_before + 1
    # Files joined with cat keep their byte order marks.
    texts = decode(with_line_feeds(content), origin.name, first).replace("\ufeff", "").split("\n")
    lines = pl.Series("text", texts).to_frame().with_row_index("line", offset=first).slice(dialect.skip)
    text = pl.col("text").str
    is_comment = text.contains(dialect.comment) & ~text.contains(SPREADSHEET_ERROR)
    return lines.filter(~(text.contains(BLANK.replace('"', "")) | is_comment))


def _plain_rows(lines: pl.DataFrame, dialect: Dialect) -> Iterator[pl.DataFrame]:
    text = pl.col("text").str
    cells = text.extract_all(r"\S+") if dialect.separator == SPACES else text.split(dialect.separator)
    return (batch.select("line", cells=cells) for batch in lines.iter_slices(_BATCH))


def _quoted_rows(lines: pl.DataFrame, dialect: Dialect, origin: Origin) -> Iterator[pl.DataFrame]:
    rows = _unquoted(lines, dialect, origin)
    while batch := list(islice(rows, _BATCH // 10)):
        numbers, cells = zip(*batch, strict=True)
        # Polars builds a column of lists far faster by splitting than from Python's lists.
        joined = pl.DataFrame({"line": numbers, "cells": ["\r".join(row) for row in cells]})
        yield joined.with_columns(pl.col("cells").str.split("\r"))


def _unquoted(lines: pl.DataFrame, dialect: Dialect, origin: Origin) -> Iterator[tuple[int, list[str]]]:
    numbers = lines["line"].to_numpy()
    texts = (" ".join(text.split()) if dialect.separator == SPACES else text for text in lines["text"])
    # A quotation mark that is never closed swallows the last, empty line.
    ended = chain((text + "\n" for text in texts), ["\n"])
    reader, start = csv.reader(ended, delimiter=dialect.separator, skipinitialspace=True), 0
    try:
        for row in reader:
            spans_lines = reader.line_num > start + 1
            if spans_lines and (dialect.header is None or reader.line_num > len(numbers)):
                raise csv.Error
            # Two stray marks would swallow the rows between them.
            if spans_lines and max(c.count(dialect.separator) for c in row if "\n" in c) >= len(row) - 1:
                raise csv.Error
            if any(map(str.strip, row)):
                yield int(numbers[start]), row
            start = reader.line_num
    except csv.Error:
        raise InputError(f"{origin.at(int(numbers[start]))}: a quotation mark is never closed.") from None


def _checked_width(rows: pl.DataFrame, dialect: Dialect, origin: Origin) -> int:
    widths = rows["cells"].list.len().to_numpy()
    width, where = int(widths.max()), origin.at(rows["line"][int(widths.argmax())])
    limits.refuse_past(limits.COLUMNS, width, "columns", where)
    # One very wide row among many would otherwise cost a cell for each of the others.
    if width > 4 * len(dialect.first_row) + 16:
        _refuse_ragged(origin, rows["line"].to_numpy(), widths)
    return width


def _columns(rows: pl.DataFrame, width: int, dialect: Dialect) -> pl.DataFrame:
    """Each row's line and width, and then its cells."""
    cells = pl.col("cells").list
    table = rows.select(
        "line",
        cells.len().alias("width"),
        *(cells.get(at, null_on_oob=True).str.strip_chars().alias(str(at)) for at in range(width)),
    )
    if not dialect.header:
        return table
    repeats = (pl.col(str(at)).eq_missing(name) for at, name in enumerate(dialect.header[:width]))
    return table.filter(~pl.all_horizontal(repeats))


def _widths(columns: list[pl.Series], filler: str) -> NDArray[np.int64]:
    """Each row's width without the cells at its end that match `filler`."""
    widths = np.zeros(len(columns[0]), dtype=np.int64)
    for at, column in enumerate(columns):
        widths[~column.cast(pl.String).fill_null("").str.contains(filler).to_numpy()] = at + 1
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
