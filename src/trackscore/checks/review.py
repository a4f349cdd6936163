"""From one tracker's findings to its warnings: try each fix, and keep the suspicions that it confirms."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from trackscore.checks.finding import Finding, Fix
from trackscore.errors import InputWarning
from trackscore.protocols.options.declaration import option_text
from trackscore.wording import flag

# HOTA over some sequences under a fix, or None if they cannot be scored that way.
Rescore: TypeAlias = Callable[[Fix, tuple[str, ...]], float | None]

_COMMON = 1 / 3  # a fix suspected in this share of the sequences is tried on all of them
_AS_GOOD = 0.95


def review(tracker: str, findings: Mapping[str, Sequence[Finding]], rescore: Rescore) -> list[InputWarning]:
    """`findings` has an entry for every sequence scored."""
    everywhere = tuple(findings)
    warnings: list[InputWarning] = []
    said: set[tuple[str, str]] = set()  # sequence and code, of each confirmed suspicion
    for group in _alike(findings):
        explained = {sequence for sequence, _ in said}
        group = {
            sequence: finding
            for sequence, finding in group.items()
            if (sequence, finding.code) not in said and not (finding.symptom and sequence in explained)
        }
        scopes: list[tuple[tuple[str, ...], str, Finding]]
        scopes = [((sequence,), sequence, finding) for sequence, finding in group.items()]
        # One warning serves where one flag puts every sequence right.
        if any(finding.only_if_most_sequences for finding in group.values()):
            scopes = [(everywhere, *next(iter(group.items())))] * (len(group) > len(everywhere) / 2)
        elif len(group) >= _COMMON * len(everywhere) and _suits_all(group, findings, rescore):
            scopes = [(everywhere, *next(iter(group.items())))]
        for scope, sequence, finding in scopes:
            if warning := _warning(tracker, finding, sequence, scope, len(everywhere), rescore):
                warnings.append(warning)
                said.update((name, finding.code) for name in scope if finding.least_gain is not None)
    return warnings


def _alike(findings: Mapping[str, Sequence[Finding]]) -> list[dict[str, Finding]]:
    """Findings of one kind with one fix, by sequence. Causes come before symptoms, and common ones first."""
    groups: dict[tuple[bool, str, Fix, bool], dict[str, Finding]] = {}
    for sequence, found in findings.items():
        for finding in found:
            key = (finding.symptom, finding.code, finding.fix, finding.about_gt)
            groups.setdefault(key, {})[sequence] = finding
    return [groups[key] for key in sorted(groups, key=lambda key: (key[0], -len(groups[key])))]


def _suits_all(
    group: Mapping[str, Finding], findings: Mapping[str, Sequence[Finding]], rescore: Rescore
) -> bool:
    """Whether each other sequence does about as well under the group's fix as without it, or under its own."""
    shared = next(iter(group.values()))
    return bool(shared.fix) and all(
        (rescore(shared.fix, (sequence,)) or 0) >= _AS_GOOD * (rescore(other, (sequence,)) or 0)
        for sequence, found in findings.items()
        if sequence not in group
        for other in ((), *(finding.fix for finding in found if finding.code == shared.code))
    )


def _warning(
    tracker: str, finding: Finding, sequence: str, scope: tuple[str, ...], sequences: int, rescore: Rescore
) -> InputWarning | None:
    message = finding.evidence if len(scope) == 1 else f"In {sequence}, for one: {finding.evidence}"
    if finding.fix:
        now, fixed = rescore((), scope), rescore(finding.fix, scope)
        if finding.least_gain is not None and (fixed is None or fixed - (now or 0) <= finding.least_gain):
            return None
        flags = " ".join(
            f"and without {flag(name)}" if value is None else f"{flag(name)} {option_text(value)}"
            for name, value in finding.fix
        )
        whose = "HOTA" if len(scope) == sequences else "this sequence's HOTA"
        if now is None or fixed is None:
            message += f" Try {flags}."
        elif fixed != now:
            message += f" With {flags}, {whose} would be {100 * fixed:.3f}, not {100 * now:.3f}."
    return InputWarning(
        finding.code, message, None if finding.about_gt else tracker, sequence if len(scope) == 1 else None
    )
