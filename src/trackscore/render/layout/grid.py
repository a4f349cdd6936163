"""A table of finished text, which each output format lays out in its own way."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal

from trackscore.immutable import immutable_value
from trackscore.metrics.family import Field

USUAL_DIGITS, MOST_DIGITS = 3, 12
_DIGITS = ContextVar("digits", default=USUAL_DIGITS)


@immutable_value
class Cell:
    text: str
    bold: bool = False
    mark: str = ""  # a superscript, such as stars for significance
    aside: str = ""  # follows the text and is never bold, such as " ± 0.3"


@immutable_value
class Column:
    title: str
    cells: Sequence[Cell]
    numeric: bool = True
    better: Literal["higher", "lower"] | None = None
    over: str = ""  # a title above its own, which it shares with its neighbours


Grid = Sequence[Column]


@contextmanager
def showing_digits(count: int) -> Iterator[None]:
    """The decimals of the scores in every grid that is made meanwhile."""
    token = _DIGITS.set(count)
    try:
        yield
    finally:
        _DIGITS.reset(token)


def digits() -> int:
    return _DIGITS.get()


def words(title: str, texts: Sequence[Any]) -> Column:
    return Column(title, [Cell("" if text is None else str(text)) for text in texts], numeric=False)


def numbers(title: str, values: Iterable[Any], spec: str = "") -> Column:
    return Column(title, [Cell("-" if value is None else format(value, spec)) for value in values])


def field_column(title: str, field: Field, values: Sequence[Any], groups: Sequence[Hashable] = ()) -> Column:
    """A field's values. Within each group of several rows the best are bold, ties included."""
    cells = [Cell(field_text(field, value)) for value in values]
    return with_best_in_bold(Column(title, cells, better=field.better), groups)


def with_best_in_bold(column: Column, groups: Sequence[Hashable]) -> Column:
    cells = list(column.cells)
    rivals: dict[Hashable, list[int]] = {}
    for at, group in enumerate(groups):
        if cells[at].text != "-" and column.better:
            rivals.setdefault(group, []).append(at)
    for rows in rivals.values():
        # Numbers that print alike are tied to a reader.
        best = (max if column.better == "higher" else min)(float(cells[at].text) for at in rows)
        for at in rows:
            cells[at] = replace(cells[at], bold=len(rows) > 1 and float(cells[at].text) == best)
    return replace(column, cells=cells)


def field_text(field: Field, value: float | None, sign: str = "") -> str:
    if value is None:
        return "-"
    if field.unit == "ratio":
        return f"{100 * value:{sign}z.{digits()}f}"
    return f"{value:{sign}d}" if isinstance(value, int) else f"{value:{sign}z.{digits()}f}"


def spans(grid: Grid) -> list[tuple[str, list[Column]]]:
    """Neighbouring columns, with the title over them."""
    return [(over, list(columns)) for over, columns in groupby(grid, lambda column: column.over)]


def with_one_header_row(grid: Grid) -> list[Column]:
    return [replace(each, title=f"{each.over} {each.title}", over="") if each.over else each for each in grid]


def rows_of(grid: Grid) -> list[tuple[Cell, ...]]:
    return list(zip(*(column.cells for column in grid), strict=True))
