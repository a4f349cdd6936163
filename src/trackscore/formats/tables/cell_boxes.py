"""Columns that hold a whole box in each cell: four numbers, or a dict of them, or the text of either."""

import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.errors import InputError
from trackscore.formats.tables.roles import box_roles, usual_roles
from trackscore.formats.tables.rotated import NOT_SCORED, SAVE_UPRIGHT
from trackscore.tracks.columns import Columns
from trackscore.wording import quoted

_ENTRY = r"""["'](\w+)["']\s*:\s*(?:np\.\w+\()?([^,\s})]+)"""
_ROTATED_LENGTHS = (5, 8)  # with an angle, or four corners
_ROTATED_KEYS = frozenset({"x3", "angle", "theta", "rotation"})


def unpacked(boxes: NDArray[Any], form: str, columns: Columns) -> tuple[Any, str]:
    """(rows, 4) cells, and their layout: `form`, unless the keys of dicts say otherwise."""
    if boxes.ndim != 1:
        if boxes[0].size in _ROTATED_LENGTHS:
            raise _refusal(boxes, 0, boxes[0].size, columns)
        return boxes, form
    cells = [_parsed(box) if isinstance(box, str) else box for box in boxes]
    if isinstance(cells[0], Mapping):
        keys = list(cells[0])
        roles = usual_roles(list(map(str, keys)), {})
        if layout := box_roles(roles):
            form, wanted = layout[0], [keys[roles[role]] for role in layout[1]]
            cells = [_picked(cell, wanted) for cell in cells]
    for row, cell in enumerate(cells):
        if not isinstance(cell, list | tuple | np.ndarray):
            raise _refusal(boxes, row, 0, columns)
        if len(cell) != 4 or isinstance(cell[0], list | tuple | np.ndarray):
            raise _refusal(boxes, row, 8 if len(cell) == 4 else len(cell), columns)
    return np.fromiter(chain.from_iterable(cells), dtype=object).reshape(-1, 4), form


def _parsed(text: str) -> Any:
    """A list or a dict that was saved to CSV comes back as its text."""
    if text.startswith("{"):
        return dict(re.findall(_ENTRY, text))
    return re.sub(r"[\[\](),]", " ", text).split()


def _picked(cell: Any, keys: list[Any]) -> list[Any] | None:
    if not isinstance(cell, Mapping):
        return None
    turns = [cell[key] for key in _ROTATED_KEYS if cell.get(key) not in (None, 0, "0", "0.0")]
    return [cell[key] for key in keys if key in cell] + turns[:1]


def _refusal(boxes: NDArray[Any], row: int, length: int, columns: Columns) -> InputError:
    where = columns.origin.at(int(columns.source_line[row]))
    rotated = f" These look like {NOT_SCORED}. {SAVE_UPRIGHT}" if length in _ROTATED_LENGTHS else ""
    return InputError(f"{where}: a box must be four numbers; found {quoted(boxes[row])}.{rotated}")
