"""Which of one run's switches another run fixed, and which it introduced."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import gathered, named, own_frames
from trackscore.arrays import Ints

CHANGES = ("fixed", "untracked", "introduced", "newly-tracked", "kept")

# Interpolation and smoothing move a switch without curing it. So two switches of one object are the same if they
# are this near, or else if they are between the same two ids, or else if they lie across the same gap.
_NEAR_FRAMES = 5

# A video's number and its own frame. Frames that run on over joined videos differ from one run to another.
_Moment: TypeAlias = tuple[int, int]


class _Switch(NamedTuple):
    row: int  # in the run's table of switches
    since: _Moment  # the object's last match before it
    at: _Moment
    ids: tuple[str, str]  # of the tracks before and after


class _Followed(NamedTuple):
    """How one run followed one object."""

    stretches: list[tuple[_Moment, _Moment]]  # the first and last match of each, in order
    switches: list[_Switch]

    def spans(self, switch: _Switch) -> bool:
        """Whether the run had the object before another run's switch and has it there, and so could have switched."""
        video, frame = switch.at
        reaching = bisect_left(self.stretches, switch.at, key=lambda stretch: stretch[1])
        return (
            reaching < len(self.stretches)
            and self.stretches[reaching][0] <= (video, frame + _NEAR_FRAMES)
            and self.stretches[0][0] <= switch.since
        )


def changed_switches(before: Sequence[AnalysedPart], after: Sequence[AnalysedPart]) -> pl.DataFrame:
    """A row for each switch of either run, with one of `CHANGES`. The first two are in the first run's ids.

    A switch that only one run makes is `fixed` or `introduced` if the other run tracks the object there. If it
    does not, the switch is `untracked` or `newly-tracked`.
    """
    old, new = _switches(before), _switches(after)
    old_changes, new_changes = [""] * old.height, [""] * new.height
    old_objects, new_objects = _by_object(before), _by_object(after)
    for key in old_objects | new_objects:
        first, second = (objects.get(key, _Followed([], [])) for objects in (old_objects, new_objects))
        for switch in first.switches:
            old_changes[switch.row] = "fixed" if second.spans(switch) else "untracked"
        for switch in second.switches:
            new_changes[switch.row] = "introduced" if first.spans(switch) else "newly-tracked"
        for old_switch, new_switch in _paired(first.switches, second.switches):
            old_changes[old_switch.row] = new_changes[new_switch.row] = "kept"
    old = old.with_columns(change=pl.Series(old_changes, dtype=pl.String)).filter(pl.col("change") != "kept")
    both = pl.concat([old, new.with_columns(change=pl.Series(new_changes, dtype=pl.String))])
    return pl.concat([both.filter(change=change) for change in CHANGES])


def _switches(parts: Sequence[AnalysedPart]) -> pl.DataFrame:
    def columns(part: AnalysedPart) -> dict[str, Any]:
        details = part.details
        gt, tracks, rows = details.gt, details.pred.names, np.flatnonzero(details.switched_from >= 0)
        return {
            **own_frames(part, details.frames[gt.step[rows]]),
            "gt": named(gt.names, gt.track[rows]),
            "previous": named(tracks, details.switched_from[rows]),
            "pred": named(tracks, gt.clear[rows]),
        }

    return gathered(parts, columns)


def _by_object(parts: Sequence[AnalysedPart]) -> dict[tuple[str, str, str], _Followed]:
    objects: dict[tuple[str, str, str], _Followed] = {}
    switches = 0
    for part in parts:
        details = part.details
        gt, tracks, ends = details.gt, details.pred.names, details.stretches()
        ends = ends[gt.clear[ends[:, 0]] != NOBODY]
        first, last = (_moments(part, details.frames[gt.step[rows]]) for rows in ends.T)
        codes = (column[ends[:, 0]].tolist() for column in (gt.track, details.switched_from, gt.clear))
        for start, end, code, previous, pred in zip(first, last, *codes, strict=True):
            followed = objects.setdefault((part.sequence, part.label, gt.names[code]), _Followed([], []))
            if previous != NOBODY:
                since = followed.stretches[-1][1]
                followed.switches.append(_Switch(switches, since, start, (tracks[previous], tracks[pred])))
                switches += 1
            followed.stretches.append((start, end))
    return objects


def _moments(part: AnalysedPart, frames: Ints) -> list[_Moment]:
    video = np.searchsorted([each.start for each in part.videos], frames)
    return list(zip(video.tolist(), own_frames(part, frames)["frame"].tolist(), strict=True))


def _paired(old: list[_Switch], new: list[_Switch]) -> Iterator[tuple[_Switch, _Switch]]:
    """The switches that are the same, nearest first."""
    old_left, new_left = ({switch.at: switch for switch in switches} for switches in (old, new))
    for distance in sorted(range(-_NEAR_FRAMES, _NEAR_FRAMES + 1), key=abs):
        for video, frame in [at for at in old_left if (at[0], at[1] + distance) in new_left]:
            yield old_left.pop((video, frame)), new_left.pop((video, frame + distance))
    by_ids: dict[tuple[int, tuple[str, str]], list[_Moment]] = {}
    for switch in reversed(new_left.values()):
        by_ids.setdefault((switch.at[0], switch.ids), []).append(switch.at)
    for switch in list(old_left.values()):
        if same_ids := by_ids.get((switch.at[0], switch.ids)):
            yield old_left.pop(switch.at), new_left.pop(same_ids.pop())
    waiting = list(reversed(new_left.values()))
    for switch in old_left.values():
        while waiting and waiting[-1].at <= switch.since:
            waiting.pop()
        if waiting and waiting[-1].since < switch.at:
            yield switch, waiting.pop()
