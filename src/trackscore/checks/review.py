"""From one tracker's findings to its warnings: try each fix, and keep the suspicions that it confirms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeAlias

from trackscore.checks.finding import Finding, Fix
from trackscore.checks.remedies import Addressee, as_flags, as_opening, merged, takes_names, where_to_remove
from trackscore.errors import InputWarning
from trackscore.immutable import immutable_value
from trackscore.protocols.options.filters import FrameRange
from trackscore.protocols.options.timing import Scale

Findings: TypeAlias = Mapping[str, Sequence[Finding]]  # with an entry for every sequence scored

_COMMON = 1 / 3  # a fix suspected in this share of the sequences is tried on all of them
_AS_GOOD = 0.95
_POOR_SCORE, _NOTHING_MATCHES = "poor-score", "nothing-matches"


class Rescore(Protocol):
    def __call__(self, fix: Fix, videos: tuple[str, ...]) -> float | None:
        """HOTA over some sequences under a fix, or None if they cannot be scored that way."""

    def codes(self, fix: Fix, video: str) -> set[str]:
        """What the checks find in a sequence under a fix."""


@immutable_value
class _Suspicion:
    finding: Finding
    sequence: str  # that it was found in
    scope: tuple[str, ...]  # the sequences that it is said of


def review(run: str, findings: Findings, rescore: Rescore, addressee: Addressee) -> list[InputWarning]:
    kept: list[tuple[_Suspicion, InputWarning]] = []
    said: dict[str, list[Finding]] = {sequence: [] for sequence in findings}
    for group in _alike(findings):
        news = {name: each for name, each in group.items() if _is_news(each, name, said[name], rescore)}
        for suspicion in _scoped(news, findings, rescore):
            if message := _message(suspicion, len(findings), rescore, addressee):
                finding, scope = suspicion.finding, suspicion.scope
                sequence = suspicion.sequence if len(scope) == 1 else None
                kept.append(
                    (
                        suspicion,
                        InputWarning(finding.code, message, None if finding.about_gt else run, sequence),
                    )
                )
                for name in scope:
                    said[name].append(finding)
    return list(_with_joint_remedies(kept, addressee))


def _alike(findings: Findings) -> list[dict[str, Finding]]:
    """Findings of one kind with one fix, by sequence. Causes come before symptoms, and common ones first."""
    groups: dict[tuple[bool, bool, str, Fix, bool], dict[str, Finding]] = {}
    for sequence, found in findings.items():
        for finding in found:
            key = (finding.code == _POOR_SCORE, finding.symptom, finding.code, finding.fix, finding.about_gt)
            groups.setdefault(key, {})[sequence] = finding
    return [groups[key] for key in sorted(groups, key=lambda key: (*key[:2], -len(groups[key])))]


def _is_news(finding: Finding, sequence: str, said: Sequence[Finding], rescore: Rescore) -> bool:
    """Whether a finding adds to those that were already given for its sequence."""
    if finding.code == _POOR_SCORE:
        return not said
    confirmed = [each for each in said if each.least_gain is not None]
    if any(each.code == finding.code for each in confirmed):
        return False
    if confirmed and finding.code == _NOTHING_MATCHES:
        all_fixes = tuple(change for each in confirmed for change in each.fix)
        return finding.code in rescore.codes(all_fixes, sequence)
    return not (confirmed and finding.symptom)


def _scoped(group: Mapping[str, Finding], findings: Findings, rescore: Rescore) -> list[_Suspicion]:
    """One warning serves where one flag puts every sequence right."""
    each_alone = [_Suspicion(finding, sequence, (sequence,)) for sequence, finding in group.items()]
    if not group:
        return []
    for_all = replace(each_alone[0], scope=tuple(findings))
    if any(finding.only_if_most_sequences for finding in group.values()):
        return [for_all] if len(group) > len(findings) / 2 else []
    if len(group) >= _COMMON * len(findings) and _suits_all(group, findings, rescore):
        return [for_all]
    return each_alone


def _suits_all(group: Mapping[str, Finding], findings: Findings, rescore: Rescore) -> bool:
    """Whether each other sequence does about as well under the group's fix as without it, or under its own."""
    shared = next(iter(group.values()))
    # A fix that can name its sequences need cost the others nothing. Nor may it change which frames they score.
    as_good = 1 if takes_names(shared.fix) else _AS_GOOD
    if len(group) < len(findings) and any(map(_scores_fewer_frames, shared.fix)):
        return False
    return bool(shared.fix) and all(
        (rescore(shared.fix, (sequence,)) or 0) >= as_good * (rescore(other, (sequence,)) or 0)
        for sequence, found in findings.items()
        if sequence not in group
        for other in ((), *(finding.fix for finding in found if finding.code == shared.code))
    )


def _scores_fewer_frames(change: tuple[str, Any]) -> bool:
    """Such a change can raise HOTA where nothing was wrong."""
    return isinstance(change[1], FrameRange | Scale)


def _message(suspicion: _Suspicion, sequences: int, rescore: Rescore, addressee: Addressee) -> str | None:
    """None if scoring again does not bear the suspicion out."""
    finding, scope, fix = suspicion.finding, suspicion.scope, suspicion.finding.fix
    message = finding.evidence if len(scope) == 1 else f"In {suspicion.sequence}, for one: {finding.evidence}"
    if not fix:
        return message
    now, fixed = rescore((), scope), rescore(fix, scope)
    if finding.least_gain is not None and (fixed is None or fixed - (now or 0) <= finding.least_gain):
        return None
    harms_others = addressee.harms_other_trackers(fix) and not finding.about_gt
    caution = " That acts on every tracker, so score this one by itself." if harms_others else ""
    if fixed == now and now is not None:
        # The evidence itself may give the flags.
        return message + caution if as_flags(fix) in message else message
    everywhere = len(scope) == sequences
    apart: Fix = () if everywhere or takes_names(fix) else (("sequences", suspicion.sequence),)
    in_full = apart + addressee.named(fix, scope, everywhere)
    if now is None or fixed is None:
        message += f" Try {as_flags(in_full)}."
    else:
        whose = "HOTA" if everywhere else "this sequence's HOTA"
        message += f" {as_opening(in_full)}, {whose} would be {100 * fixed:.3f}, not {100 * now:.3f}."
    return message + where_to_remove(fix, addressee.plan) + caution


def _with_joint_remedies(
    kept: Sequence[tuple[_Suspicion, InputWarning]], addressee: Addressee
) -> Iterator[InputWarning]:
    """A terminal shows only the first few warnings of a kind, so the first gives the flags for all of them."""
    fixes: dict[str, list[Fix]] = {}
    for each, warning in kept:
        if warning.sequence and takes_names(each.finding.fix):
            fixes.setdefault(warning.code, []).append(addressee.named(each.finding.fix, each.scope, False))
    for _, warning in kept:
        if len(alike := fixes.pop(warning.code, [])) > 1:
            joint = f" For all {len(alike)} such sequences, give {as_flags(merged(alike))}"
            yield replace(warning, message=warning.message + joint)
        else:
            yield warning
