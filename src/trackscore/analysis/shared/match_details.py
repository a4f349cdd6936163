"""What each matching made of each box of one sequence."""

from dataclasses import replace

import numpy as np

from trackscore.arrays import Index, Ints, Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import Graph, track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.metrics.clear import Clear
from trackscore.metrics.hota import hota_matches
from trackscore.metrics.identity import identity_pairing

NOBODY = -1


@immutable
class RowMatches:
    """One side's rows. A partner is a track of the other side, or NOBODY."""

    names: list[str]  # of the tracks
    step: Index
    track: Index
    clear: Index  # the partner under CLEAR
    hota: Index  # the partner under HOTA, at one alpha
    right: Mask  # the box has the right identity, and so counts towards IDTP

    def take(self, rows: Ints) -> "RowMatches":
        return RowMatches(
            self.names, self.step[rows], self.track[rows], self.clear[rows], self.hota[rows], self.right[rows]
        )


@immutable
class Overlaps:
    """The pairs of tracks that reach the threshold in some frame."""

    gt: Index
    pred: Index
    frames: Index
    chosen: Mask
    first_step: Index  # at which they do


@immutable
class MatchDetails:
    frames: Ints  # of each step
    gt: RowMatches
    pred: RowMatches
    switched_from: Index  # for each true box
    resumed: Mask  # for each true box
    lies_on: Index  # for each predicted box: its own object if it reaches that, else the closest it reaches
    overlaps: Overlaps

    def stretches(self) -> Ints:
        """(stretches, 2) the first and last of each run of an object's boxes under one CLEAR partner, or none.

        They are in the order of their first rows.
        """
        rows = np.argsort(self.gt.track, kind="stable")
        starts = np.ones(len(rows), dtype=np.bool_)
        starts[1:] = (np.diff(self.gt.track[rows]) != 0) | (np.diff(self.gt.clear[rows]) != 0)
        first, last = rows[starts], rows[np.roll(starts, -1)]
        return np.column_stack([first, last])[np.argsort(first)]

    def abridged(self) -> "MatchDetails":
        """Only the ends of the stretches, which hold every switch and are all that a comparison needs."""
        rows = np.unique(self.stretches())
        gt, nothing = self.gt.take(rows), np.empty(0, dtype=np.int64)
        return MatchDetails(
            self.frames[gt.step],
            replace(gt, step=np.arange(len(rows), dtype=np.int32)),
            self.pred.take(nothing),
            self.switched_from[rows],
            self.resumed[rows],
            self.lies_on[nothing],
            self.overlaps,
        )


def match_details(sequence: Prepared, family: Clear, alpha: float) -> MatchDetails:
    graph, threshold, clear = sequence.graph, family.threshold, family.matches(sequence)
    pairs, pairing = track_pairs(graph), identity_pairing(graph, threshold)
    chosen = np.zeros(len(pairs), dtype=np.bool_)
    chosen[pairing.chosen] = True
    met = pairing.overlaps > 0

    hota = hota_matches(graph).copy()
    hota[np.append(graph.edges.similarity, 0)[hota] < alpha - EPSILON] = NOBODY
    right = right_edges(graph, threshold)
    by_matching = (_partners(graph, edge) for edge in (clear.edge, hota, right))
    (gt_clear, pred_clear), (gt_hota, pred_hota), (gt_right, pred_right) = by_matching
    return MatchDetails(
        sequence.timeline.frames,
        RowMatches(
            sequence.gt.ids.texts(), graph.gt.steps(), graph.gt.track, gt_clear, gt_hota, gt_right >= 0
        ),
        RowMatches(
            sequence.pred.ids.texts(),
            graph.pred.steps(),
            graph.pred.track,
            pred_clear,
            pred_hota,
            pred_right >= 0,
        ),
        clear.switched_from,
        clear.resumed,
        np.where(pred_right >= 0, pred_right, _closest_objects(graph, threshold)),
        Overlaps(
            pairs.gt[met],
            pairs.pred[met],
            pairing.overlaps[met],
            chosen[met],
            _first_steps(graph, threshold)[met],
        ),
    )


def right_edges(graph: Graph, threshold: float) -> Index:
    """Each true box's edge to the track that Identity chose for its object, or -1."""
    pairs = track_pairs(graph)
    chosen = np.zeros(len(pairs), dtype=np.bool_)
    chosen[identity_pairing(graph, threshold).chosen] = True
    edges = np.flatnonzero(chosen[pairs.of_edge] & (graph.edges.similarity >= threshold))
    right = np.full(len(graph.gt), -1, dtype=np.int32)
    right[graph.edges.gt_row()[edges]] = edges
    return right


def matched_rows(graph: Graph, edge: Index) -> tuple[Ints, Index]:
    """The true and the predicted row of each match, given each true row's edge."""
    gt_row = np.flatnonzero(edge >= 0)
    return gt_row, graph.edges.pred_row[edge[gt_row]]


def _partners(graph: Graph, edge: Index) -> tuple[Index, Index]:
    gt_row, pred_row = matched_rows(graph, edge)
    of_gt, of_pred = (np.full(len(side), NOBODY, dtype=np.int32) for side in (graph.gt, graph.pred))
    of_gt[gt_row], of_pred[pred_row] = graph.pred.track[pred_row], graph.gt.track[gt_row]
    return of_gt, of_pred


def _first_steps(graph: Graph, threshold: float) -> Index:
    """For each of `track_pairs`, where it first reaches the threshold, if it does."""
    pairs, reaching = track_pairs(graph), graph.edges.similarity >= threshold
    first = np.full(len(pairs), np.iinfo(np.int32).max, dtype=np.int32)
    np.minimum.at(first, pairs.of_edge[reaching], graph.gt.steps()[graph.edges.gt_row()[reaching]])
    return first


def _closest_objects(graph: Graph, threshold: float) -> Index:
    edges = graph.edges
    best = np.full(len(graph.pred), threshold)
    np.maximum.at(best, edges.pred_row, edges.similarity)
    closest = np.flatnonzero(edges.similarity == best[edges.pred_row])
    objects = np.full(len(graph.pred), NOBODY, dtype=np.int32)
    objects[edges.pred_row[closest]] = graph.gt.track[edges.gt_row()[closest]]
    return objects
