"""Parquet files with named columns."""

import io

import numpy as np
import polars as pl

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.memory import read_table
from trackscore.formats.reading import Reading
from trackscore.tracks.rows import Origin, Rows


def read_parquet(entry: Entry, reading: Reading) -> dict[str, Rows]:
    origin = Origin(str(entry), "row", "parquet")
    try:
        scan = pl.scan_parquet(io.BytesIO(entry.read()))
        # Both come from the footer, so a small file that unpacks to a vast table is never unpacked.
        limits.refuse_past(limits.ROWS, scan.select(pl.len()).collect().item(), "rows", origin.name)
        limits.refuse_past(limits.COLUMNS, len(scan.collect_schema()), "columns", origin.name)
        table = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{origin.name}: this is not a whole Parquet file: {cause}") from None
    return read_table(table, reading, origin, np.arange(1, table.height + 1, dtype=np.int32))
