"""Telling trackers apart, and giving each a name."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from trackscore.errors import InputError, InputWarning
from trackscore.formats.discovery.folders import normal
from trackscore.formats.discovery.layouts import layouts
from trackscore.formats.discovery.sequences import SequenceSources, is_columns, is_known_object, is_path
from trackscore.formats.discovery.sources import Source
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.api import Tracks


@dataclass(frozen=True)
class TrackerInput:
    sources: dict[str, Source]  # by the name of the ground truth's sequence
    warnings: list[InputWarning]  # on how its sequences pair with those of the ground truth
    own_names: list[str]  # what it calls its one sequence, which may tell the benchmark
    paths: list[Path]  # all its files, scored or not


def named_trackers(
    given: Sequence[Any], gt: SequenceSources, options: ReadOptions, find: Callable[[Any], SequenceSources]
) -> dict[str, SequenceSources]:
    """Each argument is one tracker, or else a lone argument is a list of trackers or a dict of them by name."""
    if len(given) == 1 and isinstance(given[0], Mapping) and _may_name_trackers(given[0], gt, options):
        side = {str(name): find(held) for name, held in given[0].items()}
        if gt.lone or any(map(partial(_is_whole_run, gt), given[0].values(), side.values())):
            return side
    if (
        len(given) == 1
        and isinstance(given[0], list | tuple)
        and given[0]
        and _is_tracker(given[0][0], options)
    ):
        given = given[0]
    if not given:
        raise InputError("Give at least one tracker's predictions to score.")
    unnamed = ["tracker"] if len(given) == 1 else [f"tracker-{at + 1}" for at in range(len(given))]
    trails = [_trail(each) if is_path(each) else [name] for each, name in zip(given, unnamed, strict=True)]
    return dict(zip(_told_apart(trails), map(find, given), strict=True))


def _may_name_trackers(given: Mapping[Any, Any], gt: SequenceSources, options: ReadOptions) -> bool:
    """A dict's keys name sequences, unless they cannot."""
    names_a_sequence = any(normal(str(name)) in gt.sources for name in given)
    return bool(given) and not (is_columns(given, options) or names_a_sequence)


def _is_whole_run(gt: SequenceSources, held: Any, side: SequenceSources) -> bool:
    """Whether a dict's value is a tracker's whole output, and not one sequence under a name that is mistyped."""
    if not side.lone or not gt.sources.keys().isdisjoint(side.sources):
        return True
    return len(gt.sources) == 1 and not isinstance(held, Tracks)


def _is_tracker(item: Any, options: ReadOptions) -> bool:
    """Whether a list item is a whole tracker's output, and not one row of a table."""
    if isinstance(item, Mapping):
        return not is_columns(item, options)
    return (
        is_path(item)
        or is_known_object(item)
        or isinstance(item, Tracks)
        or len(getattr(item, "shape", ())) == 2
    )


def _trail(given: str | os.PathLike[str]) -> list[str]:
    """A path's parts, without those that say nothing about the tracker."""
    path = Path(os.path.abspath(given))
    parts = [*path.parent.parts[1:], path.name if os.path.isdir(path) else path.stem]
    generic = parts[-1] in layouts().run_folders and len(parts) > 1 and os.path.isdir(path)
    return parts[:-1] if generic else parts


def _told_apart(trails: list[list[str]]) -> list[str]:
    """
    >>> _told_apart([["x", "a", "out"], ["x", "b", "out"], ["c"], ["c"]])
    ['a/out', 'b/out', 'c', 'c (2)']
    """
    names = []
    for trail in trails:
        others = [other for other in trails if other != trail]
        depth = next(
            (n for n in range(1, len(trail)) if all(o[-n:] != trail[-n:] for o in others)), len(trail)
        )
        names.append("/".join(trail[-depth:]))
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        while names[at] in names[:at]:
            seen[name] += 1
            names[at] = f"{name} ({seen[name] + 1})"
    return names
