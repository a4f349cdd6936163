"""MOTChallenge text, and any other delimited text: CSV, TSV and space-separated columns."""

import re
from collections.abc import Iterator
from dataclasses import replace

from trackscore import limits
from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.files.paths import InputPath, decode
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.by_position import is_distinct, starts_with_row_labels
from trackscore.formats.tables.interpretation import interpreted
from trackscore.formats.tables.roles import (
    MOT_ORDER,
    MOT_REQUIRED,
    POINT_ORDER,
    POINT_REQUIRED,
)
from trackscore.formats.tables.table import Table
from trackscore.formats.tables.totals import without_labelled_totals
from trackscore.formats.text.cells import Cells
from trackscore.formats.text.dialect import Dialect, sniff
from trackscore.formats.text.irregular import irregular_cells
from trackscore.formats.text.regular import regular_cells
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

_LINE = re.compile(rb"([^\r\n]*)(?:\r\r\n|\r\n|\n|\r|\Z)")


def read_text(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    require_polars(f"Reading {path}")
    return _table(path, options).sequences(options.duplicates)


def headless_cells(
    content: bytes, options: ReadOptions, origin: Origin, width: int, dialect: Dialect | None = None
) -> Cells:
    """For a benchmark's text, whose first `width` columns are known. Given a dialect, all cells stay text."""
    require_polars(f"Reading {origin.name}")
    content = without_labelled_totals(content)
    _refuse_long_lines(content, origin)
    limits.refuse_past(limits.ROWS, content.count(b"\n"), "rows", origin.name)
    cells = None
    if dialect is None:
        dialect = replace(sniff(_lines(content, origin), [], origin.name), header=None)
        limits.refuse_past(limits.CELLS, content.count(b"\n") * len(dialect.first_row), "cells", origin.name)
        cells = regular_cells(content, dialect, options, origin)
    cells = cells or irregular_cells(content, dialect, origin)
    # Trackers add columns of their own, but twice as many are two rows that have run together.
    if not width <= cells.width < 2 * width:
        raise InputError(
            f"{origin.at(int(cells.lines[0]))}: {counted(cells.width, 'column')}, but this format has {width}."
        )
    return cells


def _table(path: InputPath, options: ReadOptions) -> Table:
    """Apart from `read_text`, so that the text is freed before the rows are built."""
    content, origin = without_labelled_totals(path.read()), Origin(str(path), "line", "text")
    _refuse_long_lines(content, origin)
    dialect = sniff(
        _lines(content, origin),
        [name for _, name in options.columns],
        origin.name,
        bool(options.column_order),
    )
    origin = replace(origin, header=dialect.header or ())
    if not dialect.first_row:
        return Table.empty(origin)
    if len(content) > limits.ROWS:
        lines = content.count(b"\n") or content.count(b"\r")
        limits.refuse_past(limits.ROWS, lines - dialect.skip, "rows", origin.name)
        limits.refuse_past(limits.CELLS, lines * len(dialect.first_row), "cells", origin.name)
    cells = regular_cells(content, dialect, options, origin) or irregular_cells(content, dialect, origin)
    if not len(cells.lines):
        return Table.empty(origin)
    header = dialect.header
    if header is not None:
        if _has_unnamed_row_labels(cells, dialect):
            header = ("", *header)
        cells = cells.under(header)
    elif not options.column_order:
        _refuse_too_narrow(cells)
    table, roles = interpreted(cells.grid(header), options)
    cells.refuse_grouped_thousands(roles, marks=",." if dialect.separator == ";" else ",")
    return table


def _refuse_long_lines(content: bytes, origin: Origin) -> None:
    start = 0
    while (end := start + limits.LINE_BYTES + 1) <= len(content):
        last = content.rfind(b"\n", start, end)
        last = content.rfind(b"\r", start, end) if last < 0 else last
        if last < 0:
            # For a binary file, that it is not text is the better message.
            decode(content[: content.rfind(b"\n", 0, limits.LINE_BYTES) + 1], origin.name)
            line = (content.count(b"\n", 0, start) or content.count(b"\r", 0, start)) + 1
            raise InputError(f"{origin.at(line)}: the line is past the limit of {limits.LINE_BYTES:,} bytes.")
        start = last + 1


def _lines(content: bytes, origin: Origin) -> Iterator[str]:
    """Lines one by one, since only the first few are wanted."""
    for number, match in enumerate(_LINE.finditer(content), start=1):
        limits.refuse_past(limits.PREAMBLE_LINES, number, "lines before the first row", origin.name)
        yield decode(match[1], origin.name, number)


def _has_unnamed_row_labels(cells: Cells, dialect: Dialect) -> bool:
    """Whether pandas or R wrote an index, and left it out of the header."""
    if cells.width != len(dialect.header or ()) + 1 or not is_distinct(cells.numbers(0)):
        return False
    return dialect.indented or starts_with_row_labels(cells.grid(None))


def _refuse_too_narrow(cells: Cells) -> None:
    """Fewer columns than a box needs are a point, which is never scored without a radius being asked for."""
    if cells.width < POINT_REQUIRED or (cells.width == len(POINT_ORDER) and _may_lack_z(cells)):
        raise InputError(
            f"{cells.origin.at(int(cells.lines[0]))}: {counted(cells.width, 'column')}, but MOTChallenge text "
            f"needs at least {MOT_REQUIRED}: {','.join(MOT_ORDER[:MOT_REQUIRED])}. For another layout, add "
            "a first line that names the columns, such as frame,id,x,y,z or frame,id,x,y,score for points."
        )


def _may_lack_z(cells: Cells) -> bool:
    """Whether five columns could be a point in the plane with a score after it, or an index before it."""
    third, last = cells.numbers(2), cells.numbers(4)
    scored = ((last >= 0) & (last <= 1)).all() and last.any()
    return bool(scored or (is_distinct(cells.numbers(0)) and not (third % 1 > 0).any()))
