"""py-motmetrics' matching, on which nuScenes, CityFlow and WILDTRACK rest.

In row order, each object keeps its last partner, however long ago they matched, if that track is free and near
enough. The others are assigned for the most matches, and then for the least total distance.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.matching import _partners
from trackscore.matching.graph import Graph

# From a timestep and its distances, with NaN for a forbidden pair, to the rows and columns that match.
StepSolver: TypeAlias = Callable[[int, Floats], tuple[Ints, Ints]]


@immutable
class PartnerMatches:
    edge: Index  # (ground-truth rows,) or -1 for a miss
    assigned: Mask  # (ground-truth rows,) matched by the assignment, and not by keeping a partner
    switched_from: Index  # (ground-truth rows,) the previous predicted track at a switch, else -1


def most_pairs(costs: NDArray[Any]) -> tuple[Ints, Ints]:
    """The rows and columns of the cheapest of the largest matchings. A cost that is not finite forbids its pair.

    >>> most_pairs(np.array([[0.0, 0.4], [0.4, np.nan]]))
    (array([0, 1]), array([1, 0]))
    """
    return allowed_pairs(costs, _partners.cheapest(with_forbidden_priced(costs)))


def allowed_pairs(costs: NDArray[Any], col_of_row: Index) -> tuple[Ints, Ints]:
    """Those of a solver's pairs that are not forbidden. A row without a column has -1."""
    rows = np.flatnonzero(col_of_row >= 0)
    rows = rows[np.isfinite(costs[rows, col_of_row[rows]])]
    return rows, col_of_row[rows].astype(np.int64)


def with_forbidden_priced(costs: NDArray[Any]) -> NDArray[Any]:
    """At more than any other choice of pairs could save. The exact price decides how ties round."""
    allowed = np.isfinite(costs)
    bound = np.abs(costs[allowed]).max(initial=0) + 1
    with np.errstate(over="ignore"):
        price = 2 * min(costs.shape) * bound + 1
    if np.isinf(price) and not allowed.all():
        raise InputError(
            f"The distance {bound:g} is too large to match by. Use NaN for a pair that may not match."
        )
    return np.where(allowed, costs, price)


def match_partners(
    graph: Graph,
    distance: Floats,
    solve: StepSolver = lambda _, costs: most_pairs(costs),
    *,
    solve_always: bool = False,
) -> PartnerMatches:
    """`distance` is each edge's, with NaN where the pair may not match. The graph's similarities are not read.

    `solve` is asked only where pairs compete, unless `solve_always`.
    """
    allowed = np.isfinite(distance)
    edges = graph.edges.where(allowed)
    edge, assigned, previous = _partners.follow(
        graph.gt, graph.pred, edges.indptr, edges.pred_row, distance[allowed], solve, solve_always
    )
    rows = np.flatnonzero(assigned)
    previous[rows[previous[rows] == graph.pred.track[edges.pred_row[edge[rows]]]]] = -1
    matched = edge >= 0
    edge[matched] = np.flatnonzero(allowed)[edge[matched]]
    return PartnerMatches(edge, assigned, previous)


def resumptions(track: NDArray[Any], matched: Mask) -> Mask:
    """The rows at which an object is matched again after a miss. A frame that lacks the object is no miss.

    >>> resumptions(np.zeros(5), np.array([False, True, False, True, False])).tolist()
    [False, False, False, True, False]
    """
    before = previous_of_same(track)
    rows = np.flatnonzero(matched)
    rows = rows[previous_of_same(track[rows]) >= 0]
    resumed = np.zeros(len(track), dtype=np.bool_)
    resumed[rows] = ~matched[before[rows]]
    return resumed


def previous_of_same(keys: NDArray[Any]) -> Ints:
    """For each item, the place of the last earlier one with the same key, or -1."""
    order = np.argsort(keys, kind="stable")
    repeats = keys[order[1:]] == keys[order[:-1]]
    previous = np.full(len(keys), -1)
    previous[order[1:][repeats]] = order[:-1][repeats]
    return previous
