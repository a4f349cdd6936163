"""`Choices`: the options that a user gave, as keywords or in a protocol file, parsed once."""

import os
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.files.paths import InputPath
from trackscore.immutable import immutable_value
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.options import OPTIONS, values
from trackscore.protocols.options.general import AUTO, BY_CLASS, SEQUENCES, is_seqmap
from trackscore.protocols.options.matching import SIMILARITY, THRESHOLD
from trackscore.protocols.plan import Plan
from trackscore.similarity.catalogue import MEASURES
from trackscore.wording import flag, quoted, suggestion

SCHEMA = 1


@immutable_value
class Choices:
    benchmark: str = AUTO
    values: Mapping[str, Any] = field(default_factory=dict)  # only those that were given
    files: tuple[Path, ...] = ()  # every file that they were read from
    protocol_file: str | None = None
    keywords: frozenset[str] = frozenset()  # the options that the caller gave, and not only a file

    @classmethod
    def of(cls, protocol: str | os.PathLike[str] | None = None, **options: Any) -> "Choices":
        """Options that are given, and not None, override those of a protocol file."""
        for name in options:
            if name not in OPTIONS:
                raise TypeError(f"There is no option {name!r}. {suggestion(name, OPTIONS)}")
        given = {name: value for name, value in options.items() if value is not None}
        return replace(
            _named(protocol or AUTO, "--protocol", ()).with_given(given, flag), keywords=frozenset(given)
        )

    def plan(self, benchmark: str | None = None, reason: str | None = None) -> Plan:
        """Defaults, then the benchmark's, then the user's. Until `auto` has picked a benchmark, it stands for plain."""
        chosen = BENCHMARKS[benchmark or ("plain" if self.benchmark == AUTO else self.benchmark)]
        resolved = {name: option.default for name, option in OPTIONS.items()}
        resolved |= {name: OPTIONS[name].parse(value) for name, value in chosen.defaults.items()}
        # Where two options imply different things, the first in the table decides, and the other is refused.
        for option in reversed(OPTIONS.values()):
            if option.name in self.values:
                resolved |= option.implies
        # A benchmark's own kind of distance takes --radius too.
        own = MEASURES.get(chosen.defaults.get(SIMILARITY.name, ""))
        if own and issubclass(own, MEASURES.get(resolved[SIMILARITY.name], own)):
            resolved[SIMILARITY.name] = own.name
        if isinstance(similarity := self.values.get(SIMILARITY.name), str):
            resolved[THRESHOLD.name] = chosen.threshold_by_similarity.get(
                similarity, resolved[THRESHOLD.name]
            )
        set_by_file = frozenset(self.values if self.protocol_file else ()) - self.keywords
        resolved |= self.values
        # A protocol file serves many inputs, and one class is scored apart already.
        if chosen.label and BY_CLASS.name in set_by_file:
            resolved[BY_CLASS.name] = False
        return Plan(chosen, resolved, self.protocol_file, reason, set_by_file)

    def with_given(self, given: Mapping[str, Any], naming: Callable[[str], str]) -> "Choices":
        parsed = {
            name: values.parsed(naming(name), OPTIONS[name].parse, each) for name, each in given.items()
        }
        seqmaps = [Path(given[SEQUENCES.name])] if is_seqmap(given.get(SEQUENCES.name)) else []
        return replace(self, values={**self.values, **parsed}, files=(*self.files, *seqmaps))


def _named(given: Any, where: str, within: tuple[Path, ...]) -> Choices:
    """`within` are the protocol files that extend this one."""
    if isinstance(given, str) and (name := given.strip().lower()) in (AUTO, *BENCHMARKS):
        return Choices(name)
    if isinstance(given, os.PathLike) or (isinstance(given, str) and given.lower().endswith(".toml")):
        return _from_file(within[-1].parent / given if within else Path(given), within)
    choices = suggestion(str(given), [AUTO, *BENCHMARKS])
    raise InputError(f"{where}: {quoted(given)} is neither a protocol nor a .toml file. {choices}")


def _from_file(path: Path, within: tuple[Path, ...]) -> Choices:
    import tomllib

    try:
        options = tomllib.loads(InputPath.at(path).text())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if any(path.samefile(other) for other in within):
        raise InputError(f"{path}: the protocol extends itself.")
    _refuse_other_schema(options.pop("schema", None), path)
    known = ["extends", *(name for name, option in OPTIONS.items() if option.in_files)]
    for name in options:
        if name not in known:
            raise InputError(f"{path}: there is no option {quoted(name)}. {suggestion(name, known)}")
    base = _named(options.pop("extends", AUTO), f"{path}: extends", (*within, path))
    # A seqmap is found from the protocol file, so that the two can move together.
    if isinstance(seqmap := options.get(SEQUENCES.name), str) and is_seqmap(str(path.parent / seqmap)):
        options[SEQUENCES.name] = path.parent / seqmap
    choices = base.with_given(options, lambda name: f"{path}: {name}")
    return replace(choices, files=(*choices.files, path), protocol_file=path.name)


def _refuse_other_schema(schema: Any, path: Path) -> None:
    if type(schema) is int and schema == SCHEMA:
        return
    found = "has none" if schema is None else f"has {schema!r:.40}"
    if type(schema) is int and schema > SCHEMA:
        found += ", which needs a newer trackscore"
    raise InputError(f"{path}: a protocol file needs the line 'schema = {SCHEMA}'; this one {found}.")
