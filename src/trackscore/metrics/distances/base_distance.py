"""The distance between two rows, on which the OSPA family is built."""

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.matching.assignment import match_rows
from trackscore.matching.graph import Edges, Graph, between_namesakes
from trackscore.matching.prepared import Prepared
from trackscore.similarity.distance import Distance
from trackscore.wording import exact


def close_pairs(sequence: Prepared, cutoff: float, metric: str) -> Edges:
    """The pairs of rows nearer than the cutoff, with their distances in place of similarities.

    Under the distance similarity that is the true distance, however far the radius reaches; else 1 - similarity.
    """
    graph, measure = sequence.graph, sequence.measure
    if isinstance(measure, Distance):
        pairs = measure.within(cutoff, sequence.gt, graph.gt.starts, sequence.pred, graph.pred.starts)
        if sequence.named:
            pairs = between_namesakes(
                pairs, sequence.gt.ids.codes, sequence.pred.ids.codes_in(sequence.gt.ids)
            )
    elif cutoff > 1:
        raise InputError(
            f"--metrics {metric}: the distance here is 1 - similarity, so c must be at most 1, not {exact(cutoff)}. "
            "For a distance between centres, add --similarity distance --radius R."
        )
    else:
        # A similarity may pass 1 by a rounding error, and a negative distance has no fractional power.
        pairs = Edges(graph.edges.indptr, graph.edges.pred_row, np.maximum(0, 1 - graph.edges.similarity))
    return pairs.where(pairs.similarity < cutoff)


def close_graph(sequence: Prepared, cutoff: float, metric: str) -> Graph:
    """The sequence's rows and tracks, joined by `close_pairs` with their distances in units of the cutoff."""
    pairs = close_pairs(sequence, cutoff, metric)
    edges = Edges(pairs.indptr, pairs.pred_row, pairs.similarity / cutoff)
    return Graph(sequence.graph.gt, sequence.graph.pred, edges)


def cheapest_matches(close: Graph, power: float) -> tuple[Index, Floats]:
    """The timestep and the cost, (d / c)^p, of each match in the best matching of each timestep."""
    cost = close.edges.similarity**power
    edge = match_rows(close.gt.starts, close.pred.starts, close.edges, 1 - cost)
    return close.gt.steps()[edge >= 0], cost[edge[edge >= 0]]


def occupied_frames(graph: Graph) -> int:
    """The frames with a row on either side. The distances are averaged over these alone."""
    return int(np.count_nonzero(np.diff(graph.gt.starts) + np.diff(graph.pred.starts)))
