"""One-to-one matchings of greatest weight: of rows within each timestep, or of whole tracks."""

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.matching._matcher import assign_steps, match_steps
from trackscore.matching.graph import Edges, Graph, offsets, track_pairs

# TrackEval lets a similarity fall short of a threshold by this much (in every family but Identity).
EPSILON = float(np.finfo(np.float64).eps)


def match_rows(
    gt_starts: Index,
    pred_starts: Index,
    edges: Edges,
    weight: Floats,
    floor: float = 0,
    official_ties: bool = True,
) -> Index:
    """Each ground-truth row's edge, or -1, among edges whose weight reaches the floor.

    With `official_ties`, of tied matchings it gives SciPy's for the timestep's dense matrix, as TrackEval does.
    """
    return match_steps(gt_starts, pred_starts, edges.indptr, edges.pred_row, weight, floor, official_ties)


def assign_rows(graph: Graph, weight: Floats, matched: Index) -> Index:
    """Each ground-truth row's predicted row, or -1, where SciPy also pairs rows that have no edge.

    `matched` is what `match_rows` gives for these weights.
    """
    gt, pred, edges = graph.gt, graph.pred, graph.edges
    pred_row = np.append(edges.pred_row, np.int32(-1))[matched]
    most = np.minimum(np.diff(gt.starts), np.diff(pred.starts))
    with_leftovers = np.flatnonzero(np.diff(offsets(matched >= 0)[gt.starts]) < most).astype(np.int32)
    assign_steps(gt.starts, pred.starts, edges.indptr, edges.pred_row, weight, with_leftovers, pred_row)
    return pred_row


def match_tracks(graph: Graph, weight: Floats) -> Index:
    """The pairs of `track_pairs(graph)` in the heaviest matching, given a weight for each."""
    pairs = track_pairs(graph)
    all_gt, all_pred = (np.array([0, len(side.lengths)], dtype=np.int32) for side in (graph.gt, graph.pred))
    chosen = match_steps(all_gt, all_pred, pairs.starts, pairs.pred, weight, 0, False)
    return chosen[chosen >= 0]


def most_matches(graph: Graph, merit: Floats) -> Index:
    """The edges of a largest matching in each timestep: of several, that of greatest total merit.

    A merit must lie in [0, 2], so that no gain in merit can pay for a lost match.
    """
    gt, pred, edges = graph.gt, graph.pred, graph.edges
    boxes = np.repeat(np.diff(gt.starts) + np.diff(pred.starts), np.diff(edges.indptr[gt.starts]))
    chosen = match_rows(gt.starts, pred.starts, edges, 1 + merit / (1 + boxes))
    return chosen[chosen >= 0]
