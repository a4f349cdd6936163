"""A source says where one side of one sequence is, and reads it when asked. Sources pickle."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.reading import Reading
from trackscore.formats.seqinfo import with_seqinfo
from trackscore.formats.table import only_sequence
from trackscore.formats.ultralytics import read_labels
from trackscore.tracks.rows import Rows

# Each suffix's module and function, imported on first use because Polars is slow to load.
_TEXT = ("text", "read_text")
READERS = {
    ".txt": _TEXT,
    ".csv": _TEXT,
    ".tsv": _TEXT,
    ".parquet": ("parquet", "read_parquet"),
    ".pq": ("parquet", "read_parquet"),
    ".jsonl": ("json_lines", "read_json_lines"),
    ".ndjson": ("json_lines", "read_json_lines"),
    ".json": ("json_lines", "read_json_lines"),
    ".xml": ("cvat", "read_cvat"),
    ".slp": ("sleap", "read_sleap"),
    ".h5": ("deeplabcut", "read_hdf"),
    ".hdf5": ("deeplabcut", "read_hdf"),
}
_DEEPLABCUT_TEXT = re.compile(rb'(?i)(?:\A|[\r\n])(?:\xef\xbb\xbf)?[ "]*(?:scorer|bodyparts)[ "]*[,;\t|]')
# A pipe has no suffix, so its first bytes stand in for one.
_STARTS = {
    b"PAR1": ".parquet",
    b"{": ".json",
    b"[": ".json",
    b"<?xml": ".xml",
    b"<annotations": ".xml",
    b"PK\3": ".zip",
    b"\x89HDF": ".slp",
}
_UNREAD = {
    suffix: kind
    for suffixes, kind in {
        "xlsx xls ods numbers": "a spreadsheet; save it as CSV",
        "gz tgz tar bz2 xz 7z rar zip": "an archive that we do not open; unpack it",
        "npy npz pkl pickle pt mat feather": "a binary format that we do not read; save it as CSV or Parquet",
        "mp4 avi mov mkv jpg png": "a video or an image; give the boxes that a tracker found in it",
    }.items()
    for suffix in suffixes.split()
}


class Source(ABC):
    @abstractmethod
    def load(self, reading: Reading) -> Rows: ...

    def paths(self) -> list[Path]:
        """The files on disk that it reads."""
        return []


@dataclass(frozen=True)
class Loaded(Source):
    rows: Rows
    path: Path | None = None

    def load(self, reading: Reading) -> Rows:
        return self.rows

    def paths(self) -> list[Path]:
        return [self.path] if self.path else []


@dataclass(frozen=True)
class File(Source):
    entry: Entry
    seqinfo: Entry | None = None

    def load(self, reading: Reading) -> Rows:
        rows = only_sequence(read_file(self.entry, reading))
        return rows if self.seqinfo is None else replace(rows, origin=with_seqinfo(rows.origin, self.seqinfo))

    def paths(self) -> list[Path]:
        return [entry.path for entry in (self.entry, self.seqinfo) if entry]


@dataclass(frozen=True)
class LabelFiles(Source):
    files: tuple[Entry, ...]

    def load(self, reading: Reading) -> Rows:
        return read_labels(self.files, reading)

    def paths(self) -> list[Path]:
        return [entry.path for entry in self.files]


def read_file(entry: Entry, reading: Reading) -> dict[str, Rows]:
    """The sequences in a file; just one, named "", unless a column names them."""
    module, function = reader_of(entry)
    return getattr(import_module(f"trackscore.formats.{module}"), function)(entry, reading)


def reader_of(entry: Entry) -> tuple[str, str]:
    suffix = entry.suffix
    if suffix not in READERS and suffix[1:] not in _UNREAD:
        start = entry.read(64).removeprefix(b"\xef\xbb\xbf").lstrip()
        suffix = next((each for magic, each in _STARTS.items() if start.startswith(magic)), suffix)
    if suffix[1:] in _UNREAD:
        raise InputError(f"{entry}: this is {_UNREAD[suffix[1:]]}.")
    reader = READERS.get(suffix, _TEXT)
    if reader == _TEXT and _DEEPLABCUT_TEXT.search(entry.read(4096)):
        return "deeplabcut_text", "read_csv"
    return reader
