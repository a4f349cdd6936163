"""Option values, as typed on a command line, written in TOML or passed from Python, made into one form."""

import math
import re
import zlib
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, TypeVar

from trackscore import limits
from trackscore.errors import InputError
from trackscore.wording import listed, quoted

_T = TypeVar("_T", bound=str)
_Parsed = TypeVar("_Parsed")
DEFAULT_CUTOFFS = "0.1:0.9:0.1"
_LONGEST_IN_A_SIGNATURE = 60


class BadValueError(InputError):
    """Says what an option must be; the caller adds which option it was."""

    def __init__(self, must_be: str, given: object) -> None:
        super().__init__(f"must be {must_be}, not {quoted(given)}.")


def parsed(option: str, parse: Callable[[Any], _Parsed], given: Any) -> _Parsed:
    try:
        return parse(given)
    except BadValueError as error:
        raise InputError(f"{option} {error}") from None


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


def fraction(given: Any) -> float:
    if not 0 <= number(given) <= 1:
        raise BadValueError("from 0 to 1", given)
    return number(given)


def whole(given: Any) -> int:
    if re.fullmatch(r"[+-]?[0-9]{1,19}", text := str(given).strip()) and abs(int(text)) < limits.FRAME:
        return int(text)
    raise BadValueError("a whole number", given)


def count(given: Any) -> int:
    if re.fullmatch(r"[0-9]{1,18}", text := str(given).strip()) and int(text) >= 1:
        return int(text)
    raise BadValueError("a whole number from 1 up", given)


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


def factors(given: Any) -> list[float]:
    """Positive numbers or ratios, joined by commas or an x; none if any is something else."""
    parts = re.split(r"\s*[,xX\u00d7]\s*|\s+", given.strip()) if isinstance(given, str) else given
    try:
        found = [_ratio(part) for part in (parts if isinstance(parts, Iterable) else [parts])]
    except (InputError, ZeroDivisionError):
        return []
    return found if all(1e-9 <= value <= 1e9 for value in found) else []


def rising_numbers(given: Any) -> tuple[float, ...]:
    """
    >>> rising_numbers("0.1:0.3:0.1"), rising_numbers("0.5, 0.4")
    ((0.1, 0.2, 0.3), (0.4, 0.5))
    """
    bad = BadValueError(f"1 to {limits.CUTOFFS:,} numbers, as in 0.4,0.5 or FIRST:LAST:STEP", given)
    if isinstance(given, str) and ":" in given:
        if given.count(":") != 2:
            raise bad
        # In floats 0.1 + 0.2 exceeds 0.3, and would drop the boxes that score exactly 0.3.
        first, last, step = (Decimal(repr(number(part))) for part in given.split(":"))
        if step <= 0 or not 0 <= (last - first) / step < limits.CUTOFFS:
            raise bad
        given = [first + at * step for at in range(int((last - first) / step) + 1)]
    parts = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
    # The same goes for numpy.arange.
    numbers = sorted({float(f"{number(part):.14g}") for part in parts})
    if not 0 < len(numbers) <= limits.CUTOFFS:
        raise bad
    return tuple(numbers)


def abridged(items: Iterable[object] | None, separator: str) -> str:
    """For the signature: the items in order or, if that is long, their number and a checksum."""
    texts = sorted(map(str, items or ()))
    text = separator.join(texts)
    if len(text) <= _LONGEST_IN_A_SIGNATURE:
        return text
    return f"{len(texts)}#{zlib.crc32(text.encode(errors='replace')):08x}"


def _ratio(given: Any) -> float:
    over, _, under = str(given).partition("/")
    return number(over) / number(under or 1)
