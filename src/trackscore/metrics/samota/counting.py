"""sAMOTA's two passes: finding the score at which each recall is reached, and matching again at each."""

from bisect import bisect_left
from typing import NamedTuple, Self

import numpy as np

from trackscore.arrays import Floats, Mask
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import Prepared, View
from trackscore.metrics.family import Counting, Counts
from trackscore.metrics.samota.candidates import KittiCandidates
from trackscore.metrics.samota.objects import Objects

STEPS = 40
RECALLS = np.full(STEPS, 1 / STEPS).cumsum()  # the targets, with the rounding of AB3DMOT's running sum


@immutable_value
class Rules:
    threshold: float
    drift: bool
    sticky: bool
    ignore_boxless: bool

    def candidates(self, sequence: Prepared) -> KittiCandidates:
        return KittiCandidates.of(sequence, self.threshold, self.ignore_boxless)


@immutable
class MatchedScores(Counts):
    scores: tuple[Floats, ...]  # of all matches, with an array for each sequence
    misses: int
    predictions: int

    @classmethod
    def of(cls, candidates: KittiCandidates) -> Self:
        graph, means = candidates.graph, next(candidates.track_scores(drift=False))
        edges = candidates.matched_edges(np.ones(len(means), dtype=np.bool_))
        counted = ~candidates.gt_ignored
        misses = np.count_nonzero(counted) - np.count_nonzero(counted[graph.edges.gt_row()[edges]])
        return cls((means[graph.pred.track[graph.edges.pred_row[edges]]],), int(misses), len(graph.pred))

    def thresholds(self) -> Floats:
        """For each target recall that is reached, the score whose recall is nearest. No score serves twice."""
        scores = np.sort(np.concatenate(self.scores))[::-1]
        whole, places = len(scores) + self.misses, [-1]
        for target in [0.0, *RECALLS.tolist()][: len(scores)]:

            def is_nearest(at: int, target: float = target) -> bool:
                return (at + 2) / whole - target >= target - (at + 1) / whole

            if places[-1] + 1 < len(scores):
                places.append(bisect_left(range(len(scores) - 1), True, places[-1] + 1, key=is_nearest))
        return scores[places[2:]]


@immutable_value
class ScoreSurvey(Counting[MatchedScores]):
    rules: Rules

    view = View.UNFILTERED

    def count(self, sequence: Prepared) -> MatchedScores:
        return MatchedScores.of(self.rules.candidates(sequence))


class Pass(NamedTuple):
    """The counts under one set of tracks."""

    tp: float  # with the matches to ignored ground truth
    fn: float
    overlap: float
    switches: float
    fragments: float
    mostly_tracked: float
    mostly_lost: float
    fp: float


@immutable
class CurveCounts(Counts):
    """Under the thresholds of one survey. All are plain sums, which a comparison resamples quickly."""

    curve: Floats  # (fields of `Pass`, STEPS); zero at the recalls that are not reached
    # (fields of `Pass`, STEPS + 1) the last pass, if it were at each threshold, or else at none. Which it is
    # depends on all sequences.
    repeated: Floats
    thresholds: Floats  # (STEPS,)
    reached: Floats  # (STEPS,) 1 for each sequence, or 0
    gt_reached: Floats  # (STEPS,) `gt`, or 0
    gt: int  # that is not ignored
    objects: int
    with_predictions: int  # 1 for each sequence, or 0 if the class has no prediction in the whole run


@immutable
class SamotaCounts(Counts):
    of_run: CurveCounts
    # A sequence's recall at the run's thresholds may be far from their targets, so its own row needs its own.
    alone: CurveCounts


@immutable
class AtThresholds(Counting[SamotaCounts]):
    rules: Rules
    thresholds: Floats
    has_predictions: bool

    view = View.UNFILTERED

    @classmethod
    def after(cls, survey: MatchedScores, rules: Rules) -> Self:
        return cls(rules, survey.thresholds(), survey.predictions > 0)

    def count(self, sequence: Prepared) -> SamotaCounts:
        return self.counted(self.rules.candidates(sequence))

    def counted(self, candidates: KittiCandidates) -> SamotaCounts:
        passes, own = _Passes(candidates), MatchedScores.of(candidates).thresholds()
        return SamotaCounts(*(self._at(each, candidates, passes) for each in (self.thresholds, own)))

    def _at(self, thresholds: Floats, candidates: KittiCandidates, passes: "_Passes") -> CurveCounts:
        """AB3DMOT's passes in its order: without a threshold, at each, and then at the best again."""
        means = candidates.track_scores(self.rules.drift)
        every = np.ones(len(next(means)), dtype=np.bool_)
        curve, repeated = np.zeros((STEPS, len(Pass._fields))), np.zeros((STEPS + 1, len(Pass._fields)))
        # A prediction that an earlier pass has matched is never ignored again.
        ignored = candidates.pred_ignored & ~(passes.matched(every) & self.rules.sticky)
        for at, least in enumerate(thresholds):
            tracks = next(means) >= least
            curve[at] = passes.counts(tracks, ignored)
            ignored &= ~(passes.matched(tracks) & self.rules.sticky)
        last_means = next(means)
        for at, least in enumerate(thresholds):
            repeated[at] = passes.counts(last_means >= least, ignored)
        repeated[STEPS] = passes.counts(every, ignored)
        reached = (np.arange(STEPS) < len(thresholds)).astype(np.float64)
        gt = int(np.count_nonzero(~candidates.gt_ignored))
        return CurveCounts(
            curve.T,
            repeated.T,
            np.append(thresholds, np.zeros(STEPS - len(thresholds))),
            reached,
            gt * reached,
            gt,
            passes.objects.count,
            int(self.has_predictions),
        )


class _Passes:
    """Thresholds that keep the same tracks share one matching."""

    def __init__(self, candidates: KittiCandidates) -> None:
        self._candidates, self._gt_row = candidates, candidates.graph.edges.gt_row()
        self.objects = Objects(candidates.graph.gt, candidates.gt_ignored)
        self._known: dict[bytes, tuple[Pass, Mask]] = {}

    def matched(self, tracks: Mask) -> Mask:
        """Of the predicted rows."""
        return self._matching(tracks)[1]

    def counts(self, tracks: Mask, ignored: Mask) -> Pass:
        counts, matched = self._matching(tracks)
        kept = tracks[self._candidates.graph.pred.track]
        return counts._replace(fp=int(np.count_nonzero(kept & ~(matched | ignored))))

    def _matching(self, tracks: Mask) -> tuple[Pass, Mask]:
        if (key := tracks.tobytes()) not in self._known:
            graph, edges = self._candidates.graph, self._candidates.matched_edges(tracks)
            pred_rows = graph.edges.pred_row[edges]
            partner, matched = (
                np.full(len(graph.gt), -1, dtype=np.int32),
                np.zeros(len(graph.pred), dtype=np.bool_),
            )
            partner[self._gt_row[edges]], matched[pred_rows] = graph.pred.track[pred_rows], True
            misses = int(np.count_nonzero((partner < 0) & ~self._candidates.gt_ignored))
            overlap = float(graph.edges.similarity[edges].sum())
            self._known[key] = (
                Pass(len(edges), misses, overlap, *self.objects.followed(partner), fp=0),
                matched,
            )
        return self._known[key]
