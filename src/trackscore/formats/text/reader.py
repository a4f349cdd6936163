"""MOTChallenge text, and any other delimited text: CSV, TSV and space-separated columns."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.by_position import is_distinct, starts_with_row_labels
from trackscore.formats.tables.grid import Grid
from trackscore.formats.tables.interpretation import interpreted
from trackscore.formats.tables.roles import (
    MOT_ORDER,
    MOT_REQUIRED,
    POINT_ORDER,
    POINT_REQUIRED,
)
from trackscore.formats.tables.table import Table
from trackscore.formats.text.dialect import Dialect, sniff
from trackscore.formats.text.lines import TextFile
from trackscore.formats.text.numbers import number_grid
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

if TYPE_CHECKING:
    from trackscore.formats.text.cells import Cells

_MANY_ROWS = 2_000_000


def read_text(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    table = _table(path, options)
    if len(table.source_line) > _MANY_ROWS:
        # Only an id that repeats needs the cells, so they are freed, and read again in that case.
        again = cache(partial(_table, path, options))
        table = replace(table, refuse_misread=lambda rows: again().refuse_misread(rows))
        table = table.with_whole_boxes()
    return table.sequences(options.duplicates)


def headless_cells(
    content: bytes, options: ReadOptions, origin: Origin, width: int, dialect: Dialect | None = None
) -> "Cells":
    """For a benchmark's text, whose first `width` columns are known. Given a dialect, all cells stay text."""
    text, as_text = (
        TextFile(InputPath(Path(origin.name), piped=content, shown=origin.name), origin),
        bool(dialect),
    )
    dialect = dialect or replace(sniff(text.first_lines(), [], origin.name), header=None)
    text.refuse_past_limits(dialect.skip, len(dialect.first_row))
    cells = _cells(text, dialect, options, as_text)
    # Trackers add columns of their own, but twice as many are two rows that have run together.
    if not width <= cells.width < 2 * width:
        raise InputError(
            f"{origin.at(int(cells.lines[0]))}: {counted(cells.width, 'column')}, but this format has {width}."
        )
    return cells


def _table(path: InputPath, options: ReadOptions) -> Table:
    """Apart from `read_text`, so that the text is freed before the rows are built."""
    origin = Origin(str(path), "line", "text")
    text = TextFile(path, origin)
    dialect = sniff(
        text.first_lines(),
        [name for _, name in options.columns],
        origin.name,
        bool(options.column_order),
    )
    text.origin = origin = replace(origin, header=dialect.header or ())
    if not dialect.first_row:
        return Table.empty(origin)
    text.refuse_past_limits(dialect.skip, len(dialect.first_row))
    if grid := number_grid(text, dialect, options):
        _refuse_too_narrow(grid, options)
        return interpreted(grid, options)[0]
    cells = _cells(text, dialect, options)
    if not len(cells.lines):
        return Table.empty(origin)
    header = dialect.header
    if header is not None:
        if _has_unnamed_row_labels(cells, dialect):
            header = ("", *header)
        cells = cells.under(header)
    grid = cells.grid(header)
    _refuse_too_narrow(grid, options)
    table, roles = interpreted(grid, options)
    cells.refuse_grouped_thousands(roles, marks=",." if dialect.separator == ";" else ",")
    return replace(table, is_private=text.content is None)


def _cells(text: TextFile, dialect: Dialect, options: ReadOptions, as_text: bool = False) -> "Cells":
    require_polars(f"Reading {text.origin.name}")
    from trackscore.formats.text.irregular import irregular_cells
    from trackscore.formats.text.large import large_cells
    from trackscore.formats.text.regular import regular_cells

    if text.content is None:
        return large_cells(text, dialect, options, as_text)
    cells = None if as_text else regular_cells(text.content, dialect, options, text.origin)
    return cells or irregular_cells(text.content, dialect, text.origin)


def _has_unnamed_row_labels(cells: "Cells", dialect: Dialect) -> bool:
    """Whether pandas or R wrote an index, and left it out of the header."""
    if cells.width != len(dialect.header or ()) + 1 or not is_distinct(cells.numbers(0)):
        return False
    return dialect.indented or starts_with_row_labels(cells.grid(None))


def _refuse_too_narrow(grid: Grid, options: ReadOptions) -> None:
    """Fewer columns than a box needs are a point, which is never scored without a radius being asked for."""
    if grid.header is not None or options.column_order:
        return
    if grid.width < POINT_REQUIRED or (grid.width == len(POINT_ORDER) and _may_lack_z(grid)):
        raise InputError(
            f"{grid.origin.at(int(grid.source_line[0]))}: {counted(grid.width, 'column')}, but MOTChallenge text "
            f"needs at least {MOT_REQUIRED}: {','.join(MOT_ORDER[:MOT_REQUIRED])}. For another layout, add "
            "a first line that names the columns, such as frame,id,x,y,z or frame,id,x,y,score for points."
        )


def _may_lack_z(grid: Grid) -> bool:
    """Whether five columns could be a point in the plane with a score after it, or an index before it."""
    third, last = grid.numbers(2), grid.numbers(4)
    scored = ((last >= 0) & (last <= 1)).all() and last.any()
    return bool(scored or (is_distinct(grid.numbers(0)) and not (third % 1 > 0).any()))
