"""The table of metric families, and look-ups of families and fields by name."""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pkgutil import resolve_name
from typing import Any

from trackscore.errors import ChoiceError, InputError
from trackscore.metrics.family import Family, Field
from trackscore.metrics.hota import USUAL_ALPHAS
from trackscore.wording import listed, quoted, suggestion

# By its name, the module and the class of each. A family is imported when it is first asked for.
FAMILIES = {
    "hota": "trackscore.metrics.hota:Hota",
    "clear": "trackscore.metrics.clear:Clear",
    "identity": "trackscore.metrics.identity:Identity",
    "detection": "trackscore.metrics.detection:Detection",
    "hota-paper": "trackscore.metrics.hota_paper:HotaPaper",
    "vace": "trackscore.metrics.vace:Vace",
    "local": "trackscore.metrics.local.family:Local",
    "ideucl": "trackscore.metrics.ideucl:IdEucl",
    "track-map": "trackscore.metrics.track_map.family:TrackMap",
    "teta": "trackscore.metrics.teta.family:Teta",
    "amota": "trackscore.metrics.amota.family:Amota",
    "samota": "trackscore.metrics.samota.family:Samota",
    "motp": "trackscore.metrics.motp:Motp",
    "jf": "trackscore.metrics.jf.family:JAndF",
    "ospa": "trackscore.metrics.distances.ospa:Ospa",
    "gospa": "trackscore.metrics.distances.gospa:Gospa",
    "ospa2": "trackscore.metrics.distances.ospa2:Ospa2",
    "tgospa": "trackscore.metrics.distances.tgospa:Tgospa",
    "count": "trackscore.metrics.sizes:Sizes",
}
_SIZES = "count"
DEFAULT_METRICS = ("hota", "clear", "identity")
ANALYSED_METRICS = (*DEFAULT_METRICS, "detection")  # explanations, comparisons and sweeps always need these

# What tables call a field, where the field's own name is needlessly long.
SHORT_NAMES = {"CLR_FP": "FP", "CLR_FN": "FN"}


def family_class(name: str) -> type[Family[Any]]:
    return resolve_name(FAMILIES[name])


def declared_fields() -> Iterator[Field]:
    """Those of the usual families first, so that a search for one of them imports no other."""
    for name in dict.fromkeys([*DEFAULT_METRICS, _SIZES, *FAMILIES]):
        yield from family_class(name).fields


@lru_cache(maxsize=64)
def families_named(
    names: tuple[str, ...],
    threshold: float,
    alphas: tuple[float, ...] = USUAL_ALPHAS,
    defaults: tuple[str, ...] = (),
) -> tuple[Family[Any], ...]:
    """The families in the order of the table. The counts are always among them.

    Each name is followed by its parameters, as in "ospa:c=0.5:p=1". `defaults` are written likewise.
    """
    usual = dict(_requests(defaults))
    found: dict[tuple[str, str], Family[Any]] = {}
    for name, settings in _requests([*names, _SIZES]):
        family = _configured(
            family_class(name), usual.get(name, {}) | settings, {"threshold": threshold, "alphas": alphas}
        )
        if found.setdefault((name, family.suffix), family) != family:
            raise InputError(f"--metrics: {name} is given twice with different parameters. Score each apart.")
    _refuse_shared_names(found.values())
    return tuple(family for name in FAMILIES for family in found.values() if family.name == name)


def with_analysed(names: tuple[str, ...]) -> tuple[str, ...]:
    """
    >>> with_analysed(("vace", "hota"))
    ('hota', 'clear', 'identity', 'detection', 'vace')
    >>> with_analysed(("clear:matching=motmetrics",))
    ('hota', 'clear:matching=motmetrics', 'identity', 'detection')
    """
    as_given = {name.partition(":")[0].strip(): name for name in names}
    return tuple(dict.fromkeys((*(as_given.get(name, name) for name in ANALYSED_METRICS), *names)))


def field_named(name: str, families: Iterable[Family[Any]] = ()) -> Field:
    """A field by its name or its short name, in any case, and with any suffix such as "@10".

    A name that several families use means the field of the one among `families`, or else of the first.
    """
    stem, at, suffix = name.lower().partition("@")
    stem = next((known.lower() for known, short in SHORT_NAMES.items() if short.lower() == stem), stem)
    fields = chain((each for family in families for each in family.fields), declared_fields())
    field = next((each for each in fields if each.name.lower() == stem), None)
    if field is None:
        known = dict.fromkeys(each.name for family in FAMILIES for each in family_class(family).fields)
        raise ChoiceError(f"There is no field {quoted(name)}. {suggestion(name.partition('@')[0], known)}")
    return dataclasses.replace(field, name=field.name + at + suffix)


def reported_field(name: str, families: Sequence[Family[Any]]) -> Field:
    """A field that one of these families reports."""
    reported = [each.name for family in families for each in family.reported()]
    refuse_if_at_best(name, reported)
    field = field_named(name, families)
    if field.name not in reported:
        raise why_absent(field, reported)
    return field


def fields_named(names: Iterable[str], families: Sequence[Family[Any]]) -> list[Field]:
    """As --fields takes them: fields, every field of a family, or "all"."""
    fields: list[Field] = []
    for name in names:
        # A name that is both, such as "hota", is far more likely to mean the field.
        whole = [
            each
            for each in families
            if name.lower() == "all" or (name == each.name and not _is_field(name.upper()))
        ]
        try:
            fields += [field for family in whole for field in family.reported()] or [
                reported_field(name, families)
            ]
        except ChoiceError as error:
            raise InputError(f"--fields: {error}") from None
    return list(dict.fromkeys(fields))


def refuse_if_at_best(name: str, reported: Collection[str]) -> None:
    """Papers on driving write MOTA and IDS for MOTA_best and IDS_best. Here they would be CLEAR's MOTA, and IDs."""
    at_best = next((each for each in reported if each.lower() == f"{name.lower()}_best"), None)
    if at_best and name not in reported and ("MOTA" not in reported or name.lower() == "ids"):
        raise ChoiceError(
            f"There is no {name}. Did you mean {at_best}, which is taken at the best score threshold?"
        )


def why_absent(field: Field, reported: Iterable[str]) -> ChoiceError:
    stem = field.name.partition("@")[0]
    if kin := [name for name in reported if name.partition("@")[0] == stem]:
        return ChoiceError(f"There is no {field.name}. Did you mean {listed(kin, last='or')}?")
    families = [name for name in FAMILIES if any(each.name == stem for each in family_class(name).fields)]
    return ChoiceError(f"{field.name} needs {listed(families, last='or')} among the --metrics.")


def _is_field(name: str) -> bool:
    return any(field.name == name for field in declared_fields())


def _refuse_shared_names(families: Iterable[Family[Any]]) -> None:
    owners: dict[str, str] = {}
    for family in families:
        for field in family.fields:
            if (other := owners.setdefault(field.name, family.name)) != family.name:
                raise InputError(
                    f"--metrics: {other} and {family.name} each have a field {field.name}, with different meanings. "
                    "Score each apart."
                )


def _requests(names: Iterable[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each family's name and settings. "local:horizon=1,5" and "local:horizon=1:horizon=5" both ask twice."""
    name, settings = "", dict[str, str]()
    for given in names:
        head, *parts = (part.strip() for part in given.split(":"))
        repeatable = family_class(name).repeatable if name else None
        if repeatable and head.replace("_", "-") not in FAMILIES and (head[:1].isdigit() or head == "inf"):
            parts, settings = (
                [f"{repeatable}={head}", *parts],
                {k: v for k, v in settings.items() if k != repeatable},
            )
        else:
            name, settings = head.replace("_", "-"), {}
            if name not in FAMILIES:
                hint = (
                    "Parameters follow colons, as in ospa:c=0.5:p=1."
                    if "=" in name
                    else suggestion(name, FAMILIES)
                )
                raise InputError(f"--metrics: there is no family {quoted(head)}. {hint}")
        for key, _, value in (part.partition("=") for part in parts):
            if key.strip() in settings:
                yield name, dict(settings)
            settings[key.strip()] = value.strip()
        yield name, dict(settings)


def _configured(family: Any, settings: dict[str, str], common: dict[str, Any]) -> Family[Any]:
    """`common` are the options that any family takes by having an attribute of their name."""
    usage = f"Write it like {family.example}." if family.parameters else "It takes no parameters."
    parsed: dict[str, Any] = {}
    for key, text in settings.items():
        if key not in family.parameters:
            raise InputError(f"--metrics: {family.name} has no parameter {quoted(key)}. {usage}")
        try:
            parsed[key] = family.parameters[key](text)
        except ValueError as error:
            raise InputError(
                f"--metrics: {key} of {family.name} must be {error}, not {quoted(text)}. {usage}"
            ) from None
    declared = dataclasses.fields(family)
    if lacking := [
        each.name for each in declared if each.default is dataclasses.MISSING and each.name not in parsed
    ]:
        raise InputError(f"--metrics: {family.name} needs {listed(lacking)}; there is no default. {usage}")
    parsed |= {each.name: common[each.name] for each in declared if each.name in common}
    return family(**parsed)
