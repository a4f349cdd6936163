"""The table of metric families, and look-ups of families and fields by name."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from trackscore.errors import ChoiceError, InputError
from trackscore.metrics.clear import Clear
from trackscore.metrics.detection import Detection
from trackscore.metrics.family import Family, Field
from trackscore.metrics.hota import Hota
from trackscore.metrics.identity import Identity
from trackscore.metrics.sizes import Sizes
from trackscore.wording import quoted, suggestion

FAMILIES: dict[str, type[Family[Any]]] = {
    family.name: family
    for family in (
        Hota,
        Clear,
        Identity,
        Detection,
        Sizes,
    )
}
DEFAULT_METRICS = ("hota", "clear", "identity")
FIELDS = {field.name: field for family in FAMILIES.values() for field in family.fields}

# What tables call a field, where the field's own name is needlessly long.
SHORT_NAMES = {"CLR_FP": "FP", "CLR_FN": "FN"}


def families_named(names: Iterable[str], threshold: float) -> tuple[Family[Any], ...]:
    """The families in the order of the table. The counts are always among them."""
    wanted = {Sizes.name}
    for given in names:
        name, _, parameters = given.partition(":")
        if name not in FAMILIES:
            raise InputError(f"--metrics: there is no family {quoted(name)}. {suggestion(name, FAMILIES)}")
        if parameters:
            raise InputError(f"--metrics: {name} takes no parameters, but got {quoted(parameters)}.")
        wanted.add(name)
    return tuple(_configured(family, threshold) for name, family in FAMILIES.items() if name in wanted)


def field_named(name: str) -> Field:
    """A field by its name or its short name, in any case."""
    spellings = {known.lower(): known for known in FIELDS}
    spellings |= {short.lower(): known for known, short in SHORT_NAMES.items()}
    if name.lower() not in spellings:
        raise ChoiceError(f"There is no field {quoted(name)}. {suggestion(name, FIELDS)}")
    return FIELDS[spellings[name.lower()]]


def family_of(field: Field) -> str:
    return next(name for name, family in FAMILIES.items() if field in family.fields)


def _configured(family: Any, threshold: float) -> Family[Any]:
    takes_threshold = any(parameter.name == "threshold" for parameter in dataclasses.fields(family))
    return family(threshold=threshold) if takes_threshold else family()
