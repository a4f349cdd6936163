"""A list of results with an object for each box, read piece by piece: TAO's holds eleven million of them."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.formats.benchmarks.clips import Table
from trackscore.formats.coco.annotations import (
    are_tracks,
    by_image,
    has_unread_masks,
    read_annotations,
    with_unread_masks,
)
from trackscore.formats.coco.index import CocoIndex
from trackscore.formats.files.json_document import Objects, read_document
from trackscore.formats.files.json_pieces import BETWEEN_OBJECTS, read_pieces
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.columns import Columns, as_array
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

_WHOSE = "the ground truth's"
_SHORTEST_RESULT = len('{"image_id":1,"bbox":[0,0,0,0]},')
_REALS = ("score", "visibility")


def result_rows(
    path: InputPath, index: CocoIndex, origins: Sequence[Origin], options: ReadOptions
) -> list[Rows]:
    """The rows of each video."""
    most = limits.LOOSE_ROWS if index.masks else limits.ROWS
    # Masks stay Python objects until the whole file is read.
    path.refuse_past(limits.FILE_BYTES if index.masks else limits.STREAMED_BYTES, path.size())
    if path.size() > most * _SHORTEST_RESULT:
        count = sum(block.count(b'"image_id"') for block in path.blocks("Counting results"))
        limits.refuse_past(most, count, "results", str(path), limits.SPLIT_THE_FILE)
    pieces = read_pieces(path, BETWEEN_OBJECTS, path.name)
    first = Objects.numbered(next(pieces), str(path), "result")
    if are_tracks(first):
        # An object for each track, as in YouTube-VIS: these are few, and are read together.
        tracks = Objects.numbered(read_document(path), str(path), "result")
        return read_annotations(tracks, index, origins, options, _WHOSE)
    tables, count, has_masks = [], 0, False
    for piece in chain([first.items], pieces):
        objects = Objects.numbered(piece, str(path), "result", before=count)
        places = Columns(origins[0], np.arange(count + 1, count + len(objects) + 1, dtype=np.int32))
        tables.append(_as_arrays(by_image(objects, index, _WHOSE), places))
        count, has_masks = count + len(objects), has_masks or has_unread_masks(objects, index)
        limits.refuse_past(most, count, "results", str(path), limits.SPLIT_THE_FILE)
    table = _joined(tables)
    del tables
    return table.split(with_unread_masks(origins) if has_masks else origins, options)


def _as_arrays(table: Table, places: Columns) -> Table:
    """A number takes a quarter of the memory in an array that it takes in a list."""
    columns: dict[str, Any] = {}
    for name, values in table.columns.items():
        if name in _REALS or (name == "shapes" and table.form != "masks"):
            noun = name if name in _REALS else "a box"
            numbers = places.floats(as_array(values, name, places.origin), noun)
            columns[name] = numbers if name in _REALS else numbers.reshape(-1, 4)
        else:
            columns[name] = _exact(values)
    flags = {name: _exact(values) for name, values in table.flags.items()}
    return Table(np.array(table.video, dtype=np.int32), places.source_line, table.form, columns, flags)


def _exact(values: Any) -> NDArray[Any]:
    types = set(map(type, values))
    if types <= {int} and -(2**63) <= min(values, default=0) <= max(values, default=0) < 2**63:
        return np.array(values, dtype=np.int64)
    return np.fromiter(values, dtype=np.bool_ if types == {bool} else object, count=len(values))


def _joined(tables: Sequence[Table]) -> Table:
    """A piece lacks the optional columns of which none of its objects speaks."""

    def gathered(parts: list[Any], absent: Any) -> dict[str, Any]:
        return {
            name: np.concatenate(
                [
                    part[name] if name in part else np.full(len(table.video), absent)
                    for part, table in zip(parts, tables, strict=True)
                ]
            )
            for name in dict.fromkeys(chain.from_iterable(parts))
        }

    return Table(
        np.concatenate([table.video for table in tables]),
        np.concatenate([table.source_line for table in tables]),
        tables[0].form,
        gathered([table.columns for table in tables], np.nan),
        gathered([table.flags for table in tables], False),
    )
