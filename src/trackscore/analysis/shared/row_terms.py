"""What each row of one sequence adds to the scores, so that the scores can be split over any grouping of rows."""

from typing import Self

import numpy as np

from trackscore.analysis.shared.match_details import matched_rows, right_edges
from trackscore.analysis.shared.score_terms import AT_ALPHAS, AT_IDF1, AT_MOTA, ScoreTerms
from trackscore.analysis.shared.windows import Windows, windows
from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.metrics.clear import Clear
from trackscore.metrics.hota import associations, hota_matches


@immutable
class RowTerms:
    # The true and the predicted rows of each matching.
    clear: tuple[Ints, Index]
    identity: tuple[Ints, Index]
    hota: tuple[Ints, Index]
    switched: Mask  # for each true row
    level: Ints  # for each of HOTA's matches, how many alphas it passes
    pair: Index  # for each of HOTA's matches, its row in `score`
    score: (
        Floats  # (pairs of tracks + 1, alphas) the association score; the last row is for pairs without one
    )

    @classmethod
    def of(cls, sequence: Prepared, family: Clear, alphas: tuple[float, ...]) -> Self:
        graph = sequence.graph
        clear, edge = family.matches(sequence), hota_matches(graph)
        pairs, associated = track_pairs(graph), associations(graph, alphas)
        score_row = np.full(len(pairs), len(associated.pairs), dtype=np.int32)
        score_row[associated.pairs] = np.arange(len(associated.pairs))
        matched = edge[edge >= 0]
        return cls(
            matched_rows(graph, clear.edge),
            matched_rows(graph, right_edges(graph, family.threshold)),
            matched_rows(graph, edge),
            clear.switched_from >= 0,
            (np.array(alphas) - EPSILON).searchsorted(graph.edges.similarity[matched], side="right"),
            score_row[pairs.of_edge[matched]],
            np.vstack([associated.score, np.zeros(len(alphas))]),
        )

    def by(self, gt_unit: Ints | Index, pred_unit: Ints | Index, units: int) -> ScoreTerms:
        """Every true row is booked to its unit, and so is every predicted row that is false."""
        pairs, alphas = self.score.shape
        earned, possible = np.zeros((2, units, alphas + 2))
        true, predicted = np.bincount(gt_unit, minlength=units), np.bincount(pred_unit, minlength=units)

        def matched_and_false(gt_row: Ints, pred_row: Index) -> tuple[Ints, Ints]:
            used = np.bincount(pred_unit[pred_row], minlength=units)
            return np.bincount(gt_unit[gt_row], minlength=units), predicted - used

        matched, false = matched_and_false(*self.clear)
        earned[:, AT_MOTA] = matched - false - np.bincount(gt_unit[self.switched], minlength=units)
        possible[:, AT_MOTA] = true
        right, wrong = matched_and_false(*self.identity)
        earned[:, AT_IDF1], possible[:, AT_IDF1] = right, (true + right + wrong) / 2

        gt_row, pred_row = self.hota
        possible[:, AT_ALPHAS] = (true + predicted)[:, None] - self._passing(pred_unit[pred_row], units)
        # Matches of one pair in one unit earn alike, so they are counted first and weighed once.
        keys, key = np.unique(gt_unit[gt_row].astype(np.int64) * pairs + self.pair, return_inverse=True)
        unit, pair = np.divmod(keys, pairs)
        np.add.at(earned[:, AT_ALPHAS], unit, self._passing(key, len(keys)) * self.score[pair])
        return ScoreTerms(earned, possible)

    def _passing(self, group: Ints | Index, groups: int) -> Ints:
        """(groups, alphas) how many of HOTA's matches pass each alpha, given the group of each."""
        width = self.score.shape[1] + 1
        at_level = np.bincount(group * np.int64(width) + self.level, minlength=groups * width)
        return at_level.reshape(groups, width)[:, :0:-1].cumsum(axis=1)[:, ::-1]


@immutable
class SplitTerms:
    """One sequence's terms, split in two ways."""

    by_object: ScoreTerms  # by the code of the object's id; false positives are one more unit, the last
    by_window: ScoreTerms
    windows: Windows


def split_terms(sequence: Prepared, terms: RowTerms, window: int | None) -> SplitTerms:
    graph, (cut, of_step) = sequence.graph, windows(sequence, window)
    objects = len(graph.gt.lengths)
    by_object = terms.by(graph.gt.track, np.full(len(graph.pred), objects), objects + 1)
    by_window = terms.by(of_step[graph.gt.steps()], of_step[graph.pred.steps()], len(cut.first))
    return SplitTerms(by_object, by_window, cut)
