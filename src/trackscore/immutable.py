"""Frozen dataclasses that are quick to define and to make, since the command defines some 200 at every start.

`dataclass` compiles up to six methods for each class. These compile only `__init__`, and leave it to mypy to hold that
no field is assigned later. What users are handed, such as `Result`, is a real frozen dataclass.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def immutable(cls: type[_T]) -> type[_T]:
    """Each instance is equal only to itself, as suits one that holds arrays."""
    # Without a docstring, `dataclass` would work out the signature to make one.
    cls.__doc__ = cls.__doc__ or cls.__name__
    made: Any = dataclass(cls, eq=False, repr=False)
    if "__repr__" not in vars(cls):
        made.__repr__ = _repr
    return made


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable_value(cls: type[_T]) -> type[_T]:
    """Instances with equal fields are equal, and can be keys.

    >>> @immutable_value
    ... class Size:
    ...     width: int
    >>> Size(3), Size(3) in {Size(3)}, Size(3) == Size(4)
    (Size(width=3), True, False)
    """
    made: Any = immutable(cls)
    key = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: key(self) == key(other) if type(self) is type(other) else NotImplemented
    made.__hash__ = lambda self: hash(key(self))
    return made


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
