"""AMOTA's two passes: finding the score at which each recall is reached, and matching again at each."""

from typing import NamedTuple

import numpy as np

from trackscore.arrays import Floats, Ints, Mask
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.graph import Side
from trackscore.matching.prepared import Prepared
from trackscore.metrics.amota.candidates import Candidates, without_switch
from trackscore.metrics.clear import MOSTLY_LOST, MOSTLY_TRACKED
from trackscore.metrics.family import Counting, Counts

RECALLS = np.linspace(0.1, 1, 40).round(12)[::-1]  # the targets, falling, as in the devkit's files


@immutable
class MatchedScores(Counts):
    scores: tuple[Floats, ...]  # of the true positives, with an array for each sequence
    gt: int

    @classmethod
    def of(cls, candidates: Candidates, motmetrics: str) -> "MatchedScores":
        matches = candidates.matches(motmetrics)
        rows = candidates.graph.edges.pred_row[matches.edge[without_switch(matches)]]
        return cls((candidates.score[rows],), len(candidates.graph.gt))

    def thresholds(self) -> Floats:
        """For each target recall. One that is out of reach gets the lowest score."""
        scores = np.sort(np.concatenate(self.scores))[::-1]
        if not len(scores):
            return np.zeros(len(RECALLS))
        return np.interp(RECALLS, np.arange(1, len(scores) + 1) / self.gt, scores)


@immutable_value
class ScoreSurvey(Counting[MatchedScores]):
    threshold: float
    motmetrics: str

    def count(self, sequence: Prepared) -> MatchedScores:
        return MatchedScores.of(Candidates.of(sequence, self.threshold), self.motmetrics)


class _AtThreshold(NamedTuple):
    tp: int
    switches: int
    fp: int
    distance: float
    frames: int
    mostly_tracked: int
    mostly_lost: int
    fragments: int
    found_objects: int
    delay: int
    longest_gaps: int


@immutable
class AmotaCounts(Counts):
    """Each array has a value for each of `RECALLS`. All are plain sums, which a comparison resamples quickly."""

    tp: Floats  # matches that are no switch
    switches: Floats
    fp: Floats
    distance: Floats  # of all matches
    frames: Floats  # with a row on either side
    mostly_tracked: Floats
    mostly_lost: Floats
    fragments: Floats
    found_objects: Floats  # that are matched at least once; the next two are sums over these, in frames
    delay: Floats
    longest_gaps: Floats
    # A threshold is held in two halves of few digits, so that the mean of many copies is exactly the threshold.
    threshold_head: Floats
    threshold_tail: Floats
    sequences: int
    gt: int
    objects: int
    reach: float  # summed over the true rows, since a radius may differ between sequences
    tp_of_all: int  # with every prediction kept
    switches_of_all: int

    def thresholds(self) -> Floats:
        return self.threshold_head / self.sequences + self.threshold_tail / self.sequences


@immutable
class AtThresholds(Counting[AmotaCounts]):
    threshold: float
    motmetrics: str
    least_scores: Floats  # for each target recall

    def count(self, sequence: Prepared) -> AmotaCounts:
        return counted_at(self.least_scores, Candidates.of(sequence, self.threshold), self.motmetrics)


def counted_at(thresholds: Floats, candidates: Candidates, motmetrics: str) -> AmotaCounts:
    gt, objects = candidates.graph.gt, _Objects(candidates.graph.gt)
    # Thresholds that drop the same predictions share one matching.
    dropped = np.sort(candidates.score).searchsorted(thresholds).tolist()
    by_dropped = {
        count: _matched(candidates.from_score(least), objects, motmetrics)
        for count, least in (dict(zip(dropped, thresholds.tolist(), strict=True)) | {0: -np.inf}).items()
    }
    columns = np.array([by_dropped[count] for count in dropped], dtype=np.float64).T
    fraction, exponent = np.frexp(thresholds)
    head = np.ldexp(fraction.astype(np.float32).astype(np.float64), exponent)
    return AmotaCounts(
        **dict(zip(_AtThreshold._fields, columns, strict=True)),
        threshold_head=head,
        threshold_tail=thresholds - head,
        sequences=1,
        gt=len(gt),
        objects=len(objects.lengths),
        reach=candidates.reach * len(gt),
        tp_of_all=by_dropped[0].tp,
        switches_of_all=by_dropped[0].switches,
    )


class _Objects:
    """The true rows, object by object."""

    def __init__(self, gt: Side) -> None:
        self.rows = np.argsort(gt.track, kind="stable")
        self.lengths = gt.lengths[gt.lengths > 0]
        self.of_row = np.arange(len(self.lengths)).repeat(self.lengths)
        self.step = gt.steps()[self.rows]
        ends = self.lengths.cumsum()
        self.first_step, self.last_step = self.step[ends - self.lengths], self.step[ends - 1]

    def followed(self, matched: Mask, clock: Ints) -> tuple[int, int, int, int, int, int]:
        """The last six of `_AtThreshold`. `clock` is each timestep's number among those that count."""
        at = np.flatnonzero(matched[self.rows])
        if not len(at):
            return 0, len(self.lengths), 0, 0, 0, 0
        owner, time = self.of_row[at], clock[self.step[at]]
        same = owner[1:] == owner[:-1]
        bounds = np.flatnonzero(np.concatenate([[True], ~same, [True]]))
        first, last = bounds[:-1], bounds[1:] - 1
        found = owner[first]
        tracked = (last - first + 1) / self.lengths[found]
        gap_before = np.concatenate([[0], time[1:] - time[:-1] - 1])
        gap_before[first] = time[first] - clock[self.first_step[found]]
        gap_at_end = clock[self.last_step[found]] - time[last]
        return (
            int(np.count_nonzero(tracked >= MOSTLY_TRACKED)),
            len(self.lengths) - int(np.count_nonzero(tracked >= MOSTLY_LOST)),
            int(np.count_nonzero(same & (at[1:] - at[:-1] > 1))),
            len(found),
            int(gap_before[first].sum()),
            int(np.maximum(np.maximum.reduceat(gap_before, first), gap_at_end).sum()),
        )


def _matched(candidates: Candidates, objects: _Objects, motmetrics: str) -> _AtThreshold:
    graph, matches = candidates.graph, candidates.matches(motmetrics)
    matched = matches.edge >= 0
    edges, switches = matches.edge[matched], int(np.count_nonzero(matches.switched_from >= 0))
    # The devkit passes over a frame that holds nothing of the class at this threshold.
    starts = graph.gt.starts + graph.pred.starts
    occupied = starts[1:] > starts[:-1]
    return _AtThreshold(
        len(edges) - switches,
        switches,
        len(graph.pred) - len(edges),
        float(graph.edges.similarity[edges].sum()),
        int(np.count_nonzero(occupied)),
        *objects.followed(matched, occupied.cumsum()),
    )
