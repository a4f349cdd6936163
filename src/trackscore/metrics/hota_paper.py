"""HOTA as its paper defines it (Luiten et al. 2021): a fresh matching at each alpha."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON, most_matches
from trackscore.matching.graph import Graph, track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import Family, Value
from trackscore.metrics.hota import USUAL_ALPHAS, Hota, HotaCounts

_MARK = "_paper"
_SHARED = [field for field in Hota.fields if field.name != "OWTA" and "(0)" not in field.name]

# Similarity only settles ties in alignment. Much smaller, and it would be lost in the weights' rounding.
_SIMILARITY_WEIGHT = 1e-9


@immutable_value
class HotaPaper(Family[HotaCounts]):
    alphas: tuple[float, ...] = USUAL_ALPHAS

    name = "hota-paper"
    headline = tuple(name + _MARK for name in Hota.headline)
    fields = tuple(replace(field, name=field.name + _MARK) for field in _SHARED)

    def count(self, sequence: Prepared) -> HotaCounts:
        graph = sequence.graph
        tp, *sums = np.array([_sums_at(alpha, graph) for alpha in self.alphas]).T
        tp = tp.astype(np.int64)
        return HotaCounts(tp, len(graph.gt) - tp, len(graph.pred) - tp, *sums)

    def derive(self, counts: HotaCounts) -> dict[str, Value]:
        fields = Hota().derive(counts)
        return {field.name + _MARK: fields[field.name] for field in _SHARED}

    def restore(self, fields: Mapping[str, Any]) -> HotaCounts:
        return Hota().restore({field.name: fields[field.name + _MARK] for field in _SHARED})


def _sums_at(alpha: float, graph: Graph) -> list[float]:
    """The number of matches, then the four sums over them that `HotaCounts` holds."""
    pairs = track_pairs(graph)
    gt_length, pred_length = graph.gt.lengths[pairs.gt], graph.pred.lengths[pairs.pred]
    close = graph.edges.similarity >= alpha - EPSILON
    edges, pair = graph.edges.where(close), pairs.of_edge[close]
    # The association score that a pair would have, were it matched wherever it may be.
    possible = np.bincount(pair, minlength=len(pairs))
    alignment = possible / (gt_length + pred_length - possible)
    merit = alignment[pair] + _SIMILARITY_WEIGHT * edges.similarity
    chosen = most_matches(replace(graph, edges=edges), merit)
    tpa = np.bincount(pair[chosen], minlength=len(pairs))
    wholes = (gt_length + pred_length - tpa, gt_length, pred_length)
    return [len(chosen), *((tpa * (tpa / whole)).sum() for whole in wholes), edges.similarity[chosen].sum()]
