"""All that sAMOTA reads of one class in one sequence: the pairs that may match, the scores, and what is ignored."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np

from trackscore.arrays import Floats, Index, Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import most_matches
from trackscore.matching.graph import Graph
from trackscore.matching.prepared import Prepared
from trackscore.metrics.amota.candidates import NO_SCORE, Candidates
from trackscore.metrics.samota.marks import BOXLESS, IGNORED
from trackscore.tracks.rows import Rows


@immutable
class KittiCandidates:
    graph: Graph  # of the pairs that reach the threshold
    score: Floats  # (predicted rows,)
    gt_ignored: Mask
    pred_ignored: Mask

    @classmethod
    def of(cls, sequence: Prepared, threshold: float, ignore_boxless: bool) -> Self:
        graph, score = sequence.graph, sequence.pred.score
        # AB3DMOT compares costs, which round otherwise than the overlaps.
        edges = graph.edges.where(1 - graph.edges.similarity <= 1 - threshold)
        score = np.full(len(graph.pred), NO_SCORE) if score is None else np.nan_to_num(score, nan=NO_SCORE)
        pred_ignored = _flag(sequence.pred, IGNORED) | (_flag(sequence.pred, BOXLESS) & ignore_boxless)
        return cls(Graph(graph.gt, graph.pred, edges), score, _flag(sequence.gt, IGNORED), pred_ignored)

    def track_scores(self, drift: bool) -> Iterator[Floats]:
        """Each track's mean score in one pass after another. With `drift`, each pass averages the last one's means."""
        pred, scores = self.graph.pred, self.score
        while True:
            # `bincount` adds from left to right, as Python 3.11's `sum` does.
            means = np.bincount(pred.track, scores, len(pred.lengths)) / np.maximum(pred.lengths, 1)
            yield means
            if drift:
                scores = means[pred.track]

    def matched_edges(self, tracks: Mask) -> Index:
        """In each frame, the most matches with these tracks, and then the greatest overlap."""
        graph = self.graph
        kept = tracks[graph.pred.track[graph.edges.pred_row]]
        edges = graph.edges.where(kept)
        return np.flatnonzero(kept).astype(np.int32)[
            most_matches(Graph(graph.gt, graph.pred, edges), edges.similarity)
        ]

    def document(self) -> dict[str, Any]:
        """As values that JSON can hold. The pairs are stored as AMOTA's are, with overlaps for distances."""
        ignored = {"gt_ignored": self.gt_ignored, "pred_ignored": self.pred_ignored}
        rows = {name: np.flatnonzero(which).tolist() for name, which in ignored.items()}
        return Candidates(self.graph, self.score, 0).document() | rows

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> Self:
        pairs = Candidates.from_document(document)
        gt_ignored = np.isin(np.arange(len(pairs.graph.gt)), document["gt_ignored"])
        pred_ignored = np.isin(np.arange(len(pairs.graph.pred)), document["pred_ignored"])
        return cls(pairs.graph, pairs.score, gt_ignored, pred_ignored)


def _flag(rows: Rows, name: str) -> Mask:
    return rows.flags.get(name, np.zeros(len(rows), dtype=np.bool_))
