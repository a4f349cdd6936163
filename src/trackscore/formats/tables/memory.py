"""Tables that are already in memory: data frames, dicts of columns, lists of records and MOT-ordered arrays."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.declaration import Claim, Format, InMemory
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import Grid, number_or_nan, numbers_in
from trackscore.formats.tables.nesting import unnested
from trackscore.formats.tables.roles import (
    MOT_ORDER,
    MOT_REQUIRED,
    role_of,
)
from trackscore.formats.tables.table import EXACT_ROLES, KEYPOINTS
from trackscore.tracks.building import no_rows
from trackscore.tracks.columns import as_array
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows


def read_table(table: Any, options: ReadOptions, where: str) -> dict[str, Rows]:
    origin = Origin(where)
    if isinstance(table, Sequence) and table and all(isinstance(record, Mapping) for record in table):
        records = Records(options, origin)
        for row, record in enumerate(table):
            records.add(record, row)
        return read_records(records)
    named = _named_columns(table)
    if named is None:
        return _read_array(table, options, origin)
    lengths = {len(column) if hasattr(column, "__len__") else None for _, column in named}
    if len(lengths) > 1 or None in lengths:
        raise InputError(f"{origin.name}: the columns must be arrays or lists of one length.")
    source_line = np.arange(next(iter(lengths), 0) or 0, dtype=np.int32)
    return read_columns([name for name, _ in named], lambda at: named[at][1], source_line, options, origin)


def read_records(records: "Records") -> dict[str, Rows]:
    source_line = np.array(records.places, dtype=np.int32)
    return read_columns(
        records.names, records.column, source_line, records.options, records.origin, records.kept
    )


def read_columns(
    names: Sequence[str] | int,
    column: Callable[[int], Any],
    source_line: Index,
    options: ReadOptions,
    origin: Origin,
    spare: Callable[[int], Any] | None = None,
) -> dict[str, Rows]:
    """`names` may be just their number. `spare` fetches a column that has no role, or None if it is not worth it."""
    # This module is loaded at start-up, to declare its format.
    from trackscore.formats.tables.interpretation import interpreted

    header = None if isinstance(names, int) else tuple(names)
    origin = replace(origin, header=header or ())
    if not len(source_line):
        return {"": no_rows(origin)}
    plain = cache(lambda at: _plain((spare or column)(at), len(source_line), origin))
    numbers = cache(lambda at: numbers_in(plain(at), len(source_line)))
    grid = Grid(
        origin,
        header,
        names if isinstance(names, int) else len(names),
        source_line,
        column=lambda role, at: _array(column(at), role, origin),
        plain=plain,
        numbers=numbers,
        first=lambda at: np.nan if (cells := plain(at)) is None else number_or_nan(cells[0]),
    )
    return interpreted(grid, options)[0].sequences(options.duplicates)


def is_column(given: Any) -> bool:
    """Whether this is a number or a run of single values, and not a table, a path or tracks."""
    if isinstance(given, int | float | np.number):
        return True
    if isinstance(given, list | tuple):
        return not given or np.isscalar(given[0])
    return len(getattr(given, "shape", ())) == 1 and not getattr(getattr(given, "dtype", None), "names", None)


def _named_columns(table: Any) -> list[tuple[str, Any]] | None:
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        levels = [
            (name, table.index.get_level_values(name)) for name in table.index.names if name is not None
        ]
        columns = [(str(name), table.iloc[:, at]) for at, name in enumerate(table.columns)]
        return [(str(name), level) for name, level in levels if name not in table.columns] + columns
    if hasattr(table, "collect") and hasattr(table, "collect_schema") and not hasattr(table, "get_columns"):
        require_polars("Collecting a lazy frame")
        table = table.collect()
    if hasattr(table, "get_columns"):
        fields = tuple((c.name, tuple(each.name for each in getattr(c.dtype, "fields", ()))) for c in table)
        held = table.get_columns()
        return [
            (name, held[at] if key is None else held[at].struct.unnest().get_column(key))
            for name, at, key in unnested(fields)
        ]
    if names := getattr(table, "column_names", None) or getattr(getattr(table, "dtype", None), "names", None):
        return [(name, table[name]) for name in names]
    if isinstance(table, Mapping):
        return [(str(name), column) for name, column in table.items()]
    return None


def _array(column: Any, role: str, origin: Origin) -> NDArray[Any]:
    if role == KEYPOINTS:
        listing = getattr(column, "to_list", None) or getattr(column, "to_pylist", None)
        return np.fromiter(listing() if listing else column, dtype=object, count=len(column))
    exact = role in EXACT_ROLES
    # Integers with gaps would pass through floats, which round large ids.
    if exact and hasattr(column, "has_nulls") and column.has_nulls():
        column = column.to_list()
    elif exact and hasattr(column, "to_pylist") and column.null_count:
        column = column.to_pylist()
    elif getattr(column, "hasnans", False) and not isinstance(column.dtype, np.dtype):
        column = [None if gap else value for value, gap in zip(column.tolist(), column.isna(), strict=True)]
    # Polars' widest integers have no NumPy type.
    elif str(getattr(column, "dtype", "")).endswith("Int128"):
        column = column.to_list()
    if isinstance(column, list) and not set(map(type, column)) <= {int, float}:
        return np.fromiter(column, dtype=object, count=len(column))
    try:
        return as_array(column, role, origin, exact)
    except InputError:
        # Cells of unequal shape; the check of each one will name the row.
        return np.fromiter(column, dtype=object, count=len(column))


def _plain(column: Any, rows: int, origin: Origin) -> NDArray[Any] | None:
    """A column of single values as an array. One of lists, masks or embeddings is not even converted."""
    if column is None or len(getattr(column, "shape", (rows,))) != 1:
        return None
    cells = (cell.as_py() if hasattr(cell, "as_py") else cell for cell in column)
    if not _is_single(next((cell for cell in cells if cell is not None), None)):
        return None
    array = _array(column, "", origin)
    return array if array.shape == (rows,) else None


def _is_single(cell: Any) -> bool:
    return isinstance(cell, str) or not hasattr(cell, "__len__") or getattr(cell, "ndim", None) == 0


def _read_array(table: Any, options: ReadOptions, origin: Origin) -> dict[str, Rows]:
    cells = as_array(table, "the table", origin, exact=True)
    if cells.size == 0:
        return {"": no_rows(origin)}
    if cells.ndim != 2 or (cells.shape[1] < MOT_REQUIRED and not options.column_order):
        found = f"shape {cells.shape}" if cells.ndim else type(table).__name__
        raise InputError(
            f"{origin.name}: expected a path, Tracks, a data frame, or rows of "
            f"{', '.join(MOT_ORDER[:MOT_REQUIRED])}; found {found}."
        )
    source_line = np.arange(len(cells), dtype=np.int32)
    return read_columns(cells.shape[1], lambda at: cells[:, at], source_line, options, origin)


class Records:
    """Records, one for each box, gathered into columns as they come.

    It keeps only single values and what could have a role, since records may also carry embeddings or masks.
    """

    def __init__(self, options: ReadOptions, origin: Origin) -> None:
        self.options, self.origin = options, origin
        self.places = array("i")
        self._columns: dict[Any, list[Any] | None] = {}

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self._columns]

    def column(self, at: int) -> list[Any]:
        column = list(self._columns.values())[at] or []
        return column + [None] * (len(self.places) - len(column))

    def kept(self, at: int) -> list[Any] | None:
        return None if list(self._columns.values())[at] is None else self.column(at)

    def add(self, record: Mapping[Any, Any], source_line: int) -> None:
        row = len(self.places)
        self.places.append(source_line)
        for name, value in _flat(_flat(record)).items():
            if name not in self._columns:
                self._admit(name, value, source_line)
            if (column := self._columns[name]) is not None:
                if len(column) < row:
                    column += [None] * (row - len(column))
                column.append(value)

    def _admit(self, name: Any, value: Any, source_line: int) -> None:
        limits.refuse_past(limits.COLUMNS, len(self._columns) + 1, "columns", self.origin.at(source_line))
        text = str(name).strip().lower()
        chosen = self.options.column_order or any(text == given.lower() for _, given in self.options.columns)
        self._columns[name] = [] if chosen or role_of(text) or _is_single(value) else None


def _flat(record: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Takes off one level of nesting. A pose may have two, as in keypoints, nose, x."""
    if dict not in map(type, record.values()):
        return record
    flat: dict[Any, Any] = {}
    values = list(record.values())
    fields = tuple((name, tuple(value) if isinstance(value, dict) else ()) for name, value in record.items())
    for name, at, key in unnested(fields):
        # The record's own keys come before nested ones, and the first of those before later ones.
        flat[name] = values[at] if key is None else flat.get(name, values[at][key])
    return flat


TABLE = Format("table", "a table in memory", in_memory=InMemory(lambda _: Claim.GENERAL, read_table))
