"""How two signatures differ, and the options that would score a run as its baseline was scored."""

import shlex
from collections.abc import Iterator
from typing import Any

from trackscore.metrics.catalogue import FAMILIES, family_class
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.choices import Choices
from trackscore.protocols.options import OPTIONS
from trackscore.protocols.options.declaration import Option
from trackscore.protocols.options.filters import FRAMES
from trackscore.protocols.options.general import PROTOCOL
from trackscore.protocols.signature import COVERED_FRAMES, chooses_no_frames, signature_parts, signed
from trackscore.result import Result
from trackscore.similarity.poses import USUAL_SIGMA
from trackscore.wording import exact, flag, listed

_UNSET = "unset"
# How similarities sign the parameters that no flag gave.
_USUAL_SCALES = {"radius": "auto", "sigma": exact(USUAL_SIGMA), "nodes": "all"}


def differing_keys(old: Result, new: Result) -> dict[str, tuple[str, str]]:
    """Each key's value there and here."""
    before, now = signature_parts(old.signature), signature_parts(new.signature)
    may_differ = {"trackscore", *(option.key for option in OPTIONS.values() if option.may_differ)}
    signed_frames = {parts.get(FRAMES.name) for parts in (before, now)}
    if signed_frames == {"all", COVERED_FRAMES} and all(
        chooses_no_frames(each.protocol) for each in (old, new)
    ):
        may_differ.add(FRAMES.name)
    keys = [key for key in before | now if key not in may_differ]
    # A family's parameters matter only where both have it, and its fields' names do not already carry them.
    both = _families(old) & _families(new)
    keys = [key for key in keys if key not in FAMILIES or (key in both and not family_class(key).repeatable)]
    values = {key: (before.get(key, _UNSET), now.get(key, _UNSET)) for key in keys}
    return {key: (there, here) for key, (there, here) in values.items() if there != here}


def restoring_options(old: Result, new: Result) -> str | None:
    """Such as "with --similarity oks and without --radius"; None if no options would do."""
    keys, by_key = differing_keys(old, new), {option.key: option for option in OPTIONS.values()}
    benchmarks = [str(each.protocol.get("name")) for each in (old, new)]
    if benchmarks[0] not in BENCHMARKS or any(key not in by_key and key not in FAMILIES for key in keys):
        return None
    unflagged_there, unflagged_here = map(_without_flags, benchmarks)
    added, dropped = [], []
    for key, (there, here) in keys.items():
        if key in FAMILIES:
            added.append(f"--metrics {shlex.quote(','.join(old.protocol.get('metrics', ())))}")
        elif key == FRAMES.name and there == COVERED_FRAMES:
            dropped.append(flag(FRAMES.name))
        elif there not in (_UNSET, unflagged_there.get(key)) or (key, here) == (FRAMES.name, COVERED_FRAMES):
            added += _as_typed(by_key[key], there, old)
        elif here not in (_UNSET, unflagged_here.get(key)):
            dropped.append(flag(by_key[key].name))
    phrases = [f"with {' '.join(dict.fromkeys(added))}"] if added else []
    if dropped:
        phrases.append(f"without {listed(dropped, most=len(OPTIONS), last='or')}")
    return " and ".join(phrases) or None


def _families(result: Result) -> set[str]:
    """Those that were computed. One whose parameters are at their defaults may sign nothing."""
    names = (*result.protocol.get("metrics", ()), *signature_parts(result.signature))
    return {name.partition(":")[0] for name in names}


def _without_flags(benchmark: str) -> dict[str, str]:
    """The parts of a signature under this benchmark's defaults."""
    options = (option for option in OPTIONS.values() if option is not PROTOCOL)
    return signed(Choices(benchmark).plan(), options) | _USUAL_SCALES


def _as_typed(option: Option[Any], value: str, old: Result) -> Iterator[str]:
    if option.metavar is None:
        yield flag(option.name)
    elif option.repeatable and option.name in old.protocol:
        # The signature abbreviates long regions.
        for corners in old.protocol[option.name]:
            yield f"{flag(option.name)} {','.join(exact(number) for corner in corners for number in corner)}"
    else:
        yield f"{flag(option.name)} {shlex.quote(value.replace('%7C', '|'))}"
