"""MOTChallenge text, and any other delimited text: CSV, TSV and space-separated columns."""

import io
import re
from collections.abc import Iterator

import numpy as np
import polars as pl

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.cells import Cells, split_cells
from trackscore.formats.dialect import NUMBER, Dialect, sniff
from trackscore.formats.files import Entry, decode
from trackscore.formats.reading import Reading
from trackscore.formats.roles import MOT_ORDER, MOT_REQUIRED, roles_by_name, roles_by_place
from trackscore.formats.table import Table
from trackscore.tracks.building import no_rows
from trackscore.tracks.rows import Origin, Rows
from trackscore.wording import counted

_LINE = re.compile(rb"([^\r\n]*)(?:\r*\n|\r|\Z)")
_EXACT_IN_A_FLOAT = 2**53


def read_text(entry: Entry, reading: Reading) -> dict[str, Rows]:
    content, origin = entry.read(), Origin(str(entry), "line", "text")
    if len(content) > limits.ROWS:
        lines = max(content.count(b"\n"), content.count(b"\r"))
        limits.refuse_past(limits.ROWS, lines, "lines", origin.name)
    dialect = sniff(_lines(content, origin.name), [name for _, name in reading.columns], origin.name)
    if not dialect.first_row:
        return {"": no_rows(origin)}
    cells = _clean_cells(content, dialect, origin) or split_cells(
        decode(content, origin.name), dialect, origin
    )
    if dialect.header is None:
        _refuse_too_narrow(cells)
        roles, on_trust = roles_by_place(cells.width), True
    else:
        cells = cells.under(dialect.header)
        header = [*dialect.header, *[""] * (cells.width - len(dialect.header))]
        roles, on_trust = roles_by_name(header, reading.columns, origin.name)
    cells.refuse_mixed_decimals(roles)
    return Table.of(origin, roles, cells.column, cells.lines, on_trust).sequences(reading.duplicates)


def _lines(content: bytes, where: str) -> Iterator[str]:
    """Lines one by one, since only the first few are wanted."""
    for match in _LINE.finditer(content):
        line = content[match.start() : min(match.end(1), match.start() + limits.LINE_BYTES + 1)]
        try:
            yield line.decode("utf-8-sig")
        except UnicodeDecodeError:
            # Raises, with the line's number in the whole file.
            decode(content[: match.end(1)], where)
            yield "?" * len(line)


def _clean_cells(content: bytes, dialect: Dialect, origin: Origin) -> Cells | None:
    """Parse at full speed if every row is like the first; anything irregular is left to `split_cells`."""
    if not dialect.first_row[-1] or b'"' in content or b"\r" in content[:200].replace(b"\r\n", b"")[:-1]:
        return None
    numeric = [NUMBER.fullmatch(cell) is not None for cell in dialect.first_row]
    try:
        table = pl.read_csv(
            io.BytesIO(content),
            has_header=False,
            separator=dialect.separator,
            quote_char=None,
            skip_lines=dialect.skip,
            schema={str(at): pl.Float64 if number else pl.String for at, number in enumerate(numeric)},
        )
    except pl.exceptions.PolarsError:
        return None
    if table.height and all(value is None for value in table.row(-1)):
        table = table.head(-1)
    columns = table.get_columns()
    if not table.height or any(column.has_nulls() for column in columns):
        return None
    for column in columns if dialect.header else columns[:2] + columns[7:8]:
        if column.dtype == pl.Float64 and not np.abs(column.to_numpy()).max() < _EXACT_IN_A_FLOAT:
            return None
    columns = [column.str.strip_chars() if column.dtype == pl.String else column for column in columns]
    first = dialect.skip + 1
    return Cells(origin, columns, np.arange(first, first + table.height, dtype=np.int32))


def _refuse_too_narrow(cells: Cells) -> None:
    if cells.width < MOT_REQUIRED:
        raise InputError(
            f"{cells.origin.at(int(cells.lines[0]))}: {counted(cells.width, 'column')}, but MOTChallenge text "
            f"needs at least {MOT_REQUIRED}: {','.join(MOT_ORDER[:MOT_REQUIRED])}. For another layout, add "
            "a first line that names the columns."
        )
