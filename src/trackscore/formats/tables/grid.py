"""A table's cells before they have roles, however the table is stored."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index
from trackscore.formats.tables.roles import SKIP
from trackscore.immutable import immutable
from trackscore.tracks.origin import Origin

EXACT_IN_A_FLOAT = 2**53


@immutable
class Grid:
    """Columns are fetched when they are asked for, by their place."""

    origin: Origin
    header: Sequence[str] | None
    width: int
    source_line: Index
    # Given a role and a place: the column, refused if a cell cannot have that role.
    column: Callable[[str, int], NDArray[Any]]
    # A column as it is; None if its cells are not single numbers or words.
    plain: Callable[[int], NDArray[Any] | None]
    # A column with NaN for whatever is not a number.
    numbers: Callable[[int], Floats]
    # Likewise one cell of the first row. It costs nothing, and clears most tables of most suspicions.
    first: Callable[[int], float]

    def describe(self, at: int) -> str:
        return f"column {at + 1}" + (f" ({self.header[at]})" if self.header and self.header[at] else "")


def in_order(roles: Mapping[str, int]) -> str:
    """The roles as `--columns` takes them in order.

    >>> in_order({"frame": 1, "x": 2, "y": 3})
    '_,frame,x,y'
    """
    names = {at: role for role, at in roles.items()}
    return ",".join(names.get(at, SKIP) for at in range(max(names) + 1))


def number_or_nan(cell: Any) -> float:
    try:
        return float(cell.replace(",", ".") if isinstance(cell, str) else cell)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def numbers_in(column: NDArray[Any] | None, rows: int) -> Floats:
    if column is None or column.dtype.kind in "cmM":
        return np.full(rows, np.nan)
    if column.dtype.kind in "biuf":
        return column.astype(np.float64, copy=False)
    return np.fromiter(map(number_or_nan, column.tolist()), dtype=np.float64, count=rows)


def whole_if_possible(numbers: NDArray[Any]) -> NDArray[Any]:
    is_whole = ((np.floor(numbers) == numbers) & (np.abs(numbers) < EXACT_IN_A_FLOAT)).all()
    return numbers.astype(np.int64, copy=False) if is_whole else numbers


def codes_of(column: NDArray[Any]) -> Index:
    """A number for each distinct value, in the order in which they first appear."""
    if column.dtype.kind in "biuf":
        _, first, codes = np.unique(column, return_index=True, return_inverse=True)
        return first.argsort().argsort().astype(np.int32).take(codes)
    known: dict[str, int] = {}
    return np.array([known.setdefault(str(cell), len(known)) for cell in column.tolist()], dtype=np.int32)


def joint_codes(*columns: NDArray[Any]) -> Index:
    """A number for each distinct row of these columns."""
    codes = codes_of(columns[0])
    for column in columns[1:]:
        codes = codes_of(codes.astype(np.int64) * len(codes) + codes_of(column))
    return codes


def could_be_names(column: NDArray[Any]) -> bool:
    """Whether it holds only words and whole numbers, as frames, ids and classes are."""
    if column.dtype.kind != "f":
        distinct = set(map(str, column.tolist())) if column.dtype.kind == "O" else ()
        column = np.array([number_or_nan(cell) for cell in distinct])
    return not (np.floor(column) < column).any()
