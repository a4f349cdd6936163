"""Sources that are read once, however many jobs need them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trackscore.errors import InputError, RunError
from trackscore.forks import ProcessLock
from trackscore.formats.checksums import Checksums, recording
from trackscore.formats.reading import Reading
from trackscore.formats.sources import Loaded, Source
from trackscore.protocols.auto import Traits
from trackscore.protocols.digest import TruthDigest
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

# What a worker keeps between jobs, least recently used first.
_RECENT: dict[bytes, "Kept"] = {}
_RECENT_LOCK = ProcessLock()
_MOST_FILES, _MOST_ROWS = 256, 4_000_000


@dataclass(frozen=True)
class Summary:
    """What a run needs to know of one sequence's ground truth, apart from its boxes."""

    digest: TruthDigest
    traits: Traits
    checksums: Checksums | None  # of its files, if a worker read them


class Kept(Source):
    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._reading, self._token = source, reading, os.urandom(16)
        self._rows: Rows | None = None
        self._lock = ProcessLock()
        self._is_copy = False  # in a worker, which may lose the rows and read them again
        self._checksums: Checksums | None = None  # of the files behind `_rows`
        self._pinned: Checksums | None = None  # of the files when they were first read, by any process

    def __reduce__(self) -> tuple[Any, ...]:
        if self._rows is not None:
            # Such as a Scorer that is sent to a pool: it keeps what it has read.
            return Kept, (Loaded(self._rows, next(iter(self.paths()), None)), self._reading)
        # Another process reads the file for itself.
        return _arrived, (self._token, self._source, self._reading, self._pinned)

    def load(self, reading: Reading) -> Rows:
        return self.rows()

    def paths(self) -> list[Path]:
        return self._source.paths()

    def rows(self) -> Rows:
        with self._lock:
            if self._rows is None or self._pinned not in (None, self._checksums):
                self._rows = self._read()
            return self._rows

    def pin(self, summary: Summary) -> None:
        """From here on, any process has the rows that the summary is of, or refuses."""
        self._pinned = summary.checksums

    def summary(self) -> Summary:
        return Summary(TruthDigest.of(self.rows()), Traits.of(self.rows()), self._checksums)

    def _read(self) -> Rows:
        if not self._is_copy and self._pinned is None:
            return self._source.load(self._reading)
        try:
            with recording() as checksums:
                rows = self._source.load(self._reading)
        except InputError as error:
            if self._pinned is None:
                raise
            raise RunError(f"The ground truth was read once, but cannot be read again: {error}") from None
        first = checksums if self._pinned is None else self._pinned
        if changed := [name for name in first | checksums if first.get(name) != checksums.get(name)]:
            raise RunError(
                f"{listed(changed)}: the ground truth has changed since it was first read, or differs between "
                "machines. Put it back, or start again with a new Scorer or command."
            )
        self._checksums = checksums
        return rows


def _arrived(token: bytes, source: Source, reading: Reading, pinned: Checksums | None) -> Kept:
    """The one copy in this process, so that a worker reads a file once for all the jobs that it is sent."""
    with _RECENT_LOCK:
        kept = _RECENT.pop(token, None) or Kept(source, reading)
        kept._token, kept._is_copy, kept._pinned = token, True, pinned
        if not isinstance(source, Loaded):
            while (
                len(_RECENT) >= _MOST_FILES
                or sum(len(each._rows or ()) for each in _RECENT.values()) > _MOST_ROWS
            ):
                del _RECENT[next(iter(_RECENT))]
            _RECENT[token] = kept
        return kept
