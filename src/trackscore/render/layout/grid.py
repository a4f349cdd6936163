"""A table of finished text, which each output format lays out in its own way."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from trackscore.metrics.family import Field


@dataclass(frozen=True)
class Cell:
    text: str
    bold: bool = False
    mark: str = ""  # a superscript, such as stars for significance


@dataclass(frozen=True)
class Column:
    title: str
    cells: Sequence[Cell]
    numeric: bool = True
    better: Literal["higher", "lower"] | None = None


Grid = Sequence[Column]


def words(title: str, texts: Sequence[Any]) -> Column:
    return Column(title, [Cell("" if text is None else str(text)) for text in texts], numeric=False)


def numbers(title: str, values: Iterable[Any], spec: str = "") -> Column:
    return Column(title, [Cell("-" if value is None else format(value, spec)) for value in values])


def field_column(title: str, field: Field, values: Sequence[Any], groups: Sequence[Hashable] = ()) -> Column:
    """A field's values. Within each group of several rows the best are bold, ties included."""
    cells = [Cell(field_text(field, value)) for value in values]
    rivals: dict[Hashable, list[int]] = {}
    for at, group in enumerate(groups):
        if values[at] is not None and field.better:
            rivals.setdefault(group, []).append(at)
    for rows in rivals.values():
        # Numbers that print alike are tied to a reader.
        best = (max if field.better == "higher" else min)(float(cells[at].text) for at in rows)
        for at in rows:
            cells[at] = replace(cells[at], bold=len(rows) > 1 and float(cells[at].text) == best)
    return Column(title, cells, better=field.better)


def field_text(field: Field, value: float | None, sign: str = "") -> str:
    if value is None:
        return "-"
    if field.unit == "ratio":
        return f"{100 * value:{sign}z.3f}"
    return f"{value:{sign}d}" if isinstance(value, int) else f"{value:{sign}z.3f}"


def rows_of(grid: Grid) -> list[tuple[Cell, ...]]:
    return list(zip(*(column.cells for column in grid), strict=True))
