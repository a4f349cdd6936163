"""Adding one tracker's counts over sequences and classes, and deriving the rows of its result."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from trackscore.evaluation.jobs import Outcome, Scored
from trackscore.metrics.family import Family, Value, total
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.classes import ALL_CLASSES
from trackscore.protocols.protocol import Protocol
from trackscore.result import CLASS_MEAN, POOLED, Row
from trackscore.wording import natural_key

_Derived: TypeAlias = dict[Family[Any], dict[str, Value]]


def tally(tracker: str, outcomes: Mapping[str, Outcome], protocol: Protocol) -> Iterator[Row]:
    families, benchmark = protocol.families(), BENCHMARKS[protocol.benchmark]
    row = partial(_row, tracker)

    def pooled_classes(parts: Sequence[Scored], classes: Sequence[_Derived]) -> _Derived:
        return {
            family: family.average([each[family] for each in classes])
            if family.averages_classes and benchmark.categories
            else _pooled([family], parts)[family]
            for family in families
        }

    alone: dict[str, list[_Derived]] = {name: [] for name in outcomes}
    labels = sorted({label for outcome in outcomes.values() for label in outcome.classes}, key=natural_key)
    per_class, occupied = [], []
    for label in labels:
        kind = "all" if label == ALL_CLASSES and not protocol.by_class else "class"
        parts = {
            name: outcome.classes[label] for name, outcome in outcomes.items() if label in outcome.classes
        }
        derived = {name: _pooled(families, [part]) for name, part in parts.items()}
        for name, part in parts.items():
            alone[name].append(_as_alone(derived[name], part))
            yield row(label, kind, name, alone[name][-1], [part])
        combined = _pooled(families, list(parts.values())) if len(parts) > 1 else next(iter(derived.values()))
        yield row(label, kind, None, combined, list(parts.values()))
        # A class whose rows were all set aside has no score to average, unless a benchmark says otherwise.
        has_rows = any(part.true_boxes or part.predicted_boxes for part in parts.values())
        if has_rows:
            occupied.append(combined)
        if has_rows or benchmark.categories:
            per_class.append(combined)
    for group, members in benchmark.groups.items():
        pooled = [
            part
            for outcome in outcomes.values()
            for label, part in outcome.classes.items()
            if label in members
        ]
        yield row(group, "group", None, _pooled(families, pooled), pooled)
    if len(labels) > 1:
        for name, outcome in outcomes.items():
            if classes := list(outcome.classes.values()):
                yield row(POOLED, POOLED, name, pooled_classes(classes, alone[name]), classes)
        everything = [part for outcome in outcomes.values() for part in outcome.classes.values()]
        yield row(POOLED, POOLED, None, pooled_classes(everything, per_class), everything)
        mean = {
            family: family.average(
                [each[family] for each in (occupied if family.skips_empty_classes else per_class)]
            )
            for family in families
        }
        yield row(CLASS_MEAN, CLASS_MEAN, None, mean, everything)


def _pooled(families: Sequence[Family[Any]], parts: Sequence[Scored]) -> _Derived:
    return {family: family.derive(total(part.counts[family.key] for part in parts)) for family in families}


def _as_alone(derived: _Derived, part: Scored) -> _Derived:
    return {each: fields | each.differences_alone(part.counts[each.key]) for each, fields in derived.items()}


def _row(
    tracker: str, label: str, kind: str, sequence: str | None, derived: _Derived, parts: Sequence[Scored]
) -> Row:
    fields, curves = {}, {}
    for family, values in derived.items():
        suffix = family.suffix
        for name, value in values.items():
            number: Any = value
            if type(value) is np.ndarray:
                curve = value.tolist()
                number = sum(curve) / len(curve)
                curves[name + suffix] = (
                    curve if number == number else [None if math.isnan(each) else each for each in curve]
                )
            elif isinstance(value, np.generic):
                number = number.item()
            # Only NaN differs from itself.
            fields[name + suffix] = number if number == number else None
    set_aside = (
        parts[0].set_aside if len(parts) == 1 else sum((part.set_aside for part in parts), Counter[str]())
    )
    return Row(tracker, label, kind, sequence, fields, curves, dict(set_aside))
