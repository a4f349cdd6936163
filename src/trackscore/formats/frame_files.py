"""Folders with a text file for each frame: which files make a sequence, and their rows.

A format adds two things: a test of whether a file is its own, and what the cells of a row mean.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Self

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.declaration import Children, Claim
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.tracks.building import build_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

# The video and the frame. An image's suffix may follow, and then the hash that Roboflow adds.
FRAME_FILE = re.compile(
    r"(.*?)[ _-]?([0-9]{1,18})(?:[._](?:jpe?g|png)(?:\.rf\.\w+)?)?\.txt", re.IGNORECASE | re.DOTALL
)
_FILES_TO_JUDGE_BY = 3
_FIRST_BYTES = 256
_FRACTION = 1.5  # a box may overhang the image


def numbered_files(children: Children) -> tuple[Claim, dict[str, list[InputPath]]]:
    """The numbered text files of each video in a folder, with no claim to them."""
    videos: dict[str, list[InputPath]] = {}
    for name, path in children.items():
        if not path.is_folder and (match := FRAME_FILE.fullmatch(name)):
            videos.setdefault(match[1], []).append(path)
    return Claim.NONE, videos


def claimed_files(
    children: Children, is_own: Callable[[InputPath, list[str]], bool]
) -> tuple[Claim, dict[str, list[InputPath]]]:
    """For `FileGroups.find`. `is_own` is given a file and the cells of its first row."""

    def verdicts(files: Iterable[InputPath]) -> list[bool]:
        # Frames without detections may have empty files.
        judged = (is_own(path, cells) for path in files if (cells := first_row(path.read(_FIRST_BYTES))))
        return list(islice(judged, _FILES_TO_JUDGE_BY))

    videos = numbered_files(children)[1]
    if not any(verdicts(path for files in videos.values() for path in files)):
        return Claim.NONE, videos
    for name, path in children.items():
        if path.suffix == ".txt" and not FRAME_FILE.fullmatch(name) and any(verdicts([path])):
            raise InputError(
                f"{path}: this holds the labels of one frame, but its name does not end in the frame's number. "
                "Rename it, as in clip_12.txt, or move it away."
            )
    return Claim.LIKELY, {video: files for video, files in videos.items() if any(verdicts(files) or [True])}


def first_row(start: bytes) -> list[str]:
    rows = map(_cells, start.decode("utf-8-sig", errors="replace").splitlines())
    return next(filter(None, rows), [])


def is_box_in_fractions(cells: Sequence[str]) -> bool:
    try:
        return len(cells) == 4 and all(abs(float(cell)) <= _FRACTION for cell in cells)
    except ValueError:
        return False


@immutable_value
class FrameRows:
    """The rows of one sequence's files, as text."""

    origin: Origin
    frames: list[int]
    lines: list[str]

    @classmethod
    def read(cls, files: Sequence[InputPath], format: str) -> Self:
        folder = files[0].parent
        frames, places = [], []
        lines: list[str] = []
        by_frame: dict[int, InputPath] = {}
        for path in files:
            match = FRAME_FILE.fullmatch(path.name)
            assert match is not None
            frame, text = int(match[2]), path.text()
            if (other := by_frame.setdefault(frame, path)) != path:
                raise InputError(
                    f"{folder}: both {other.name} and {path.name} are frame {frame}. Move one away."
                )
            most = len(lines) + (text.count("\n") or text.count("\r"))
            limits.refuse_past(limits.LOOSE_ROWS, most, "rows", str(path.path if path.member else folder))
            for number, line in enumerate(text.splitlines(), start=1):
                if line.strip() and not line.lstrip().startswith("#"):
                    frames.append(frame)
                    lines.append(line)
                    places.append(f"{path.name} line {number}")
        # Any other first number may only be the first frame in which something was seen.
        first_frame = 0 if 0 in by_frame else None
        return cls(
            Origin(str(folder), format=format, first_frame=first_frame, places=tuple(places)), frames, lines
        )

    def cells(self) -> Iterable[list[str]]:
        return map(str.split, self.lines)

    def numbers(self, row: int, cells: Sequence[str], expected: str) -> list[float]:
        try:
            return list(map(float, cells))
        except ValueError:
            raise self.error(row, expected) from None

    def error(self, row: int, expected: str) -> InputError:
        return InputError(
            f"{self.origin.at(row)}: expected {expected}; found {quoted(self.lines[row].strip())}."
        )

    def described(self, **facts: Any) -> Self:
        """With these fields of its origin set."""
        return replace(self, origin=replace(self.origin, **facts))

    def take(self, rows: Sequence[int]) -> Self:
        frames, lines = [self.frames[row] for row in rows], [self.lines[row] for row in rows]
        places = tuple(self.origin.places[row] for row in rows)
        return replace(self, frames=frames, lines=lines).described(places=places)

    def built(self, options: ReadOptions, ids: list[str], label: list[str], **columns: Any) -> Rows:
        """Ids stay text, since a float would round a large one. An untracked row has an empty id."""
        if options.duplicates == "error":
            self._refuse_appended(ids, label)
        frame = np.array(self.frames, dtype=np.int64)
        return build_rows(
            self.origin, frame=frame, ids=ids, label=label, duplicates=options.duplicates, **columns
        )

    def _refuse_appended(self, ids: list[str], label: list[str]) -> None:
        """Tools open these files to append. A stray repeat is left to the general check."""
        tracked = [key for key in zip(self.frames, ids, label, strict=True) if key[1] not in ("", "-1")]
        distinct = len(set(tracked))
        if len(tracked) - distinct > max(distinct / 2, 1):
            raise InputError(
                f"{self.origin.name}: most ids are in their frame's file more than once, as when a second run has "
                "been appended to the files of the first. Write the files again, into an empty folder."
            )


def _cells(line: str) -> list[str]:
    return line.partition("#")[0].split()
