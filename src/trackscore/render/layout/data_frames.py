"""Polars tables as grids and as CSV."""

from collections.abc import Mapping

import polars as pl

from trackscore.render.layout.document import Block, Prose, Table
from trackscore.render.layout.grid import Column, digits, numbers, words
from trackscore.render.layout.markup import csv_table
from trackscore.wording import capitalised, counted

# The titles of columns that several tables share.
_TITLES = {"gt": "Object", "pred": "Track", "previous": "Previous track"}


def frame_grid(table: pl.DataFrame, titles: Mapping[str, str] | None = None, sign: str = "") -> list[Column]:
    """Floats are ratios, and are shown in percent. `first` and `last` become one range of frames."""
    if "first" in table.columns:
        ranges = [frame_range(*ends) for ends in table.select("first", "last").iter_rows()]
        table = (
            table.with_columns(first=pl.Series(ranges, dtype=pl.String))
            .drop("last")
            .rename({"first": "frames"})
        )
    grid = []
    for column in table:
        title = {**_TITLES, **(titles or {})}.get(column.name) or column.name.replace("_", " ")
        title = capitalised(title)
        if column.dtype.is_float():
            grid.append(numbers(title, (100 * column).to_list(), f"{sign}z.{digits()}f"))
        elif column.dtype.is_integer():
            grid.append(numbers(title, column.to_list()))
        elif column.dtype == pl.Boolean:
            grid.append(words(title, ["yes" if value else "" for value in column]))
        else:
            grid.append(words(title, column.to_list()))
    return grid


def frame_range(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}" if first >= 0 else f"{first} to {last}"


def top_rows(
    table: pl.DataFrame, top: int, titles: Mapping[str, str] | None = None, sign: str = ""
) -> list[Block]:
    """The first rows, or all if `top` is 0, and a note of how many more there are."""
    if table.is_empty():
        return [Prose(["None."])]
    return [Table(frame_grid(table.head(top) if top else table, titles, sign)), *more_rows(table.height, top)]


def more_rows(rows: int, top: int) -> list[Block]:
    return (
        [Prose([f"... and {counted(rows - top, 'more row')}; --top 0 shows all."])] if 0 < top < rows else []
    )


def frame_csv(table: pl.DataFrame) -> str:
    return csv_table(table.columns, table.iter_rows())
