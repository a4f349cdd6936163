"""The outcome of the gates, for a log or a pull request."""

from collections.abc import Iterator, Sequence
from typing import Any

from trackscore.analysis.gates.judging import KEEPS_PREDICTIONS, Check, Judgement
from trackscore.analysis.gates.rules import Gate
from trackscore.render.layout.document import Block, Heading, Prose, Table
from trackscore.render.layout.grid import Cell, Column, field_text, numbers, words
from trackscore.result import CLASS_MEAN
from trackscore.wording import counted, exact, listed

_MOST_FAILURES = 10  # rows for one gate
_PLURALS = {"class": "classes", "sequence": "sequences"}


def gates_document(judgements: Sequence[Judgement]) -> list[Block]:
    if not judgements:
        return []
    failed, gates = sum(not each.passed for each in judgements), counted(len(judgements), "gate")
    title = f"FAILED: {failed} of {gates}" if failed else f"Passed: {gates}"
    one_tracker = len({each.tracker for each in judgements}) == 1
    if one_tracker:
        title += f" on {judgements[0].tracker}"
    notes = [
        note if one_tracker else f"{each.tracker}: {note}" for each in judgements for note in _notes(each)
    ]
    blocks: list[Block] = [Heading(title), Table(_grid(judgements, one_tracker))]
    return [*blocks, Prose(notes)] if notes else blocks


def gates_json(judgements: Sequence[Judgement]) -> dict[str, list[dict[str, Any]]]:
    """The keys that a result's JSON gains: every check, and whatever was passed over."""
    checks = [
        {"gate": _rule(each, check), "tracker": each.tracker, "field": each.gate.field.name}
        | {"class": check.label, "sequence": check.sequence}
        | {"value": check.value, "baseline": check.baseline, "passed": check.passed}
        for each in judgements
        for check in each.checks
    ]
    passed_over = [
        {"gate": _whole_rule(each), "tracker": each.tracker, "reason": reason, _PLURALS[_part(each)]: names}
        for each in judgements
        for reason, names in each.passed_over.items()
    ]
    return {key: held for key, held in (("gates", checks), ("gates_passed_over", passed_over)) if held}


def _grid(judgements: Sequence[Judgement], one_tracker: bool) -> list[Column]:
    rows = [(each, check) for each in judgements for check in _shown(each)]
    outcomes = [Cell("pass") if check.passed else Cell("FAIL", bold=True) for _, check in rows]
    grid = [Column("Result", outcomes, numeric=False)]
    if not one_tracker:
        grid.append(words("Tracker", [each.tracker for each, _ in rows]))
    grid += [
        words("Gate", [_rule(each, check) for each, check in rows]),
        numbers("Value", [field_text(each.gate.field, check.value) for each, check in rows]),
    ]
    if any(check.baseline is not None for _, check in rows):
        grid += [
            numbers("Baseline", [field_text(each.gate.field, check.baseline) for each, check in rows]),
            numbers("Change", [field_text(each.gate.field, _change(check), "+") for each, check in rows]),
        ]
    return grid


def _shown(judgement: Judgement) -> list[Check]:
    """The worst failures, or else the check that is nearest to failing."""
    ranked = sorted(judgement.checks, key=lambda check: check.margin)
    return [check for check in ranked if not check.passed][:_MOST_FAILURES] or ranked[:1]


def _notes(judgement: Judgement) -> Iterator[str]:
    """What the table's rows leave out."""
    part, rule, checks = _part(judgement), _whole_rule(judgement), judgement.checks
    failed, total = sum(not check.passed for check in checks), counted(len(checks), part, _PLURALS[part])
    cut = f" The worst {_MOST_FAILURES} are shown; JSON output has all." if failed > _MOST_FAILURES else ""
    if judgement.gate is KEEPS_PREDICTIONS:
        yield f"No predictions are left in {total} that had matches in the baseline. The values count them.{cut}"
    elif judgement.gate.each and failed:
        yield f"{rule}: failed in {failed:,} of {total}.{cut}"
    elif judgement.gate.each:
        yield f"{rule}: passed in {total}.{' The nearest to failing is shown.' if len(checks) > 1 else ''}"
    if any(check.value is None for check in checks):
        yield f"{rule}: a value that is undefined for lack of predictions fails."
    for reason, names in judgement.passed_over.items():
        how = "skipped" if judgement.gate.each else "both means leave out"
        yield f"{rule}: {how} {counted(len(names), part, _PLURALS[part])} ({reason}): {listed(names)}."


def _part(judgement: Judgement) -> str:
    return judgement.gate.each or "class"


def _change(check: Check) -> float | None:
    return None if check.value is None or check.baseline is None else check.value - check.baseline


def _rule(judgement: Judgement, check: Check) -> str:
    sequence = check.sequence and f"sequence {check.sequence}"
    if judgement.gate is KEEPS_PREDICTIONS:
        return f"{sequence} still has predictions"
    return _worded(judgement.gate, sequence, check.label)


def _whole_rule(judgement: Judgement) -> str:
    gate = judgement.gate
    return _worded(gate, f"each-{gate.each}", gate.label) if gate.each else _worded(gate, CLASS_MEAN)


def _worded(gate: Gate, *where: str | None) -> str:
    name = " ".join(filter(None, (*where, gate.field.name)))
    is_ratio = gate.field.unit == "ratio"
    bound = exact(round(gate.bound * (100 if is_ratio else 1), 10))
    if gate.sign:
        return f"{name} {gate.sign} {bound}{'%' if is_ratio else ''}"
    unit = "" if not is_ratio else " point" if bound == "1" else " points"
    return f"{name} {'drops' if gate.field.better == 'higher' else 'rises'} at most {bound}{unit}"
