"""Sources that are read once, however many jobs need them."""

from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from trackscore.formats.reading import Reading
from trackscore.formats.sources import Source
from trackscore.protocols.auto import Traits
from trackscore.tracks.rows import Rows


@dataclass(frozen=True)
class Summary:
    """What a run needs to know of one sequence's ground truth, apart from its boxes."""

    digest: str
    traits: Traits


class Kept(Source):
    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._reading = source, reading
        self._rows: Rows | None = None
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process reads the file for itself.
        return Kept, (self._source, self._reading)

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
        return Summary(self.rows().digest(), Traits.of(self.rows()))
