"""The VACE metrics (Manohar et al. 2006), in which every track, and every frame, weighs the same."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import match_rows
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import Counts, Family, Field, Value, counts_in, ratio
from trackscore.metrics.local.windows import Windows, window_means


@immutable
class VaceCounts(Counts):
    STDA: float
    FDA: float
    VACE_IDs: int
    VACE_GT_IDs: int
    num_non_empty_timesteps: int


@immutable_value
class Vace(Family[VaceCounts]):
    threshold: float = 0.5

    name = "vace"
    skips_empty_classes = True
    headline = ("ATA", "SFDA")
    fields = (
        Field("ATA", "ratio", "higher", "Average tracking accuracy: STDA over the mean number of tracks"),
        Field("SFDA", "ratio", "higher", "Mean detection accuracy of the frames that hold a {shape}"),
        Field("STDA", "number", "higher", "Sum over paired tracks of frames overlapping / frames present"),
        Field("FDA", "number", "higher", "Sum over frames of matched similarity / mean number of {shapes}"),
        Field("VACE_IDs", "count", None, "Predicted tracks"),
        Field("VACE_GT_IDs", "count", None, "True objects"),
        Field("num_non_empty_timesteps", "count", None, "Frames with a {shape} on either side"),
    )

    def count(self, sequence: Prepared) -> VaceCounts:
        graph = sequence.graph
        whole = window_means(graph, self.threshold, Windows.whole(graph), official_ties=False)
        boxes = np.diff(graph.gt.starts) + np.diff(graph.pred.starts)
        # FDA has no threshold: any overlap counts for as much as it is.
        edge = match_rows(graph.gt.starts, graph.pred.starts, graph.edges, graph.edges.similarity)
        matched = edge >= 0
        fda = 2 * np.sum(graph.edges.similarity[edge[matched]] / boxes[graph.gt.steps()[matched]])
        ids = int(whole.pred.tracks), int(whole.gt.tracks)
        return VaceCounts(whole.track_tp, float(fda), *ids, int(np.count_nonzero(boxes)))

    def derive(self, counts: VaceCounts) -> dict[str, Value]:
        return {
            "ATA": ratio(2 * counts.STDA, counts.VACE_IDs + counts.VACE_GT_IDs),
            "SFDA": ratio(counts.FDA, counts.num_non_empty_timesteps),
        } | vars(counts)

    def restore(self, fields: Mapping[str, Any]) -> VaceCounts:
        return counts_in(VaceCounts, fields)

    def average(self, classes: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
        # Here alone, TrackEval averages the counts too.
        return {name: float(np.mean([each[name] for each in classes])) for name in classes[0]}
