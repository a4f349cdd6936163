"""From one tracker's findings to its warnings: try each fix, and keep the suspicions that it confirms."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from trackscore.checks.finding import Finding, Fix
from trackscore.errors import InputWarning
from trackscore.protocols.signature import option_text
from trackscore.wording import flag

# HOTA over some sequences under a fix, or None if they cannot be scored that way.
Rescore: TypeAlias = Callable[[Fix, tuple[str, ...]], float | None]

_COMMON = 1 / 3  # a fix suspected in this share of the sequences is tried on all of them


def review(tracker: str, findings: Mapping[str, Sequence[Finding]], rescore: Rescore) -> list[InputWarning]:
    """`findings` has an entry for every sequence scored."""
    everywhere = tuple(findings)
    warnings: list[InputWarning] = []
    explained: set[str] = set()
    for symptoms in (False, True):
        groups: dict[tuple[str, Fix, bool], dict[str, Finding]] = {}
        for sequence, found in findings.items():
            for finding in found:
                if finding.symptom == symptoms and not (symptoms and sequence in explained):
                    groups.setdefault((finding.code, finding.fix, finding.about_gt), {})[sequence] = finding
        for (_, fix, _), group in groups.items():
            # One warning serves where one flag puts every sequence right.
            if fix and len(everywhere) > 1 and _suits_all(fix, group, everywhere, rescore):
                scopes = [(everywhere, *next(iter(group.items())))]
            else:
                scopes = [((sequence,), sequence, finding) for sequence, finding in group.items()]
            for scope, sequence, finding in scopes:
                if warning := _warning(tracker, finding, sequence, scope, len(everywhere), rescore):
                    warnings.append(warning)
                    explained.update(scope if finding.least_gain is not None else ())
    return warnings


def _suits_all(fix: Fix, group: Mapping[str, Finding], everywhere: tuple[str, ...], rescore: Rescore) -> bool:
    if len(group) < _COMMON * len(everywhere):
        return False
    others = [(name,) for name in everywhere if name not in group]
    return all((rescore(fix, other) or 0) >= 0.98 * (rescore((), other) or 0) for other in others)


def _warning(
    tracker: str, finding: Finding, sequence: str, scope: tuple[str, ...], sequences: int, rescore: Rescore
) -> InputWarning | None:
    message = finding.evidence if len(scope) == 1 else f"In {sequence}, for one: {finding.evidence}"
    if finding.fix:
        now, fixed = rescore((), scope), rescore(finding.fix, scope)
        if finding.least_gain is not None and (fixed is None or fixed - (now or 0) <= finding.least_gain):
            return None
        flags = " ".join(
            f"{flag(name)} {option_text(1 if value is None else value)}" for name, value in finding.fix
        )
        whose = "HOTA" if len(scope) == sequences else "this sequence's HOTA"
        if now is None or fixed is None:
            message += f" Try {flags}."
        else:
            message += f" With {flags}, {whose} would be {100 * fixed:.3f}, not {100 * now:.3f}."
    return InputWarning(
        finding.code, message, None if finding.about_gt else tracker, sequence if len(scope) == 1 else None
    )
