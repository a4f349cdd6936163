"""Which of one run's switches another run fixed, and which it introduced."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.study import Part
from trackscore.analysis.tables import PLACE, gathered, named, own_frames, video_of

# Interpolation and smoothing move a switch without curing it. So two switches of one object are the same if they
# are this near, or else if they are between the same two ids.
_NEAR_FRAMES = 5

_Switch = tuple[int, int, str, str]  # its row, its frame, and the tracks before and after


def changed_switches(before: Sequence[Part], after: Sequence[Part]) -> pl.DataFrame:
    """A row for each switch that is `fixed` (in the first run's ids), `introduced` or `kept`."""
    old, new = _switches(before), _switches(after)
    old_kept, new_kept = np.zeros(old.height, dtype=np.bool_), np.zeros(new.height, dtype=np.bool_)
    new_by_object = _by_object(new)
    for key, switches in _by_object(old).items():
        for old_row, new_row in _paired(switches, new_by_object.get(key, [])):
            old_kept[old_row] = new_kept[new_row] = True
    changes = {
        "fixed": old.filter(~old_kept),
        "introduced": new.filter(~new_kept),
        "kept": new.filter(new_kept),
    }
    return pl.concat([table.with_columns(change=pl.lit(change)) for change, table in changes.items()])


def _switches(parts: Sequence[Part]) -> pl.DataFrame:
    def columns(part: Part) -> dict[str, Any]:
        anatomy = part.found.anatomy
        gt, tracks, rows = anatomy.gt, anatomy.pred.names, np.flatnonzero(anatomy.switched_from >= 0)
        return {
            **own_frames(part, anatomy.frames[gt.step[rows]]),
            "gt": named(gt.names, gt.track[rows]),
            "previous": named(tracks, anatomy.switched_from[rows]),
            "pred": named(tracks, gt.clear[rows]),
        }

    return gathered(parts, columns)


def _by_object(switches: pl.DataFrame) -> dict[tuple[str, ...], list[_Switch]]:
    groups: dict[tuple[str, ...], list[_Switch]] = {}
    for row, (*key, frame, previous, pred) in enumerate(
        switches.select(*PLACE, *video_of(switches), "gt", "frame", "previous", "pred").rows()
    ):
        groups.setdefault(tuple(key), []).append((row, frame, previous, pred))
    return groups


def _paired(old: list[_Switch], new: list[_Switch]) -> Iterator[tuple[int, int]]:
    """The rows of the switches that are the same, nearest first."""
    old_left, new_left = ({switch[1]: switch for switch in switches} for switches in (old, new))
    for distance in sorted(range(-_NEAR_FRAMES, _NEAR_FRAMES + 1), key=abs):
        for frame in [frame for frame in old_left if frame + distance in new_left]:
            yield old_left.pop(frame)[0], new_left.pop(frame + distance)[0]
    by_ids: dict[tuple[str, str], list[int]] = {}
    for row, _, previous, pred in reversed(new_left.values()):
        by_ids.setdefault((previous, pred), []).append(row)
    for row, _, previous, pred in old_left.values():
        if by_ids.get((previous, pred)):
            yield row, by_ids[previous, pred].pop()
