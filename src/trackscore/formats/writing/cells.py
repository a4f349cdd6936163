"""Columns as Polars series, and as the cells of delimited text."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from trackscore.formats.written_columns import NEEDS_GUARD
from trackscore.tracks.names import Names
from trackscore.wording import storable

if TYPE_CHECKING:
    import polars as pl

_UNSAFE = f"^{NEEDS_GUARD}"
_NUMBER = r"^[+-]?[0-9]+(?:\.[0-9]*)?$"


def series(name: str, column: NDArray[Any] | Names) -> "pl.Series":
    """A row without a name has -1 among numbers, and nothing among words."""
    import polars as pl

    if isinstance(column, Names):
        if column.are_integers:
            return pl.Series(name, column.column())
        texts = pl.Series(name, [*map(storable, column.texts()), None], dtype=pl.String)
        return texts.gather(np.where(column.codes < 0, len(texts) - 1, column.codes))
    if column.dtype.kind in "biuf":
        return pl.Series(name, column, nan_to_null=True)
    cells = column if column.dtype.kind in "mM" else column.tolist()
    return pl.Series(name, [None if cell is None else storable(str(cell)) for cell in cells], dtype=pl.String)


def delimited(table: "pl.DataFrame", header: bool, verbatim: tuple[str, ...] = ()) -> str:
    """Numbers take the fewest digits that read back exactly. `verbatim` columns are not users' text."""
    import polars as pl

    def cells(column: pl.Series) -> pl.Series:
        if column.dtype.is_float():
            # The digits of a float32 would be read as a slightly different float64.
            return column.cast(pl.Float64).cast(pl.String).str.strip_suffix(".0")
        if column.dtype == pl.Boolean:
            return column.cast(pl.Int8)
        if column.dtype != pl.String or column.name in verbatim:
            return column
        return column.zip_with(
            column.str.contains(_NUMBER).fill_null(True), column.str.replace(_UNSAFE, "'$1")
        )

    columns = [cells(column).rename(re.sub(_UNSAFE, r"'\1", column.name)) for column in table]
    return pl.DataFrame(columns).write_csv(include_header=header)


def table_of(columns: Mapping[str, NDArray[Any] | Names]) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame([series(storable(name), column) for name, column in columns.items()])
