"""Holding a result to its gates."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from statistics import fmean

from trackscore.analysis.gates.baseline import counterpart, version_warnings
from trackscore.analysis.gates.rules import Gate
from trackscore.analysis.gates.scores import Scores, has_matches, has_predictions, has_truth
from trackscore.errors import InputError, InputWarning
from trackscore.immutable import immutable_value
from trackscore.metrics.catalogue import field_named
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.signature import signature_parts
from trackscore.result import CLASS_MEAN, POOLED, Result, Row
from trackscore.wording import listed, quoted

# Comes with every baseline, for the sequences that had matches there.
KEEPS_PREDICTIONS = Gate(field_named("Dets"), "sequence", None, ">", 0)
_NO_TRUTH, _UNDEFINED, _UNDEFINED_BEFORE = "no ground truth", "undefined", "undefined in the baseline"


@immutable_value
class Check:
    """One value held to a gate."""

    label: str | None  # where there are several classes
    sequence: str | None
    value: float | None  # None where it is undefined for want of predictions, which fails
    baseline: float | None
    passed: bool
    margin: float  # the least is the worst


@immutable_value
class Judgement:
    """One gate on one tracker. Only a gate on each class or sequence has several checks."""

    gate: Gate
    tracker: str
    checks: list[Check]
    passed_over: dict[str, list[str]] = field(default_factory=dict)  # classes or sequences, by reason

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def apply_gates(
    result: Result, gates: Sequence[Gate], baseline: Result | None, where: str
) -> tuple[list[Judgement], list[InputWarning]]:
    """`where` names the baseline in messages."""
    judgements: list[Judgement] = []
    for tracker, scores in result.trackers.items() if gates else ():
        new = Scores(scores, tracker)
        old = None if baseline is None else counterpart(new, baseline, where)
        for gate in gates:
            judgements += _judged(gate, new, old if gate.sign is None else None)
        if old and (lost := _lost_sequences(new, old)):
            judgements.append(Judgement(KEEPS_PREDICTIONS, tracker, lost))
    if baseline is None:
        return judgements, []
    moved = {
        each.gate.field.name
        for each in judgements
        if each.gate.sign is None and any(check.value != check.baseline for check in each.checks)
    }
    return judgements, version_warnings(baseline, result, moved, where)


def _judged(gate: Gate, new: Scores, old: Scores | None) -> Iterator[Judgement]:
    """`old` is given only for a limit on the drop."""
    if not (new.row(gate.label) or (old and old.row(gate.label))):
        choices = listed(map(repr, new.result.classes), most=20, last="or")
        raise InputError(f"{new.whose}: There is no {quoted(gate.label)}. Choose from {choices}.")
    if gate.each:
        yield _on_each(gate, new, old)
        return
    several = len(new.classes) > 1 or bool(old and len(old.classes) > 1)
    row = new.row(gate.label)
    value = new.value(row, gate.field)
    before = old.value(old.row(gate.label), gate.field) if old else None
    if old and before is None:
        raise InputError(f"{old.whose}: {gate.field.name} is undefined.")
    if value is None and (has_predictions(row) or not has_truth(row)):
        raise InputError(f"{new.whose}: {gate.field.name} is undefined.")
    label = gate.label or (POOLED if several else None)
    yield Judgement(gate, new.whose, [_check(gate, label, None, value, before)])
    # Counts add over classes, so their class mean is the pooled row again.
    if old and several and gate.label is None and gate.field.unit != "count":
        yield from _on_class_mean(gate, new, old)


def _on_each(gate: Gate, new: Scores, old: Scores | None) -> Judgement:
    _refuse_without_parts(gate, new)
    judgement = _on_parts(gate, new, old)
    if not judgement.checks:
        why = listed(judgement.passed_over, last="or") or "no score of its own"
        raise InputError(
            f"{new.whose}: each-{gate.each}:{gate.field.name} cannot fail, as every {gate.each} is skipped ({why})."
        )
    return judgement


def _refuse_without_parts(gate: Gate, new: Scores) -> None:
    if gate.each == "class" and new.pooled.class_kind == "all":
        raise InputError("each-class: needs classes that are scored separately. Add --by-class.")
    if gate.each == "sequence" and new.result.protocol.get("identities") == "global":
        raise InputError(
            "each-sequence: needs sequences that are scored separately, but --identities global joins them."
        )


def _on_parts(gate: Gate, new: Scores, old: Scores | None) -> Judgement:
    def rows_of(scores: Scores) -> dict[str, Row]:
        return scores.classes if gate.each == "class" else scores.sequences(gate.label)

    rows, judgement = rows_of(new), Judgement(gate, new.whose, [])
    old_rows = rows_of(old) if old else {}
    for name in rows | old_rows:
        row = rows.get(name)
        value = new.value(row, gate.field)
        before = old.value(old_rows.get(name), gate.field) if old else None
        # Without ground truth no tracker can score, but one can still report too much.
        if not has_truth(row) and not (gate.field.unit == "count" and gate.is_ceiling):
            judgement.passed_over.setdefault(_NO_TRUTH, []).append(name)
        elif old and before is None:
            judgement.passed_over.setdefault(_UNDEFINED_BEFORE, []).append(name)
        elif value is None and has_predictions(row):
            judgement.passed_over.setdefault(_UNDEFINED, []).append(name)
        else:
            label, sequence = (name, None) if gate.each == "class" else (gate.label, name)
            judgement.checks.append(_check(gate, label, sequence, value, before))
    return judgement


def _on_class_mean(gate: Gate, new: Scores, old: Scores) -> Iterator[Judgement]:
    """The class-mean rows, if they average the same classes. Or else the mean of the classes that can be compared.

    A class that only a tracker reports scores 0. Its coming would fail the gate for one stray box, and its going
    would hide the loss of a real class.
    """
    value, before = (scores.value(scores.class_mean, gate.field) for scores in (new, old))
    passed_over = {}
    if value is None or before is None or _averaged(new, gate) != _averaged(old, gate):
        by_class = _on_parts(replace(gate, each="class"), new, old)
        if not by_class.checks:
            return
        values = [check.value for check in by_class.checks if check.value is not None]
        value = fmean(values) if len(values) == len(by_class.checks) else None
        before = fmean(check.baseline or 0 for check in by_class.checks)
        passed_over = by_class.passed_over
    yield Judgement(gate, new.whose, [_check(gate, CLASS_MEAN, None, value, before)], passed_over)


def _averaged(scores: Scores, gate: Gate) -> set[str]:
    declared = BENCHMARKS[signature_parts(scores.result.signature)["protocol"]].categories
    return {
        name
        for name, row in scores.classes.items()
        if (declared or has_truth(row) or has_predictions(row)) and scores.value(row, gate.field) is not None
    }


def _lost_sequences(new: Scores, old: Scores) -> list[Check]:
    """One sequence of many can vanish within any allowed drop."""
    rows = new.sequences()
    return [
        Check(None, name, 0, row.fields["Dets"], passed=False, margin=-row.fields["Dets"])
        for name, row in old.sequences().items()
        if has_predictions(row) and has_matches(row) and not has_predictions(rows.get(name))
    ]


def _check(
    gate: Gate, label: str | None, sequence: str | None, value: float | None, before: float | None
) -> Check:
    if value is None:
        return Check(label, sequence, None, before, passed=False, margin=-math.inf)
    return Check(label, sequence, value, before, gate.admits(value, before), gate.margin(value, before))
