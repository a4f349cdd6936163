"""JSON with one object for each box: JSON Lines, or one array of them as supervision's `JSONSink` writes."""

import json
import re
from collections.abc import Iterator
from typing import Any

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.declaration import JSON_FILE, FileType, Format
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.memory import Records, read_records
from trackscore.formats.tables.table import may_have_sequence_column
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

_BETWEEN = re.compile(r"[\s,\ufeff]*")
_OPENING = re.compile(r"\s*\[")
# Only the standard parser says where an object ends, which gives each box its line however the file is laid out.
_DECODER = json.JSONDecoder()


def read_json_lines(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    origin = Origin(str(path), "line", "json-lines")
    records = Records(options, origin)
    for line, record in _objects(path.text(), origin):
        records.add(record, line)
    return read_records(records)


def _objects(text: str, origin: Origin) -> Iterator[tuple[int, dict[str, Any]]]:
    at, end = _inside_array(text, origin)
    newline = "\n" if "\n" in text else "\r"
    # In an array an object may take many lines; an object that holds a box object has two braces.
    fewest = text.count("{") // 2 if at else min(text.count("{"), text.count(newline))
    limits.refuse_past(limits.LOOSE_ROWS, fewest, "objects", origin.name)
    line, counted_to, window, window_start, count = 1, 0, "", 0, 0
    while (gap := _BETWEEN.match(text, at, end)) and (at := gap.end()) < end:
        line, counted_to, count = line + text.count(newline, counted_to, at), at, count + 1
        limits.refuse_past(limits.LOOSE_ROWS, count, "objects", origin.name)
        # The parser sees only a window, so that one vast object cannot fill the memory.
        if not window or at - window_start > limits.LINE_BYTES:
            window, window_start = text[at : at + 2 * limits.LINE_BYTES], at
        try:
            record, stop = _DECODER.raw_decode(window, at - window_start)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"{origin.at(line)}: expected a JSON object for each box, within the limit of "
                f'{limits.LINE_BYTES:,} characters, such as {{"frame": 1, "id": 7, "x": 0, "y": 0, "w": 10, '
                f'"h": 20}}; found {quoted(text[at : at + 100].splitlines()[0])}.'
            )
        yield line, record
        at = window_start + stop


def _inside_array(text: str, origin: Origin) -> tuple[int, int]:
    """The span that holds the objects."""
    opening = _OPENING.match(text)
    if opening is None:
        return 0, len(text)
    end = text.rfind("]")
    if end < 0 or text[end + 1 :].strip():
        raise InputError(f"{origin.name}: the JSON array is never closed. Was the file cut off?")
    return opening.end(), end


JSON_LINES = Format(
    "json",
    "JSON with an object for each box",
    file_types=(JSON_FILE, FileType((".jsonl", ".ndjson"))),
    read=read_json_lines,
    may_name_sequences=may_have_sequence_column,
)
