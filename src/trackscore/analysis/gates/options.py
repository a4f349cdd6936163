"""How two signatures differ, and the options that would score a run as its baseline was scored."""

import shlex
from collections.abc import Iterator

from trackscore.metrics.catalogue import FAMILIES
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.signature import READING_KEYS, signature_parts
from trackscore.result import Result
from trackscore.similarity.poses import USUAL_SIGMA
from trackscore.wording import exact, listed

_UNSET = "unset"
# By key of the signature: its flag, and the value that means that the flag was not given.
_FLAGS = {
    "protocol": ("--protocol", None),
    "sim": ("--similarity", None),
    "radius": ("--radius", "auto"),
    "sigma": ("--sigma", exact(USUAL_SIGMA)),
    "nodes": ("--nodes", "all"),
    "thr": ("--threshold", None),
    "classes": ("--by-class", "all"),
    "frames": ("--frames", "all"),
    "score": ("--min-score", "all"),
    "vis": ("--min-visibility", "all"),
    "region": ("--region", "all"),
    "ignore": ("--ignore-region", "none"),
    "dup": ("--duplicates", None),
    "ids": ("--identities", None),
    "gt-boxes": ("--gt-boxes", None),
}


def differing_keys(old: Result, new: Result) -> dict[str, tuple[str, str]]:
    """Each key's value there and here."""
    before, now = signature_parts(old.signature), signature_parts(new.signature)
    keys = [key for key in before | now if key not in ("trackscore", *READING_KEYS)]
    # A family's parameters matter only where both have it, and its fields' names do not already carry them.
    both = before.keys() & now.keys()
    keys = [key for key in keys if key not in FAMILIES or (key in both and not FAMILIES[key].repeatable)]
    values = {key: (before.get(key, _UNSET), now.get(key, _UNSET)) for key in keys}
    return {key: (there, here) for key, (there, here) in values.items() if there != here}


def restoring_options(old: Result, new: Result) -> str | None:
    """Such as "with --similarity oks and without --radius"; None if no options would do."""
    keys = differing_keys(old, new)
    benchmark = BENCHMARKS.get(str(old.protocol.get("name")))
    if benchmark is None or any(key not in _FLAGS and key not in FAMILIES for key in keys):
        return None
    added, dropped = [], []
    for key, (there, here) in keys.items():
        if key in FAMILIES:
            added.append(f"--metrics {shlex.quote(','.join(old.protocol.get('metrics', ())))}")
            continue
        flag, unflagged = _FLAGS[key]
        # A benchmark settles these two by itself.
        if key == "classes":
            there = there if not (benchmark.label or benchmark.categories) else "all"
            here = "each" if new.protocol.get("by_class") else "all"
        elif key == "frames" and there == "labelled" and benchmark.labelled_only:
            there = "all"
        if there not in (_UNSET, unflagged):
            added += _as_typed(key, there, old)
        elif here not in (_UNSET, unflagged):
            dropped.append(flag)
    phrases = [f"with {' '.join(dict.fromkeys(added))}"] if added else []
    if dropped:
        phrases.append(f"without {listed(dropped, most=len(_FLAGS), last='or')}")
    return " and ".join(phrases) or None


def _as_typed(key: str, value: str, old: Result) -> Iterator[str]:
    flag = _FLAGS[key][0]
    if key == "classes":
        yield flag
    elif key in ("region", "ignore"):
        # The signature abbreviates long regions.
        for corners in old.protocol.get("region" if key == "region" else "ignore_region", ()):
            yield f"{flag} {','.join(exact(number) for corner in corners for number in corner)}"
    else:
        yield f"{flag} {shlex.quote(value.replace('%7C', '|'))}"
