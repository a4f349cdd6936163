"""T-GOSPA's linear program, in a form whose size grows only with the close pairs of rows.

The unknown is how far each pair of tracks is assigned at each timestep. Some optimum holds it constant over each
of these spans, so that a span needs only one variable:

- a stretch in which the pair is not close. Lowering it to its least value there loses no gain;
- a stretch in which it is close now and then, and neither track is close to any other. Its rivals are constant
  there, so it can be raised to its greatest value;
- all time, if the pair's whole gain would not pay for one change. Lowering it to its least value saves more than
  it loses.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.matching.graph import Graph, offsets, owners, track_pairs

_ADVICE = "Lower c, score fewer frames with --frames, or use gospa or ospa2, which have no such limit."
# Starting HiGHS takes milliseconds, so small groups are solved together, about this many variables at a time.
_BATCH = 2_000
# The most inequalities that may name a track's spans, on average.
_MOMENTS_PER_SPAN = 50
# Presolving finds little that the spans have not already removed.
_OPTIONS = {"presolve": False, "primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}

_Terms: TypeAlias = tuple[
    Ints, Ints, int
]  # rows and columns of the matrix, and the coefficient that they share


@immutable
class _Spans:
    """The variables, pair by pair and then in time. A pair's spans cover all time, so its first starts at 0."""

    start: Ints  # timesteps
    gain: Floats
    tracks: Ints  # (2, spans) the pair's tracks, with the predicted ones numbered after the true ones

    def take(self, spans: Ints) -> "_Spans":
        return _Spans(self.start[spans], self.gain[spans], self.tracks[:, spans])

    def later(self) -> Ints:
        """The spans that follow another of their pair."""
        return np.flatnonzero(self.start)


def best_assignment(close: Graph, gain: Floats, change_cost: float, where: str) -> tuple[Floats, float]:
    """Maximise the gain of the assigned edges, less `change_cost` for each unit by which an assignment changes.

    Gives how far each edge is assigned, from 0 to 1, and the sum of the changes.
    """
    if not len(gain):
        return np.zeros(0), 0.0
    limits.refuse_past(limits.TGOSPA_PAIRS, len(gain), "close pairs for --metrics tgospa", where, _ADVICE)
    spans, span_of_edge = _spans(close, gain, change_cost)
    assigned = np.empty(len(spans.start))
    for batch in _batches(spans, where):
        assigned[batch] = _solved(spans.take(batch), change_cost, where)
    later = spans.later()
    return assigned[span_of_edge], float(np.abs(assigned[later] - assigned[later - 1]).sum())


def _spans(close: Graph, gain: Floats, change_cost: float) -> tuple[_Spans, Ints]:
    """The variables, and the one that each edge belongs to."""
    pairs, gt_row = track_pairs(close), close.edges.gt_row()
    by_pair = np.argsort(pairs.of_edge, kind="stable")
    pair, step = pairs.of_edge[by_pair], close.gt.steps()[gt_row[by_pair]]
    fixed = (np.bincount(pairs.of_edge, gain) <= change_cost)[pair]
    unrivalled = _unrivalled(close.gt.track, gt_row, by_pair)
    unrivalled &= _unrivalled(close.pred.track, close.edges.pred_row, by_pair)
    same_pair = pair[1:] == pair[:-1]
    first, last = np.append(True, ~same_pair), np.append(~same_pair, True)
    opens = first | ~(fixed | np.append(False, unrivalled))
    next_step = np.where(last, len(close.gt.starts) - 1, np.roll(step, -1))
    # Each edge may bring three spans: the wait before its pair's first edge, its own, and the wait after it.
    brings = np.column_stack(
        [first & ~fixed & (step > 0), opens, np.roll(opens, -1) & ~fixed & (next_step > step + 1)]
    )
    start = np.column_stack([np.zeros_like(step), np.where(fixed, 0, step), step + 1])[brings]
    span_of_edge = np.empty(len(gain), dtype=np.int64)
    span_of_edge[by_pair] = brings.cumsum()[1::3] - 1
    tracks = np.array([pairs.gt, pairs.pred + len(close.gt.lengths)], dtype=np.int64)
    gains = np.bincount(span_of_edge, gain, len(start)).astype(np.float64, copy=False)
    return _Spans(start, gains, tracks[:, pair.repeat(brings.sum(axis=1))]), span_of_edge


def _unrivalled(track: Index, row: Index, edges: Ints) -> Mask:
    """For each of these edges and the next: are they one track's only edges from one's timestep to the other's?"""
    rank = np.empty(len(row), dtype=np.int64)
    rank[np.argsort(track[row], kind="stable")] = np.arange(len(row))
    alone = (np.bincount(row) == 1)[row[edges]]
    return (np.diff(rank[edges]) == 1) & alone[1:] & alone[:-1]


def _batches(spans: _Spans, where: str) -> Iterator[Ints]:
    """The spans of whole groups of tracks, none of which is ever close to a track of another batch."""
    from scipy.sparse import coo_array  # type: ignore[import-untyped]
    from scipy.sparse.csgraph import connected_components  # type: ignore[import-untyped]

    gt, pred = spans.tracks[:, spans.start == 0].astype(np.int32)
    links = coo_array((np.ones(len(gt)), (gt, pred)), shape=(pred.max() + 1,) * 2)
    group = connected_components(links, directed=False)[1][spans.tracks[0]]
    sizes = np.bincount(group)
    what = "variables for --metrics tgospa in one group of tracks"
    limits.refuse_past(limits.TGOSPA_VARIABLES, int(sizes.max()), what, where, _ADVICE)
    by_group, starts = np.argsort(group, kind="stable"), sizes.cumsum() - sizes
    cuts = np.unique([*starts[np.unique(starts // _BATCH, return_index=True)[1]], len(group)])
    return (by_group[start:stop] for start, stop in pairwise(cuts))


def _solved(spans: _Spans, change_cost: float, where: str) -> Floats:
    """The unknowns are the spans, then the rise from each span to the next, then those of `_capacities`."""
    from scipy.optimize import linprog  # type: ignore[import-untyped]
    from scipy.sparse import coo_array

    later = spans.later()
    rise = len(spans.gain) + np.arange(len(later))
    terms, capacities = _capacities(spans, len(spans.gain) + len(later))
    link = len(capacities) + np.arange(len(later))
    rows, columns, signs = zip(*terms, (link, later, 1), (link, later - 1, -1), (link, rise, -1), strict=True)
    places = (np.concatenate(rows, dtype=np.int32), np.concatenate(columns, dtype=np.int32))
    matrix = coo_array((np.repeat(signs, [len(each) for each in rows]), places), dtype=np.float64)
    # The size of a change is twice its rise less the change itself, which spares an unknown for its fall.
    costs = np.zeros(matrix.shape[1])
    costs[rise] = 2 * change_cost
    costs[later] -= change_cost
    costs[later - 1] += change_cost
    costs[: len(spans.gain)] -= spans.gain
    ceilings = np.append(capacities, np.zeros(len(later)))
    solution = linprog(costs, matrix, ceilings, bounds=(0, 1), method="highs", options=_OPTIONS)
    if not solution.success:
        raise InputError(f"{where}: --metrics tgospa found no optimum ({solution.message}). {_ADVICE}")
    # The solver's rounding errors must not show as switches, which a large gamma would magnify.
    return solution.x[: len(spans.gain)].clip(0, 1).round(13)


def _capacities(spans: _Spans, unknowns: int) -> tuple[list[_Terms], Mask]:
    """Inequalities that keep each track's spans to a sum of 1, at each moment where one of them starts.

    HiGHS is many times faster when each inequality names all the spans of its moment. For a track with very many
    partners that would take quadratic room, so a further unknown carries its sum from one moment to the next.
    """
    later, horizon = spans.later(), spans.start.max() + 1
    stop = np.full(len(spans.start), horizon)
    stop[later - 1] = spans.start[later]
    track, span = spans.tracks.ravel(), np.tile(np.arange(len(stop)), 2)
    moments, first = np.unique(track * horizon + spans.start[span], return_inverse=True)
    covered = moments.searchsorted(track * horizon + stop[span]) - first
    carries = np.bincount(track, covered) > _MOMENTS_PER_SPAN * np.bincount(track)
    named = np.where(carries[track], 1, covered)
    starts = offsets(named)
    entry = owners(starts)
    leaves = carries[track] & (stop[span] < horizon)
    carried = np.flatnonzero(carries[moments // horizon])
    sums, continued = unknowns + np.arange(len(carried)), moments[carried] % horizon > 0
    terms: list[_Terms] = [
        (np.arange(len(entry)) + (first - starts[:-1])[entry], span[entry], 1),
        ((first + covered)[leaves], span[leaves], -1),
        (carried, sums, -1),
        (carried[continued], sums[continued] - 1, 1),
    ]
    return terms, ~carries[moments // horizon]
