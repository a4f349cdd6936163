"""What a user says about a table's columns: which role each of some names has, or all the roles in order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from trackscore.errors import InputError
from trackscore.formats.tables.nodes import node_column
from trackscore.formats.tables.roles import SKIP, SPELLINGS, chosen_roles, role_of
from trackscore.immutable import immutable_value
from trackscore.wording import quoted, suggestion

GivenColumns: TypeAlias = str | Mapping[str, str] | Sequence[str | None]

_FORMS = "write role=column, as in frame=t,id=animal, or the roles in order, as in frame,_,id,x,y"


@immutable_value
class ColumnChoice:
    """At most one of the two is given."""

    named: tuple[tuple[str, str], ...] = ()  # (role, the name of its column)
    order: tuple[str, ...] = ()  # stands in for the header

    def __bool__(self) -> bool:
        return bool(self.named or self.order)

    def __str__(self) -> str:
        return ",".join(self.order or (f"{role}={name}" for role, name in self.named))

    def over(self, shared: "ColumnChoice") -> "ColumnChoice":
        """One side's choice, completed by the choice for both sides."""
        if not self.named:
            return self or shared
        taken = {name.lower() for _, name in self.named}
        kept = {role: name for role, name in shared.named if name.lower() not in taken}
        return ColumnChoice(tuple(sorted((kept | dict(self.named)).items())))


def parse_columns(given: Any, option: str = "--columns") -> ColumnChoice:
    """
    >>> parse_columns("frame=t, x=links").named, parse_columns(["frame", None, "id", "x", "y"]).order
    ((('frame', 't'), ('left', 'links')), ('frame', '_', 'id', 'x', 'y'))
    """
    if isinstance(given, ColumnChoice):
        return given
    if isinstance(given, Mapping):
        return _named(given.items(), option)
    # A set has no order.
    if not isinstance(given, str | list | tuple):
        raise InputError(f"{option}: {_FORMS}; not {quoted(given)}.")
    items = given.split(",") if isinstance(given, str) else [SKIP if i is None else str(i) for i in given]
    if any("=" in item for item in items):
        return _named((item.partition("=")[::2] for item in items), option)
    return _in_order([item.strip() for item in items], option)


def refuse_unused_choice(choice: ColumnChoice, headers: Collection[Sequence[str]], option: str) -> None:
    """`headers` are those of the tables that the choice was for. Each name must be in one of them."""
    if choice.order and not headers:
        raise InputError(f"{option} {choice}: the input is not a plain table, so leave the option out.")
    for role, name in choice.named:
        if not any(chosen_roles(header, ((role, name),)) for header in headers):
            names = dict.fromkeys(each for header in sorted(map(tuple, headers)) for each in header if each)
            hint = (
                suggestion(name, names)
                if names
                else "No input has named columns, so leave the option out, or give the roles in order, as in "
                f"{option} frame,id,left,top,width,height."
            )
            raise InputError(f"{option} {role}={name}: no table has a column {quoted(name)}. {hint}")


def _named(pairs: Iterable[Sequence[Any]], option: str) -> ColumnChoice:
    chosen = {}
    for key, name in pairs:
        if not str(name).strip():
            raise InputError(f"{option}: {_FORMS}; not {quoted(key)}.")
        if (role := role_of(str(key))) is None:
            raise InputError(
                f"{option}: write role=column; there is no role {quoted(key)}. {suggestion(str(key), SPELLINGS)}"
            )
        chosen[role] = str(name).strip()
    return ColumnChoice(tuple(sorted(chosen.items())))


def _in_order(names: list[str], option: str) -> ColumnChoice:
    seen = set()
    for name in names:
        if name == SKIP:
            continue
        meaning = role_of(name) or node_column(name)
        if meaning is None:
            raise InputError(
                f"{option}: {_FORMS}; there is no role {quoted(name)}. {suggestion(name, SPELLINGS)}"
            )
        if meaning in seen:
            raise InputError(f"{option}: {quoted(name)} repeats a role. Write {SKIP} for a column to skip.")
        seen.add(meaning)
    if names and "frame" not in seen:
        raise InputError(f"{option}: {_FORMS}; {quoted(','.join(names))} has no frame.")
    return ColumnChoice(order=tuple(names))
