"""HOTA (Luiten et al. 2021), as TrackEval computes it: one matching per frame, cut at each alpha."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from trackscore.arrays import Floats, Index, Ints
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import Graph, once_per_graph, track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.metrics import _hota
from trackscore.metrics.family import ArrayFamily, Counts, Field, Value, share

# Nine of these are not k / 20, and the difference moves matches that sit exactly on an alpha.
HOTA_ALPHAS: Floats = np.arange(0.05, 0.99, 0.05, dtype=np.float64)
HOTA_ALPHAS.flags.writeable = False
USUAL_ALPHAS: tuple[float, ...] = tuple(HOTA_ALPHAS.tolist())

# TrackEval floors both terms of LocA at this, which makes LocA 1 without true positives.
_LOCA_FLOOR = 1e-10


@immutable
class HotaCounts(Counts):
    """One value per alpha. The last four are sums over the true positives."""

    tp: Ints
    fn: Ints
    fp: Ints
    association: Floats
    association_recall: Floats
    association_precision: Floats
    similarity: Floats


@immutable
class Associations:
    """How often each pair of tracks is matched, for the pairs that ever are."""

    pairs: Ints  # (n,) into `track_pairs`
    tpa: Index  # (n, alphas)
    gt_length: Ints  # (n, 1)
    pred_length: Ints  # (n, 1)
    similarity: Floats  # (alphas,) summed over all matches

    @property
    def score(self) -> Floats:
        """(n, alphas) TPA / (TPA + FNA + FPA)."""
        return self.tpa / (self.gt_length + self.pred_length - self.tpa)


@immutable_value
class Hota(ArrayFamily[HotaCounts]):
    alphas: tuple[float, ...] = USUAL_ALPHAS

    name = "hota"
    headline = ("HOTA", "DetA", "AssA", "LocA")
    fields = (
        Field("HOTA", "ratio", "higher", "Geometric mean of DetA and AssA"),
        Field("DetA", "ratio", "higher", "Detection accuracy: TP / (TP + FN + FP)"),
        Field("AssA", "ratio", "higher", "Association accuracy: how well the tracks of each match agree"),
        Field("DetRe", "ratio", "higher", "Share of true {shapes} that are matched"),
        Field("DetPr", "ratio", "higher", "Share of predicted {shapes} that are matched"),
        Field("AssRe", "ratio", "higher", "Association recall: falls when an object is split over tracks"),
        Field("AssPr", "ratio", "higher", "Association precision: falls when a track merges objects"),
        Field("LocA", "ratio", "higher", "Mean similarity of the matches"),
        Field("OWTA", "ratio", "higher", "Geometric mean of DetRe and AssA, which forgives false {shapes}"),
        Field("HOTA_TP", "count", "higher", "Matches"),
        Field("HOTA_FN", "count", "lower", "True {shapes} without a match"),
        Field("HOTA_FP", "count", "lower", "Predicted {shapes} without a match"),
        Field("HOTA(0)", "ratio", "higher", "HOTA at the first alpha"),
        Field("LocA(0)", "ratio", "higher", "LocA at the first alpha"),
        Field("HOTALocA(0)", "ratio", "higher", "HOTA(0) x LocA(0)"),
    )

    def count(self, sequence: Prepared) -> HotaCounts:
        graph = sequence.graph
        found = associations(graph, self.alphas)
        tp, association, recall, precision = _hota.sum_over_matches(
            found.tpa, found.gt_length, found.pred_length
        )
        return HotaCounts(
            tp=tp,
            fn=len(graph.gt) - tp,
            fp=len(graph.pred) - tp,
            association=association,
            association_recall=recall,
            association_precision=precision,
            similarity=found.similarity,
        )

    def derive(self, counts: HotaCounts) -> dict[str, Value]:
        # Dividing an array of integers takes several times as long.
        tp, fn, fp = (each.astype(np.float64) for each in (counts.tp, counts.fn, counts.fp))
        detection, recall = share(tp, tp + fn + fp), share(tp, tp + fn)
        association = share(counts.association, tp)
        hota = np.sqrt(detection * association)
        localisation = np.maximum(_LOCA_FLOOR, counts.similarity) / np.maximum(_LOCA_FLOOR, tp)
        return {
            "HOTA": hota,
            "DetA": detection,
            "AssA": association,
            "DetRe": recall,
            "DetPr": share(tp, tp + fp),
            "AssRe": share(counts.association_recall, tp),
            "AssPr": share(counts.association_precision, tp),
            "LocA": localisation,
            "OWTA": np.sqrt(recall * association),
            "HOTA_TP": counts.tp,
            "HOTA_FN": counts.fn,
            "HOTA_FP": counts.fp,
            "HOTA(0)": float(hota[0]),
            "LocA(0)": float(localisation[0]),
            "HOTALocA(0)": float(hota[0] * localisation[0]),
        }

    def restore(self, fields: Mapping[str, Any]) -> HotaCounts:
        tp, fn, fp = (np.array(fields[name], dtype=np.int64) for name in ("HOTA_TP", "HOTA_FN", "HOTA_FP"))
        return HotaCounts(tp, fn, fp, *(tp * fields[name] for name in ("AssA", "AssRe", "AssPr", "LocA")))


def on_usual_grid(alpha: float) -> float:
    """The usual alpha that this number names, if any, since nine of them lie a rounding error from their names.

    >>> on_usual_grid(0.15), on_usual_grid(0.12)
    (0.15000000000000002, 0.12)
    """
    return next((each for each in USUAL_ALPHAS if abs(each - alpha) < 1e-9), alpha)


@once_per_graph
def hota_matches(graph: Graph) -> Index:
    """Each ground-truth row's edge, or -1, before any alpha is applied."""
    pairs = track_pairs(graph)
    return _hota.match(graph, pairs.of_edge, _hota.alignments(graph, pairs))


def hota_weights(graph: Graph) -> Floats:
    """Each edge's similarity, times how well its two tracks align over the whole sequence."""
    pairs = track_pairs(graph)
    return _hota.alignments(graph, pairs).take(pairs.of_edge) * graph.edges.similarity


@once_per_graph
def associations(graph: Graph, alphas: tuple[float, ...]) -> Associations:
    pairs = track_pairs(graph)
    floors, as_given = _rising_floors(alphas)
    matched, tpa, similarity = _hota.tally(
        hota_matches(graph), graph.edges.similarity, pairs.of_edge, len(pairs), floors
    )
    if as_given is not None:
        tpa, similarity = tpa.take(as_given, axis=1), similarity.take(as_given)
    gt_length = graph.gt.lengths.take(pairs.gt.take(matched))
    pred_length = graph.pred.lengths.take(pairs.pred.take(matched))
    return Associations(matched, tpa, gt_length[:, None], pred_length[:, None], similarity)


@lru_cache(maxsize=8)
def _rising_floors(alphas: tuple[float, ...]) -> tuple[Floats, Ints | None]:
    """The least similarities that the alphas accept; and each alpha's place among them, unless it is its own."""
    rising = np.array(sorted(alphas))
    places = rising.searchsorted(alphas)
    return rising - EPSILON, None if places.tolist() == list(range(len(alphas))) else places
