"""Option values, as typed on a command line, written in TOML or passed from Python, made into one form."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, TypeVar

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.seqinfo import read_seqmap
from trackscore.similarity.poses import Sigma
from trackscore.wording import listed, quoted

_T = TypeVar("_T", bound=str)
_Parsed = TypeVar("_Parsed")
DEFAULT_CUTOFFS = "0.1:0.9:0.1"
_RANGE = re.compile(r"(-?[0-9]{1,19})?\s*(?:[-:,\u2013]|\.\.)\s*(-?[0-9]{1,19})?")


class BadValueError(InputError):
    """Says what an option must be; the caller adds which option it was."""

    def __init__(self, must_be: str, given: object) -> None:
        super().__init__(f"must be {must_be}, not {quoted(given)}.")


@dataclass(frozen=True)
class FrameRange:
    """Inclusive. An open end is the limit on frames."""

    first: int = -limits.FRAME
    last: int = limits.FRAME

    def __str__(self) -> str:
        return "-".join("" if abs(end) == limits.FRAME else str(end) for end in (self.first, self.last))


def parsed(option: str, parse: Callable[[Any], _Parsed], given: Any) -> _Parsed:
    try:
        return parse(given)
    except BadValueError as error:
        raise InputError(f"{option} {error}") from None


def frames(given: Any) -> FrameRange | Literal["labelled"] | None:
    """
    >>> frames("50-100"), str(frames((50, None))), frames("labeled")
    (FrameRange(first=50, last=100), '50-', 'labelled')
    """
    ends: Any = given
    if isinstance(given, str):
        text = given.strip().lower()
        if text in ("labelled", "labeled", "all"):
            return None if text == "all" else "labelled"
        match = _RANGE.fullmatch(f"{text}-{text}" if text.isdecimal() else text)
        ends = [end and int(end) for end in match.groups()] if match else []
    elif isinstance(given, range) and given.step == 1:
        ends = (given.start, given.stop - 1)
    elif isinstance(given, Integral):
        ends = (given, given)
    if isinstance(ends, list | tuple) and len(ends) == 2 and list(ends) != [None, None]:
        first, last = (
            limit * limits.FRAME if end is None else end for limit, end in zip((-1, 1), ends, strict=True)
        )
        whole = isinstance(first, Integral) and isinstance(last, Integral)
        if whole and -limits.FRAME <= int(first) <= int(last) <= limits.FRAME:
            return FrameRange(int(first), int(last))
    raise BadValueError("FIRST-LAST, such as 50-100, or 'labelled'", given)


def number(given: Any) -> float:
    try:
        if not isinstance(given, bool) and math.isfinite(value := float(given)):
            return value
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadValueError("a number", given)


def threshold(given: Any) -> float:
    if not 0 < number(given) <= 1:
        raise BadValueError("above 0 and at most 1, such as 0.5", given)
    return number(given)


def positive(given: Any) -> float:
    if not 1e-12 <= number(given) <= limits.COORDINATE:
        raise BadValueError("a positive number", given)
    return number(given)


def sigma(given: Any) -> Sigma:
    """
    >>> sigma("0.05"), sigma("0.1, 0.2"), sigma("tail=0.2,head=0.1")
    (0.05, (0.1, 0.2), (('head', 0.1), ('tail', 0.2)))
    """
    if isinstance(given, str) and "=" in given:
        given = dict(part.rpartition("=")[::2] for part in given.split(","))
    if isinstance(given, Mapping) and given:
        return tuple(sorted((str(name).strip(), positive(value)) for name, value in given.items()))
    parts = (
        given.split(",")
        if isinstance(given, str)
        else list(given)
        if isinstance(given, Iterable)
        else [given]
    )
    return tuple(map(positive, parts)) if len(parts) > 1 else positive(parts[0] if parts else given)


def fraction(given: Any) -> float:
    if not 0 <= number(given) <= 1:
        raise BadValueError("from 0 to 1", given)
    return number(given)


def offset(given: Any) -> int:
    if re.fullmatch(r"[+-]?[0-9]{1,19}", text := str(given).strip()) and abs(int(text)) < limits.FRAME:
        return int(text)
    raise BadValueError("a whole number", given)


def switch(given: Any) -> bool:
    if given not in (True, False):
        raise BadValueError("true or false", given)
    return bool(given)


def one_of(*choices: _T) -> Callable[[Any], _T]:
    def choose(given: Any) -> _T:
        for choice in choices:
            if isinstance(given, str) and given.strip().lower().replace("_", "-") == choice:
                return choice
        raise BadValueError(listed(choices, most=20, last="or"), given)

    return choose


def names(given: Any) -> tuple[str, ...]:
    items = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else []
    found = tuple(dict.fromkeys(str(item).strip() for item in items if str(item).strip()))
    if not found:
        raise BadValueError("a list of at least one name", given)
    return found


def sequences(given: Any) -> tuple[str, ...]:
    return names(read_seqmap(Entry.at(given)) if is_seqmap(given) else given)


def is_seqmap(given: Any) -> bool:
    if isinstance(given, str):
        return os.path.isfile(given) or given.lower().endswith(".txt")
    return isinstance(given, os.PathLike)


def size(given: Any) -> tuple[float, float]:
    pair = _positive_numbers(given)
    if len(pair) != 2:
        raise BadValueError("a width and a height, such as 1920x1080", given)
    return pair[0], pair[1]


def scale(given: Any) -> tuple[float, float] | Literal["image"] | None:
    """
    >>> scale("2"), scale("1920x1080"), scale("1080/720")
    ((2.0, 2.0), (1920.0, 1080.0), (1.5, 1.5))
    """
    if isinstance(given, str) and given.strip().lower() == "image":
        return "image"
    factors = _positive_numbers(given)
    if len(factors) not in (1, 2):
        raise BadValueError("a positive factor, one for each axis such as 1920,1080, or 'image'", given)
    return None if set(factors) == {1} else (factors[0], factors[-1])


def _positive_numbers(given: Any) -> list[float]:
    parts = re.split(r"\s*[,xX\u00d7]\s*|\s+", given.strip()) if isinstance(given, str) else given
    try:
        found = [_ratio(part) for part in (parts if isinstance(parts, Iterable) else [parts])]
    except (InputError, ZeroDivisionError):
        return []
    return found if all(1e-9 <= value <= 1e9 for value in found) else []


def _ratio(given: Any) -> float:
    over, _, under = str(given).partition("/")
    return number(over) / number(under or 1)
