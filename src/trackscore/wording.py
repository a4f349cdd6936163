"""Phrases that messages share."""

import re
from collections.abc import Collection, Iterable

UNNAMED_SEQUENCE = "sequence"  # what a lone one is called, if nothing names it

_LONGEST_QUOTE = 60
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "row"), counted(1200, "switch", "switches")
    ('1 row', '1,200 switches')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 6, last: str = "and") -> str:
    """
    >>> listed("abc"), listed(range(9), most=2)
    ('a, b and c', '0, 1 and 7 more')
    """
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(value: object) -> str:
    """A user's value, cut short so that one huge cell cannot flood a message."""
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The nearest choice to a misspelt word, or else all of them.

    >>> suggestion("hota", ["HOTA", "MOTA"])
    'Did you mean HOTA?'
    """
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower, n=1, cutoff=0.8)
    if close:
        return f"Did you mean {by_lower[close[0]]}?"
    return f"Choose from {listed(by_lower.values(), most=60, last='or')}."


def natural_key(name: str) -> list[tuple[int, str]]:
    """Sort names as people do.

    >>> sorted(["cam10", "cam2"], key=natural_key)
    ['cam2', 'cam10']
    """
    parts = re.split(r"([0-9]+)", name)
    return [(len(p.lstrip("0")), p.lstrip("0")) if i % 2 else (0, p) for i, p in enumerate(parts)]


def in_natural_order(names: Collection[str]) -> list[str]:
    return sorted(names, key=natural_key) if len(names) > 1 else list(names)


def exact(number: float) -> str:
    """The fewest digits that read back as the same number.

    >>> exact(0.5), exact(1920.0)
    ('0.5', '1920')
    """
    return repr(float(number)).removesuffix(".0")


def flag(option: str) -> str:
    """
    >>> flag("min_score")
    '--min-score'
    """
    return "--" + option.replace("_", "-")


def printable(text: str) -> str:
    r"""Text that cannot move a terminal's cursor, break a line or reorder what is shown.

    >>> print(printable("a\x1b[2Jb\n"))
    a\x1b[2Jb\n
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def storable(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which no table or document can."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters alone.

    >>> capitalised("false 3D boxes")
    'False 3D boxes'
    """
    return text[:1].upper() + text[1:]
