"""What it takes to declare a format: how it is recognised, how it lies in folders, and how it is read.

Every format's declaration is imported at start-up, so its readers import Polars, h5py and the like when called.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from trackscore.formats.files.hdf import top_level_names
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable
from trackscore.tracks.rows import Rows

# By name. A file that does not name its one sequence gives it under "".
Sequences: TypeAlias = dict[str, Rows]
Children: TypeAlias = Mapping[str, InputPath]  # what a folder holds, by name

# Begins a pattern for a text file's first row, below any blank lines and comments.
FIRST_ROW = rb"\A(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*[\r\n])*"
_GLANCE_BYTES = 4096


class Claim(IntEnum):
    """How sure a format is that an input is its own. The strongest claim wins, and a tie is refused."""

    NONE = 0
    GENERAL = 1  # it takes any input of this type that no other format recognises
    LIKELY = 2  # the input has its marks, which a more specific format may share
    CERTAIN = 3


class FileType(NamedTuple):
    """A way to store data, which several formats may share."""

    suffixes: tuple[str, ...]
    # First bytes, which stand in for the suffix of a pipe or an oddly named file. The longest match counts.
    openings: tuple[bytes, ...] = ()
    # In a folder, such a file is more often settings or scores, so a GENERAL claim does not make it a sequence.
    often_unrelated: bool = False


TEXT_FILE = FileType((".txt", ".csv", ".tsv"), (b"",))
JSON_FILE = FileType((".json",), (b"{", b"["), often_unrelated=True)
XML_FILE = FileType((".xml",), (b"<?xml", b"<annotations"))
HDF5_FILE = FileType((".h5", ".hdf5"), (b"\x89HDF",))


class Glance:
    """What formats judge a file by. Each part is read once, when the first of them asks."""

    def __init__(self, path: InputPath) -> None:
        self.path, self.suffix = path, path.suffix
        self._start: bytes | None = None

    @property
    def start(self) -> bytes:
        # Before Python 3.12, a cached_property would make all threads take turns.
        if self._start is None:
            self._start = self.path.read(_GLANCE_BYTES)
        return self._start

    @property
    def is_hdf(self) -> bool:
        return self.start.startswith(HDF5_FILE.openings)

    @cached_property
    def hdf_names(self) -> frozenset[str]:
        """The groups and data sets at the top of an HDF5 file."""
        return top_level_names(self.path) if self.is_hdf else frozenset()


def marked_by(pattern: bytes, claim: Claim = Claim.CERTAIN) -> Callable[[Glance], Claim]:
    """Claims the files whose first bytes hold this pattern."""
    return lambda glance: claim if re.search(pattern, glance.start) else Claim.NONE


def always(glance: Glance, options: ReadOptions) -> bool:
    """For `Format.may_name_sequences`."""
    return True


class FileGroups(NamedTuple):
    """For a format in which many files make one sequence, such as a file for each frame."""

    # The files of each sequence in a folder, under "" if the folder names it, and the claim to them. A GENERAL
    # claim counts only where there is no other data. Give the files even with no claim: the user may name the format.
    find: Callable[[Children], tuple[Claim, Mapping[str, Sequence[InputPath]]]]
    read: Callable[[Sequence[InputPath], ReadOptions], Rows]  # a module's own function, so that it pickles


class RunNames(NamedTuple):
    """For a tool that numbers the folders of its runs, so that their names say nothing of the video."""

    pattern: str
    if_empty: str  # a sentence on why such a folder may hold no tracks


class FolderLayout(NamedTuple):
    """What a format adds to the common layouts: a file for each sequence, or a folder for each with a gt file."""

    gt_folders: tuple[str, ...] = ()  # hold the ground truth's sequences; the preferred first
    run_folders: tuple[str, ...] = ()  # hold all of a run's sequences, and do not name the tracker
    sequence_folders: tuple[str, ...] = ()  # hold a run's sequences, or else that of the folder above
    frame_folders: tuple[str, ...] = ()  # may hold the files of `groups` for the sequence of the folder above
    run_names: RunNames | None = None
    gt_files: tuple[str, ...] = ()  # in lower case; the ground truth of the folder that holds it
    # Given the name and the content of one sequence's folder: the files that could be that sequence.
    sequence_files: Callable[[str, Children], list[InputPath]] | None = None
    # Given a file and all that lies beside it: whether to pass it over, as a copy or a side file.
    passes_over: Callable[[InputPath, Children], bool] | None = None
    name_in_stem: Callable[[str], str] | None = None  # the sequence's name, from a file's that holds more
    one_file_for_all: bool = False  # a file that is alone in its folder stands for the folder
    groups: FileGroups | None = None


class InMemory(NamedTuple):
    claim: Callable[[Any], Claim]  # judges by attributes, without importing the object's library
    read: Callable[[Any, ReadOptions, str], Sequences]  # the last argument names the object in messages


@immutable
class Format:
    name: str  # as --gt-format takes it
    described: str  # completes "this is ..."
    _: KW_ONLY
    file_types: tuple[FileType, ...] = ()
    claim: Callable[[Glance], Claim] = lambda _: Claim.GENERAL  # asked only about files of those types
    # For a benchmark's `text_format`: whether a file that no format recognises has its columns.
    fits: Callable[[Glance], bool] = lambda _: False
    read: Callable[[InputPath, ReadOptions], Sequences] | None = None
    remedy: str = ""  # in place of `read`, for a format that is only recognised: how to export it
    # Such a file is read as soon as it is found. Any other is read when it is scored.
    may_name_sequences: Callable[[Glance, ReadOptions], bool] = lambda glance, options: False
    by_video: bool = False  # its sequences come under their videos' paths, from which names are made
    layout: FolderLayout = FolderLayout()
    in_memory: InMemory | None = None

    @property
    def suffixes(self) -> tuple[str, ...]:
        return tuple(suffix for file_type in self.file_types for suffix in file_type.suffixes)
