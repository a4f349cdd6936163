"""The options that keep, rename and merge classes."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from trackscore.protocols.class_map import ClassMap
from trackscore.protocols.options.declaration import Option
from trackscore.protocols.options.values import BadValueError
from trackscore.tracks.names import Names, NotANameError

_FORM = "classes to keep, each with or without a new name, such as 0 or 0=person,2=vehicle,7=vehicle"


def parse_classes(given: Any) -> ClassMap:
    """
    >>> str(parse_classes("2=car, 0")), str(parse_classes([2, 0.0])), str(parse_classes({0: "person"}))
    ('0,2=car', '0,2', '0=person')
    """
    if isinstance(given, ClassMap):
        return given
    names: dict[str, str] = {}
    for pair in given.items() if isinstance(given, Mapping) else _pairs(given):
        label, name = (_spelled(each, given) for each in pair)
        if names.setdefault(label, name) != name:
            raise BadValueError(f"a list that gives class {label} only one name", given)
    if not names:
        raise BadValueError(_FORM, given)
    return ClassMap.of(names)


def _pairs(given: Any) -> Iterable[tuple[Any, Any]]:
    items = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
    for item in items:
        parts = item.split("=") if isinstance(item, str) else [item]
        if len(parts) > 2:
            raise BadValueError(_FORM, given)
        if str(item).strip():
            yield parts[0], parts[-1]


def _spelled(name: Any, given: Any) -> str:
    """As a column of classes spells it, where 7, 7.0 and "07" are one class."""
    if isinstance(name, bool) or not isinstance(name, str | Real):
        raise BadValueError(_FORM, given)
    try:
        texts = Names.of(np.array([name], dtype=object)).texts()
    except NotANameError:
        texts = []
    if not texts:
        raise BadValueError(_FORM, given)
    return texts[0]


def _option(name: str, key: str, help: str) -> Option[ClassMap | None]:
    return Option(name, "LIST", help, parse=parse_classes, default=None, key=key)


CLASSES = _option(
    "classes",
    "keep",
    "Keep only these classes, and rename or merge them: 'car', or '0=person,2=vehicle,7=vehicle'.",
)
GT_CLASSES = _option("gt_classes", "gt-classes", "As --classes, for the ground truth alone.")
PRED_CLASSES = _option("pred_classes", "pred-classes", "As --classes, for the predictions alone.")
