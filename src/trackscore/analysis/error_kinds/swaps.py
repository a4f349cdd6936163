"""Pairs of switches in which two objects take each other's tracks."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import named, own_frames, video_numbers
from trackscore.arrays import Floats, Ints, Mask

_FRAMES_IN_A_SECOND = 30  # where no rate is known
_NEVER = np.iinfo(np.int64).max


class _Switch(NamedTuple):
    row: int
    frame: int
    switcher: int  # the object


def swapped_rows(part: AnalysedPart) -> Ints:
    """(swaps, 2) the true rows of the earlier and the later switch, in order of time. A switch is in one at most."""
    switches = np.flatnonzero(part.details.switched_from != NOBODY)
    # These come first, or an older switch could take one half of a plain swap.
    at_once = _opposite_switches(part, switches, within=0)
    others = np.setdiff1d(switches, at_once)
    in_turn = _opposite_switches(part, others, within=part.frame_rate or _FRAMES_IN_A_SECOND)
    return np.array(sorted(at_once + in_turn), dtype=np.int64).reshape(-1, 2)


def _opposite_switches(part: AnalysedPart, rows: Ints, within: float) -> list[tuple[int, int]]:
    """Each switch is paired with the latest opposite one that is at most so many frames before it."""
    details, frames = part.details, part.facts.gt.frame[rows]
    columns = (rows, frames, video_numbers(part, frames), details.gt.track[rows])
    tracks = (details.switched_from[rows], details.gt.clear[rows])
    waiting: dict[tuple[int, int, int], list[_Switch]] = defaultdict(list)
    pairs = []
    for row, frame, video, switcher, old, new in zip(
        *(each.tolist() for each in (*columns, *tracks)), strict=True
    ):
        opposite = waiting.get((video, new, old), [])
        opposite[:] = [each for each in opposite if frame - each.frame <= within]
        # An object that leaves a track and comes back has swapped with nobody.
        if other := next((each for each in reversed(opposite) if each.switcher != switcher), None):
            opposite.remove(other)
            pairs.append((other.row, row))
        else:
            waiting[video, old, new].append(_Switch(row, frame, switcher))
    return pairs


def swap_columns(part: AnalysedPart, swaps: Ints) -> dict[str, Any]:
    details, frame = part.details, part.facts.gt.frame
    first, second = swaps.T
    objects, tracks = details.gt.names, details.pred.names
    back = np.minimum(_frame_of_return(part, first), _frame_of_return(part, second))
    return {
        **own_frames(part, frame[first]),
        "gt": named(objects, details.gt.track[first]),
        "other_gt": named(objects, details.gt.track[second]),
        "previous": named(tracks, details.switched_from[first]),
        "pred": named(tracks, details.gt.clear[first]),
        "duration": np.where(back == _NEVER, -1, back - frame[first]),
        "undoes": _undoes(part, swaps),
        "distance": _distances(part, first, second),
    }


def _frame_of_return(part: AnalysedPart, rows: Ints) -> Ints:
    """When the object of each of these switches next has the track that it left. That is a switch too."""
    details, frame = part.details, part.facts.gt.frame
    returns = {}
    next_arrival: dict[tuple[int, int], int] = {}
    for row in np.flatnonzero(details.switched_from != NOBODY)[::-1].tolist() if len(rows) else ():
        switcher = details.gt.track[row]
        returns[row] = next_arrival.get((switcher, details.switched_from[row]), _NEVER)
        next_arrival[switcher, details.gt.clear[row]] = frame[row]
    return np.array([returns[row] for row in rows.tolist()], dtype=np.int64)


def _undoes(part: AnalysedPart, swaps: Ints) -> Mask:
    """Whether each swap gives both objects back the tracks that they lost in an earlier one, which still stood."""
    details, undoes = part.details, []
    standing: set[frozenset[tuple[int, int]]] = set()
    for rows in swaps:
        objects = details.gt.track[rows].tolist()
        before, after = (
            frozenset(zip(objects, tracks[rows].tolist(), strict=True))
            for tracks in (details.switched_from, details.gt.clear)
        )
        undoes.append(after in standing)
        if undoes[-1]:
            standing.remove(after)
        else:
            standing.add(before)
    return np.array(undoes, dtype=np.bool_)


def _distances(part: AnalysedPart, first: Ints, second: Ints) -> Floats:
    """Between the centres at the first switch; for an object that is absent then, from where it switched."""
    gt, track = part.facts.gt, part.details.gt.track
    if not len(first):
        return np.empty(0)
    others = second.copy()
    for at, (row, other) in enumerate(zip(first, second, strict=True)):
        start, end = gt.frame.searchsorted([gt.frame[row], gt.frame[row] + 1])
        others[at] = next(iter(start + np.flatnonzero(track[start:end] == track[other])), other)
    return np.linalg.norm(gt.geometry.take(first).centres - gt.geometry.take(others).centres, axis=1)
