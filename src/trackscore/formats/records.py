"""Records, one for each box, gathered into columns as they come."""

from array import array
from collections.abc import Mapping
from typing import Any

from trackscore import limits
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.roles import role_of
from trackscore.tracks.origin import Origin


class Records:
    """Keeps only what could have a role, since records may also carry embeddings or masks."""

    def __init__(self, reading: ReadOptions, origin: Origin) -> None:
        self.reading, self.origin = reading, origin
        self.places = array("i")
        self._columns: dict[Any, list[Any] | None] = {}

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self._columns]

    def column(self, at: int) -> list[Any]:
        column = list(self._columns.values())[at] or []
        return column + [None] * (len(self.places) - len(column))

    def add(self, record: Mapping[Any, Any], place: int) -> None:
        row = len(self.places)
        self.places.append(place)
        for name, value in _flat(record).items():
            if name not in self._columns:
                self._admit(name, place)
            if (column := self._columns[name]) is not None:
                if len(column) < row:
                    column += [None] * (row - len(column))
                column.append(value)

    def _admit(self, name: Any, place: int) -> None:
        limits.refuse_past(limits.COLUMNS, len(self._columns) + 1, "columns", self.origin.at(place))
        text = str(name).strip().lower()
        chosen = any(text == given.lower() for _, given in self.reading.columns)
        # pandas numbers the columns that were given no names.
        self._columns[name] = [] if chosen or role_of(text) or text[-1:].isdecimal() else None


def _flat(record: Mapping[Any, Any]) -> Mapping[Any, Any]:
    """Ultralytics nests the corners in an object."""
    if dict not in map(type, record.values()):
        return record
    inner = {k: v for value in record.values() if isinstance(value, dict) for k, v in value.items()}
    return inner | {name: value for name, value in record.items() if not isinstance(value, dict)}
