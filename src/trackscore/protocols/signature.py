"""The signature: one line that names everything which can change a score."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from trackscore.protocols.options import OPTIONS
from trackscore.protocols.options.declaration import Option, option_text
from trackscore.protocols.options.filters import FRAMES, IGNORE_REGION, REGION, labelled_only
from trackscore.protocols.options.general import BY_CLASS, METRICS, PROTOCOL
from trackscore.protocols.options.matching import ALPHAS, IDENTITIES, SIMILARITY
from trackscore.protocols.plan import Plan
from trackscore.protocols.profile import GtProfile
from trackscore.similarity.measure import Measure
from trackscore.version import VERSION

# How `frames` is signed where, unasked, only those were scored that the ground truth says it covers.
COVERED_FRAMES = "covered"

# Where `auto` picks one protocol for a benchmark's files, but papers report a family under another.
_PUBLISHED_UNDER = {("kitti", "samota"): "kitti-3d", ("bdd100k", "teta"): "bdd100k-teta"}


def signature(plan: Plan, measure: Measure) -> str:
    """
    >>> from trackscore.protocols.choices import Choices
    >>> from trackscore.similarity.boxes import BoxIoU
    >>> signature(Choices.of("mot17").plan(), BoxIoU()).split("|")[1:5]
    ['protocol:mot17', 'sim:iou', 'thr:0.5', 'alphas:0.05..0.95/19']
    """
    parts = {"trackscore": VERSION} | signed(plan, [PROTOCOL]) | {"sim": measure.name} | measure.scale()
    parts |= _of_options(plan)
    return "|".join(f"{key}:{value.replace('|', '%7C')}" for key, value in parts.items())


@lru_cache(maxsize=2)
def _of_options(plan: Plan) -> dict[str, str]:
    """Remembered, since a `Scorer` signs one plan again and again."""
    parts = signed(plan, (option for option in OPTIONS.values() if option.always_signed))
    parts |= {"combine": "pooled"} | _parameters(plan)
    if plan.benchmark.quirks:
        parts["quirks"] = ",".join(plan.benchmark.quirks)
    parts |= signed(plan, (option for option in OPTIONS.values() if not option.always_signed))
    return parts


def with_coverage(plan: Plan, profiles: Iterable[GtProfile], set_aside: Iterable[Mapping[str, int]]) -> Plan:
    """The plan to sign: `frames` is not "all" if the ground truth's own range left out frames or predictions."""
    coverages = {profile.coverage for profile in profiles} - {None}
    if plan[FRAMES] is not None or labelled_only(plan) or not coverages:
        return plan
    left_out = "partial" in coverages or any(each.get(FRAMES.name) for each in set_aside)
    return plan.with_values(frames=COVERED_FRAMES) if left_out else plan


def chooses_no_frames(protocol: Mapping[str, Any]) -> bool:
    """Of a result's protocol. Two such runs had one rule, even if it left something out in only one of them."""
    return protocol.get(FRAMES.name, "all") is None


def signature_parts(text: str) -> dict[str, str]:
    return dict(part.partition(":")[::2] for part in text.split("|"))


def describe(plan: Plan, measure: Measure) -> dict[str, Any]:
    """The protocol as it stands in JSON."""
    match = measure.match_rule(plan.threshold)
    official = (
        plan.benchmark.defaults.get(SIMILARITY.name, measure.name),
        *plan.benchmark.threshold_by_similarity,
    )
    if measure.name not in official:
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
        "frames": plan[FRAMES] and str(plan[FRAMES]),
        "threshold": plan.threshold,
        "alphas": list(plan[ALPHAS]),
        "region": [[list(corner) for corner in region.corners] for region in plan[REGION]],
        "ignore_region": [[list(corner) for corner in region.corners] for region in plan[IGNORE_REGION]],
    } | ({"notes": notes} if (notes := _notes(plan)) else {})


def _notes(plan: Plan) -> list[str]:
    published = ((each, _PUBLISHED_UNDER.get((plan.benchmark.name, each.name))) for each in plan.families)
    return [
        *plan.benchmark.notes,
        *(
            f"This {family.headline[0]} is not the published one, which --protocol {protocol} gives."
            for family, protocol in published
            if protocol
        ),
    ]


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
