"""Telling trackers apart, and giving each a name."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.run_folders import RunSearch
from trackscore.evaluation.run_names import given_names, is_numbered, names_a_seed, told_apart
from trackscore.formats.discovery.folders import normal
from trackscore.formats.discovery.layouts import layouts
from trackscore.formats.discovery.sequences import SequenceSources, is_columns, is_known_object, is_path
from trackscore.formats.discovery.sources import Source
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.tracks.api import Tracks
from trackscore.wording import counted, listed, quoted


@immutable_value
class TrackerInput:
    sources: dict[str, Source]  # by the name of the ground truth's sequence
    warnings: list[InputWarning]  # on how its sequences pair with those of the ground truth
    own_names: list[str]  # what it calls its one sequence, which may tell the benchmark
    paths: list[Path]  # all its files, scored or not


@immutable_value
class Renamed:
    """The command's trackers, with what was typed after --names."""

    trackers: Sequence[Any]
    names: str


def named_trackers(
    given: Sequence[Any], gt: SequenceSources, options: ReadOptions, find: Callable[[Any], SequenceSources]
) -> dict[str, SequenceSources]:
    """Each argument is a tracker or a folder of them. A lone argument may be a list of these, or a dict by name."""
    if len(given) == 1 and isinstance(given[0], Renamed):
        return _renamed(named_trackers(given[0].trackers, gt, options, find), given[0].names)
    search = RunSearch(gt, find)

    def runs_in(held: Any) -> dict[tuple[str, ...], SequenceSources]:
        return search.runs(held) if is_path(held) else {(): find(held)}

    if len(given) == 1 and isinstance(given[0], Mapping) and _may_name_trackers(given[0], gt, options):
        named = {
            "/".join([str(name), *below]): (held, side)
            for name, held in given[0].items()
            for below, side in runs_in(held).items()
        }
        if gt.lone or any(_is_whole_run(gt, *each) for each in named.values()):
            return {name: side for name, (_, side) in named.items()}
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
    trails, least, sides = [], [], []
    for each, name in zip(given, unnamed, strict=True):
        for below, side in runs_in(each).items():
            trails.append([*_trail(each), *below] if is_path(each) else [name])
            least.append(len(below))
            sides.append(side)
    # A seed that is scored alone will stand in a table beside other variants' seeds.
    last = trails[0][-1] if trails[0] else ""
    if len(sides) == 1 and is_numbered(last) and names_a_seed(last) and len(Path(given[0]).parts) > 1:
        least = [2]
    return dict(zip(told_apart(trails, least), sides, strict=True))


def _renamed(trackers: Mapping[str, SequenceSources], typed: str) -> dict[str, SequenceSources]:
    names = given_names(typed, "--names")
    if len(names) != len(trackers):
        raise InputError(
            f"--names has {counted(len(names), 'name')} for {counted(len(trackers), 'tracker')}: "
            f"{listed(trackers, 20)}. Give one for each, and write \\, for a comma within a name."
        )
    if twice := [name for at, name in enumerate(names) if name in names[:at]]:
        raise InputError(f"--names has {quoted(twice[0])} twice. Give each tracker a name of its own.")
    return dict(zip(names, trackers.values(), strict=True))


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
