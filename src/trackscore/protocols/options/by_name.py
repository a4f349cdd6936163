"""An option's values for single trackers or sequences: `-1`, `bytetrack=1,yard=2` or `0,bytetrack:yard=3`."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.wording import quoted, suggestion

EVERYTHING = ""  # the name of the value that holds where no other does
# A value is a number, so the name runs up to the first `=` that is followed by a number and the entry's end.
_ENTRY = re.compile(r"\s*(?:((?:\\,|[^,])+)=)?([^,=]*)(?:,|$)", re.DOTALL)


@immutable_value
class ByName:
    """A name is a tracker's, a sequence's, or `TRACKER:SEQUENCE`, of which either half may be empty."""

    entries: tuple[tuple[str, Any], ...]

    def __str__(self) -> str:
        r"""
        >>> print(ByName((("", 0), ("a,b", -1))))
        0,a\,b=-1
        """
        escaped = ((name.replace(",", r"\,"), value) for name, value in self.entries)
        return ",".join(f"{name}={value}" if name else str(value) for name, value in escaped)

    def of(self, name: str) -> Any:
        entries = dict(self.entries)
        return entries.get(name, entries.get(EVERYTHING))

    def for_tracker(
        self, tracker: str, trackers: Collection[str], sequences: Collection[str], option: str
    ) -> "ByName":
        """The same values for one of the trackers, named by sequence alone."""
        own: dict[str, Any] = {}
        by_sequence: dict[str, Any] = {}
        by_both: dict[str, Any] = {}
        for name, value in self.entries:
            whose, where = _addressed(name, trackers, sequences, option)
            if whose == tracker:
                (by_both if where else own)[where] = value
            elif not whose:
                by_sequence[where] = value
        for where, value in by_sequence.items():
            if where and where not in by_both and own.get(EVERYTHING, value) != value:
                raise InputError(
                    f"{option} gives {own[EVERYTHING]} to the tracker {quoted(tracker)} and {value} to the sequence "
                    f"{quoted(where)}. Add a value for the two together, named {quoted(f'{tracker}:{where}')}."
                )
        return ByName(tuple((by_sequence | own | by_both).items()))


def one_or_by_name(parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A parser of one value, extended to text with names, to a dict, and to a list of these. The last value wins.

    >>> one_or_by_name(int)(["1", "conf=0.5=2", {"a": {"yard": 3}}]).entries
    (('', 1), ('conf=0.5', 2), ('a:yard', 3))
    """

    def parse_all(given: Any) -> Any:
        entries = {name: parse(value) for name, value in _entries(given)}
        if not entries:
            return parse(given)
        return entries[EVERYTHING] if list(entries) == [EVERYTHING] else ByName(tuple(entries.items()))

    return parse_all


def name_for(
    tracker: str | None, sequence: str | None, trackers: Collection[str], sequences: Collection[str]
) -> str:
    """The shortest name that means this tracker, this sequence, or both, and nothing else."""
    if tracker and not sequence and tracker not in sequences:
        return tracker
    if sequence and not tracker and sequence not in trackers:
        return sequence
    return f"{tracker or ''}:{sequence or ''}" if tracker or sequence else EVERYTHING


def _entries(given: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(given, Mapping):
        for name, value in given.items():
            if isinstance(value, Mapping):
                yield from ((f"{name}:{sequence}", each) for sequence, each in value.items())
            else:
                yield str(name), value
    elif isinstance(given, list | tuple):
        for each in given:
            yield from _entries(each)
    elif isinstance(given, str) and "=" in given:
        at = 0
        while at < len(given) and (entry := _ENTRY.match(given, at)):
            yield (entry[1] or EVERYTHING).replace(r"\,", ",").strip(), entry[2]
            at = entry.end()
        if at < len(given):
            yield EVERYTHING, given[at:]
    else:
        yield EVERYTHING, given


def _addressed(
    name: str, trackers: Collection[str], sequences: Collection[str], option: str
) -> tuple[str, str]:
    """The tracker and the sequence that a name stands for. An empty one means all."""
    if name == EVERYTHING:
        return "", ""
    if name in trackers and name in sequences and len(trackers) + len(sequences) > 2:
        raise InputError(
            f"{option}: {quoted(name)} is both a tracker and a sequence. Write {quoted(name + ':')} for the "
            f"tracker, or {quoted(':' + name)} for the sequence."
        )
    # Names may hold colons of their own.
    halves = [(name[:at], name[at + 1 :]) for at, letter in enumerate(name) if letter == ":"]
    for tracker, sequence in [(name, ""), ("", name), *halves]:
        if (not tracker or tracker in trackers) and (not sequence or sequence in sequences):
            return tracker, sequence
    unknown = next((after if before in trackers or not before else before for before, after in halves), name)
    raise InputError(
        f"{option}: there is no tracker or sequence {quoted(unknown)}. "
        f"{suggestion(unknown, [*trackers, *sequences])}"
    )
