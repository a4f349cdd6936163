"""Adding one tracker's counts over sequences and classes, and deriving the rows of its result."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from trackscore.evaluation.sequence import ClassCounts, SequenceCounts
from trackscore.metrics.family import Family, Value, total
from trackscore.protocols.classes import ALL_CLASSES
from trackscore.protocols.options.general import BY_CLASS
from trackscore.protocols.plan import Plan
from trackscore.result import CLASS_MEAN, POOLED, Row
from trackscore.wording import natural_key

_Derived: TypeAlias = dict[Family[Any], dict[str, Value]]


def tally(tracker: str, sequences: Mapping[str, SequenceCounts], plan: Plan) -> Iterator[Row]:
    families, benchmark = plan.families, plan.benchmark
    row = partial(_row, tracker)

    def pooled_classes(parts: Sequence[ClassCounts], classes: Sequence[_Derived]) -> _Derived:
        return {
            family: family.average([each[family] for each in classes])
            if family.averages_classes and benchmark.categories
            else _pooled([family], parts)[family]
            for family in families
        }

    alone: dict[str, list[_Derived]] = {name: [] for name in sequences}
    labels = sorted({label for sequence in sequences.values() for label in sequence.classes}, key=natural_key)
    per_class, occupied = [], []
    averaged: dict[str, list[tuple[_Derived, list[ClassCounts]]]] = {}
    for label in labels:
        kind = "all" if label == ALL_CLASSES and not plan[BY_CLASS] else "class"
        parts = {
            name: sequence.classes[label] for name, sequence in sequences.items() if label in sequence.classes
        }
        derived = {name: _pooled(families, [part]) for name, part in parts.items()}
        for name, part in parts.items():
            alone[name].append(_as_alone(derived[name], part))
            yield row(label, kind, name, alone[name][-1], [part])
        combined = _pooled(families, list(parts.values())) if len(parts) > 1 else next(iter(derived.values()))
        yield row(label, kind, None, combined, list(parts.values()))
        # A class whose rows were all set aside has no score to average, unless a benchmark says otherwise.
        has_rows = any(part.gt_rows or part.pred_rows for part in parts.values())
        if has_rows:
            occupied.append(combined)
        if has_rows or benchmark.categories:
            per_class.append(combined)
        for name in _class_groups(families, list(parts.values())) if kind == "class" else ():
            averaged.setdefault(name, []).append((combined, list(parts.values())))
    for name, alike in sorted(averaged.items()):
        mean = {family: family.average([fields[family] for fields, _ in alike]) for family in families}
        yield row(name, "group", None, mean, [part for _, of_class in alike for part in of_class])
    for group, members in benchmark.groups.items():
        pooled = [
            part
            for sequence in sequences.values()
            for label, part in sequence.classes.items()
            if label in members
        ]
        # --classes may have left only a part of the group.
        if set(members).issubset(labels):
            yield row(group, "group", None, _pooled(families, pooled), pooled)
    if len(labels) > 1:
        for name, sequence in sequences.items():
            if classes := list(sequence.classes.values()):
                yield row(POOLED, POOLED, name, pooled_classes(classes, alone[name]), classes)
        everything = [part for sequence in sequences.values() for part in sequence.classes.values()]
        yield row(POOLED, POOLED, None, pooled_classes(everything, per_class), everything)
        mean = {
            family: family.average(
                [each[family] for each in (occupied if family.skips_empty_classes else per_class)]
            )
            for family in families
        }
        yield row(CLASS_MEAN, CLASS_MEAN, None, mean, everything)


def pooled_surveys(sequences: Mapping[str, SequenceCounts]) -> dict[tuple[str, str], Any]:
    """The counts of a first pass, added over the sequences, by family and class."""
    surveys: dict[tuple[str, str], list[Any]] = {}
    for sequence in sequences.values():
        for label, part in sequence.classes.items():
            for key, counts in part.counts.items():
                surveys.setdefault((key, label), []).append(counts)
    return {key: total(counts) for key, counts in surveys.items()}


def _pooled(families: Sequence[Family[Any]], parts: Sequence[ClassCounts]) -> _Derived:
    return {family: family.derive(total(part.counts[family.key] for part in parts)) for family in families}


def _class_groups(families: Sequence[Family[Any]], parts: Sequence[ClassCounts]) -> set[str]:
    return {name for each in families for part in parts if (name := each.class_group(part.counts[each.key]))}


def _as_alone(derived: _Derived, part: ClassCounts) -> _Derived:
    return {each: fields | each.differences_alone(part.counts[each.key]) for each, fields in derived.items()}


def _row(
    tracker: str, label: str, kind: str, sequence: str | None, derived: _Derived, parts: Sequence[ClassCounts]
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
