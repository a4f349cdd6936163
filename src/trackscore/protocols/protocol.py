"""`Protocol`: the options that can change a score, checked once, whether from keywords or from a TOML file."""

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.reading import Reading
from trackscore.formats.roles import parse_columns
from trackscore.metrics.catalogue import DEFAULT_METRICS, families_named
from trackscore.metrics.family import Family
from trackscore.protocols import values
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.regions import Region, parse_regions
from trackscore.protocols.values import FrameRange
from trackscore.similarity.poses import Sigma
from trackscore.tracks.boxes import LAYOUTS, Layout
from trackscore.tracks.duplicates import DUPLICATES, Duplicates
from trackscore.wording import flag, quoted, suggestion

SCHEMA = 1
AUTO = "auto"
SIMILARITIES = ("iou", "mask-iou", "oks", "distance", "iou3d")

OPTIONS: dict[str, Callable[[Any], Any]] = {
    "metrics": lambda given: tuple(name.lower() for name in values.names(given)),
    "threshold": values.threshold,
    "frames": values.frames,
    "min_score": values.number,
    "min_visibility": values.fraction,
    "region": parse_regions,
    "ignore_region": parse_regions,
    "by_class": values.switch,
    "sequences": values.sequences,
    "missing": values.one_of("error", "empty", "skip"),
    "gt_boxes": values.one_of(*LAYOUTS),
    "pred_boxes": values.one_of(*LAYOUTS),
    "pred_frame_offset": values.offset,
    "pred_scale": values.scale,
    "image_size": values.size,
    "columns": parse_columns,
    "duplicates": values.one_of(*DUPLICATES),
    "similarity": lambda given: given if callable(given) else values.one_of(*SIMILARITIES)(given),
    "radius": values.positive,
    "sigma": values.sigma,
    "nodes": values.names,
    "identities": values.one_of("sequence", "global", "named"),
}


@dataclass(frozen=True)
class Protocol:
    benchmark: str = AUTO
    file: str | None = None
    metrics: tuple[str, ...] = DEFAULT_METRICS
    metrics_chosen: bool = False  # by the user, so that a benchmark adds none of its own
    threshold: float = 0.5
    frames: FrameRange | Literal["labelled"] | None = None
    min_score: float | None = None
    min_visibility: float | None = None
    region: tuple[Region, ...] = ()
    ignore_region: tuple[Region, ...] = ()
    by_class: bool = False
    sequences: tuple[str, ...] | None = None
    missing: Literal["error", "empty", "skip"] = "error"
    gt_boxes: Layout | None = None
    pred_boxes: Layout | None = None
    pred_frame_offset: int = 0
    pred_scale: tuple[float, float] | Literal["image"] | None = None
    image_size: tuple[float, float] | None = None
    columns: tuple[tuple[str, str], ...] = ()
    duplicates: Duplicates = "error"
    similarity: str | Callable[[Any, Any], Any] | None = None  # None for the usual one of the shapes
    radius: float | None = None
    sigma: Sigma | None = None
    nodes: tuple[str, ...] | None = None
    identities: Literal["sequence", "global", "named"] = "sequence"

    @classmethod
    def of(cls, protocol: str | os.PathLike[str] | None = None, **options: Any) -> "Protocol":
        """Options that are given, and not None, override those of a protocol file."""
        for name in options:
            if name not in OPTIONS:
                raise TypeError(f"There is no option {name!r}. {suggestion(name, ['protocol', *OPTIONS])}")
        made = _named(protocol or AUTO, "--protocol", ())._with(options, flag)
        made.families()
        return made

    def families(self) -> tuple[Family[Any], ...]:
        return families_named(self.metrics, self.threshold)

    @property
    def reading(self) -> Reading:
        return Reading(
            self.columns, self.duplicates, self.similarity == "mask-iou", self.similarity == "iou3d"
        )

    @property
    def labelled_only(self) -> bool:
        """Whether frames without ground truth are left out."""
        return self.frames == "labelled" or (
            self.benchmark != AUTO and BENCHMARKS[self.benchmark].labelled_only
        )

    def _with(self, options: Mapping[str, Any], naming: Callable[[str], str]) -> "Protocol":
        given = {name: value for name, value in options.items() if value is not None}
        parsed = {name: values.parsed(naming(name), OPTIONS[name], value) for name, value in given.items()}
        return replace(self, **parsed, metrics_chosen=self.metrics_chosen or "metrics" in parsed)


def _named(given: Any, where: str, within: tuple[Path, ...]) -> Protocol:
    """`within` are the protocol files that extend this one."""
    if isinstance(given, str) and (name := given.strip().lower()) in (AUTO, *BENCHMARKS):
        return Protocol(name)
    if isinstance(given, os.PathLike) or (isinstance(given, str) and given.lower().endswith(".toml")):
        return _from_file(within[-1].parent / given if within else Path(given), within)
    choices = suggestion(str(given), [AUTO, *BENCHMARKS])
    raise InputError(f"{where}: {quoted(given)} is neither a protocol nor a .toml file. {choices}")


def _from_file(path: Path, within: tuple[Path, ...]) -> Protocol:
    try:
        options = tomllib.loads(Entry.at(path).text())
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}.") from None
    if any(path.samefile(other) for other in within):
        raise InputError(f"{path}: the protocol extends itself.")
    schema = options.pop("schema", None)
    if type(schema) is not int or schema != SCHEMA:
        newer = ", which needs a newer trackscore" * (type(schema) is int and schema > SCHEMA)
        found = "has none" if schema is None else f"has {schema!r:.40}{newer}"
        raise InputError(f"{path}: a protocol file needs the line 'schema = {SCHEMA}'; this one {found}.")
    for name in options:
        if name not in ("extends", *OPTIONS):
            raise InputError(
                f"{path}: there is no option {quoted(name)}. {suggestion(name, ['extends', *OPTIONS])}"
            )
    base = _named(options.pop("extends", AUTO), f"{path}: extends", (*within, path))
    # A seqmap is found from the protocol file, so that the two can move together.
    if isinstance(options.get("sequences"), str) and values.is_seqmap(
        str(path.parent / options["sequences"])
    ):
        options["sequences"] = path.parent / options["sequences"]
    return replace(base._with(options, lambda name: f"{path}: {name}"), file=path.name)
