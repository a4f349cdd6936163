"""The rows of one class of one sequence, with what the tables of kinds, slices and matches need to know of each."""

from typing import Self

import numpy as np

from trackscore.analysis.causes.rewriting import Rewriter
from trackscore.analysis.shared.row_pairs import RowPairs
from trackscore.analysis.shared.row_terms import RowTerms
from trackscore.arrays import Floats, Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import Edges
from trackscore.protocols.options.filters import MIN_SCORE, under_min_score
from trackscore.protocols.plan import Plan
from trackscore.protocols.views import SequenceViews
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows


@immutable
class RowFacts:
    gt: Rows
    pred: Rows
    terms: RowTerms
    clear: RowPairs
    seen: RowPairs  # CLEAR's matches and the near pairs
    # For each true row:
    misnamed: Mask  # under named identities, a prediction of another name is paired with it
    reached_by_matched: Mask  # a prediction that is matched reaches the threshold on it
    reached_by_low_score: Mask  # as does one that --min-score dropped
    crowding: Floats  # its greatest similarity to another true row
    # For each predicted row:
    reaches_matched: Mask  # it reaches the threshold on a true row that is matched

    @classmethod
    def of(
        cls,
        views: SequenceViews,
        plan: Plan,
        rewriter: Rewriter,
        terms: RowTerms,
        clear: RowPairs,
        seen: RowPairs,
    ) -> Self:
        sequence, edges = rewriter.sequence, rewriter.edges
        gt, pred = sequence.gt, sequence.pred
        close = edges.where(edges.similarity >= plan.threshold - EPSILON)
        gt_row, pred_row = close.gt_row(), close.pred_row
        misnamed = np.zeros(len(gt), dtype=np.bool_)
        if sequence.named:
            misnamed = ~seen.missed & (rewriter.names[seen.of_gt] != gt.ids.codes)
        return cls(
            gt,
            pred,
            terms,
            clear,
            seen,
            misnamed,
            np.bincount(gt_row[~clear.false[pred_row]], minlength=len(gt)) > 0,
            _reached_by_low_score(views, sequence.label, plan),
            _crowding(rewriter.among_truth),
            np.bincount(pred_row[~clear.missed[gt_row]], minlength=len(pred)) > 0,
        )


def reaching(gt: Rows, pred: Rows, measure: Measure, threshold: float) -> Edges:
    """The pairs of rows that reach the threshold."""
    if not (len(gt) and len(pred)):
        return Edges(np.zeros(len(gt) + 1, dtype=np.int32), np.empty(0, dtype=np.int32), np.empty(0))
    frames = np.union1d(gt.frames(), pred.frames())
    edges = measure.edges(gt, gt.starts(frames), pred, pred.starts(frames))
    return edges.where(edges.similarity >= threshold - EPSILON)


def _reached_by_low_score(views: SequenceViews, label: str, plan: Plan) -> Mask:
    reached = []
    for video in views.videos_with(label):
        scored = video.classes[label]
        if (minimum := plan[MIN_SCORE]) is None:
            reached.append(np.zeros(len(scored.gt), dtype=np.bool_))
            continue
        assert scored.measure, "explanations are made only of shapes"
        given = video.predictions_given(label)
        dropped = given.where(under_min_score(given, minimum))
        reached.append(np.diff(reaching(scored.gt, dropped, scored.measure, plan.threshold).indptr) > 0)
    return np.concatenate(reached)


def _crowding(among_truth: Edges) -> Floats:
    """Every row has an edge to itself, which does not count."""
    others = np.where(among_truth.pred_row == among_truth.gt_row(), 0, among_truth.similarity)
    return np.maximum.reduceat(others, among_truth.indptr[:-1])
