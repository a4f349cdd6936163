"""One sequence's ground truth, read once however many trackers are scored on it."""

from dataclasses import dataclass
from threading import Lock
from typing import Any

from trackscore.formats.reading import Reading
from trackscore.formats.sources import Source
from trackscore.protocols.auto import Traits
from trackscore.tracks.rows import Rows


@dataclass(frozen=True)
class Summary:
    digest: str
    traits: Traits


class Truth:
    def __init__(self, source: Source, reading: Reading) -> None:
        self.source, self._reading = source, reading
        self._rows: Rows | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process reads the file for itself.
        return Truth, (self.source, self._reading)

    def rows(self) -> Rows:
        with self._lock:
            if self._rows is None:
                self._rows = self.source.load(self._reading)
            return self._rows

    def summary(self) -> Summary:
        return Summary(self.rows().digest(), Traits.of(self.rows()))
