"""A table with a row for each sequence, as `--groups` takes it: a file, a data frame or a dict."""

import io
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias
from unicodedata import normalize

import polars as pl

from trackscore import limits
from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.files.paths import InputPath, decode, refusing
from trackscore.formats.text.dialect import SPACES, Dialect, split
from trackscore.formats.text.irregular import irregular_cells
from trackscore.immutable import immutable_value
from trackscore.tracks.origin import Origin
from trackscore.wording import counted, listed, quoted, suggestion

GROUP = "group"
# What the column of sequences may be called, the likeliest first.
_KEYS = ("sequence", "sequences", "seq", "clip", "name", "video")
_NOTHING = ("nan", "<na>", "#n/a")

_Columns: TypeAlias = list[tuple[str, list[Any]]]


@immutable_value
class SequenceTable:
    where: str
    columns: list[str]  # in lower case, without that of the sequences
    rows: dict[str, dict[str, str]]  # by sequence, then by column

    def column(self, name: str, sequences: Sequence[str]) -> dict[str, str]:
        """The value of each of these sequences. The table may list others too."""
        if name not in self.columns:
            raise InputError(f"{self.where} has no column {quoted(name)}; it has {listed(self.columns)}.")
        keys = {sequence: self._key_of(sequence, sequences) for sequence in sequences}
        if missing := [sequence for sequence, key in keys.items() if key not in self.rows]:
            raise InputError(self._no_rows_for(missing, set(keys.values())))
        values = {sequence: self.rows[key][name] for sequence, key in keys.items()}
        if blank := [sequence for sequence, value in values.items() if not value]:
            raise InputError(
                f"{self.where}: {name} is empty for {listed(blank)}. Fill it in for each sequence."
            )
        spellings: dict[str, str] = {}
        for value in values.values():
            if (first := spellings.setdefault(normalize("NFKC", value).casefold(), value)) != value:
                raise InputError(
                    f"{self.where}: {name} holds both {quoted(first)} and {quoted(value)}. Spell them alike if "
                    "they are the same, or else rename one."
                )
        return values

    def _key_of(self, sequence: str, sequences: Sequence[str]) -> str:
        """A spreadsheet saves KITTI's 0007 as 7."""
        if sequence in self.rows or not sequence.isdecimal():
            return sequence
        number = sequence.lstrip("0") or "0"
        return sequence if number in sequences else number

    def _no_rows_for(self, missing: list[str], used: set[str]) -> str:
        message = f"{self.where} has no row for {counted(len(missing), 'sequence')}: {listed(missing)}."
        spare = [name for name in self.rows if name not in used]
        if not spare:
            return f"{message} Give every sequence a row."
        return f"{message} It lists {quoted(spare[0])}, which is not scored. {suggestion(spare[0], missing)}"


def read_sequence_table(given: Any) -> SequenceTable:
    """
    >>> read_sequence_table({"a": "monday", "b": "monday"}).column("group", ["b"])
    {'b': 'monday'}
    """
    if not isinstance(given, str | os.PathLike):
        return _table(_columns_in_memory(given), "groups=")
    require_polars("Reading a table of sequences")
    path = InputPath.at(given)
    content = path.read()
    if not content.startswith(b"PAR1"):
        return _table(_columns_of_text(content, str(path)), str(path))
    with refusing(path, "Parquet"):
        frame = pl.read_parquet(io.BytesIO(content))
    return _table(_columns_in_memory(frame), str(path))


def table_files(given: Any) -> list[Path]:
    """The file that `read_sequence_table` reads, if it is given one."""
    return [Path(os.path.expanduser(given))] if isinstance(given, str | os.PathLike) else []


def _table(columns: _Columns, where: str) -> SequenceTable:
    names = [name.strip().lower() for name, _ in columns]
    key = next((name for name in _KEYS if name in names), None)
    if key is None or len(names) < 2:
        raise InputError(f"{where} needs the columns sequence and {GROUP}; it has {listed(names) or 'none'}.")
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{where} has two columns called {quoted(repeated[0])}. Rename one.")
    rows: dict[str, dict[str, str]] = {}
    for cells in zip(*(values for _, values in columns), strict=True):
        row = {name: _text(cell) for name, cell in zip(names, cells, strict=True) if name}
        if (sequence := row.pop(key)) and rows.setdefault(sequence, row) != row:
            raise InputError(f"{where} has two different rows for {quoted(sequence)}. Keep one.")
    return SequenceTable(where, [name for name in names if name not in ("", key)], rows)


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = "" if cell is None else str(cell).strip()
    return "" if text.lower() in _NOTHING else text


def _columns_of_text(content: bytes, where: str) -> _Columns:
    dialect = _dialect(decode(content, where), where)
    cells = irregular_cells(content, dialect, Origin(where, "line", "text")).under(dialect.first_row)
    return [(name, column.to_list()) for name, column in zip(dialect.first_row, cells.columns, strict=True)]


def _dialect(text: str, where: str) -> Dialect:
    """The header is the first line that names the column of sequences and another."""
    lines = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    # Spaces come last, since a title may hold the word "sequence".
    for separators in (",;\t|", SPACES):
        for number, line in enumerate(lines[: limits.PREAMBLE_LINES], start=1):
            for separator in separators:
                header = tuple(split(line.lstrip("# ") or "-", separator))
                if sum(map(bool, header)) > 1 and any(name.lower() in _KEYS for name in header):
                    if not "".join(lines[number:]).strip(separator + " "):
                        raise InputError(f"{where} has a header, but no rows.")
                    return Dialect(separator, header, number, header)
    raise InputError(f"{where}: no line names the columns. Start the table with the line sequence,{GROUP}")


def _columns_in_memory(given: Any) -> _Columns:
    if hasattr(given, "columns"):
        # pandas may hold the sequences in its index.
        if getattr(getattr(given, "index", None), "name", None):
            given = given.reset_index(allow_duplicates=True)
        names = getattr(given, "column_names", given.columns)
        return [(str(name), list(given[name])) for name in names]
    if isinstance(given, Mapping):
        lists = {str(name): list(cells) for name, cells in given.items() if _is_column(cells)}
        if not lists:
            return [(_KEYS[0], list(given)), (GROUP, list(given.values()))]
        if len(lists) == len(given) and len(set(map(len, lists.values()))) == 1:
            return list(lists.items())
    raise InputError(
        "groups= takes a dict from each sequence to its group, or a file or data frame with the columns "
        f"sequence and {GROUP}."
    )


def _is_column(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
