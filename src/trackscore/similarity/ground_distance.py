"""Similarity by the distance between centres as seen from above, which is how driving benchmarks match."""

from collections.abc import Sequence
from typing import Any

from trackscore.arrays import Floats, Index
from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import Edges
from trackscore.similarity.distance import Distance
from trackscore.tracks.rows import Rows

USUAL_RADIUS = 2.0  # metres, as in nuScenes


@immutable_value
class GroundDistance(Distance):
    """As `Distance`, of x and y alone; but a pair exactly at the radius does not match."""

    name = "ground-distance"
    title = "similarity"  # what sentences call its values, which are no distances
    parameters = ("radius",)  # type: ignore[assignment]

    @classmethod
    def for_videos(cls, videos: Sequence[tuple[Rows, Rows]], **parameters: Any) -> list[Distance]:
        return [cls(parameters.get("radius", USUAL_RADIUS))] * len(videos)

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        edges = super().edges(gt, gt_starts, pred, pred_starts)
        # The metrics accept a similarity that falls short of the threshold by EPSILON.
        similarity = edges.similarity
        similarity[(similarity <= 0.5) & (similarity >= 0.5 - EPSILON)] = 0.5 - 2 * EPSILON
        return edges

    def positions(self, rows: Rows, other: Rows) -> Floats:
        return rows.geometry.centres[:, :2]

    def match_rule(self, threshold: float) -> str:
        return "ground " + super().match_rule(threshold).replace("<=", "<" if threshold == 0.5 else "<=")
