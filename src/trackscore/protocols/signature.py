"""The signature: one line that names everything which can change a score."""

from collections.abc import Iterable
from typing import Any

from trackscore.protocols.options import OPTIONS
from trackscore.protocols.options.declaration import Option, option_text
from trackscore.protocols.options.filters import IGNORE_REGION, REGION
from trackscore.protocols.options.general import BY_CLASS, METRICS, PROTOCOL
from trackscore.protocols.options.matching import ALPHAS, IDENTITIES, SIMILARITY
from trackscore.protocols.plan import Plan
from trackscore.similarity.measure import Measure
from trackscore.version import VERSION


def signature(plan: Plan, measure: Measure) -> str:
    """
    >>> from trackscore.protocols.choices import Choices
    >>> from trackscore.similarity.boxes import BoxIoU
    >>> signature(Choices.of("mot17").plan(), BoxIoU()).split("|")[1:5]
    ['protocol:mot17', 'sim:iou', 'thr:0.5', 'alphas:0.05..0.95/19']
    """
    parts = {"trackscore": VERSION} | signed(plan, [PROTOCOL]) | {"sim": measure.name} | measure.scale()
    parts |= signed(plan, (option for option in OPTIONS.values() if option.always_signed))
    parts |= {"combine": "pooled"} | _parameters(plan)
    parts |= signed(plan, (option for option in OPTIONS.values() if not option.always_signed))
    return "|".join(f"{key}:{value.replace('|', '%7C')}" for key, value in parts.items())


def signature_parts(text: str) -> dict[str, str]:
    return dict(part.partition(":")[::2] for part in text.split("|"))


def describe(plan: Plan, measure: Measure) -> dict[str, Any]:
    """The protocol as it stands in JSON."""
    match = measure.match_rule(plan.threshold)
    if plan.benchmark.defaults.get(SIMILARITY.name, measure.name) != measure.name:
        match += " (not the official protocol)"
    return {
        "name": plan.benchmark.name,
        "auto": plan.reason,
        "file": plan.file,
        "metrics": list(plan[METRICS]),
        "parameters": _parameters(plan),
        "similarity": measure.name,
        "match": match,
        "identities": plan[IDENTITIES],
        "by_class": plan[BY_CLASS],
        "threshold": plan.threshold,
        "alphas": list(plan[ALPHAS]),
        "region": [[list(corner) for corner in region.corners] for region in plan[REGION]],
        "ignore_region": [[list(corner) for corner in region.corners] for region in plan[IGNORE_REGION]],
    }


def signed(plan: Plan, options: Iterable[Option[Any]]) -> dict[str, str]:
    """The parts of the signature that stand for these options."""
    return {option.key: text for option in options if option.key and (text := _text(plan, option))}


def _text(plan: Plan, option: Option[Any]) -> str | None:
    if option.name == plan.swept:
        return "sweep"
    if option.signed:
        return option.signed(plan)
    return option_text(plan[option]) if option.always_signed or plan[option] != option.default else None


def _parameters(plan: Plan) -> dict[str, str]:
    settings: dict[str, list[str]] = {}
    for family in plan.families:
        if family.parameters and (text := family.settings()):
            settings.setdefault(family.name, []).append(text)
    return {name: ",".join(each) for name, each in settings.items()}
