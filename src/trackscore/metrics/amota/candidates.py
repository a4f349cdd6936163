"""All that AMOTA reads of one class in one sequence: the pairs that may match, and the predictions' scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.immutable import immutable
from trackscore.matching import _partners
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import Edges, Graph, Side, offsets
from trackscore.matching.partners import PartnerMatches, allowed_pairs, match_partners, most_pairs
from trackscore.matching.prepared import Prepared
from trackscore.similarity.distance import Distance

NO_SCORE = -1.0  # what the devkit gives a prediction that has none


def _most_pairs(_step: int, costs: Floats) -> tuple[Ints, Ints]:
    return most_pairs(costs)


def _nearest_pairs(_step: int, costs: Floats) -> tuple[Ints, Ints]:
    """A forbidden pair costs so little that fewer, closer matches may win."""
    priced = np.where(np.isnan(costs), 2 * np.nanmax(costs) + 1, costs)
    return allowed_pairs(costs, _partners.cheapest(priced))


# By the release of py-motmetrics that the devkit runs on.
SOLVERS = {"1.4.0": _most_pairs, "1.1.3": _nearest_pairs}


@immutable
class Candidates:
    graph: Graph  # with distances in place of similarities
    score: Floats  # (predicted rows,)
    reach: float  # the distance at which a pair no longer matches

    @classmethod
    def of(cls, sequence: Prepared, threshold: float) -> Self:
        """The distance is that between centres if the similarity rests on one, and else 1 - similarity."""
        graph, measure, score = sequence.graph, sequence.measure, sequence.pred.score
        similarity = graph.edges.similarity
        if isinstance(measure, Distance):
            unit, near = 2 * measure.radius, similarity > threshold
        else:
            unit, near = 1.0, similarity >= threshold - EPSILON
        edges = replace(graph.edges, similarity=unit * np.maximum(0, 1 - similarity)).where(near)
        score = np.full(len(graph.pred), NO_SCORE) if score is None else np.nan_to_num(score, nan=NO_SCORE)
        return cls(Graph(graph.gt, graph.pred, edges), score, unit * (1 - threshold))

    def from_score(self, least: float) -> Self:
        """Without the predictions that score less. No distance is computed again."""
        keep, every = self.score >= least, np.ones(len(self.graph.gt), dtype=np.bool_)
        return type(self)(self.graph.restricted(every, keep), self.score[keep], self.reach)

    def matches(self, motmetrics: str) -> PartnerMatches:
        return match_partners(self.graph, self.graph.edges.similarity, SOLVERS[motmetrics])

    def document(self) -> dict[str, Any]:
        """As values that JSON can hold."""
        gt, pred, edges = self.graph.gt, self.graph.pred, self.graph.edges
        columns: dict[str, Any] = {
            "gt_steps": gt.steps(),
            "gt_tracks": gt.track,
            "pred_steps": pred.steps(),
            "pred_tracks": pred.track,
            "scores": self.score,
            "gt_rows": edges.gt_row(),
            "pred_rows": edges.pred_row,
            "distances": edges.similarity,
        }
        return {name: column.tolist() for name, column in columns.items()} | {"reach": self.reach}

    @classmethod
    def from_document(cls, document: Mapping[str, Any]) -> Self:
        """Raises `LookupError` or `ValueError` if it is damaged, since the kernels check no bounds."""
        gt_step, gt_track, pred_step, pred_track, gt_row, pred_row = (
            np.array(document[name], dtype=np.int32).ravel()
            for name in ("gt_steps", "gt_tracks", "pred_steps", "pred_tracks", "gt_rows", "pred_rows")
        )
        score, distance = (
            np.array(document[name], dtype=np.float64).ravel() for name in ("scores", "distances")
        )
        if not (
            len(gt_step) == len(gt_track)
            and len(pred_step) == len(pred_track) == len(score)
            and len(gt_row) == len(pred_row) == len(distance)
            and all((np.diff(rising, prepend=0) >= 0).all() for rising in (gt_step, pred_step, gt_row))
            and (pred_row >= 0).all()
            and np.array_equal(gt_step[gt_row], pred_step[pred_row])
        ):
            raise ValueError("the columns do not agree")
        steps = np.union1d(gt_step, pred_step)
        edges = Edges(offsets(np.bincount(gt_row, minlength=len(gt_step))), pred_row, distance)
        graph = Graph(_side(gt_step, gt_track, steps), _side(pred_step, pred_track, steps), edges)
        return cls(graph, score, float(document["reach"]))


def without_switch(matches: PartnerMatches) -> Mask:
    """The true rows that the devkit counts as true positives."""
    return (matches.edge >= 0) & (matches.switched_from < 0)


def _side(step: Index, track: Index, steps: Index) -> Side:
    names, codes = np.unique(track, return_inverse=True)
    starts = np.append(step.searchsorted(steps), [len(step)]).astype(np.int32)
    return Side.of(starts, codes.astype(np.int32), len(names))
