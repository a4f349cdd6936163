"""TETA's matching: each class's objects against the tracks that come near them, whatever their labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import EPSILON, assign_rows
from trackscore.matching.graph import Graph
from trackscore.metrics.hota import hota_matches, hota_weights

MARGIN = 0.5  # the similarity from which a prediction lies on an object


@immutable
class Cluster:
    """The matches of one class's objects. Rows are numbered among all predictions."""

    near_rows: Ints  # the predictions that lie on an object of the class, and belong to no other class
    # One entry for each match, including those of rows that do not overlap.
    pred_row: Ints
    is_near: Mask
    similarity: Floats
    pair: Ints  # of tracks, into the next two
    gt_length: Ints  # (pairs, 1)
    pred_length: Ints  # (pairs, 1)


def clusters(graph: Graph, gt_class: Index) -> Iterator[tuple[int, Cluster]]:
    """Those of the classes that some prediction lies on. The classes are codes, with -1 for any that is not scored."""
    # The reference's matrices are cut out by column, which decides how ties fall.
    graph = replace(graph, column_major=True)
    close = graph.edges.similarity >= MARGIN
    close_class, close_pred = gt_class[graph.edges.gt_row()[close]], graph.edges.pred_row[close]
    owner = _owners(graph, close_pred)[close_pred]
    is_own = (owner < 0) | (gt_class[owner] == close_class)
    for code in np.unique(close_class[is_own & (close_class >= 0)]).tolist():
        near = np.zeros(len(graph.pred), dtype=np.bool_)
        near[close_pred[is_own & (close_class == code)]] = True
        yield code, _matched(graph, gt_class == code, near)


def _owners(graph: Graph, close_pred: Index) -> Ints:
    """Each prediction's row of ground truth, or -1, in a matching that ignores classes."""
    candidate = _whole_tracks(graph, close_pred)
    narrowed = graph.restricted(np.ones(len(graph.gt), dtype=np.bool_), candidate)
    edge = hota_matches(narrowed)
    owned = np.flatnonzero(np.append(narrowed.edges.similarity, 0)[edge] >= MARGIN - EPSILON)
    owner = np.full(len(graph.pred), -1)
    owner[np.flatnonzero(candidate)[narrowed.edges.pred_row[edge[owned]]]] = owned
    return owner


def _matched(graph: Graph, of_class: Mask, near: Mask) -> Cluster:
    candidate = _whole_tracks(graph, near)
    own = graph.restricted(of_class, candidate)
    edge = hota_matches(own)
    partner = assign_rows(own, hota_weights(own), edge)
    matched = partner >= 0
    pred_row = np.flatnonzero(candidate)[partner[matched]]
    n_tracks = len(own.pred.lengths)
    pairs, pair = np.unique(
        own.gt.track[matched].astype(np.int64) * n_tracks + own.pred.track[partner[matched]],
        return_inverse=True,
    )
    return Cluster(
        np.flatnonzero(near),
        pred_row,
        near[pred_row],
        np.append(own.edges.similarity, 0)[edge[matched]],
        pair,
        own.gt.lengths[pairs // n_tracks, None],
        own.pred.lengths[pairs % n_tracks, None],
    )


def _whole_tracks(graph: Graph, rows: Index | Mask) -> Mask:
    """All predictions of the tracks that have one of these."""
    has_one = np.zeros(len(graph.pred.lengths), dtype=np.bool_)
    has_one[graph.pred.track[rows]] = True
    return has_one[graph.pred.track]
