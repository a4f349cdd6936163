"""Reading a gate as it is typed, and refusing one that cannot reasonably fail."""

import math
import operator
import re
from collections.abc import Sequence
from decimal import Decimal

from trackscore.errors import ChoiceError, InputError
from trackscore.immutable import immutable_value
from trackscore.metrics.catalogue import families_named, family_class, reported_field
from trackscore.metrics.family import Field
from trackscore.wording import quoted

REQUIRE, MAX_DROP = "--require", "--max-drop"

_RULE = re.compile(
    r"(?P<subject>(?:(?i:each[-_ ]?(?P<each>class|sequence))\s*:)?(?:(?P<label>.+):)?\s*(?P<field>[^<>=:\s]+))"
    r"\s*(?P<sign>>=|<=|==|[<>=])\s*"
    r"(?P<number>[+-]?(?:[0-9]{1,20}\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?)\s*(?P<percent>%?)"
)
_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
_ROUNDING = 1e-12  # a value this near its bound is on it
_LARGEST_BARE_DROP = Decimal("0.1")
# The fields that can be negative, and how far.
_LEAST = dict.fromkeys(("MOTA", "MODA", "sMOTA", "MOTAL"), -math.inf) | {"J-Decay": -1.0, "F-Decay": -1.0}


@immutable_value
class Gate:
    field: Field
    each: str | None  # "class" or "sequence", for a gate on every one
    label: str | None
    sign: str | None  # None for a limit on the drop
    bound: float

    @property
    def is_ceiling(self) -> bool:
        """Whether it fails on values that are too high, and on no others."""
        return self.sign in ("<", "<=") or (self.sign is None and self.field.better == "lower")

    def admits(self, value: float, baseline: float | None = None) -> bool:
        held = self._held(value, baseline)
        return _SIGNS[self.sign or "<="](
            self.bound if abs(held - self.bound) < _ROUNDING else held, self.bound
        )

    def margin(self, value: float, baseline: float | None) -> float:
        """How far a value is from failing; negative past the bound."""
        excess = self._held(value, baseline) - self.bound
        return -abs(excess) if self.sign == "=" else excess if self.sign in (">", ">=") else -excess

    def _held(self, value: float, baseline: float | None) -> float:
        """What is held to the bound: the value, or how much worse than the baseline it is."""
        if baseline is None:
            return value
        return baseline - value if self.field.better == "higher" else value - baseline


def parse_gates(
    require: Sequence[str], max_drop: Sequence[str], has_baseline: bool, metrics: Sequence[str]
) -> list[Gate]:
    gates = [_gate(text, REQUIRE, metrics) for text in require]
    gates += [_gate(text, MAX_DROP, metrics) for text in max_drop]
    if max_drop and not has_baseline:
        raise InputError("--max-drop needs a --baseline: the JSON of an earlier eval.")
    if has_baseline and not max_drop:
        raise InputError(
            "--baseline needs a --max-drop, or no score is held to it. Add one, such as --max-drop HOTA=0.5%."
        )
    return gates


def _gate(text: str, option: str, metrics: Sequence[str]) -> Gate:
    is_drop = option == MAX_DROP
    rule = _RULE.fullmatch(text.strip().replace("\u2265", ">=").replace("\u2264", "<="))
    if rule is None or (is_drop and rule["sign"] != "="):
        example = "HOTA=0.5% or IDSW=10" if is_drop else "'HOTA>=60%' or 'IDSW<=200', in quotes for the shell"
        raise InputError(f"{option}: {quoted(text)} is not a rule. Write it like {example}.")
    try:
        field = reported_field(rule["field"], families_named(tuple(metrics), 0.5))
    except ChoiceError as error:
        raise InputError(f"{option}: {error}") from None
    gate = Gate(
        field,
        rule["each"] and rule["each"].lower(),
        rule["label"] and rule["label"].strip(),
        None if is_drop else rule["sign"].replace("==", "="),
        float(Decimal(rule["number"]) / (100 if rule["percent"] else 1)),
    )
    if gate.each == "class" and gate.label:
        raise InputError(f"{option}: each-class: is followed by a field, as in each-class:{field.name}.")
    if fault := _wrong_unit(gate, rule) or (_idle_drop if is_drop else _idle_bound)(gate, rule):
        raise InputError(f"{option}: {fault}")
    return gate


def _wrong_unit(gate: Gate, rule: re.Match[str]) -> str | None:
    """Percent for a fraction, or the reverse. The unlikely meaning can still be had, in the other spelling."""
    name, start, number = gate.field.name, rule["subject"] + rule["sign"], Decimal(rule["number"])
    if gate.field.unit != "ratio":
        return f"{name} is not a ratio, so give a plain number, without %." if rule["percent"] else None
    hundredfold = f"{(100 * number).normalize():f}"
    if rule["percent"]:
        if gate.sign in (">", ">=") and 0 < number < 1:
            return (
                f"{rule[0]} asks for less than 1%. Did you mean {start}{hundredfold}%? "
                f"For so low a floor, write {start}{(number / 100).normalize():f}."
            )
        return None
    meant = f"Did you mean {start}{rule['number']}%?"
    if number > 1 or (number == 1 and gate.sign in (None, "<=")):
        return f"a bare number is a fraction, and {name} is at most 1. {meant}"
    if gate.sign is None and number > _LARGEST_BARE_DROP:
        return (
            f"a bare number is a fraction, so {rule[0]} allows a drop of {hundredfold} points. {meant} "
            f"For {hundredfold} points, write {start}{hundredfold}%."
        )
    if gate.sign and number < -1:
        return f"a bare number is a fraction, so {rule['number']} is {hundredfold}%. {meant}"
    return None


def _idle_drop(gate: Gate, rule: re.Match[str]) -> str | None:
    field, subject = gate.field, rule["subject"]
    if field.better is None:
        return f"a drop means nothing for {field.name}, which has no better side."
    if gate.bound < 0:
        return "a drop must not be negative."
    least, most = _range(field)
    if gate.bound >= most - least:
        return (
            f"{rule[0]} cannot fail, as {field.name} cannot change by more than {100 * (most - least):g} points. "
            f"Give the points that may be lost, as in {subject}=0.5%, or {subject}=0 for none."
        )
    return None


def _idle_bound(gate: Gate, rule: re.Match[str]) -> str | None:
    field, subject = gate.field, rule["subject"]
    least, most = _range(field)
    if gate.sign == "=" or not (gate.admits(least) and gate.admits(most)):
        return None
    scale, unit = (100, "%") if field.unit == "ratio" else (1, "")
    if gate.is_ceiling:
        cause = f"at most {most * scale:g}{unit}"
        meant = (
            f"{subject}<100%, or a lower ceiling"
            if field.better == "lower"
            else f"a floor, as in {subject}>=60%"
        )
    else:
        cause = f"never under {least * scale:g}{unit}"
        meant = (
            f"{subject}<=0, or another ceiling"
            if field.better == "lower"
            else f"{subject}>0, or a higher floor"
        )
    return f"{rule[0]} cannot fail, as {field.name} is {cause}. Did you mean {meant}?"


def _range(field: Field) -> tuple[float, float]:
    # Unlike nuScenes' fields of these names, AB3DMOT's have no floor.
    unclipped = field.name in ("AMOTA", "MOTA_best") and field in family_class("samota").fields
    return -math.inf if unclipped else _LEAST.get(field.name, 0.0), 1.0 if field.unit == "ratio" else math.inf
