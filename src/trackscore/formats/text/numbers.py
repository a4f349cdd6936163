"""The usual text: rows of numbers and nothing else. It is read without Polars, whose import would take longer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import Grid, whole_if_possible
from trackscore.formats.text import _numbers
from trackscore.formats.text.dialect import VERBATIM, Dialect
from trackscore.formats.text.lines import TextFile

_USUALLY_WHOLE = ("frame", "id", "class")


def number_grid(text: TextFile, dialect: Dialect, options: ReadOptions) -> Grid | None:
    """None for any other text, for a large file, and where how a number is written may matter."""
    content, width = text.content, len(dialect.first_row)
    if content is None or dialect.needs_care(content) or len(dialect.header or dialect.first_row) != width:
        return None
    if any(role in VERBATIM for role in dialect.likely_roles(options).values()):
        return None
    start = dialect.start_of_rows(content)
    table = _numbers.parse(content, start, ord(dialect.separator), width)
    if table is None:
        return None

    def column(role: str, at: int) -> NDArray[Any]:
        return whole_if_possible(table[at]) if role in _USUALLY_WHOLE else table[at]

    first_line = dialect.skip + 1
    return Grid(
        text.origin,
        dialect.header,
        width,
        np.arange(first_line, first_line + table.shape[1], dtype=np.int32),
        column=column,
        plain=lambda at: whole_if_possible(table[at].copy()),
        numbers=lambda at: table[at],
        first=lambda at: float(table[at, 0]),
    )
