"""Scores as ratios of sums, so that a score, or a change in it, splits exactly over any units.

At each alpha HOTA squared is earned / possible, where a true positive earns its association score and
possible = TP + FN + FP. MOTA and IDF1 are such ratios too. `ScoreTerms` keeps both sums for each unit, in a column for
each alpha, then one for MOTA and one for IDF1.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from trackscore.analysis.shared.match_details import matched_rows, right_edges
from trackscore.analysis.shared.windows import Windows, windows
from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.metrics.clear import clear_matches
from trackscore.metrics.hota import associations, hota_matches

SCORES = ("HOTA", "MOTA", "IDF1")
_ALPHAS, _MOTA, _IDF1 = slice(0, -2), -2, -1


@dataclass(frozen=True, eq=False)
class ScoreTerms:
    earned: Floats  # (units, alphas + 2)
    possible: Floats

    @classmethod
    def stacked(cls, several: Sequence[Self]) -> Self:
        return cls(
            np.vstack([each.earned for each in several]), np.vstack([each.possible for each in several])
        )

    def grouped(self, group: Ints | Sequence[int], groups: int) -> Self:
        """With the units of each group added up."""
        earned, possible = np.zeros((2, groups, self.earned.shape[1]))
        np.add.at(earned, group, self.earned)
        np.add.at(possible, group, self.possible)
        return type(self)(earned, possible)

    def total(self) -> Self:
        return type(self)(self.earned.sum(axis=0, keepdims=True), self.possible.sum(axis=0, keepdims=True))

    def ratios(self) -> Floats:
        return self.earned / np.maximum(1, self.possible)

    def scores(self) -> Floats:
        """(units, 3) HOTA, MOTA and IDF1 of each unit by itself."""
        ratios = self.ratios()
        # Sums that were subtracted can fall a rounding error below zero.
        hota = np.sqrt(np.maximum(0, ratios[:, _ALPHAS])).mean(axis=1)
        return np.column_stack([hota, ratios[:, _MOTA], ratios[:, _IDF1]])

    def losses(self) -> Floats:
        """(units, 3) each unit's part in the gap between the total's scores and 1."""
        total = self.total()
        lost = (self.possible - self.earned) / np.maximum(1, total.possible)
        return _by_score(lost, 1 + np.sqrt(total.ratios()[:, _ALPHAS]))


def changes(before: ScoreTerms, after: ScoreTerms) -> Floats:
    """(units, 3) each unit's part in the change of the total's scores. An unchanged unit gets 0."""
    old, new = before.total(), after.total()
    mean_ratio, mean_possible = (old.ratios() + new.ratios()) / 2, (old.possible + new.possible) / 2
    moved = (after.earned - before.earned) - mean_ratio * (after.possible - before.possible)
    sum_of_roots = np.sqrt(old.ratios()[:, _ALPHAS]) + np.sqrt(new.ratios()[:, _ALPHAS])
    return _by_score(quotient(moved, mean_possible), sum_of_roots)


def quotient(part: Floats, whole: Floats) -> Floats:
    """With 0 / 0 as 0."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=whole != 0)


def any_by_score(marked: Mask) -> Mask:
    """(units, 3) whether any of the score terms' columns behind each score is marked."""
    return np.column_stack([marked[:, _ALPHAS].any(axis=1), marked[:, _MOTA], marked[:, _IDF1]])


def _by_score(parts: Floats, sum_of_roots: Floats) -> Floats:
    """A difference of HOTA's squares is the difference of the roots times their sum."""
    hota = quotient(parts[:, _ALPHAS], sum_of_roots).mean(axis=1)
    return np.column_stack([hota, parts[:, _MOTA], parts[:, _IDF1]])


@dataclass(frozen=True, eq=False)
class SplitTerms:
    """One sequence's terms, split in two ways."""

    by_object: ScoreTerms  # by the code of the object's id; false positives are one more unit, the last
    by_window: ScoreTerms
    windows: Windows


def split_terms(
    sequence: Prepared, threshold: float, alphas: tuple[float, ...], window: int | None
) -> SplitTerms:
    graph, (cut, of_step) = sequence.graph, windows(sequence, window)
    objects = len(graph.gt.lengths)
    by_object = (graph.gt.track, np.full(len(graph.pred), objects), objects + 1)
    by_window = (of_step[graph.gt.steps()], of_step[graph.pred.steps()], len(cut.first))
    return SplitTerms(
        _terms(sequence, threshold, alphas, *by_object), _terms(sequence, threshold, alphas, *by_window), cut
    )


def _terms(
    sequence: Prepared,
    threshold: float,
    alphas: tuple[float, ...],
    gt_unit: Ints | Index,
    pred_unit: Ints,
    units: int,
) -> ScoreTerms:
    """Every true box is booked to its unit, and so is every predicted box that is false."""
    graph = sequence.graph
    earned, possible = np.zeros((2, units, len(alphas) + 2))
    true, predicted = np.bincount(gt_unit, minlength=units), np.bincount(pred_unit, minlength=units)

    def matched_and_false(edge: Index) -> tuple[Ints, Ints]:
        gt_row, pred_row = matched_rows(graph, edge)
        return np.bincount(gt_unit[gt_row], minlength=units), predicted - np.bincount(
            pred_unit[pred_row], minlength=units
        )

    clear = clear_matches(graph, threshold, sequence.timeline.resets)
    matched, false = matched_and_false(clear.edge)
    earned[:, _MOTA] = matched - false - np.bincount(gt_unit[clear.switched_from >= 0], minlength=units)
    possible[:, _MOTA] = true
    right, wrong = matched_and_false(right_edges(graph, threshold))
    earned[:, _IDF1], possible[:, _IDF1] = right, (true + right + wrong) / 2

    edge = hota_matches(graph)
    gt_row, pred_row = matched_rows(graph, edge)
    level = (np.array(alphas) - EPSILON).searchsorted(graph.edges.similarity[edge[gt_row]], side="right")
    possible[:, _ALPHAS] = (true + predicted)[:, None] - _passing(pred_unit[pred_row], level, units, alphas)
    # Matches of one pair in one unit earn alike, so they are counted first and weighed once.
    pairs, matched_pairs = track_pairs(graph), associations(graph, alphas)
    score = np.zeros((len(pairs), len(alphas)))
    score[matched_pairs.pairs] = matched_pairs.score
    keys, key = np.unique(
        gt_unit[gt_row].astype(np.int64) * len(pairs) + pairs.of_edge[edge[gt_row]], return_inverse=True
    )
    unit, pair = np.divmod(keys, max(1, len(pairs)))
    np.add.at(earned[:, _ALPHAS], unit, _passing(key, level, len(keys), alphas) * score[pair])
    return ScoreTerms(earned, possible)


def _passing(group: Ints | Index, level: Ints, groups: int, alphas: tuple[float, ...]) -> Ints:
    """(groups, alphas) how many matches pass each alpha, given how many alphas each match passes."""
    width = len(alphas) + 1
    at_level = np.bincount(group * np.int64(width) + level, minlength=groups * width).reshape(groups, width)
    return at_level[:, :0:-1].cumsum(axis=1)[:, ::-1]
