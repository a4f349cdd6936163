"""A CSV of numbers below one row of names."""

import re

from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.deeplabcut.text import cells_of
from trackscore.formats.files.paths import InputPath
from trackscore.formats.text.cells import Cells
from trackscore.formats.text.dialect import BLANK, is_comment, split
from trackscore.tracks.origin import Origin


def read_number_table(path: InputPath, header: str, expected: str) -> tuple[list[str], Cells]:
    """The names and the cells. `header` is a pattern for the row of names, and `expected` an example of one."""
    require_polars(f"Reading {path}")
    lines = path.text().splitlines()
    top = next((at for at, line in enumerate(lines) if re.search(header, line)), None)
    if top is None:
        raise InputError(f"{path}: expected a row of names such as {expected}.")
    separator = max(",;\t|", key=lines[top].count)
    names = split(lines[top].lstrip("# ").rstrip(f" {separator}"), separator)
    below = enumerate(lines[top + 1 :], start=top + 2)
    rows = {number: line for number, line in below if not re.match(BLANK, line) and not is_comment(line)}
    return names, cells_of(rows, separator, len(names), len(names), Origin(str(path), "line"))
