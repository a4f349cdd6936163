"""A JSON file that is one document, whose lists of objects are read as columns of checked types."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from operator import is_not
from types import NoneType
from typing import Any, NamedTuple, Self

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files._objects import values_under
from trackscore.formats.files.paths import InputPath, decode
from trackscore.immutable import immutable_value
from trackscore.wording import listed, quoted


@immutable_value
class Kind:
    """What a value may be. Types are compared exactly, so that `true` is no number."""

    described: str
    types: tuple[type, ...]


WHOLE = Kind("a whole number", (int,))
NUMBER = Kind("a number", (int, float))
NAME = Kind("a number or text", (int, float, str))
TEXT = Kind("text", (str,))
FLAG = Kind("true or false", (bool, int))
LIST = Kind("a list", (list,))
OBJECT = Kind("an object", (dict,))


BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class Place(NamedTuple):
    """Where a part of a file begins: after so many lines, and so many bytes of the next."""

    lines: int = 0
    columns: int = 0

    def after(self, content: bytes) -> "Place":
        if (last := content.rfind(b"\n")) < 0:
            return Place(self.lines, self.columns + len(content))
        return Place(self.lines + content.count(b"\n"), len(content) - last - 1)

    def before(self, content: bytes) -> "Place":
        """Of text that is put in front of the part, on the same line."""
        return Place(self.lines, self.columns - len(content))


def read_document(path: InputPath) -> Any:
    return parsed(path.read().removeprefix(BYTE_ORDER_MARK), str(path), Place())


def parsed(content: bytes, file: str, place: Place) -> Any:
    import jiter

    _refuse_too_many_values(content, file)
    try:
        # Python's own json writes a bare NaN, and so users' results hold them.
        return jiter.from_json(content, allow_inf_nan=True)
    except ValueError as error:
        # For a file in another encoding, that is the better message.
        decode(content, file, place.lines + 1)
        raise InputError(_explained(str(error), file, place)) from None


def _refuse_too_many_values(content: bytes, file: str) -> None:
    """Parsed JSON takes many times the memory of its text, so it is sized first."""
    most_brackets, advice = limits.JSON_BRACKETS_PER_ROW * limits.LOOSE_ROWS, limits.SPLIT_THE_FILE
    if len(content) > min(most_brackets, limits.CELLS):
        brackets = content.count(b"{") + content.count(b"[")
        limits.refuse_past(most_brackets, brackets, "objects and lists", file, advice)
        limits.refuse_past(limits.CELLS, content.count(b","), "values", file, advice)


def refuse_faulty_start(content: bytes, file: str, place: Place) -> None:
    """Of a document that goes on, and so may end too soon."""
    import jiter

    # Whatever follows a comma could be half of a number or of a letter.
    content = content[: content.rfind(b",") + 1]
    try:
        jiter.from_json(content, allow_inf_nan=True)
    except ValueError as error:
        if not str(error).startswith("EOF"):
            parsed(content, file, place)


def _explained(error: str, file: str, place: Place) -> str:
    cause, _, position = error.rpartition(" at line ")
    line, column = map(int, position.split(" column "))
    where = (
        f"{file}, line {place.lines + line}, column {max(1, column + (place.columns if line == 1 else 0))}"
    )
    if re.match("recursion limit|number out of range", cause):
        return f"{where}: the JSON is nested too deeply, or holds an endless number."
    if cause.startswith("EOF"):
        return f"{where}: this is not valid JSON (it ends too soon). Was the file cut off?"
    return f"{where}: this is not valid JSON ({cause})."


class Objects:
    """A list of JSON objects. `at` gives the place of one, by its index, to begin a message with."""

    def __init__(self, items: list[Any], at: Callable[[int], str]) -> None:
        self.items, self.at = items, at
        self.require(items, OBJECT, "this")

    def __len__(self) -> int:
        return len(self.items)

    @classmethod
    def numbered(cls, items: Any, file: str, noun: str, before: int = 0) -> Self:
        """`before` counts the objects of the list's earlier pieces."""
        if not isinstance(items, list):
            found = "none" if items is None else quoted(items)
            raise InputError(f"{file}: expected a list with an object for each {noun}; found {found}.")
        limits.refuse_past(limits.LOOSE_ROWS, len(items), "objects", file, limits.SPLIT_THE_FILE)
        return cls(items, lambda index: f"{file}, {noun} number {before + index + 1}")

    def has(self, key: str) -> bool:
        return any(map(is_not, map(dict.get, self.items, repeat(key)), repeat(None)))

    def column(self, keys: str, kind: Kind, optional: bool = False) -> list[Any]:
        """Each object's value under the first of these spellings that it has; if optional, perhaps None."""
        first, *others = keys.split()
        values, types = values_under(self.items, first)
        for key in others:
            if types == {NoneType}:
                values, types = values_under(self.items, key)
            elif NoneType in types:
                values = [
                    item.get(key) if v is None else v for v, item in zip(values, self.items, strict=True)
                ]
                types = set(map(type, values))
        if not types.issubset({*kind.types, NoneType} if optional else kind.types):
            if kind in (WHOLE, FLAG):
                # Tables that pass through pandas or MATLAB write 3 as 3.0.
                values = [int(v) if type(v) is float and v.is_integer() else v for v in values]
            self.require(values, kind, listed((f'"{key}"' for key in keys.split()), last="or"), optional)
        return values

    def require(self, values: Sequence[Any], kind: Kind, name: str, optional: bool = False) -> None:
        """`values` has one for each object."""
        types = {*kind.types, *(NoneType,) * optional}
        if not types.issuperset(map(type, values)):
            index = next(index for index, value in enumerate(values) if type(value) not in types)
            found = "none" if values[index] is None else quoted(values[index])
            raise InputError(f"{self.at(index)}: {name} must be {kind.described}; found {found}.")

    def indices(self, key: str, known: dict[Any, int], among: str) -> list[int]:
        """Follow references to other objects' ids."""
        references = self.column(key, NAME)
        try:
            return [known[reference] for reference in references]
        except KeyError as error:
            where = self.at(references.index(error.args[0]))
            raise InputError(
                f'{where}: "{key}" is {error.args[0]!r:.60}, which is not among {among}.'
            ) from None

    def index_by(self, values: Iterable[Any], name: str) -> dict[Any, int]:
        """Each object's index, by a value that must tell it from the others."""
        index_of: dict[Any, int] = {}
        for index, value in enumerate(values):
            if index_of.setdefault(value, index) != index:
                raise InputError(
                    f"{self.at(index)}: its {name} is the same as that of number {index_of[value] + 1}."
                )
        return index_of


def require_numbers(rows: Sequence[Any], width: int, described: str, at: Callable[[int], str]) -> None:
    """Each row must be a list of so many numbers."""

    def fit(some: Sequence[Any]) -> bool:
        return (
            {list}.issuperset(map(type, some))
            and {width}.issuperset(map(len, some))
            and {int, float}.issuperset(map(type, chain.from_iterable(some)))
        )

    if not fit(rows):
        index = next(index for index, row in enumerate(rows) if not fit([row]))
        raise InputError(f"{at(index)}: expected {described}; found {quoted(rows[index])}.")
