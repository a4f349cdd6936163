"""How a text table is laid out, judged from its first lines: separator, header and where the data starts."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Sequence

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.nodes import node_column
from trackscore.formats.tables.roles import MOT_ORDER, label_columns, role_of
from trackscore.formats.tables.tools import is_trackmate
from trackscore.immutable import immutable_value
from trackscore.wording import quoted

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]+|\.)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?|nan|inf", re.IGNORECASE)
SPACES = " "  # as a separator, any run of blanks
# Roles whose cells stay text: the sequence 0001 is not the sequence 1.
VERBATIM = ("sequence", "camera", "rle")

# These three are also run by Polars, whose patterns cannot look ahead.
BLANK = r'^[\s,;"\x1a]*$'  # spreadsheets save an empty row as its separators
_COMMENT = r"^\s*(?:#|%|//)"
_SPACED_COMMENT = rf"{_COMMENT}(?:\s|$)"
SPREADSHEET_ERROR = r"^(?:#N/A|#[A-Z/0]+[!?]|#+[,;\t][0-9])"

_SEPARATORS = (",", ";", "\t", "|", SPACES)
_MOST_TITLE_LINES = 10
_NUMBERS_IN_A_ROW, _NAMES_IN_A_HEADER = 4, 3
_NUMBERS_IN_A_POINT = 3  # its frame, x and y


@immutable_value
class Dialect:
    separator: str
    header: tuple[str, ...] | None
    skip: int  # lines before the data
    first_row: tuple[str, ...]  # empty if there is no data
    indented: bool = False  # the line above the data starts with a blank

    @property
    def comment(self) -> str:
        """Where the first column may hold words, "#12" is a value."""
        words_first = self.header and not label_columns(self.header) and role_of(self.header[0]) != "frame"
        return _SPACED_COMMENT if words_first else _COMMENT

    def start_of_rows(self, content: bytes) -> int:
        start = 0
        for _ in range(self.skip):
            start = content.find(b"\n", start) + 1
        return start

    def needs_care(self, content: bytes) -> bool:
        """Whether the rows could be misread by a parser that only cuts them at line feeds and separators."""
        start = self.start_of_rows(content)
        top = content[: content.find(b"\n", start) + 1 or 2 * limits.LINE_BYTES]
        # pandas, when it appends, repeats a header of numbers that would pass for a row.
        numbered = self.header and self.header[0] == "0"
        return bool(
            # A comma in a number may group thousands, and so may a point beside semicolons.
            self.separator == ";"
            or any("," in cell for cell in self.first_row)
            or b"\r" in top.replace(b"\r\n", b"")
            or content.find(b'"', start) >= 0
            or (numbered and content.find(self.separator.join("01234").encode(), start) >= 0)
        )

    def likely_roles(self, options: ReadOptions) -> dict[int, str | None]:
        """By place, before any cell has been read."""
        chosen = {name.lower(): role for role, name in options.columns}
        named = [
            chosen.get(name.lower()) or role_of(name) for name in options.column_order or self.header or ()
        ]
        return dict(enumerate(named if "frame" in named else MOT_ORDER))


def sniff(lines: Iterable[str], named: Iterable[str], where: str, in_order: bool = False) -> Dialect:
    """`named` are further column names that the user has given; `in_order`, that they gave every role."""
    known = {name.lower() for name in named}
    titles: deque[str] = deque(maxlen=_MOST_TITLE_LINES)
    prose: list[tuple[int, str]] = []  # the titles that are not comments
    for skip, line in enumerate(lines):
        if re.match(BLANK, line):
            continue
        if not is_comment(line, _SPACED_COMMENT if prose else _COMMENT):
            separator = _separator(line, titles, known)
            cells = split(line, separator)
            limits.refuse_past(limits.COLUMNS, len(cells), "columns", f"{where}, line {skip + 1}")
            header = _header(titles, known, separator, len(cells))
            dialect = Dialect(separator, header, skip, tuple(cells), bool(titles) and titles[-1][0] == " ")
            if not is_comment(line, dialect.comment):
                is_data = _is_data(cells) or (in_order and _numbers_in(cells) >= _NUMBERS_IN_A_POINT)
                if _numbers_in(cells) if header else is_data and not _counts_columns(cells):
                    return dialect
                prose.append((skip, line))
        titles.append(line)
        if len(prose) > _MOST_TITLE_LINES:
            break
    else:
        header = _header(titles, known, ",", None)
        if not prose or (header and _header([prose[-1][1]], known, ",", None)):
            return Dialect(",", header, 0, ())
    number, line = prose[-1] if len(prose) > 1 and _header(titles, known, ",", None) else prose[0]
    raise InputError(
        f"{where}, line {number + 1}: expected a row such as frame,id,left,top,width,height, or the names "
        f"of the columns; found {quoted(line)}."
    )


def is_comment(line: str, pattern: str = _COMMENT) -> bool:
    return re.match(pattern, line) is not None and not re.match(SPREADSHEET_ERROR, line)


def split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == SPACES else line
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return [line]


def _separator(line: str, titles: Sequence[str], known: set[str]) -> str:
    """That of a header which it fits, since a cell may hold a list or a mask; else the one that gives most numbers."""
    for each in _SEPARATORS[:-1] if titles else ():
        names = split(titles[-1], each)
        # A row may end within a quoted cell.
        fits = len(split(line, each)) == len(names) or (each in line and line.count('"') % 2)
        if fits and _names_in(names, known) >= _NAMES_IN_A_HEADER:
            return each
    return max(_SEPARATORS, key=lambda each: _numbers_in(split(line, each)))


def _names_in(cells: Sequence[str], known: set[str]) -> int:
    return sum(bool(role_of(cell) or node_column(cell)) or cell.lower() in known for cell in cells)


def _numbers_in(cells: list[str]) -> int:
    return sum(NUMBER.fullmatch(cell) is not None for cell in cells)


def _is_data(cells: list[str]) -> bool:
    """A row that is cut short or spoilt is still a row, and must not pass for a title."""
    filled, numbers = sum(map(bool, cells)), _numbers_in(cells)
    return numbers >= min(_NUMBERS_IN_A_ROW, max(1, filled)) or (
        cells[0].isdecimal() and 2 * numbers > filled
    )


def _counts_columns(cells: list[str]) -> bool:
    """pandas heads unnamed columns 0, 1, 2, ..."""
    names = cells[label_columns(cells) :]
    return len(names) >= _NUMBERS_IN_A_ROW and names == [str(number) for number in range(len(names))]


def _header(
    titles: Sequence[str], known: set[str], separator: str, width: int | None
) -> tuple[str, ...] | None:
    """The last title that names columns, or else a last title as wide as the data."""
    if spots := [cells for title in titles if is_trackmate(cells := split(title, separator))]:
        # The row of keys, unless the user has named columns by their titles.
        return tuple(max(spots, key=lambda cells: len(known.intersection(map(str.lower, cells)))))
    for title in reversed(titles):
        # numpy.savetxt writes its header as a comment, with whatever separator it was typed in.
        for each in (separator, *_SEPARATORS):
            cells = split(title.lstrip("#%/ ") or "-", each)
            names = _names_in(cells, known)
            # A sentence may mention frames, ids and boxes.
            if names >= max(_NAMES_IN_A_HEADER, 0 if each == separator != SPACES else len(cells) * 2 // 3):
                return tuple(cells)
    if titles and not is_comment(titles[-1]):
        cells = split(titles[-1], separator)
        if _counts_columns(cells) or (len(cells) == width and sum(map(bool, cells)) >= _NUMBERS_IN_A_ROW):
            return tuple(cells)
    return None
