"""How a text table is laid out, judged from its first lines: separator, header and where the data starts."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.roles import role_of
from trackscore.wording import quoted

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]+|\.)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|nan|inf", re.IGNORECASE)
SPACES = " "  # as a separator, any run of blanks
COMMENT = ("#", "%", "//")

_SEPARATORS = (",", ";", "\t", "|", SPACES)
_MOST_TITLE_LINES = 10
_NUMBERS_IN_A_ROW, _NAMES_IN_A_HEADER = 4, 3


@dataclass(frozen=True)
class Dialect:
    separator: str
    header: tuple[str, ...] | None
    skip: int  # lines before the data
    first_row: tuple[str, ...]  # empty if there is no data


def sniff(lines: Iterable[str], named: Iterable[str], where: str) -> Dialect:
    """`named` are further column names that the user has given."""
    known = {name.lower() for name in named}
    titles: list[tuple[int, str]] = []
    skip = 0
    for skip, line in enumerate(lines):
        limits.refuse_past(limits.LINE_BYTES, len(line), "characters", f"{where}, line {skip + 1}")
        if is_blank(line):
            continue
        if not line.lstrip().startswith(COMMENT):
            separator = max(_SEPARATORS, key=lambda each: _numbers_in(split(line, each)))
            cells = split(line, separator)
            limits.refuse_past(limits.COLUMNS, len(cells), "columns", f"{where}, line {skip + 1}")
            header = _header([title for _, title in titles], known, separator, len(cells))
            if _is_data(cells) or (header and _numbers_in(cells)):
                if header is None and _counts_columns(cells):
                    titles.append((skip, line))
                    continue
                return Dialect(separator, header, skip, tuple(cells))
        titles.append((skip, line))
        if sum(not title.lstrip().startswith(COMMENT) for _, title in titles[-50:]) > _MOST_TITLE_LINES:
            break
    else:
        header = _header([title for _, title in titles], known, ",", None)
        if header or all(title.lstrip().startswith(COMMENT) for _, title in titles):
            return Dialect(",", header, skip + 1, ())
    number, line = next(title for title in titles if not title[1].lstrip().startswith(COMMENT))
    raise InputError(
        f"{where}, line {number + 1}: expected a row such as frame,id,left,top,width,height, or the names "
        f"of the columns; found {quoted(line)}."
    )


def is_blank(line: str) -> bool:
    """Spreadsheets save an empty row as its separators."""
    return not line.strip(" \t,;\xa0\ufeff\x1a")


def split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == SPACES else line
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return [line]


def _numbers_in(cells: list[str]) -> int:
    return sum(NUMBER.fullmatch(cell) is not None for cell in cells)


def _is_data(cells: list[str]) -> bool:
    """A row cut short is still a row, and must not pass for a title."""
    return _numbers_in(cells) >= min(_NUMBERS_IN_A_ROW, max(1, sum(map(bool, cells))))


def _counts_columns(cells: list[str]) -> bool:
    """pandas heads unnamed columns 0, 1, 2, ..."""
    names = cells[1:] if cells[0] == "" else cells
    return len(names) > _NUMBERS_IN_A_ROW and names == [str(number) for number in range(len(names))]


def _header(titles: list[str], known: set[str], separator: str, width: int | None) -> tuple[str, ...] | None:
    """The last title that names columns, or else a last title as wide as the data."""
    for title in reversed(titles[-_MOST_TITLE_LINES:]):
        # numpy.savetxt writes its header as a comment, with whatever separator it was typed in.
        for each in (separator, *_SEPARATORS):
            cells = split(title.lstrip("#%/ ") or "-", each)
            names = sum(role_of(cell) is not None or cell.lower() in known for cell in cells)
            # A sentence may mention frames, ids and boxes.
            if names >= max(_NAMES_IN_A_HEADER, 0 if each == separator != SPACES else len(cells) * 2 // 3):
                return tuple(cells)
    if titles and not titles[-1].lstrip().startswith(COMMENT):
        cells = split(titles[-1], separator)
        if len(cells) == width and sum(map(bool, cells)) > _NUMBERS_IN_A_ROW:
            return tuple(cells)
    return None
