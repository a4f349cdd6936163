"""The plain data in a pickle: numbers, text, lists, tuples, dicts, and NumPy's scalars and arrays of those.

A pickle is a program, and the `pickle` module would run it. Here its instructions are only parsed. The names of
functions stay text: none is imported, looked up or called.
"""

import pickletools
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from trackscore.wording import quoted

_LITERAL = re.compile(r"(SHORT_)?(BIN)?(INT|LONG|FLOAT|STRING|UNICODE|BYTES)[1248]?")
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_TUPLE_SIZES = {"EMPTY_TUPLE": 0, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_SCALAR_TYPE = re.compile(r"[fiu][1248]|U[0-9]{1,3}")
_SCALAR_BYTES = 4000
_NUMPY = re.compile(r"numpy(?:\._?core\.multiarray)? (dtype|ndarray|scalar|_reconstruct)")


class NotPlainDataError(ValueError):
    """The pickle asks for code to be run. The message says which."""


@dataclass
class _Described:
    """What a pickle says of a NumPy type or array: how to make it, and then what to fill it with."""

    arguments: Any
    state: Any = None


def plain_data(pickled: bytes) -> Any:
    machine = _Machine()
    for opcode, argument, _ in pickletools.genops(pickled):
        machine.step(opcode.name, argument)
    data = machine.stack.pop()
    return _array(data) if isinstance(data, _Described) else data


def is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)


class _Machine:
    def __init__(self) -> None:
        self.stack: list[Any] = []
        self._marks: list[int] = []
        self._memo: dict[int, Any] = {}

    def step(self, opcode: str, argument: Any) -> None:
        stack = self.stack
        match opcode:
            case "PROTO" | "FRAME" | "STOP":
                pass
            case "MARK":
                self._marks.append(len(stack))
            case "PUT" | "BINPUT" | "LONG_BINPUT" | "MEMOIZE":
                self._memo[len(self._memo) if argument is None else argument] = stack[-1]
            case "GET" | "BINGET" | "LONG_BINGET":
                stack.append(self._memo[argument])
            case "LIST" | "EMPTY_LIST":
                stack.append(self._marked() if opcode == "LIST" else [])
            case "APPEND" | "APPENDS":
                items = self._last(1) if opcode == "APPEND" else self._marked()
                list.extend(stack[-1], items)
            case "TUPLE":
                stack.append(tuple(self._marked()))
            case "DICT" | "EMPTY_DICT":
                stack.append(_paired(self._marked() if opcode == "DICT" else []))
            case "SETITEM" | "SETITEMS":
                items = self._last(2) if opcode == "SETITEM" else self._marked()
                dict.update(stack[-1], _paired(items))
            case "GLOBAL" | "STACK_GLOBAL":
                stack.append(_known_name(argument or " ".join(self._last(2))))
            case "REDUCE":
                stack.append(_described(*self._last(2)))
            case "BUILD" if isinstance(stack[-2], _Described):
                [stack[-1].state] = self._last(1)
            case _ if opcode in _TUPLE_SIZES:
                stack.append(tuple(self._last(_TUPLE_SIZES[opcode])))
            case _ if opcode in _CONSTANTS or _LITERAL.fullmatch(opcode):
                stack.append(_CONSTANTS.get(opcode, argument))
            case _:
                raise NotPlainDataError(f"the instruction {opcode}")

    def _last(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def _marked(self) -> list[Any]:
        return self._last(len(self.stack) - self._marks.pop())


def _paired(items: list[Any]) -> dict[Any, Any]:
    # Hashing nested tuples that share their parts takes exponential time.
    if not all(map(is_scalar, items[::2])):
        raise NotPlainDataError("a dict with keys that are neither text nor numbers")
    return dict(zip(items[::2], items[1::2], strict=True))


def _known_name(name: str) -> str:
    if name == "_codecs encode":
        return "bytes"
    if known := _NUMPY.fullmatch(name):
        return known[1]
    raise NotPlainDataError(quoted(name.replace(" ", ".")))


def _described(name: str, arguments: tuple[Any, ...]) -> Any:
    if name == "bytes":
        if len(arguments[0]) > _SCALAR_BYTES:
            raise NotPlainDataError("more bytes than a number or a name takes")
        return str.encode(arguments[0], "latin-1")
    if name != "scalar":
        return _Described(arguments)
    dtype, content = arguments
    code = dtype.arguments[0] if isinstance(dtype.arguments[0], str) else ""
    if not _SCALAR_TYPE.fullmatch(code):
        raise NotPlainDataError("a NumPy value that is neither text nor a number")
    return np.frombuffer(content, (">" if dtype.state[1] == ">" else "<") + code).item()


def _array(described: _Described) -> Any:
    _, shape, _, _, items = described.state
    if not isinstance(items, list) or not all(map(is_scalar, items)):
        raise NotPlainDataError("an array of other things than text and numbers")
    # NumPy lists objects in row order, however they lay in memory.
    return np.array(items, dtype=object).reshape(shape)
