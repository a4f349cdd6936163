"""The patterns of --group, which say what runs are seeds of one variant."""

import re
from collections.abc import Sequence

from trackscore.errors import InputError
from trackscore.evaluation.run_names import RUN_WORD, is_numbered
from trackscore.wording import listed, quoted

_REGULAR = re.compile(r"[\\(\[$^]|\.[*+]")
_ENDS_IN_RUN_WORD = re.compile(f"(?<![a-z]){RUN_WORD}$|seed[-_= ]?$", re.IGNORECASE)
_SEPARATORS = "/-_=., "


def variants(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    r"""The name of each run's row, by the first pattern that fits. A run that none fits has a row to itself.

    >>> variants(["ours/seed1", "ours/seed2", "seed1_small", "sort"], ["seed*"])
    ['ours', 'ours', 'small', 'sort']
    >>> variants(["ours/a", "ours/b", "base-1"], ["ours/*", r"(.*)-\d"])
    ['ours', 'ours', 'base']
    """
    found = [[_variant(name, pattern) for name in names] for pattern in patterns]
    for pattern, of_pattern in zip(patterns, found, strict=True):
        if not any(of_pattern):
            raise InputError(
                f"--group {quoted(pattern)} fits none of the runs {listed(dict.fromkeys(names), 12)}. "
                "Write * for the part that differs between seeds, as in 'seed*'."
            )
    return [next(filter(None, (each[at] for each in found)), name) for at, name in enumerate(names)]


def _variant(name: str, pattern: str) -> str | None:
    if _REGULAR.search(pattern):
        try:
            found = re.search(pattern, name)
        except re.error as error:
            raise InputError(f"--group {quoted(pattern)} is not a regular expression: {error}.") from None
        if found is None:
            return None
        # In seed(\d+) the brackets hold the seed, and not the variant.
        captured = "/".join(each for each in found.groups() if each and not is_numbered(each))
        return captured or _joined(name[: found.start()], name[found.end() :], pattern)
    before, _, after = pattern.rpartition("*") if "*" in pattern else (pattern, "", "")
    # After a word such as seed, a star takes only the number: seed1_small and seed1_large are two variants.
    counts = _ENDS_IN_RUN_WORD.search(before)
    seed = "[-_= ]?[0-9]+" if counts else "[^/]*"
    start = ".*".join(map(re.escape, before.split("*"))) if before else "(?:.*/)?"
    # Nor is the pattern the end of a longer word: ours/* does not fit hours/1.
    edge = "(?<![a-zA-Z0-9])" if before[:1].isalnum() and not before.lower().startswith("seed") else ""
    found = re.search(f"{edge}{start}(?P<seed>{seed}){re.escape(after)}", name)
    if found is None:
        return None
    head = name[: found.start("seed")]
    return _joined(_ENDS_IN_RUN_WORD.sub("", head), name[found.end("seed") :], pattern)


def _joined(head: str, tail: str, otherwise: str) -> str:
    """What is left of a name without its seed. Of a name such as seed1, nothing is."""
    return (head.rstrip(_SEPARATORS) + tail).strip(_SEPARATORS) or otherwise
