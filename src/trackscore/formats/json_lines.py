"""JSON Lines: one object for each box."""

import json

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.memory import read_table
from trackscore.formats.reading import Reading
from trackscore.tracks.rows import Origin, Rows
from trackscore.wording import quoted


def read_json_lines(entry: Entry, reading: Reading) -> dict[str, Rows]:
    text, origin = entry.text(), Origin(str(entry), "line", "json-lines")
    limits.refuse_past(limits.ROWS, text.count("\n"), "lines", origin.name)
    records, lines = [], []
    # The standard parser, unlike Polars', keeps ids of mixed types apart and can name a bad line.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f'{origin.at(number)}: expected one JSON object on each line, such as {{"frame": 1, "id": 7, '
                f'"x": 0, "y": 0, "w": 10, "h": 20}}; found {quoted(line)}.'
            )
        records.append(record)
        lines.append(number)
    if records and not any(records):
        raise InputError(f"{origin.at(lines[0])}: the object is empty.")
    return read_table(records, reading, origin, np.array(lines, dtype=np.int32))
