"""Parquet, declared apart from its reader, which imports Polars."""

from trackscore.formats.declaration import FileType, Format, Sequences, always
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions


def _read(path: InputPath, options: ReadOptions) -> Sequences:
    from trackscore.formats.tables.parquet.reader import read_parquet

    return read_parquet(path, options)


PARQUET = Format(
    "parquet",
    "a Parquet table",
    file_types=(FileType((".parquet", ".pq"), (b"PAR1",)),),
    read=_read,
    may_name_sequences=always,
)
