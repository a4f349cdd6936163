"""Which predicted row stands for which true row: CLEAR's matches, and those together with the near pairs."""

from typing import Self

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.arrays import Floats, Index, Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import EPSILON, match_rows
from trackscore.matching.graph import Edges, Graph
from trackscore.matching.prepared import Prepared
from trackscore.metrics.clear import Clear

NEAR = 0.1  # the least similarity at which a tracker counts as having seen an object


@immutable
class RowPairs:
    """A one-to-one pairing of rows within each frame."""

    of_gt: Index  # each true row's predicted row, or NOBODY
    of_pred: Index
    similarity: Floats  # for each true row; NaN if it has no partner

    @classmethod
    def none(cls, graph: Graph) -> Self:
        of_gt, of_pred = (np.full(len(side), NOBODY, dtype=np.int32) for side in (graph.gt, graph.pred))
        return cls(of_gt, of_pred, np.full(len(graph.gt), np.nan))

    def extended(self, edges: Edges, chosen: Index) -> Self:
        """With more pairs. `chosen` is each true row's edge, or -1."""
        gt_row = np.flatnonzero(chosen >= 0)
        pred_row = edges.pred_row[chosen[gt_row]]
        more = type(self)(self.of_gt.copy(), self.of_pred.copy(), self.similarity.copy())
        more.of_gt[gt_row], more.of_pred[pred_row] = pred_row, gt_row
        more.similarity[gt_row] = edges.similarity[chosen[gt_row]]
        return more

    @property
    def missed(self) -> Mask:
        return self.of_gt == NOBODY

    @property
    def false(self) -> Mask:
        return self.of_pred == NOBODY


def clear_pairs(sequence: Prepared, family: Clear) -> RowPairs:
    graph = sequence.graph
    return RowPairs.none(graph).extended(graph.edges, family.matches(sequence).edge)


def with_near_pairs(pairs: RowPairs, graph: Graph, edges: Edges) -> RowPairs:
    """The misses and false positives of each frame are paired too, for the greatest total similarity."""
    left_over = edges.where(pairs.missed[edges.gt_row()] & pairs.false[edges.pred_row])
    chosen = match_rows(graph.gt.starts, graph.pred.starts, left_over, left_over.similarity, NEAR - EPSILON)
    return pairs.extended(left_over, chosen)


def edges_whatever_the_names(sequence: Prepared) -> Edges:
    """Under named identities the graph joins only namesakes, and would show a wrong name as a miss."""
    graph = sequence.graph
    if not sequence.named:
        return graph.edges
    assert sequence.measure, "explanations are made only of shapes"
    return sequence.measure.edges(sequence.gt, graph.gt.starts, sequence.pred, graph.pred.starts)


def partner_tracks(partner_row: Index, track_of_other: Index) -> Index:
    """The track of each row's partner, or NOBODY."""
    return np.append(track_of_other, np.int32(NOBODY))[partner_row]
