"""CVAT's attributes as columns. Three have a meaning in MOTChallenge's terms; the others are the user's own."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits

ROTATED = "the box is rotated, and only upright boxes can be scored. Set its rotation to 0 and export again."
_UNSET = (None, "", "__undefined__")


def attribute_columns(boxes: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """`visibility`, `ignore` and `attributes` for `build_rows`, from the attributes of each box."""
    names = dict.fromkeys(name for box in boxes for name in box)
    limits.refuse_past(limits.CELLS, len(names) * len(boxes), "values", "CVAT's attributes")
    own = {name: [box.get(name) for box in boxes] for name in names}
    columns: dict[str, Any] = {}
    # As in CVAT's MOT export, an occluded box has a visibility of 0 unless an attribute gives one.
    if "occluded" in own:
        columns["visibility"] = np.array([float(not is_true(value)) for value in own.pop("occluded")])
    if "visibility" in own:
        stated = np.array([_number(value) for value in own["visibility"]])
        if not np.isnan(stated).all():
            columns["visibility"] = np.where(np.isnan(stated), columns.get("visibility", np.nan), stated)
            del own["visibility"]
    if "ignored" in own:
        columns["ignore"] = [is_true(value) for value in own.pop("ignored")]
    return columns | {"attributes": {name: _typed(values) for name, values in own.items()}}


def is_true(value: Any) -> bool:
    return str(value).lower() in ("1", "true")


def _typed(values: list[Any]) -> NDArray[Any]:
    """Check boxes become booleans and numbers numbers. A box that lacks the attribute has NaN or None.

    >>> [_typed(values).tolist() for values in (["true", "false"], ["2", "3"], ["2.5", None], ["red", ""])]
    [[True, False], [2, 3], [2.5, nan], ['red', None]]
    """
    texts = [None if value in _UNSET else str(value) for value in values]
    distinct = {text for text in texts if text is not None}
    if all(text.lower() in ("true", "false") for text in distinct):
        return np.array([None if text is None else is_true(text) for text in texts])
    # As a float, a long serial number would lose digits.
    if all(abs(_number(text)) < 2**53 for text in distinct):
        numbers = np.array([_number(text) for text in texts])
        return numbers.astype(np.int64) if (numbers % 1 == 0).all() else numbers
    return np.array(texts, dtype=object)


def _number(value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
    return number if math.isfinite(number) else math.nan
