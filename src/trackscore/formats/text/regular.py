"""Text in which every row is like the first, so that Polars can parse its numbers and words in one go."""

from typing import cast

import numpy as np
import polars as pl

from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import EXACT_IN_A_FLOAT
from trackscore.formats.text.cells import Cells
from trackscore.formats.text.dialect import NUMBER, VERBATIM, Dialect
from trackscore.tracks.origin import Origin

_TAIL_BYTES = 256


def regular_cells(content: bytes, dialect: Dialect, options: ReadOptions, origin: Origin) -> Cells | None:
    """None for anything irregular, which is left to `irregular_cells` to read or to refuse."""
    if dialect.needs_care(content):
        return None
    types = column_types(dialect, options)
    try:
        table = pl.read_csv(
            content,
            has_header=False,
            separator=dialect.separator,
            quote_char=None,
            skip_lines=dialect.skip,
            schema={str(at): each for at, each in enumerate(types)},
        )
    except pl.exceptions.PolarsError:
        return None
    tail = content[-_TAIL_BYTES:]
    blank_lines = tail[len(tail.rstrip(b"\r\n")) :].count(b"\n") - 1
    if blank_lines > 0 and table.tail(blank_lines).null_count().row(0) == (blank_lines,) * table.width:
        table = table.head(-blank_lines)
    columns = table.get_columns()
    # A separator may end every line.
    if not dialect.first_row[-1] and columns[-1].null_count() == len(columns[-1]):
        columns.pop()
    # Without a header, ids are second, or third after an index.
    may_be_names = columns if dialect.header or options.column_order else columns[:3] + columns[7:8]
    if any(column.has_nulls() for column in columns) or any(map(rounded, may_be_names)):
        return None
    columns = [column.str.strip_chars() if column.dtype == pl.String else column for column in columns]
    if any(column.dtype == pl.String and column.str.contains("[\r\ufeff]").any() for column in columns):
        return None
    first = dialect.skip + 1
    return Cells(origin, columns, np.arange(first, first + len(columns[0]), dtype=np.int32))


def column_types(dialect: Dialect, options: ReadOptions) -> list[type[pl.DataType]]:
    """As the first row suggests."""
    roles = dialect.likely_roles(options)
    return [_type_of(cell, roles.get(at)) for at, cell in enumerate(dialect.first_row)]


def _type_of(cell: str, role: str | None) -> type[pl.DataType]:
    if role in VERBATIM or not NUMBER.fullmatch(cell):
        return pl.String
    return pl.Int64 if role in ("frame", "id") and cell.lstrip("-").isdecimal() else pl.Float64


def rounded(column: pl.Series) -> bool:
    """Whether floats may have lost digits of a name."""
    if column.dtype != pl.Float64:
        return False
    low, high = cast("tuple[float, float]", (column.min() or 0, column.max() or 0))
    return max(-low, high) >= EXACT_IN_A_FLOAT
