"""OSPA(2) (Beard, Vo and Vo; with IoU, Rezatofighi et al.): OSPA between the two sets of whole tracks."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import match_tracks
from trackscore.matching.graph import Graph, Side, offsets, owners, track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.metrics.distances.base_distance import close_graph
from trackscore.metrics.family import Counts, Family, Field, Value, share
from trackscore.metrics.parameters import order, positive
from trackscore.similarity.distance import Distance

_RUNS_AT_A_TIME = 2**20


@immutable
class Ospa2Counts(Counts):
    """Sums over the sequences that hold a track, each taken after the root."""

    distance: float
    localisation: float
    cardinality: float
    sequences: int


@immutable_value
class Ospa2(Family[Ospa2Counts]):
    c: float | None = None  # 1, where the distance is 1 - similarity
    p: float = 1.0

    name = "ospa2"
    skips_empty_classes = True
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"c": positive, "p": order}
    example = "ospa2:c=1:p=1"
    headline = ("OSPA2", "OSPA2_loc", "OSPA2_card")
    fields = (
        Field("OSPA2", "number", "lower", "Distance per track between the two sets of tracks, from 0 to c"),
        Field("OSPA2_loc", "number", "lower", "The part of OSPA2 from the distances of paired tracks"),
        Field("OSPA2_card", "number", "lower", "The part of OSPA2 from unequal numbers of tracks"),
    )

    def settings(self) -> str:
        return Family.settings(replace(self, c=self.c or 1.0))

    def count(self, sequence: Prepared) -> Ospa2Counts:
        if self.c is None and isinstance(sequence.measure, Distance):
            raise InputError(
                "--metrics: ospa2 needs c when scoring by distance: the most that one error may cost, in the units "
                "of the coordinates. Write it like ospa2:c=50."
            )
        cutoff = self.c or 1.0
        close = close_graph(sequence, cutoff, self.name)
        cost = _track_distances(close) ** self.p
        chosen = match_tracks(close, 1 - cost)
        fewer, more = sorted(int(np.count_nonzero(side.lengths)) for side in (close.gt, close.pred))
        # Every track of the smaller side is assigned, and one without a close partner costs the whole cutoff.
        paired, surplus = fewer - len(chosen) + float(cost[chosen].sum()), more - fewer
        distance, localisation, cardinality = (
            cutoff * share(part, more) ** (1 / self.p) for part in (paired + surplus, paired, surplus)
        )
        return Ospa2Counts(distance, localisation, cardinality, min(1, more))

    def derive(self, counts: Ospa2Counts) -> dict[str, Value]:
        return {
            "OSPA2": share(counts.distance, counts.sequences),
            "OSPA2_loc": share(counts.localisation, counts.sequences),
            "OSPA2_card": share(counts.cardinality, counts.sequences),
        }

    def restore(self, fields: Mapping[str, Any]) -> Ospa2Counts:
        holds_a_track = min(1, fields["Dets"] + fields["GT_Dets"])
        return Ospa2Counts(fields["OSPA2"], fields["OSPA2_loc"], fields["OSPA2_card"], holds_a_track)


def _track_distances(close: Graph) -> Floats:
    """For each pair of tracks, their mean distance in units of the cutoff, over the frames that hold either."""
    pairs = track_pairs(close)
    gt, pred = (_Presence(side) for side in (close.gt, close.pred))
    # The track with fewer runs does the looking, so that many fragments cost no more than their rows.
    by_gt = gt.runs[pairs.gt] <= pred.runs[pairs.pred]
    both = np.empty(len(pairs))
    both[by_gt] = gt.frames_with(pairs.gt[by_gt], pred, pairs.pred[by_gt])
    both[~by_gt] = pred.frames_with(pairs.pred[~by_gt], gt, pairs.gt[~by_gt])
    either = close.gt.lengths[pairs.gt] + close.pred.lengths[pairs.pred] - both
    far = either - np.bincount(pairs.of_edge, minlength=len(pairs))
    return (far + np.bincount(pairs.of_edge, close.edges.similarity, len(pairs))) / either


class _Presence:
    """When each track of one side exists, as runs of consecutive timesteps."""

    def __init__(self, side: Side) -> None:
        # One more than there are timesteps, so that no run passes from one track into the next.
        self._period = np.int64(len(side.starts))
        self.keys = np.sort(side.track.astype(np.int64) * self._period + side.steps())
        opens = np.flatnonzero(np.diff(self.keys, prepend=-2) != 1)
        track, self._start = np.divmod(self.keys[opens], self._period)
        self._stop = self._start + np.diff(opens, append=len(side))
        self.runs = np.bincount(track, minlength=len(side.lengths))

    def frames_with(self, ours: Index, other: "_Presence", theirs: Index) -> Floats:
        """For each of our tracks and one of the other side's, the number of timesteps that hold both."""
        first_run, both = offsets(self.runs), []
        cuts = np.flatnonzero(np.diff(self.runs[ours].cumsum() // _RUNS_AT_A_TIME)) + 1
        for track, partner in zip(np.split(ours, cuts), np.split(theirs, cuts), strict=True):
            starts = offsets(self.runs[track])
            pair = owners(starts)
            run = np.arange(len(pair)) + (first_run[track] - starts[:-1])[pair]
            base = partner[pair].astype(np.int64) * self._period
            before, through = (other.keys.searchsorted(base + end[run]) for end in (self._start, self._stop))
            both.append(np.bincount(pair, through - before, len(track)))
        return np.concatenate(both, dtype=np.float64)
