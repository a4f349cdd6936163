"""A source says where one side of one sequence is, and reads it when asked. Sources pickle."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from trackscore.errors import InputError
from trackscore.formats.benchmarks.seqinfo import with_seqinfo
from trackscore.formats.discovery.detection import read_file
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.table import only_sequence
from trackscore.immutable import immutable_value
from trackscore.tracks.rows import Rows


class Source(ABC):
    @abstractmethod
    def load(self, options: ReadOptions, /) -> Rows: ...

    def paths(self) -> list[Path]:
        """The files on disk that it reads."""
        return []


@immutable_value
class Loaded(Source):
    rows: Rows
    file: Path | None = None

    def load(self, options: ReadOptions) -> Rows:
        return self.rows

    def paths(self) -> list[Path]:
        return [self.file] if self.file else []


@immutable_value
class File(Source):
    path: InputPath
    seqinfo: InputPath | None = None

    def load(self, options: ReadOptions) -> Rows:
        rows = only_sequence(read_file(self.path, options))
        return rows if self.seqinfo is None else replace(rows, origin=with_seqinfo(rows.origin, self.seqinfo))

    def paths(self) -> list[Path]:
        return [file.path for file in (self.path, self.seqinfo) if file]


@immutable_value
class FileGroup(Source):
    """Many files that make one sequence."""

    files: tuple[InputPath, ...]
    read: Callable[[Sequence[InputPath], ReadOptions], Rows]

    def load(self, options: ReadOptions) -> Rows:
        try:
            return self.read(self.files, options)
        except InputError as error:
            if options.format is None:
                raise
            raise InputError(
                f"{error} It was read in this way because of {options.format_as_typed}."
            ) from None

    def paths(self) -> list[Path]:
        return [file.path for file in self.files]
