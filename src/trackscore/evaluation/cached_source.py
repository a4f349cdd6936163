"""Sources that are read once, however many jobs need them."""

import os
from pathlib import Path
from typing import Any

from trackscore.errors import InputError, RunError
from trackscore.forks import ProcessLock
from trackscore.formats.discovery.sources import Loaded, Source
from trackscore.formats.files.checksums import Checksums, recording
from trackscore.formats.read_options import ReadOptions
from trackscore.protocols.profile import GtProfile
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

# What a worker keeps between jobs, least recently used first.
_RECENT: dict[bytes, "CachedSource"] = {}
_RECENT_LOCK = ProcessLock()
_MOST_FILES, _MOST_ROWS = 256, 4_000_000


class CachedSource(Source):
    def __init__(self, source: Source, reading: ReadOptions) -> None:
        self._source, self._reading, self._token = source, reading, os.urandom(16)
        self._rows: Rows | None = None
        self._lock = ProcessLock()
        self._is_copy = False  # in a worker, which may lose the rows and read them again
        self._checksums: Checksums | None = None  # of the files behind `_rows`
        self._pinned: Checksums | None = None  # of the files when they were first read, by any process

    def __reduce__(self) -> tuple[Any, ...]:
        if self._rows is not None:
            # Such as a Scorer that is sent to a pool: it keeps what it has read.
            return CachedSource, (Loaded(self._rows, next(iter(self.paths()), None)), self._reading)
        # Another process reads the file for itself.
        return _arrived, (self._token, self._source, self._reading, self._pinned)

    def load(self, reading: ReadOptions) -> Rows:
        return self.rows()

    def paths(self) -> list[Path]:
        return self._source.paths()

    def rows(self) -> Rows:
        # Rows are only ever replaced, never removed, and only pinned ones can be out of date.
        if self._rows is not None and self._pinned is None:
            return self._rows
        with self._lock:
            if self._rows is None or self._pinned not in (None, self._checksums):
                self._rows = self._read()
            return self._rows

    def profile(self, image_size: tuple[float, float] | None = None) -> tuple[GtProfile, Checksums | None]:
        """With the checksums of its files, if a worker read them."""
        return GtProfile.of(self.rows(), image_size), self._checksums

    def pin(self, checksums: Checksums | None) -> None:
        """From here on, any process has the rows that the profile is of, or refuses."""
        self._pinned = checksums

    def become_copy(self, token: bytes, pinned: Checksums | None) -> None:
        """Stand, in a worker, for the source that has this token."""
        self._token, self._is_copy, self._pinned = token, True, pinned

    def rows_held(self) -> int:
        return len(self._rows or ())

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


def _arrived(token: bytes, source: Source, reading: ReadOptions, pinned: Checksums | None) -> CachedSource:
    """The one copy in this process, so that a worker reads a file once for all the jobs that it is sent."""
    with _RECENT_LOCK:
        kept = _RECENT.pop(token, None) or CachedSource(source, reading)
        kept.become_copy(token, pinned)
        if not isinstance(source, Loaded):
            while (
                len(_RECENT) >= _MOST_FILES or sum(each.rows_held() for each in _RECENT.values()) > _MOST_ROWS
            ):
                del _RECENT[next(iter(_RECENT))]
            _RECENT[token] = kept
        return kept
