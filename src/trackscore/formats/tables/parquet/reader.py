"""Parquet files with named columns. Columns of lists, and vast ones, are unpacked only if they have a role."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import polars as pl

from trackscore import limits
from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.memory import read_columns
from trackscore.formats.tables.nesting import unnested
from trackscore.formats.tables.parquet.footer import claims_objects, unpacked_sizes
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows


def read_parquet(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    require_polars(f"Reading {path}")
    content, origin = path.read(), Origin(str(path), "row", "parquet")
    if claims_objects(content):
        raise InputError(
            f"{origin.name}: a column claims to hold Python objects, which are never loaded. "
            "Save the table with numbers and text only."
        )
    with _naming(origin):
        sizes = unpacked_sizes(content)
        scan = pl.scan_parquet(io.BytesIO(content))
        rows = scan.select(pl.len()).collect().item()
        fields = list(_fields(scan.collect_schema()))
    limits.refuse_past(limits.ROWS, rows, "rows", origin.name, limits.SPLIT_THE_SEQUENCE)
    limits.refuse_past(limits.COLUMNS, len(fields), "columns", origin.name)

    def column(at: int) -> pl.Series:
        name, top, selected = fields[at]
        where = f"{origin.name}, column {name}"
        limits.refuse_past(limits.UNPACKED_BYTES, sizes[top], "unpacked bytes", where)
        with _naming(origin):
            values = scan.select(selected).collect().to_series()
        if len(values) != rows:
            raise InputError(
                f"{where}: the file is damaged: it has {len(values):,} values for {rows:,} rows."
            )
        limits.refuse_past(limits.UNPACKED_BYTES, _text_bytes(values), "unpacked bytes", where)
        return values

    budget = limits.UNPACKED_BYTES

    def spare(at: int) -> pl.Series | None:
        nonlocal budget
        _, top, selected = fields[at]
        with _naming(origin):
            kind = scan.select(selected).collect_schema().dtypes()[0]
        size = max(sizes.get(top, 0), 8 * rows)
        if kind.is_nested() or kind == pl.Binary or size > budget:
            return None
        with _naming(origin):
            values = scan.select(selected).collect().to_series()
        budget -= max(size, _text_bytes(values))
        return values if budget >= 0 else None

    source_line = np.arange(1, rows + 1, dtype=np.int32)
    return read_columns([name for name, _, _ in fields], column, source_line, options, origin, spare)


def _fields(schema: pl.Schema) -> Iterator[tuple[str, str, pl.Expr]]:
    """Each column's name, the top-level column that holds it, and how to select it."""
    fields = tuple(
        (name, tuple(each.name for each in kind.fields) if isinstance(kind, pl.Struct) else ())
        for name, kind in schema.items()
    )
    for name, at, key in unnested(fields):
        top, keys = fields[at]
        yield name, top, pl.nth(at) if key is None else pl.nth(at).struct[keys.index(key)]


def _text_bytes(values: pl.Series) -> int:
    """The file stores a repeated string once, but NumPy will copy it for each row."""
    while isinstance(values.dtype, pl.List | pl.Array):
        values = values.explode()
    repeats = pl.Series([1])
    if isinstance(values.dtype, pl.Categorical | pl.Enum):
        values, repeats = values.rename("name").value_counts().get_columns()
    elif not isinstance(values.dtype, pl.String | pl.Binary):
        return 0
    text = values if values.dtype == pl.Binary else values.cast(pl.String).cast(pl.Binary)
    return int((text.bin.size().cast(pl.Int64) * repeats).sum())


@contextmanager
def _naming(origin: Origin) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{origin.name}: this is not a whole Parquet file: {cause}") from None
