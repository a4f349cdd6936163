"""What a check reports about one sequence."""

from typing import Any, TypeAlias

from trackscore.immutable import immutable_value

# Options by name, and the values that would put things right.
Fix: TypeAlias = tuple[tuple[str, Any], ...]


@immutable_value
class Finding:
    code: str
    evidence: str
    fix: Fix = ()
    # If given, it is only a suspicion, dropped unless the fix gains more HOTA than this.
    least_gain: float | None = None
    about_gt: bool = False  # the same for every tracker
    symptom: bool = False  # not worth saying once a suspicion has been confirmed as its cause
    only_if_most_sequences: bool = False  # it is bound to hold for a few of many short videos
