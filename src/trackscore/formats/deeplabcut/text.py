"""DeepLabCut's CSV: three or four rows of headings above a frame, or an image's path, and its coordinates."""

import re

import numpy as np
import polars as pl

from trackscore import limits
from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.deeplabcut.reader import ONLY_ANIMAL, read_poses
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.text.cells import Cells
from trackscore.formats.text.dialect import BLANK, is_comment, split
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

_LEVEL = re.compile(r'[ "]*(scorer|individuals|bodyparts|coords)[ "]*([,;\t|])', re.IGNORECASE)


def read_csv(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    require_polars(f"Reading {path}")
    origin = Origin(str(path), "line", "deeplabcut")
    levels, separator, lines = _parted(path)
    coords = levels["coords"]
    width = max(at for at, cell in enumerate(coords) if cell) + 1
    # Since version 2.2 an image's path takes three columns.
    first = next((at for at in range(1, width) if coords[at]), width)
    named = [levels.get("individuals", [ONLY_ANIMAL] * width), levels["bodyparts"]]
    individuals, parts = (names + [""] * width for names in named)
    headings = [(individuals[at], parts[at], coords[at].lower()) for at in range(first, width)]
    cells = cells_of(lines, separator, first, width, origin)
    if separator != ",":
        cells.refuse_grouped_thousands({f"x{at}": at for at in range(first, width)}, marks=",")
    index = pl.select(pl.concat_str(cells.columns[:first], separator="/")).to_series().to_list()
    return read_poses(
        headings,
        lambda at: cells.column("coordinate", first + at),
        index,
        Columns(origin, cells.lines),
        options,
    )


def _parted(path: InputPath) -> tuple[dict[str, list[str]], str, dict[int, str]]:
    """The rows of headings by name, the separator, and the lines below by number."""
    levels: dict[str, list[str]] = {}
    separator, lines = ",", {}
    for number, line in enumerate(path.text().splitlines(), start=1):
        if level := _LEVEL.match(line):
            name, separator = level[1].lower(), level[2]
            if levels.setdefault(name, split(line, separator)) != split(line, separator):
                raise InputError(f"{path}, line {number}: a second table starts here. Keep one of them.")
        elif "coords" in levels and not re.match(BLANK, line) and not is_comment(line):
            lines[number] = line
    if not {"bodyparts", "coords"} <= levels.keys():
        raise InputError(f"{path}: a DeepLabCut table needs rows that start with bodyparts and coords.")
    return levels, separator, lines


def cells_of(lines: dict[int, str], separator: str, first: int, width: int, origin: Origin) -> Cells:
    """`lines` are by number. A row may end early if it holds nothing from the column `first` on."""
    limits.refuse_past(limits.CELLS, len(lines) * width, "cells", origin.name)
    for number, line in lines.items():
        if line.count('"') % 2:
            raise InputError(f"{origin.at(number)}: a quotation mark is never closed.")
        # Polars would take the cells that a short row lacks for body parts that were not seen.
        if line.count(separator) != width - 1:
            row = split(line, separator)
            holds_nothing = len(row) > first and not any(row[first:])
            if (len(row) < width and not holds_nothing) or any(row[width:]):
                raise InputError(
                    f"{origin.at(number)}: the row has {counted(len(row), 'column')}, but the headings have {width}."
                )
    table = pl.read_csv(
        "\n".join([separator * (width - 1), *lines.values()]).encode(),
        has_header=False,
        separator=separator,
        infer_schema=False,
        truncate_ragged_lines=True,
    )
    columns = table.slice(1).select(pl.all().str.strip_chars(' "').fill_null("")).get_columns()
    return Cells(origin, columns, np.fromiter(lines, dtype=np.int32))
