"""The validated columns of one side of one sequence, in frame order."""

import zlib
from collections.abc import Mapping
from dataclasses import field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.tracks import _rows
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.names import Names
from trackscore.tracks.origin import Origin

_NO_NAME = np.array([-1])


@immutable
class Rows:
    """Columns of equal length. Within a frame rows keep the order they were given in, which settles ties."""

    frame: Ints
    ids: Names  # code -1 is an untracked row
    geometry: Geometry
    source_line: Index  # or whatever else `origin.unit` counts
    origin: Origin
    score: Floats | None = None  # NaN where unknown; in ground truth, the flag
    labels: Names | None = None
    # What rules and metrics read, such as "visibility", "ignore" and "region".
    flags: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    # The user's own columns, which change no score.
    attributes: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    # Kept once they have been found.
    _runs: list[tuple[Ints, Index]] = field(default_factory=list, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def boxes(self) -> Boxes:
        if not isinstance(self.geometry, Boxes):
            raise InputError(f"{self.origin.name} holds {self.geometry.kind}, but this needs boxes.")
        return self.geometry

    def take(self, rows: Ints) -> Self:
        return type(self)(
            origin=self.origin,
            frame=self.frame.take(rows),
            ids=self.ids.take(rows),
            geometry=self.geometry.take(rows),
            source_line=self.source_line.take(rows),
            score=None if self.score is None else self.score.take(rows),
            labels=None if self.labels is None else self.labels.take(rows),
            flags={name: column.take(rows) for name, column in self.flags.items()},
            attributes={name: column.take(rows, axis=0) for name, column in self.attributes.items()},
        )

    def where(self, keep: Mask) -> Self:
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def frames(self) -> Ints:
        """The frames that hold a row."""
        return self.runs()[0]

    def ends(self) -> tuple[int, ...]:
        """The first frame and the last, or nothing."""
        return (self.frame.item(0), self.frame.item(-1)) if len(self.frame) else ()

    def runs(self) -> tuple[Ints, Index]:
        """The frames that hold a row; and the first row of each, then the number of rows."""
        if not self._runs:
            self._runs.append(_rows.runs(self.frame))
        return self._runs[0]

    def starts(self, frames: Ints) -> Index:
        """The first row of each of these frames, which include all of ours; then the number of rows."""
        return _rows.starts(*self.runs(), frames)

    def is_in_source_order(self) -> bool:
        return _rows.lines_are_in_order(self.source_line)

    def at(self, *rows: int) -> str:
        """The place of some rows, to begin a message with."""
        return self.origin.at(*(int(self.source_line[row]) for row in rows))

    def hashes(self) -> NDArray[np.uint64]:
        """A number for each row that follows its frame, id and shape, however they were written."""
        state = _rows.first_hashes(self.frame, self.ids.codes, _code_hashes(self.ids))
        if len(state):
            self.geometry.stir_into(state)
        return state

    def digest(self, hashes: NDArray[np.uint64] | None = None) -> str:
        """A checksum of the rows in any order. Stored results hold it, so its value must stay as it is."""
        state = self.hashes() if hashes is None else hashes
        # A column that says nothing must hash like an absent one, so these only add where they speak.
        total = int(state.sum())
        for salt, says in enumerate(self._remarks()):
            if says is not None:
                total += int(np.dot(state >> np.uint64(salt + 1), says.astype(np.uint64, copy=False)))
        return f"{total % 2**64:016x}"

    def _remarks(self) -> list[NDArray[Any] | None]:
        visibility = self.flags.get("visibility")
        return [
            None if self.score is None else self.score == 0,
            self.flags.get("ignore"),
            None if self.labels is None else name_hashes(self.labels, usual="1"),
            None if visibility is None else np.where(visibility < 1, visibility + 1, 0.0).view(np.uint64),
            # What a benchmark's rules read.
            *(
                column.astype(np.float64).view(np.uint64)
                for name, column in sorted(self.flags.items())
                if name not in ("ignore", "visibility") and column.dtype.kind in "biuf"
            ),
        ]


def distinct_frames(frame: Ints) -> Ints:
    """Of frames that are in order."""
    return _rows.runs(frame)[0]


def frames_of_either(one: Ints, other: Ints) -> Ints:
    """Of two arrays of rising frames."""
    return _rows.merged(one, other)


def first_repeat(frame: Ints, ids: Names) -> tuple[int, int] | None:
    """The first two rows that share a frame and an id, given sorted frames."""
    return _rows.first_repeat(frame, ids.codes, len(ids.values))


def name_hashes(names: Names, usual: str | None = None) -> NDArray[np.uint64]:
    """A number for each row's name. The `usual` name gets 0, as a row without a name then does."""
    return _code_hashes(names, usual).take(names.codes)


def _code_hashes(names: Names, usual: str | None = None) -> NDArray[np.uint64]:
    """A number for each code, and last for code -1."""
    if names.are_integers and usual is None:
        return np.concatenate((names.values, _NO_NAME)).view(np.uint64)
    hashes = [0 if text == usual else zlib.crc32(text.encode(errors="replace")) + 1 for text in names.texts()]
    return np.array([*hashes, 0], dtype=np.uint64)
