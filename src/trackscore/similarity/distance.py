"""Similarity by the distance between positions: of points, or of the centres of any other shapes."""

from dataclasses import dataclass

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.matching.graph import Edges
from trackscore.similarity.measure import Measure, overlapping, remeasured
from trackscore.similarity.nodes import node_places
from trackscore.tracks.poses import Poses
from trackscore.tracks.rows import Rows
from trackscore.wording import exact, listed

_PAIRS_AT_A_TIME = 2**20


@dataclass(frozen=True)
class Distance(Measure):
    """1 - distance / (2 radius), so that the usual threshold of 0.5 falls at the radius."""

    radius: float
    nodes: tuple[str, ...] | None = None  # of poses; None for all that each side has

    name = "distance"
    title = "distance"

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        near = self.within(2 * self.radius, gt, gt_starts, pred, pred_starts)
        return remeasured(near, 1 - near.similarity / (2 * self.radius))

    def within(self, reach: float, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        """Every pair that is nearer than `reach`, and some others, with distances in place of similarities."""
        true, predicted = self.positions(gt, pred), self.positions(pred, gt)
        if true.shape[1] != predicted.shape[1]:
            raise InputError(
                f"{gt.origin.name} has {true.shape[1]} coordinates for each position, but {pred.origin.name} has "
                f"{predicted.shape[1]}. Give both the same."
            )
        near = overlapping(
            _squares(true, reach), gt_starts, _squares(predicted, reach), pred_starts, pred.origin.name
        )
        gt_row, distance = near.gt_row(), near.similarity
        for start in range(0, len(gt_row), _PAIRS_AT_A_TIME):
            some = slice(start, start + _PAIRS_AT_A_TIME)
            distance[some] = np.linalg.norm(true[gt_row[some]] - predicted[near.pred_row[some]], axis=1)
        return near

    def positions(self, rows: Rows, other: Rows) -> Floats:
        if self.nodes and isinstance(rows.geometry, Poses):
            return rows.geometry.centres_of(node_places(rows, other, self.nodes))
        return rows.geometry.centres

    def scale(self) -> dict[str, str]:
        return {"radius": exact(self.radius)} | (
            {"nodes": ",".join(sorted(self.nodes))} if self.nodes else {}
        )

    def match_rule(self, threshold: float) -> str:
        radius = "" if threshold == 0.5 else f" (radius {exact(self.radius)}, threshold {threshold:g})"
        nodes = f" between the centres of the nodes {listed(self.nodes, most=20)}" if self.nodes else ""
        return f"distance <= {2 * self.radius * (1 - threshold):g}{radius}{nodes}"


def _squares(positions: Floats, reach: float) -> Floats:
    """Squares that overlap wherever two positions are within reach. A row of NaN gets an empty one."""
    # In units of the reach, because a box of tiny area overlaps nothing.
    centre = positions[:, :2] / reach
    half = 0.5 + 1e-9 + 1e-14 * np.abs(centre)
    return np.nan_to_num(np.hstack([centre - half, centre + half]), copy=False)
