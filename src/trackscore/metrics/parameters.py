"""Reading the values that follow a family's name. A `ValueError` says what the value must be."""

import math
from collections.abc import Callable


def positive(text: str) -> float:
    return _number(text, 1e-12, 1e15, "a positive number")


def order(text: str) -> float:
    return _number(text, 1, 16, "a number from 1 to 16")


def share(text: str) -> float:
    return _number(text, math.ulp(0), 1, "above 0 and at most 1")


def one_of(*words: str) -> Callable[[str], str]:
    def chosen(text: str) -> str:
        if text not in words:
            raise ValueError(" or ".join(words))
        return text

    return chosen


def _number(text: str, least: float, most: float, must_be: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise ValueError(must_be)
    return value
