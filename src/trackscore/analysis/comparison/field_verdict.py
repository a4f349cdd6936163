"""In words, what became of the fields that a user chose to test."""

from collections.abc import Mapping, Sequence
from typing import Any

from trackscore.analysis.comparison.significance import LEVEL
from trackscore.metrics.catalogue import SHORT_NAMES, field_named
from trackscore.metrics.family import Field
from trackscore.result import Result, families_of
from trackscore.wording import listed

_NOTHING = 1e-12
_MOST_NAMED = 4
_SENTENCES = {
    "better": "{subject} is better than {baseline} by more than noise in {fields}.",
    "worse": "{subject} is worse than {baseline} by more than noise in {fields}.",
    "differs": "{subject} differs from {baseline} by more than noise in {fields}.",
    "noise": "{subject} differs from {baseline} in {fields}, which could be noise.",
    "too few": "{subject} differs from {baseline} in {fields}, but in too few videos to tell whether that is noise.",
    "same": "{subject} has the same {fields} as {baseline}.",
    "undefined": "{subject} cannot be set against {baseline} in {fields}, for want of a value.",
}


def on_fields(rows: Sequence[Mapping[str, Any]], result: Result) -> list[str]:
    """`rows` are one tracker's of `Comparison.changes`."""
    tracker, baseline = rows[0]["tracker"], rows[0]["baseline"]
    subject = f"With the classes pooled, {tracker}" if rows[0]["pooled"] else tracker
    named_fields = [(field_named(row["field"], families_of(result)), row) for row in rows]
    sentences: list[str] = []
    for outcome, sentence in _SENTENCES.items():
        if fields := [_described(*each, outcome) for each in named_fields if _outcome(*each) == outcome]:
            named = listed(fields, _MOST_NAMED)
            sentences.append(
                sentence.format(subject="It" if sentences else subject, baseline=baseline, fields=named)
            )
    return sentences


def _outcome(field: Field, row: Mapping[str, Any]) -> str:
    if row["delta"] is None:
        return "undefined"
    if abs(row["delta"]) < _NOTHING:
        return "same"
    if row["p"] is None or row["p"] >= LEVEL:
        return "too few" if row["too_few"] else "noise"
    if field.better is None:
        return "differs"
    return "better" if (row["delta"] > 0) == (field.better == "higher") else "worse"


def _described(field: Field, row: Mapping[str, Any], outcome: str) -> str:
    name = SHORT_NAMES.get(row["field"], str(row["field"]))
    if outcome in ("same", "undefined"):
        return name
    unit, delta = field.unit, row["delta"]
    if unit == "ratio":
        change = f"{100 * delta:+.3f} points"
    else:
        change = f"{delta:+,.0f}" if unit == "count" and delta.is_integer() else f"{delta:+,.3f}"
    p = "" if outcome == "too few" or row["p"] is None else f", p = {row['p']:.2g}"
    return f"{name} ({change}{p})"
