"""Large text, read block by block: the text is never held whole, and one odd line slows only its own block."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.text.cells import Cells
from trackscore.formats.text.dialect import Dialect
from trackscore.formats.text.irregular import CutRows, cut_rows
from trackscore.formats.text.lines import TextFile
from trackscore.formats.text.regular import column_types, regular_cells, rounded
from trackscore.tracks.origin import Origin

_PLAINER = (
    "A column of numbers counts as text if the file has semicolons or decimal commas, or if one of its cells is "
    "empty or a word. Save it as Parquet, or as comma-separated text with decimal points."
)


def large_cells(text: TextFile, dialect: Dialect, options: ReadOptions, as_text: bool = False) -> Cells:
    """The cells that the whole text would give. A column holds numbers unless any block needs it to be text."""
    types = column_types(dialect, options)
    # Beside semicolons, a point may group thousands, which only the text shows.
    if as_text or dialect.separator == ";":
        types = [pl.String] * len(types)
    columns = _Columns(text.origin, text.most_lines, types)
    for number, (block, before, own) in enumerate(_below_titles(text, dialect)):
        cells = regular_cells(block, own, options, text.origin) if columns.are_as_typed else None
        if cells is None:
            columns.add(number, cut_rows(block, own, text.origin, before))
        else:
            columns.add(number, CutRows(cells.columns, cells.lines + before, frozenset({len(types)})))
    # A number does not tell how it was written, so a column that became text is read again from the top.
    again = _below_titles(text, dialect)
    for number, (block, before, own) in zip(range(columns.stale_blocks), again, strict=False):
        columns.set_texts(number, cut_rows(block, own, text.origin, before))
    return columns.joined().cells(text.origin)


def _below_titles(text: TextFile, dialect: Dialect) -> Iterator[tuple[bytes, int, Dialect]]:
    """Each block that may hold rows, with the number of lines before it and a dialect that skips its own titles."""
    for block, before in text.blocks(f"Reading {text.path.name}"):
        skip = max(0, dialect.skip - before)
        if not skip or skip <= block.count(b"\n"):
            yield block, before, replace(dialect, skip=skip)


class _Columns:
    """Numbers go straight to their final place, since joining the blocks afterwards would hold them twice."""

    def __init__(self, origin: Origin, most_rows: int, types: list[type[pl.DataType]]) -> None:
        self._origin, self._types = origin, types
        self._lines: Index = np.empty(most_rows, dtype=np.int32)
        self._starts, self._widths = [0], frozenset[int]()
        self._numbers: dict[int, NDArray[Any]] = {
            at: np.empty(most_rows, dtype=np.int64 if each == pl.Int64 else np.float64)
            for at, each in enumerate(types)
            if each != pl.String
        }
        self._texts: dict[int, dict[int, pl.Series]] = {}  # by column, then by block
        self._make_text([at for at in range(len(types)) if at not in self._numbers])
        self.are_as_typed = bool(self._numbers)
        self.stale_blocks = 0  # at the top: they gave numbers to a column that has since become text

    def add(self, block: int, rows: CutRows) -> None:
        start, end = self._starts[-1], self._starts[-1] + len(rows.lines)
        if end > len(self._lines):
            raise InputError(
                f"{self._origin.name}: the file grew while it was read. Wait until it is written."
            )
        rows.refuse_ragged(self._origin)
        self._starts.append(end)
        self._lines[start:end], self._widths = rows.lines, self._widths | rows.widths
        unfit = [at for at in self._numbers if not self._stored(at, rows.column(at), start)]
        if any(rows.column(at).cast(pl.String).str.contains(",").any() for at in unfit):
            # Whether a comma groups thousands is judged by the marks in all columns.
            unfit = list(self._numbers)
        if unfit:
            self.are_as_typed, self.stale_blocks = False, block + 1
        self._make_text([*unfit, *range(len(self._types), len(rows.columns))])
        self.set_texts(block, rows)

    def set_texts(self, block: int, rows: CutRows) -> None:
        for at, blocks in self._texts.items():
            blocks[block] = rows.column(at)

    def joined(self) -> CutRows:
        count, sizes = self._starts[-1], np.diff(self._starts).tolist()
        columns = {at: pl.Series(numbers[:count]) for at, numbers in self._numbers.items()}
        for at, blocks in self._texts.items():
            parts = (blocks[block] if block in blocks else _nulls(size) for block, size in enumerate(sizes))
            columns[at] = pl.concat(parts, rechunk=False)
        return CutRows([columns[at] for at in sorted(columns)], self._lines[:count], self._widths)

    def _stored(self, at: int, cells: pl.Series, start: int) -> bool:
        numbers = cells.cast(self._types[at], strict=False)
        if numbers.has_nulls() or (cells.dtype == pl.String and rounded(numbers)):
            return False
        self._numbers[at][start : start + len(numbers)] = numbers.to_numpy()
        return True

    def _make_text(self, places: list[int]) -> None:
        for at in places:
            self._numbers.pop(at, None)
            self._texts.setdefault(at, {})
        cells = len(self._texts) * len(self._lines)
        limits.refuse_past(limits.CELLS, cells, "cells of text", self._origin.name, _PLAINER)


def _nulls(count: int) -> pl.Series:
    return pl.repeat(None, count, dtype=pl.String, eager=True)
