"""The Identity metrics (Ristani et al. 2016): one pairing of objects with tracks for the whole sequence."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from trackscore.arrays import Index
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import match_tracks
from trackscore.matching.graph import Graph, frames_in_common, once_per_graph
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import ArrayFamily, Counts, Field, Value, share


@immutable
class IdentityCounts(Counts):
    IDTP: int
    IDFN: int
    IDFP: int


@immutable
class Pairing:
    overlaps: Index  # for each of `track_pairs`, the frames at or above the threshold
    chosen: Index  # into `track_pairs`


@immutable_value
class Identity(ArrayFamily[IdentityCounts]):
    threshold: float = 0.5

    name = "identity"
    headline = ("IDF1",)
    fields = (
        Field("IDF1", "ratio", "higher", "Harmonic mean of IDR and IDP"),
        Field("IDR", "ratio", "higher", "Share of true {shapes} covered by their object's own track"),
        Field("IDP", "ratio", "higher", "Share of predicted {shapes} that lie on their track's own object"),
        Field("IDTP", "count", "higher", "{Shapes} with the right identity"),
        Field("IDFN", "count", "lower", "True {shapes} missed or given another identity"),
        Field("IDFP", "count", "lower", "Predicted {shapes} that are false or have the wrong identity"),
    )

    def count(self, sequence: Prepared) -> IdentityCounts:
        graph = sequence.graph
        pairing = identity_pairing(graph, self.threshold)
        tp = int(pairing.overlaps[pairing.chosen].sum())
        return IdentityCounts(tp, len(graph.gt) - tp, len(graph.pred) - tp)

    def derive(self, counts: IdentityCounts) -> dict[str, Value]:
        tp, fn, fp = counts.IDTP, counts.IDFN, counts.IDFP
        ratios = {"IDF1": share(tp, tp + (fn + fp) / 2), "IDR": share(tp, tp + fn), "IDP": share(tp, tp + fp)}
        return ratios | vars(counts)

    def restore(self, fields: Mapping[str, Any]) -> IdentityCounts:
        return IdentityCounts(fields["IDTP"], fields["IDFN"], fields["IDFP"])


@once_per_graph
def identity_pairing(graph: Graph, threshold: float) -> Pairing:
    # Unlike CLEAR and HOTA, TrackEval allows no epsilon here.
    overlaps = frames_in_common(graph, threshold)
    return Pairing(overlaps, match_tracks(graph, overlaps.astype(np.float64)))
