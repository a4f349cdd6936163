"""Grids as templates/tables.html lays them out: with links, and in as many tables as it takes to fit on paper."""

from collections.abc import Sequence
from itertools import takewhile

from trackscore.immutable import immutable_value
from trackscore.render.layout.grid import Cell, Column, Grid

# In CSS pixels, for a wide typeface at the sizes of styles/print.css.
_ROOM_ON_A4 = 655  # beside the names of the rows
_DIGIT, _LETTER_OF_A_HEAD, _PADDING = 5.6, 4.2, 5


@immutable_value
class RichCell(Cell):
    link: str | None = None  # to a place in the player
    events: int | None = None  # the number of the list of events that it opens
    bar: float | None = None  # from 0 to 1, drawn beside the text
    tracker: str | None = None  # whose name it holds


@immutable_value
class RichColumn(Column):
    field: str = ""  # its name in the output of other commands, where the title is another
    meaning: str = ""


@immutable_value
class RowTags:
    """What the reader's choice of trackers and classes shows or hides a row by."""

    tracker: int | None = None
    label: int | None = None
    unscored: bool = False


def sheets(grid: Grid) -> list[Grid]:
    """Each has the columns that name the rows, and its share of the others."""
    names = name_columns(grid)
    groups: list[list[Column]] = [[]]
    used = 0.0
    for column in grid[len(names) :]:
        width = _width(column) if column.numeric else 0
        if groups[-1] and used + width > _ROOM_ON_A4:
            groups.append([])
            used = 0
        groups[-1].append(column)
        used += width
    return [[*names, *group] for group in groups]


def name_columns(grid: Grid) -> Sequence[Column]:
    return list(takewhile(lambda column: not column.numeric, grid))


def _width(column: Column) -> float:
    longest_word = max(map(len, column.title.split()), default=0)
    longest_number = max((len(cell.text) for cell in column.cells), default=0)
    return _PADDING + max(_LETTER_OF_A_HEAD * longest_word, _DIGIT * longest_number)
