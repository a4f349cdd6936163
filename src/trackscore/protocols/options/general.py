"""The options that choose the rules, the metrics, the classes, the sequences and their frame rate."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from trackscore.errors import InputError
from trackscore.formats.benchmarks.seqinfo import read_seqmap
from trackscore.formats.files.paths import InputPath
from trackscore.metrics.catalogue import DEFAULT_METRICS, FAMILIES
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan

AUTO = "auto"

PROTOCOL: Option[Any] = Option(
    "protocol",
    "NAME",
    "The benchmark whose rules apply: 'auto' (default), a name from `trackscore protocols`, or a .toml file.",
    parse=lambda given: given,
    default=AUTO,
    in_files=False,
    key="protocol",
    signed=lambda plan: plan.benchmark.name,
)
METRICS: Option[tuple[str, ...]] = Option(
    "metrics",
    "LIST",
    f"The metric families to compute: {', '.join(FAMILIES)}. Parameters follow colons, as in ospa:c=0.5:p=1. "
    f"Default: {','.join(DEFAULT_METRICS)}, and any that the benchmark adds.",
    parse=lambda given: tuple(name.lower() for name in values.names(given)),
    default=DEFAULT_METRICS,
)


def _signed_classes(plan: "Plan") -> str:
    return plan.benchmark.label or ("each" if plan[BY_CLASS] or plan.benchmark.categories else "all")


def _refuse_one_class(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    if plan[BY_CLASS] and plan.benchmark.label:
        raise InputError(
            f"--by-class: the {plan.benchmark.name} protocol scores one class only, {plan.benchmark.label}. "
            "Leave the option out, or add --protocol plain to score your own classes."
        )
    return gt, pred


BY_CLASS = Option(
    "by_class",
    None,
    "Score each class separately, and add two rows: 'pooled' (all counts added) and 'class-mean'.",
    parse=values.switch,
    default=False,
    key="classes",
    signed=_signed_classes,
    always_signed=True,
    adjust=_refuse_one_class,
)


def _at_given_rate(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    if plan[FPS] is None:
        return gt, pred
    return replace(gt, origin=replace(gt.origin, frame_rate=plan[FPS])), pred


def _rate(given: Any) -> float:
    """
    >>> _rate("25"), round(_rate("30000/1001"), 3)
    (25.0, 29.97)
    """
    if len(rates := values.factors(given)) != 1:
        raise values.BadValueError("a positive number or a ratio, such as 25 or 30000/1001", given)
    return rates[0]


FPS: Option[float | None] = Option(
    "fps",
    "X",
    "The ground truth's frame rate, for durations and for playing video. Default: the one in its files.",
    parse=_rate,
    default=None,
    heading=HOW_TO_READ,
    key="fps",
    adjust=_at_given_rate,
)


def is_seqmap(given: Any) -> bool:
    if isinstance(given, str):
        return os.path.isfile(given) or given.lower().endswith(".txt")
    return isinstance(given, os.PathLike)


SEQUENCES: Option[tuple[str, ...] | None] = Option(
    "sequences",
    "LIST",
    "Use only these sequences: names joined by commas, or a seqmap file.",
    parse=lambda given: values.names(read_seqmap(InputPath.at(given)) if is_seqmap(given) else given),
    default=None,
    key="sequences",
    signed=lambda plan: values.abridged(plan[SEQUENCES], ","),
    # A comparison checks the sequences themselves, however they were chosen.
    may_differ=True,
)
MISSING = Option(
    "missing",
    "RULE",
    "What to do if a sequence has no predictions: 'error' (default), 'empty' (count it as all misses) or 'skip' "
    "(leave it out).",
    parse=values.one_of("error", "empty", "skip"),
    default="error",
    key="missing",
    may_differ=True,
)
