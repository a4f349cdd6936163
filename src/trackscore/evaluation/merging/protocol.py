"""Whether results were scored alike, and the signature and description of their merger."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from trackscore.errors import InputError
from trackscore.evaluation.merging.parts import Part
from trackscore.metrics.catalogue import FAMILIES
from trackscore.protocols.choices import Choices
from trackscore.protocols.options import OPTIONS, values
from trackscore.protocols.options.by_name import ByName
from trackscore.protocols.options.filters import FRAMES
from trackscore.protocols.options.general import MISSING, SEQUENCES
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET
from trackscore.protocols.plan import Plan
from trackscore.protocols.signature import COVERED_FRAMES, chooses_no_frames
from trackscore.result import Places, alphas_of
from trackscore.similarity.distance import Distance
from trackscore.version import VERSION
from trackscore.wording import listed

_FIRST_VERSION = "0.1.0"
# How a match is described where each sequence's radius comes from its own ground truth.
_FOUND_RADII = re.compile(
    r"distance <= \S+(?: to \S+)?(?P<nodes>.*) \(radius (?P<least>\S+?)(?: to (?P<most>\S+))?: "
)


def common_plan(parts: Sequence[Part]) -> Plan:
    """As much of the plan as pooling needs. Parts that cannot be pooled are refused."""
    first, plan = parts[0], _plan(parts[0])
    for part in parts[1:]:
        ours, theirs = _rules(first, parts), _rules(part, parts)
        if differing := [key for key in ours | theirs if ours.get(key) != theirs.get(key)]:
            differences = (
                f"{key} is {ours.get(key, 'unset')} and {theirs.get(key, 'unset')}" for key in differing
            )
            by_auto = "protocol" in differing and any(
                each.result.protocol.get("auto") for each in (first, part)
            )
            raise InputError(
                f"merge: {first.where} and {part.where} were scored differently: {'; '.join(differences)}. Score "
                f"every shard with the same options{', and name the protocol' if by_auto else ''}."
            )
    _refuse_unlike_versions(parts, plan)
    if any(part.sequences.keys() != first.sequences.keys() for part in parts):
        _refuse_whole_run_rules(plan)
    return plan


def merged_signature(parts: Sequence[Part], names: Sequence[str], places: Places | None) -> str:
    signed: dict[str, str | None] = {key: value for part in parts for key, value in part.signed.items()}
    signed["trackscore"] = min(part.signed["trackscore"] for part in parts)
    for key in (option.key for option in OPTIONS.values() if option.key and option.may_differ):
        if len(read_as := dict.fromkeys(part.signed.get(key, "unset") for part in parts)) > 1:
            signed[key] = ";".join(sorted(read_as))
    is_whole = places is not None and len(names) == places.of
    is_chosen = all(SEQUENCES.key in part.signed for part in parts) and not is_whole
    signed[str(SEQUENCES.key)] = values.abridged(names, ",").replace("|", "%7C") if is_chosen else None
    missing = {part.signed.get(str(MISSING.key)) for part in parts}
    signed[str(MISSING.key)] = next((rule for rule in ("skip", "empty") if rule in missing), None)
    offsets = {part.signed.get(str(PRED_FRAME_OFFSET.key), "0") for part in parts}
    if len(offsets) > 1:
        entries = {entry for part in parts for entry in _offsets(part)}
        signed[str(PRED_FRAME_OFFSET.key)] = values.abridged(entries, ",").replace("|", "%7C")
    if len({part.signed.get("radius") for part in parts}) > 1:
        signed["radius"] = "auto"
    if any(part.signed.get(FRAMES.name) == COVERED_FRAMES for part in parts):
        signed[FRAMES.name] = COVERED_FRAMES
    keys = [key for key, value in signed.items() if value is not None]
    if not parts[0].signed.keys() >= set(keys):
        # The options that are signed only when given come last, in the order of their table.
        leading = keys[: keys.index("combine")]
        trailing = [option.key for option in OPTIONS.values() if option.key not in leading]
        keys.sort(key=lambda key: trailing.index(key) if key in trailing else -1)
    return "|".join(f"{key}:{signed[key]}" for key in keys)


def merged_protocol(parts: Sequence[Part]) -> dict[str, Any]:
    protocols = [part.result.protocol for part in parts]
    aligned = {
        (each["tracker"], each["sequence"]): each for one in protocols for each in one.get("aligned", ())
    }
    merged = protocols[0] | {"match": _match_rule(parts)}
    return merged | {"aligned": list(aligned.values())} if aligned else merged


def _plan(part: Part) -> Plan:
    protocol = part.result.protocol
    try:
        options = {name: protocol[name] for name in ("metrics", "threshold", "by_class", "identities")}
        if lacking := {"trackscore", "combine"} - part.signed.keys():
            raise KeyError(min(lacking))
        plan = Choices(protocol["name"]).with_given(options, str).plan()
    except KeyError as error:
        raise InputError(
            f"merge: the protocol of {part.where} is incomplete or unknown ({error}). Score it again."
        ) from None
    return plan.with_values(alphas=tuple(alphas_of(part.result)))


def _rules(part: Part, parts: Sequence[Part]) -> dict[str, str]:
    """All that must be equal between parts."""
    may_differ = {"trackscore", *(option.key for option in OPTIONS.values() if option.may_differ)}
    rules = {key: value for key, value in part.signed.items() if key not in may_differ}
    if rules.get(FRAMES.name) == COVERED_FRAMES and all(
        chooses_no_frames(each.result.protocol) for each in parts
    ):
        rules[FRAMES.name] = "all"
    if _found_radii(part):
        rules["radius"] = "auto"
    for name in FAMILIES.keys() & rules.keys():
        rules[name] = ",".join(sorted(rules[name].split(",")))
    return rules | {"metrics": ",".join(dict.fromkeys(family.name for family in _plan(part).families))}


def _refuse_unlike_versions(parts: Sequence[Part], plan: Plan) -> None:
    versions, signed = {part.signed["trackscore"] for part in parts}, parts[0].signed
    # All that the first version scores otherwise than this one; see docs/reference/gates.md.
    has_changed = (
        signed.get("sim") == Distance.name
        or signed.get("ids") != "sequence"
        or any(family.name == "jf" for family in plan.families)
    )
    if len(versions) > 1 and (has_changed or versions != {_FIRST_VERSION, VERSION}):
        raise InputError(
            f"merge: these results are of the versions {listed(sorted(versions))} of trackscore, which may score "
            "them differently. Score every shard with one version."
        )


def _refuse_whole_run_rules(plan: Plan) -> None:
    if plan.identities.joins_videos:
        raise InputError(
            "merge: --identities global matches ids across all videos, so shards do not add. Score all "
            "sequences in one call, or merge the accumulators themselves."
        )


def _offsets(part: Part) -> Iterator[str]:
    """The part's frame offsets, named by tracker and sequence."""
    signed = part.signed.get(str(PRED_FRAME_OFFSET.key))
    if signed and re.fullmatch("-?[0-9]+", signed):
        yield from (str(ByName(((f"{tracker}:{name}", signed),))) for tracker, name in part.rows)
    elif signed:
        yield from re.split(r"(?<!\\),", signed)


def _found_radii(part: Part) -> re.Match[str] | None:
    return _FOUND_RADII.match(str(part.result.protocol.get("match")))


def _match_rule(parts: Sequence[Part]) -> str:
    """A rule may tell what was found in the ground truth, and so differ between parts."""
    rules = list(dict.fromkeys(str(part.result.protocol.get("match")) for part in parts))
    found = [each for part in parts if (each := _found_radii(part))]
    if len(rules) == 1 or not found:
        return "; in other sequences, ".join(rules)
    radii = [float(radius) for each in found for radius in (each["least"], each["most"]) if radius]
    rule = Distance(min(radii), found_radii=(min(radii), max(radii))).match_rule(_plan(parts[0]).threshold)
    return rule.replace(" (radius", f"{found[0]['nodes']} (radius")
