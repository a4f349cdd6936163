"""Adding one tracker's counts over sequences and classes, and deriving the rows of its result."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np

from trackscore.evaluation.sequence import ClassCounts, SequenceCounts
from trackscore.immutable import immutable
from trackscore.metrics.catalogue import field_named
from trackscore.metrics.family import Family, Value, total
from trackscore.protocols.classes import ALL_CLASSES
from trackscore.protocols.options.general import BY_CLASS
from trackscore.protocols.plan import Plan
from trackscore.result import CLASS_MEAN, GROUP, POOLED, Row
from trackscore.wording import in_natural_order

FINAL = "final"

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

    labels = in_natural_order({label for sequence in sequences.values() for label in sequence.classes})
    classes = {
        label: _Scored.of(
            families, {name: each.classes[label] for name, each in sequences.items() if label in each.classes}
        )
        for label in labels
    }
    for label, scored in classes.items():
        yield from scored.rows(
            tracker, label, "all" if label == ALL_CLASSES and not plan[BY_CLASS] else "class"
        )
    for group, members in benchmark.groups.items():
        # --classes may have left only a part of the group.
        if set(members).issubset(labels):
            pooled = [
                part
                for each in sequences.values()
                for label, part in each.classes.items()
                if label in members
            ]
            yield row(group, GROUP, None, _pooled(families, pooled), pooled)
    for group in sorted({each.mean_of for each in classes.values() if each.mean_of}):
        alike = [each for each in classes.values() if each.mean_of == group]
        yield row(group, GROUP, None, _mean(alike, plan), _parts(alike))
    blind = {
        group: _Scored.of(
            families,
            {name: each.class_blind[group] for name, each in sequences.items() if group in each.class_blind},
        )
        for group in dict.fromkeys(group for each in sequences.values() for group in each.class_blind)
    }
    for group, scored in blind.items():
        yield from scored.rows(tracker, group, GROUP)
    if len(labels) > 1:
        for name, sequence in sequences.items():
            if parts := list(sequence.classes.values()):
                alone = [classes[label].alone[name] for label in sequence.classes]
                yield row(POOLED, POOLED, name, pooled_classes(parts, alone), parts)
        everything = [part for sequence in sequences.values() for part in sequence.classes.values()]
        per_class = [each.combined for each in classes.values() if each.has_rows or benchmark.categories]
        yield row(POOLED, POOLED, None, pooled_classes(everything, per_class), everything)
        yield row(CLASS_MEAN, CLASS_MEAN, None, _mean(list(classes.values()), plan), everything)
    if benchmark.final in blind:
        yield _final_row(tracker, _mean(list(classes.values()), plan), blind[benchmark.final].combined)


@immutable
class _Scored:
    """One class, in each sequence that has it and in all of them."""

    parts: Mapping[str, ClassCounts]
    alone: dict[str, _Derived]
    combined: _Derived

    @classmethod
    def of(cls, families: Sequence[Family[Any]], parts: Mapping[str, ClassCounts]) -> Self:
        derived = {name: _pooled(families, [part]) for name, part in parts.items()}
        combined = _pooled(families, list(parts.values())) if len(parts) > 1 else next(iter(derived.values()))
        return cls(parts, {name: _as_alone(derived[name], part) for name, part in parts.items()}, combined)

    @property
    def has_rows(self) -> bool:
        return any(part.gt_rows or part.pred_rows for part in self.parts.values())

    @property
    def mean_of(self) -> str | None:
        return next(iter(self.parts.values())).mean_of

    def rows(self, tracker: str, label: str, kind: str) -> Iterator[Row]:
        for name, part in self.parts.items():
            yield _row(tracker, label, kind, name, self.alone[name], [part])
        yield _row(tracker, label, kind, None, self.combined, list(self.parts.values()))


def _parts(classes: Sequence[_Scored]) -> list[ClassCounts]:
    return [part for each in classes for part in each.parts.values()]


def _mean(classes: Sequence[_Scored], plan: Plan) -> _Derived:
    """A class whose rows were all set aside has no score to average, unless a benchmark says otherwise."""
    everything = [each.combined for each in classes]
    occupied = [each.combined for each in classes if each.has_rows] or everything
    return {
        family: family.average(
            [
                each[family]
                for each in (
                    everything if plan.benchmark.categories and not family.skips_empty_classes else occupied
                )
            ]
        )
        for family in plan.families
    }


def _final_row(tracker: str, class_mean: _Derived, class_blind: _Derived) -> Row:
    """Only ratios with a value for each threshold have a geometric mean, which is taken of their own means."""
    first, second = (_row(tracker, FINAL, GROUP, None, each, []) for each in (class_mean, class_blind))
    fields: dict[str, Any] = dict.fromkeys(first.fields)
    for name in first.curves:
        if field_named(name).unit == "ratio" and None not in (first.fields[name], second.fields[name]):
            fields[name] = math.sqrt(first.fields[name] * second.fields[name])
    return replace(first, fields=fields, curves={})


def pooled_surveys(sequences: Mapping[str, SequenceCounts]) -> dict[tuple[str, str], Any]:
    """The counts of a first pass, added over the sequences, by family and class."""
    surveys: dict[tuple[str, str], list[Any]] = {}
    for sequence in sequences.values():
        for label, part in (sequence.classes | sequence.class_blind).items():
            for key, counts in part.counts.items():
                surveys.setdefault((key, label), []).append(counts)
    return {key: total(counts) for key, counts in surveys.items()}


def _pooled(families: Sequence[Family[Any]], parts: Sequence[ClassCounts]) -> _Derived:
    return {family: family.derive(total(part.counts[family.key] for part in parts)) for family in families}


def _as_alone(derived: _Derived, part: ClassCounts) -> _Derived:
    return {each: fields | each.differences_alone(part.counts[each.key]) for each, fields in derived.items()}


def _row(
    tracker: str, label: str, kind: str, sequence: str | None, derived: _Derived, parts: Sequence[ClassCounts]
) -> Row:
    fields, curves = {}, {}
    for family, values in derived.items():
        suffix, pooled_curves = family.suffix, family.pooled_curves
        for name, value in values.items():
            number: Any = value
            if type(value) is np.ndarray:
                curve = value.tolist()
                if name in pooled_curves:
                    if sequence is None:
                        curves[name + suffix] = _with_gaps(curve)
                    continue
                number = sum(curve) / len(curve)
                curves[name + suffix] = curve if number == number else _with_gaps(curve)
            elif isinstance(value, np.generic):
                number = number.item()
            # Only NaN differs from itself.
            fields[name + suffix] = number if number == number else None
    set_aside = (
        parts[0].set_aside if len(parts) == 1 else sum((part.set_aside for part in parts), Counter[str]())
    )
    return Row(tracker, label, kind, sequence, fields, curves, dict(set_aside))


def _with_gaps(curve: list[float]) -> list[float | None]:
    return [None if math.isnan(each) else each for each in curve]
