"""What a check reports about one sequence."""

from dataclasses import dataclass
from typing import Any, TypeAlias

# Options of `Protocol`, and the values that would put things right.
Fix: TypeAlias = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Finding:
    code: str
    evidence: str
    fix: Fix = ()
    least_gain: float | None = (
        None  # it is only a suspicion, dropped unless the fix gains more HOTA than this
    )
    about_gt: bool = False  # the same for every tracker
    symptom: bool = False  # not worth saying once a suspicion has been confirmed as its cause
    chance: bool = False  # bound to hold for a few of many short videos, so said only if it holds for most
