"""Similarity by the distance between positions: of points, or of the centres of any other shapes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.graph import Edges
from trackscore.similarity import _pose_pairs
from trackscore.similarity.measure import Measure, overlapping, remeasured
from trackscore.similarity.nodes import common_names, have_common_nodes, node_places, poses_of, shared_nodes
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows
from trackscore.wording import exact, listed

SIZELESS_RADIUS = 50.0  # pixels, as in SLEAP
_PAIRS_AT_A_TIME = 2**20


@immutable_value
class Distance(Measure):
    """1 - distance / (2 radius), so that the usual threshold of 0.5 falls at the radius."""

    radius: float
    nodes: tuple[str, ...] | None = None  # of poses; None for all that each side has
    nodes_chosen: bool = False  # by the user, and not just those that the sides share
    # Where the radius was taken from the ground truth: the least and the greatest of the sequences described.
    found_radii: tuple[float, float] | None = None
    sizeless: bool = False  # the true poses have no size to take it from

    name = "distance"
    title = "distance"
    parameters = ("radius", "nodes")

    @classmethod
    def for_videos(cls, videos: Sequence[tuple[Rows, Rows]], **parameters: Any) -> list["Distance"]:
        chosen, shapes = (
            parameters.get("nodes"),
            [rows.geometry for pair in videos for rows in pair if len(rows)],
        )
        if chosen and shapes and not any(isinstance(each, Poses) for each in shapes):
            raise InputError("--nodes is for poses, and neither side has any.")
        if "radius" in parameters:
            measure = cls(parameters["radius"])
        else:
            measure = cls._at_usual_radius([gt.geometry for gt, _ in videos if len(gt)], shapes)
        return [
            replace(measure, nodes=chosen or _shared(*pair), nodes_chosen=bool(chosen)) for pair in videos
        ]

    @classmethod
    def _at_usual_radius(cls, true: Sequence[Geometry], shapes: Sequence[Geometry]) -> "Distance":
        """It rests on the ground truth alone, so that all trackers get the same."""
        if sizes := [each for geometry in true if (each := geometry.sizes_for_radius()) is not None]:
            half = float(np.median(np.concatenate(sizes))) / 2
            radius = half or SIZELESS_RADIUS
            return cls(radius, found_radii=(radius, radius), sizeless=not half)
        one_node = any(isinstance(each, Poses) and len(each.names) == 1 for each in shapes)
        if one_node or (not true and all(each.sizes_for_radius() is not None for each in shapes)):
            return cls(SIZELESS_RADIUS)
        raise InputError(
            "Scoring by distance needs --radius: how far a prediction may lie from the truth and still match, "
            "in the units of the coordinates. There is no default, because no one distance suits all units and objects."
        )

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        near = self.within(2 * self.radius, gt, gt_starts, pred, pred_starts)
        return remeasured(near, 1 - near.similarity / (2 * self.radius))

    def within(self, reach: float, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        """Every pair that is nearer than `reach`, and some others, with distances in place of similarities."""
        true, predicted = self.positions(gt, pred), self.positions(pred, gt)
        if true.shape[1] != predicted.shape[1]:
            raise InputError(
                f"{gt.origin.name} has {true.shape[1]} coordinates for each position, but {pred.origin.name} has "
                f"{predicted.shape[1]}. Give both the same. If the third is a confidence, leave it out."
            )
        by_node = have_common_nodes(gt, pred)
        # The mean of any of a pose's nodes lies within the box around them all.
        gt_area, pred_area = (
            _widened(poses_of(rows).bounds() if by_node else positions[:, None], reach)
            for rows, positions in ((gt, true), (pred, predicted))
        )
        near = overlapping(gt_area, gt_starts, pred_area, pred_starts, pred.origin.name)
        del gt_area, pred_area
        gt_row, distance = near.gt_row(), near.similarity
        for start in range(0, len(gt_row), _PAIRS_AT_A_TIME):
            some = slice(start, start + _PAIRS_AT_A_TIME)
            distance[some] = np.linalg.norm(true[gt_row[some]] - predicted[near.pred_row[some]], axis=1)
        if by_node:
            # The centres of different sets of nodes lie apart even on a perfect prediction.
            nodes = self.nodes or common_names(gt, pred)
            _pose_pairs.shared_node_distances(
                poses_of(gt).values,
                node_places(gt, pred, nodes),
                poses_of(pred).values,
                node_places(pred, gt, nodes),
                near.indptr,
                near.pred_row,
                distance,
            )
        return near

    def positions(self, rows: Rows, other: Rows) -> Floats:
        """Where each row stands by itself. A pose that shows none of the chosen nodes stands at its others."""
        if not (self.nodes and self.nodes_chosen and isinstance(rows.geometry, Poses)):
            return rows.geometry.centres
        return self.shown_positions(rows, other)

    def shown_positions(self, rows: Rows, other: Rows) -> Floats:
        """Where each row stands when the other side shows every node that is compared."""
        if not (self.nodes and isinstance(rows.geometry, Poses)):
            return rows.geometry.centres
        centres = rows.geometry.centres_of(node_places(rows, other, self.nodes))
        hidden = np.flatnonzero(np.isnan(centres[:, 0]))
        centres[hidden] = rows.geometry.take(hidden).centres
        return centres

    def same_rule(self, other: Measure) -> bool:
        if isinstance(other, Distance) and self.found_radii and other.found_radii:
            return set(self.nodes or ()) == set(other.nodes or ())
        return super().same_rule(other)

    def over(self, measures: Sequence[Measure]) -> "Distance":
        radii = [r for each in measures if isinstance(each, Distance) for r in each.found_radii or ()]
        return replace(self, radius=min(radii), found_radii=(min(radii), max(radii))) if radii else self

    def scale(self) -> dict[str, str]:
        varies = self.found_radii and self.found_radii[0] != self.found_radii[1]
        scale = {"radius": "auto" if varies else exact(self.radius)}
        if self.nodes:
            scale["nodes"] = ",".join(sorted(self.nodes))
        return scale

    def match_rule(self, threshold: float) -> str:
        nodes = ""
        if self.nodes:
            where = "between the centres of the nodes" if len(self.nodes) > 1 else "at the node"
            nodes = f" {where} {listed(self.nodes, most=20)}"
        if self.found_radii is None:
            radius = "" if threshold == 0.5 else f" (radius {exact(self.radius)}, threshold {threshold:g})"
            return f"distance <= {2 * self.radius * (1 - threshold):g}{radius}{nodes}"
        reach, radii = (
            " to ".join(dict.fromkeys(f"{float(f'{radius * factor:.3g}'):g}" for radius in self.found_radii))
            for factor in (2 * (1 - threshold), 1)
        )
        source = "half the median size of the ground truth"
        if self.found_radii[0] != self.found_radii[1]:
            source += " in each sequence"
        elif self.sizeless:
            source = "the default for poses without size, such as those of one node"
        if threshold != 0.5:
            source += f"; threshold {threshold:g}"
        return f"distance <= {reach}{nodes} (radius {radii}: {source})"


def _shared(gt: Rows, pred: Rows) -> tuple[str, ...] | None:
    return shared_nodes(gt, pred) if have_common_nodes(gt, pred) else None


def _widened(corners: Floats, reach: float) -> Floats:
    """Boxes that overlap wherever two of these come within reach. A row of NaN gets an empty one.

    `corners` is (rows, 2, dimensions) the least and the greatest corner, or (rows, 1, dimensions) for positions.
    """
    # In units of the reach, because a box of tiny area overlaps nothing.
    low, high = corners[:, 0, :2] / reach, corners[:, -1, :2] / reach
    low -= 0.5 + 1e-9 + 1e-14 * np.abs(low)
    high += 0.5 + 1e-9 + 1e-14 * np.abs(high)
    return np.nan_to_num(np.hstack([low, high]), copy=False)
