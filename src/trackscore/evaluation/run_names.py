"""Short names for runs, taken from their paths or given by the user."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from trackscore.errors import InputError
from trackscore.wording import quoted

# What comes before the number of one of several runs of a variant.
RUN_WORD = "(?:seed|run|trial|rep|repeat|fold|exp|version|epoch|step|iter|checkpoint|ckpt|s)[-_= ]?"
_NUMBERED = re.compile(f"(?:{RUN_WORD})?[0-9]+", re.IGNORECASE)
_SEED = re.compile("(?<![a-z])seed[-_= ]?[0-9]+", re.IGNORECASE)


def is_numbered(name: str) -> bool:
    """Whether a name, such as seed1 or run_2, only counts a run and says nothing of its variant."""
    return bool(_NUMBERED.fullmatch(name))


def names_a_seed(name: str) -> bool:
    """Unlike run1 or 0001, a name such as ours_seed1 cannot be a video's."""
    return bool(_SEED.search(name))


def told_apart(trails: Sequence[Sequence[str]], least: Sequence[int]) -> list[str]:
    """The shortest end of each path that no other has, of at least so many parts. A number keeps its variant.

    >>> told_apart([["x", "a", "out"], ["x", "b", "out"], ["c"], ["c"]], [1] * 4)
    ['a/out', 'b/out', 'c', 'c (2)']
    >>> told_apart([["x", "base", "seed1"], ["x", "ours", "seed2"]], [1, 1])
    ['base/seed1', 'ours/seed2']
    >>> told_apart([["x", "ours", "seed1"], ["x", "ours", "seed2"]], [1, 1])
    ['seed1', 'seed2']
    """
    depths = [max(_depth(trail, trails), parts) for trail, parts in zip(trails, least, strict=True)]
    # From the variant's folder downward, where the name so far would begin with a number.
    for at, trail in enumerate(trails):
        if trail and is_numbered(trail[-min(depths[at], len(trail))]):
            variant, others = trail[: -depths[at]], [other[: -depths[at]] for other in trails]
            if any(other != variant for other in others):
                depths[at] += _depth(variant, others)
    names = ["/".join(trail[-depth:]) for trail, depth in zip(trails, depths, strict=True)]
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        while names[at] in names[:at]:
            seen[name] += 1
            names[at] = f"{name} ({seen[name] + 1})"
    return names


def given_names(given: Any, option: str) -> list[str]:
    r"""A list, or text with commas between the names.

    >>> given_names(r"SORT, Ours (a\, b)", "--names")
    ['SORT', 'Ours (a, b)']
    """
    if isinstance(given, str):
        given = [name.replace(r"\,", ",") for name in re.split(r"(?<!\\),", given)]
    names = [str(name).strip() for name in given] if isinstance(given, Iterable) else []
    if not names or not all(names):
        raise InputError(f"{option} must be a list of names, none of them empty, not {quoted(given)}.")
    return names


def _depth(trail: Sequence[str], trails: Iterable[Sequence[str]]) -> int:
    others = [other for other in trails if other != trail]
    return next((n for n in range(1, len(trail)) if all(o[-n:] != trail[-n:] for o in others)), len(trail))
