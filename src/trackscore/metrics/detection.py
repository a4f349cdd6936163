"""Detection precision and recall, which ignore ids: two trackers given the same boxes score the same."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import EPSILON, match_rows
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import Counts, Family, Field, Value, counts_in, share

# Of matchings with one total, the one with the most matches wins, so that the order of rows cannot matter.
_TIE_BREAK = 1e-12


@immutable
class DetectionCounts(Counts):
    Det_TP: int
    Det_FP: int
    Det_FN: int


@immutable_value
class Detection(Family[DetectionCounts]):
    threshold: float = 0.5

    name = "detection"
    needs_ids = False
    headline = ("Det_Precision", "Det_Recall")
    fields = (
        Field(
            "Det_Precision", "ratio", "higher", "Share of predicted {shapes} that are matched, ignoring ids"
        ),
        Field("Det_Recall", "ratio", "higher", "Share of true {shapes} that are matched, ignoring ids"),
        Field("Det_TP", "count", "higher", "Matches"),
        Field("Det_FP", "count", "lower", "Predicted {shapes} without a match"),
        Field("Det_FN", "count", "lower", "True {shapes} without a match"),
    )

    def count(self, sequence: Prepared) -> DetectionCounts:
        graph = sequence.graph
        close = graph.edges.similarity >= self.threshold - EPSILON
        weight = graph.edges.similarity + _TIE_BREAK * close
        edge = match_rows(graph.gt.starts, graph.pred.starts, graph.edges, weight)
        tp = int(np.count_nonzero(close[edge[edge >= 0]]))
        return DetectionCounts(tp, len(graph.pred) - tp, len(graph.gt) - tp)

    def derive(self, counts: DetectionCounts) -> dict[str, Value]:
        tp = counts.Det_TP
        ratios = {"Det_Precision": share(tp, tp + counts.Det_FP), "Det_Recall": share(tp, tp + counts.Det_FN)}
        return ratios | vars(counts)

    def restore(self, fields: Mapping[str, Any]) -> DetectionCounts:
        return counts_in(DetectionCounts, fields)
