"""The distance between two rows, on which the OSPA family is built, and the parameters that those metrics share."""

import math

from trackscore.errors import InputError
from trackscore.matching.graph import Edges, between_namesakes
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
        pairs = Edges(graph.edges.indptr, graph.edges.pred_row, 1 - graph.edges.similarity)
    return pairs.where(pairs.similarity < cutoff)


def positive(text: str) -> float:
    return _number(text, 1e-12, 1e15, "a positive number")


def order(text: str) -> float:
    return _number(text, 1, 16, "a number from 1 to 16")


def _number(text: str, least: float, most: float, must_be: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise ValueError(must_be)
    return value
