"""Sources that are read once, however many jobs need them."""

import os
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from trackscore.formats.reading import Reading
from trackscore.formats.sources import Loaded, Source
from trackscore.protocols.auto import Traits
from trackscore.protocols.digest import TruthDigest
from trackscore.tracks.rows import Rows

# What a worker keeps between jobs, least recently used first.
_RECENT: dict[bytes, "Kept"] = {}
_RECENT_LOCK = Lock()
_MOST_FILES, _MOST_ROWS = 256, 4_000_000


@dataclass(frozen=True)
class Summary:
    """What a run needs to know of one sequence's ground truth, apart from its boxes."""

    digest: TruthDigest
    traits: Traits


class Kept(Source):
    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._reading, self._token = source, reading, os.urandom(16)
        self._rows: Rows | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process reads the file for itself.
        return _arrived, (self._token, self._source, self._reading)

    def load(self, reading: Reading) -> Rows:
        return self.rows()

    def paths(self) -> list[Path]:
        return self._source.paths()

    def rows(self) -> Rows:
        with self._lock:
            if self._rows is None:
                self._rows = self._source.load(self._reading)
            return self._rows

    def summary(self) -> Summary:
        return Summary(TruthDigest.of(self.rows()), Traits.of(self.rows()))


def _arrived(token: bytes, source: Source, reading: Reading) -> Kept:
    """The one copy in this process, so that a worker reads a file once for all the jobs that it is sent."""
    with _RECENT_LOCK:
        kept = _RECENT.pop(token, None) or Kept(source, reading)
        kept._token = token
        if not isinstance(source, Loaded):
            while (
                len(_RECENT) >= _MOST_FILES
                or sum(len(each._rows or ()) for each in _RECENT.values()) > _MOST_ROWS
            ):
                del _RECENT[next(iter(_RECENT))]
            _RECENT[token] = kept
        return kept
