"""The outcome of the gates, for a log or a pull request."""

from collections.abc import Sequence
from typing import Any

from trackscore.analysis.gates import Check
from trackscore.render.document import Block, Heading, Table
from trackscore.render.grid import Cell, Column, field_text, numbers, words
from trackscore.wording import counted, exact


def gates_document(checks: Sequence[Check]) -> list[Block]:
    if not checks:
        return []
    failed = sum(not check.passed for check in checks)
    title = (
        f"FAILED: {failed} of {counted(len(checks), 'gate')}"
        if failed
        else f"Passed: {counted(len(checks), 'gate')}"
    )
    outcomes = [Cell("pass") if check.passed else Cell("FAIL", bold=True) for check in checks]
    grid = [
        Column("Result", outcomes, numeric=False),
        words("Tracker", [check.tracker for check in checks]),
        words("Gate", [_rule(check) for check in checks]),
        numbers("Value", [field_text(check.gate.field, check.value) for check in checks]),
    ]
    if any(check.baseline is not None for check in checks):
        changes = [None if check.baseline is None else check.value - check.baseline for check in checks]
        grid += [
            numbers("Baseline", [field_text(check.gate.field, check.baseline) for check in checks]),
            numbers(
                "Change",
                [field_text(c.gate.field, change, "+") for c, change in zip(checks, changes, strict=True)],
            ),
        ]
    if len({check.tracker for check in checks}) == 1:
        title, grid = f"{title} on {checks[0].tracker}", grid[:1] + grid[2:]
    return [Heading(title), Table(grid)]


def gates_json(checks: Sequence[Check]) -> list[dict[str, Any]]:
    return [
        {"gate": _rule(check), "tracker": check.tracker, "field": check.gate.field.name}
        | {"value": check.value, "baseline": check.baseline, "passed": check.passed}
        for check in checks
    ]


def _rule(check: Check) -> str:
    gate = check.gate
    name = f"{check.label} {gate.field.name}" if check.label else gate.field.name
    ratio = gate.field.unit == "ratio"
    bound = exact(round(gate.bound * (100 if ratio else 1), 10))
    if gate.sign:
        return f"{name} {gate.sign} {bound}{'%' * ratio}"
    return (
        f"{name} {'drops' if gate.field.better == 'higher' else 'rises'} at most {bound}{' points' * ratio}"
    )
