"""Adding one tracker's counts over sequences and classes, and deriving the rows of its result."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from trackscore.evaluation.jobs import Outcome, Scored
from trackscore.metrics.family import Family, Value, total
from trackscore.protocols.applying import ALL_CLASSES
from trackscore.protocols.protocol import Protocol
from trackscore.result import CLASS_MEAN, POOLED, Row
from trackscore.wording import natural_key


def tally(tracker: str, outcomes: Mapping[str, Outcome], protocol: Protocol) -> Iterator[Row]:
    families = protocol.families()
    labels = sorted({label for outcome in outcomes.values() for label in outcome.classes}, key=natural_key)
    per_class = []
    for label in labels:
        kind = "all" if label == ALL_CLASSES and not protocol.by_class else "class"
        parts = {
            name: outcome.classes[label] for name, outcome in outcomes.items() if label in outcome.classes
        }
        for name, part in parts.items():
            values = {k: v for f in families for k, v in f.derive_alone(part.counts[f.name]).items()}
            yield _row(tracker, label, kind, name, values, [part])
        combined = _pooled(families, list(parts.values()))
        yield _row(tracker, label, kind, None, combined, list(parts.values()))
        # A class whose rows were all set aside has no score to average.
        if any(part.true_boxes or part.predicted_boxes for part in parts.values()):
            per_class.append(combined)
    if len(labels) > 1:
        for name, outcome in outcomes.items():
            if classes := list(outcome.classes.values()):
                yield _row(tracker, POOLED, POOLED, name, _pooled(families, classes), classes)
        everything = [part for outcome in outcomes.values() for part in outcome.classes.values()]
        yield _row(tracker, POOLED, POOLED, None, _pooled(families, everything), everything)
        yield _row(tracker, CLASS_MEAN, CLASS_MEAN, None, _class_mean(families, per_class), everything)


def _pooled(families: Sequence[Family[Any]], parts: Sequence[Scored]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for family in families:
        values |= family.derive(total(part.counts[family.name] for part in parts))
    return values


def _class_mean(families: Sequence[Family[Any]], per_class: Sequence[dict[str, Any]]) -> dict[str, Value]:
    """As in TrackEval, counts add and everything else is averaged."""
    combine = {f.name: np.sum if f.unit == "count" else np.mean for family in families for f in family.fields}
    return {name: combine[name]([values[name] for values in per_class], axis=0) for name in per_class[0]}


def _row(
    tracker: str,
    label: str,
    kind: str,
    sequence: str | None,
    values: dict[str, Value],
    parts: Sequence[Scored],
) -> Row:
    curves = {name: value.tolist() for name, value in values.items() if isinstance(value, np.ndarray)}
    fields = {
        name: sum(curves[name]) / len(curves[name]) if name in curves else _plain(value)
        for name, value in values.items()
    }
    set_aside = sum((part.set_aside for part in parts), Counter[str]())
    return Row(tracker, label, kind, sequence, fields, curves, dict(set_aside))


def _plain(value: Any) -> int | float:
    return value.item() if isinstance(value, np.generic) else value
