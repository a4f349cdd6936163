"""Gates for CI: a floor or ceiling on a field, and a limit on its drop from a stored result."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from trackscore.errors import ChoiceError, InputError, InputWarning
from trackscore.metrics.catalogue import FAMILIES, families_named, reported_field
from trackscore.metrics.family import Field
from trackscore.protocols.signature import READING_KEYS, signature_parts
from trackscore.result import CLASS_MEAN, POOLED, Result
from trackscore.wording import listed, quoted

_RULE = re.compile(
    r"(?:(?P<label>.+):)?\s*(?P<field>[^<>=:\s]+)\s*(?P<sign>>=|<=|==|[<>=])\s*"
    r"(?P<number>[+-]?(?:[0-9]{1,20}\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?)\s*(?P<percent>%?)"
)
_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
_ROUNDING = 1e-12  # a value this near its bound is on it
_SUSPICIOUS_DROP = 0.1


@dataclass(frozen=True)
class Gate:
    field: Field
    label: str | None
    sign: str | None  # None for a limit on the drop
    bound: float
    in_percent: bool

    @classmethod
    def parse(cls, text: str, option: str, metrics: Sequence[str]) -> "Gate":
        """`option` is "--require" or "--max-drop"."""
        is_drop = option == "--max-drop"
        rule = _RULE.fullmatch(text.strip().replace("\u2265", ">=").replace("\u2264", "<="))
        if rule is None or (is_drop and rule["sign"] != "="):
            example = (
                "HOTA=0.5% or IDSW=10" if is_drop else "'HOTA>=60%' or 'IDSW<=200', in quotes for the shell"
            )
            raise InputError(f"{option}: {quoted(text)} is not a rule. Write it like {example}.")
        try:
            field = reported_field(rule["field"], families_named(tuple(metrics), 0.5))
        except ChoiceError as error:
            raise InputError(f"{option}: {error}") from None
        bound = float(Decimal(rule["number"]) / (100 if rule["percent"] else 1))
        if rule["percent"] and field.unit != "ratio":
            raise InputError(f"{option}: {field.name} is not a ratio, so give a plain number, without %.")
        if not rule["percent"] and field.unit == "ratio" and (bound >= 1 if is_drop else bound > 1):
            raise InputError(
                f"{option}: a bare number is a fraction, and {field.name} is at most 1. Did you mean "
                f"{field.name}{rule['sign']}{rule['number']}%?"
            )
        if is_drop and (field.better is None or bound < 0):
            why = (
                "must not be negative"
                if field.better
                else f"means nothing for {field.name}, which has no better side"
            )
            raise InputError(f"{option}: a drop {why}.")
        sign = None if is_drop else rule["sign"].replace("==", "=")
        return cls(field, rule["label"] and rule["label"].strip(), sign, bound, bool(rule["percent"]))


@dataclass(frozen=True)
class Check:
    """A gate, applied to one tracker."""

    gate: Gate
    tracker: str
    label: str | None  # where there are several classes
    value: float
    baseline: float | None = None

    @property
    def passed(self) -> bool:
        value = self.value
        if self.baseline is not None:
            value = (self.baseline - value) * (1 if self.gate.field.better == "higher" else -1)
        on_bound = abs(value - self.gate.bound) < _ROUNDING
        return _SIGNS[self.gate.sign or "<="](self.gate.bound if on_bound else value, self.gate.bound)


def apply_gates(
    result: Result, gates: Sequence[Gate], baseline: Result | None, where: str
) -> tuple[list[Check], list[InputWarning]]:
    """`where` names the baseline in messages."""
    checks, warnings = [], _cautions(result, gates, baseline, where)
    for tracker, scores in result.trackers.items():
        old = None if baseline is None else _counterpart(tracker, scores, baseline, where)
        for gate in gates:
            label = gate.label or (POOLED if len(scores.classes) > 1 else None)
            before = None
            if gate.sign is None and old is not None:
                before = _value(old, gate, f"--baseline {where}")
            checks.append(Check(gate, tracker, label, _value(scores, gate, tracker), before))
    return checks, warnings


def _value(scores: Result, gate: Gate, whose: str) -> float:
    try:
        # With one class left, the pooled row and the mean are that class's row.
        if gate.label and (len(scores.classes) > 1 or gate.label not in (POOLED, CLASS_MEAN)):
            scores = scores.select(label=gate.label)
        elif len(scores.classes) > 1:
            scores = scores.select(class_kind=POOLED)
        value = scores[gate.field.name]
    except ChoiceError as error:
        raise InputError(f"{whose}: {error}") from None
    if value is None:
        raise InputError(f"{whose}: {gate.field.name} is undefined.")
    return value


def _counterpart(tracker: str, scores: Result, baseline: Result, where: str) -> Result:
    """The baseline's scores to hold this tracker to, if they are comparable."""
    stored = baseline.trackers
    if len(stored) > 1 and tracker not in stored:
        raise InputError(f"--baseline {where} has no tracker {quoted(tracker)}; it has {listed(stored)}.")
    old = stored[tracker] if tracker in stored else next(iter(stored.values()))
    if differences := _protocol_differences(old, scores) + _truth_differences(old, scores):
        raise InputError(
            f"--baseline {where} is not comparable with this run: {'; '.join(differences)}. "
            "Score the baseline again under this run's options."
        )
    return old


def _protocol_differences(old: Result, new: Result) -> list[str]:
    before, now = signature_parts(old.signature), signature_parts(new.signature)
    keys = [key for key in before | now if key not in ("trackscore", *READING_KEYS)]
    # A family's parameters matter only where both have it, and its fields' names do not already carry them.
    both = before.keys() & now.keys()
    keys = [key for key in keys if key not in FAMILIES or (key in both and not FAMILIES[key].repeatable)]
    return [
        f"{key} is {before.get(key, 'unset')} there and {now.get(key, 'unset')} here"
        for key in keys
        if before.get(key) != now.get(key)
    ]


def _truth_differences(old: Result, new: Result) -> list[str]:
    before, now = ({name: result._digests.get(name) for name in result.sequences} for result in (old, new))
    if len(before) == len(now) == 1:
        # A lone file's name is incidental.
        before = dict(zip(now, before.values(), strict=True))
    differences = {
        "only the baseline has the sequences {}": [name for name in before if name not in now],
        "the baseline lacks the sequences {}": [name for name in now if name not in before],
        "the ground truth differs in {}": [name for name in now if before.get(name, now[name]) != now[name]],
    }
    return [text.format(listed(names)) for text, names in differences.items() if names]


def _cautions(
    result: Result, gates: Sequence[Gate], baseline: Result | None, where: str
) -> list[InputWarning]:
    if baseline is None:
        return []
    warnings = []
    before, now = (signature_parts(each.signature).get("trackscore") for each in (baseline, result))
    if before != now:
        message = f"{where} was scored by trackscore version {before}, and this is {now}. Score it again to be sure."
        warnings.append(InputWarning("baseline-version", message))
    drops = [gate for gate in gates if gate.sign is None]
    if not drops:
        warnings.append(InputWarning("loose-gate", f"Without --max-drop, nothing is held to {where}."))
    for gate in drops:
        if gate.field.unit == "ratio" and gate.bound > _SUSPICIOUS_DROP and not gate.in_percent:
            message = (
                f"--max-drop {gate.field.name}={gate.bound:g} is a fraction, and allows a drop of {100 * gate.bound:g} "
                f"points. For {gate.bound:g} points, write {gate.field.name}={gate.bound:g}%."
            )
            warnings.append(InputWarning("loose-gate", message))
    return warnings
