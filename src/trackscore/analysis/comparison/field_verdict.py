"""In words, what became of the fields that a user chose to test."""

from collections.abc import Mapping, Sequence
from typing import Any

from trackscore.analysis.comparison.significance import LEVEL
from trackscore.metrics.catalogue import SHORT_NAMES, field_named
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


def on_fields(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """`rows` are one tracker's of `Comparison.changes`."""
    tracker, baseline = rows[0]["tracker"], rows[0]["baseline"]
    subject = f"With the classes pooled, {tracker}" if rows[0]["pooled"] else tracker
    sentences: list[str] = []
    for outcome, sentence in _SENTENCES.items():
        if fields := [_described(row, outcome) for row in rows if _outcome(row) == outcome]:
            named = listed(fields, _MOST_NAMED)
            sentences.append(
                sentence.format(subject="It" if sentences else subject, baseline=baseline, fields=named)
            )
    return sentences


def _outcome(row: Mapping[str, Any]) -> str:
    if row["delta"] is None:
        return "undefined"
    if abs(row["delta"]) < _NOTHING:
        return "same"
    if row["p"] is None or row["p"] >= LEVEL:
        return "too few" if row["too_few"] else "noise"
    if (better := field_named(row["field"]).better) is None:
        return "differs"
    return "better" if (row["delta"] > 0) == (better == "higher") else "worse"


def _described(row: Mapping[str, Any], outcome: str) -> str:
    name = SHORT_NAMES.get(row["field"], str(row["field"]))
    if outcome in ("same", "undefined"):
        return name
    unit, delta = field_named(row["field"]).unit, row["delta"]
    if unit == "ratio":
        change = f"{100 * delta:+.3f} points"
    else:
        change = f"{delta:+,.0f}" if unit == "count" and delta.is_integer() else f"{delta:+,.3f}"
    p = "" if outcome == "too few" or row["p"] is None else f", p = {row['p']:.2g}"
    return f"{name} ({change}{p})"
