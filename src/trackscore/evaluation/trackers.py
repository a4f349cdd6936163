"""Telling trackers apart, and giving each a name."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.discovery import Found, is_columns, is_path, is_project
from trackscore.tracks.api import Tracks


def named_trackers(given: Sequence[Any], gt: Found) -> dict[str, Any]:
    """Each argument is one tracker, or else a lone argument is a list of trackers or a dict of them by name."""
    if len(given) == 1 and isinstance(given[0], Mapping) and _holds_trackers(given[0], gt):
        return {str(name): tracker for name, tracker in given[0].items()}
    if len(given) == 1 and isinstance(given[0], list | tuple) and given[0] and _is_tracker(given[0][0]):
        given = given[0]
    if not given:
        raise InputError("Give at least one tracker's predictions to score.")
    unnamed = ["tracker"] if len(given) == 1 else [f"tracker-{at + 1}" for at in range(len(given))]
    trails = [_trail(each) if is_path(each) else [name] for each, name in zip(given, unnamed, strict=True)]
    return dict(zip(_told_apart(trails), given, strict=True))


def _holds_trackers(given: Mapping[Any, Any], gt: Found) -> bool:
    """A dict's keys name sequences, unless they cannot."""
    if not given or is_columns(given) or any(str(name) in gt.sources for name in given):
        return False
    if gt.lone:
        return True
    return all(isinstance(held, Mapping) or _holds_many(held) for held in given.values())


def _holds_many(held: Any) -> bool:
    """Whether it can: so do TAO's JSON and a table with a camera column."""
    if is_path(held):
        return os.path.isdir(held) or Path(held).suffix.lower() in (
            ".zip",
            ".slp",
            ".json",
            ".csv",
            ".tsv",
            ".parquet",
        )
    return is_project(held) or hasattr(held, "columns")


def _is_tracker(item: Any) -> bool:
    """Rather than one row of a table."""
    if isinstance(item, Mapping):
        return not is_columns(item)
    return (
        is_path(item) or is_project(item) or isinstance(item, Tracks) or len(getattr(item, "shape", ())) == 2
    )


def _trail(given: str | os.PathLike[str]) -> list[str]:
    """A path's parts, without those that say nothing about the tracker."""
    path = Path(os.path.abspath(given))
    parts = [*path.parent.parts[1:], path.name if os.path.isdir(path) else path.stem]
    generic = parts[-1] in ("data", "labels") and len(parts) > 1 and os.path.isdir(path)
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
