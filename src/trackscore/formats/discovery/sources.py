"""A source says where one side of one sequence is, and reads it when asked. Sources pickle."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from trackscore.formats.benchmarks.label_images import read_images
from trackscore.formats.benchmarks.seqinfo import with_seqinfo
from trackscore.formats.catalogue import read_file
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.table import only_sequence
from trackscore.formats.tools.ultralytics import read_labels
from trackscore.tracks.rows import Rows


class Source(ABC):
    @abstractmethod
    def load(self, reading: ReadOptions) -> Rows: ...

    def paths(self) -> list[Path]:
        """The files on disk that it reads."""
        return []


@dataclass(frozen=True)
class Loaded(Source):
    rows: Rows
    path: Path | None = None

    def load(self, reading: ReadOptions) -> Rows:
        return self.rows

    def paths(self) -> list[Path]:
        return [self.path] if self.path else []


@dataclass(frozen=True)
class File(Source):
    entry: InputPath
    seqinfo: InputPath | None = None

    def load(self, reading: ReadOptions) -> Rows:
        rows = only_sequence(read_file(self.entry, reading))
        return rows if self.seqinfo is None else replace(rows, origin=with_seqinfo(rows.origin, self.seqinfo))

    def paths(self) -> list[Path]:
        return [entry.path for entry in (self.entry, self.seqinfo) if entry]


@dataclass(frozen=True)
class LabelFiles(Source):
    files: tuple[InputPath, ...]

    def load(self, reading: ReadOptions) -> Rows:
        return read_labels(self.files, reading)

    def paths(self) -> list[Path]:
        return [entry.path for entry in self.files]


@dataclass(frozen=True)
class LabelImages(LabelFiles):
    def load(self, reading: ReadOptions) -> Rows:
        return read_images(self.files)
