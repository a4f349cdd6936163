"""Writing a fix as flags that can be pasted in a shell, and that leave other trackers and sequences alone."""

import shlex
from collections.abc import Collection, Iterable
from typing import Any

from trackscore.checks.finding import Fix
from trackscore.immutable import immutable_value
from trackscore.protocols.options import timing
from trackscore.protocols.options.by_name import ByName, name_for
from trackscore.protocols.options.declaration import option_text
from trackscore.protocols.plan import Plan
from trackscore.wording import flag, listed

_TAKE_NAMES = frozenset(option.name for option in timing.TIMING_OPTIONS)


@immutable_value
class Addressee:
    """The tracker that a remedy is for, among all the trackers and sequences of a run."""

    tracker: str
    trackers: Collection[str]
    sequences: Collection[str]
    plan: Plan  # as the user gave it
    common_fixes: Collection[Fix] = ()  # that were proposed for every tracker

    def harms_other_trackers(self, fix: Fix) -> bool:
        return not takes_names(fix) and fix not in self.common_fixes

    def named(self, fix: Fix, scope: Collection[str], everywhere: bool) -> Fix:
        """The fix for these sequences alone, as far as its options take names. It is to be added to the user's."""
        # Names that the user gave could outrank a short one.
        in_full = any(isinstance(self.plan[option], ByName) for option in timing.TIMING_OPTIONS)
        tracker = self.tracker if in_full or len(self.trackers) > 1 else None
        places: Iterable[str | None] = [None] if everywhere and not in_full else scope
        names = [name_for(tracker, sequence, self.trackers, self.sequences) for sequence in places]
        return tuple(
            (option, ByName(tuple((name, value) for name in names)) if option in _TAKE_NAMES else value)
            for option, value in fix
        )


def takes_names(fix: Fix) -> bool:
    return bool(fix) and all(option in _TAKE_NAMES for option, _ in fix)


def merged(fixes: Iterable[Fix]) -> Fix:
    """Several named fixes as one."""
    entries: dict[str, tuple[tuple[str, Any], ...]] = {}
    for fix in fixes:
        for option, named in fix:
            entries[option] = entries.get(option, ()) + named.entries
    return tuple((option, ByName(each)) for option, each in entries.items())


def as_flags(fix: Fix) -> str:
    """
    >>> as_flags((("pred_frame_offset", ByName((("run (2)", -1),))), ("sigma", None)))
    "--pred-frame-offset 'run (2)=-1' and without --sigma"
    """
    return " ".join(_as_flag(option, value) for option, value in fix).removeprefix("and ")


def as_opening(fix: Fix) -> str:
    """The start of a sentence on what the fix would do.

    >>> as_opening((("pred_scale", "image"),)), as_opening((("pred_scale", None),))
    ('With --pred-scale image', 'Without --pred-scale')
    """
    return f"With {as_flags(fix)}".replace("With without", "Without", 1)


def where_to_remove(fix: Fix, plan: Plan) -> str:
    """A sentence to add, if the fix does without an option that no flag can take back."""
    names = [
        option for option, value in fix if (value is None or value is False) and option in plan.set_by_file
    ]
    return f" Remove {listed(names)} from {plan.file}." if names else ""


def _as_flag(option: str, value: Any) -> str:
    if value is None:
        return f"and without {flag(option)}"
    return flag(option) if value is True else f"{flag(option)} {shlex.quote(option_text(value))}"
