"""Object keypoint similarity (OKS), as SLEAP computes it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.graph import Edges
from trackscore.similarity import _pose_pairs
from trackscore.similarity.measure import Measure, no_edges, overlapping, remeasured
from trackscore.similarity.nodes import common_names, node_places, poses_of, shared_nodes
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows
from trackscore.wording import exact, listed, quoted, suggestion

# One for all nodes; one for each, in order; or one for each name.
Sigma: TypeAlias = float | tuple[float, ...] | tuple[tuple[str, float], ...]
USUAL_SIGMA = 0.025
_FLAT_AREA, _FLAT_REACH = 1e-9, 50  # as in the kernel


@immutable_value
class Oks(Measure):
    sigma: Sigma = USUAL_SIGMA
    nodes: tuple[str, ...] | None = None  # None for all
    chosen: bool = False  # the nodes are the user's choice, not just those that the sides share
    # OKS divides by the area around a true pose, so one without any is compared by mean distance instead.
    flat_poses: int = 0
    true_poses: int = 0

    name = "oks"
    title = "OKS"
    needs = Poses.kind
    parameters = ("sigma", "nodes")

    @classmethod
    def for_videos(cls, videos: Sequence[tuple[Rows, Rows]], **parameters: Any) -> list["Oks"]:
        sigma, chosen = parameters.get("sigma", USUAL_SIGMA), parameters.get("nodes")
        measures = []
        for gt, pred in videos:
            if not (len(gt) or len(pred)):
                measures.append(cls(sigma, chosen, bool(chosen)))
                continue
            nodes = chosen or shared_nodes(gt, pred)
            _, area = _pose_pairs.extents(
                poses_of(gt).values, node_places(gt, pred, nodes or common_names(gt, pred)), 0
            )
            measures.append(
                cls(sigma, nodes, bool(chosen), int(np.count_nonzero(area < _FLAT_AREA)), len(gt))
            )
        return measures

    def over(self, measures: Sequence[Measure]) -> "Oks":
        alike = [each for each in measures if isinstance(each, Oks) and self.same_rule(each)]
        flat, true = sum(each.flat_poses for each in alike), sum(each.true_poses for each in alike)
        return replace(self, flat_poses=flat, true_poses=true)

    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        if not (len(gt) or len(pred)):
            return no_edges()
        true, predicted = poses_of(gt).values, poses_of(pred).values
        if true.shape[2] != 2 or predicted.shape[2] != 2:
            raise InputError(
                "OKS needs keypoints of two numbers each, but these have three. If the third is a confidence or "
                "a visibility, leave it out and make unseen nodes NaN; if it is z, use --similarity distance."
            )
        nodes = self.nodes or common_names(gt, pred)
        gt_nodes, pred_nodes = node_places(gt, pred, nodes), node_places(pred, gt, nodes)
        spread = (2 * self._sigmas(nodes, poses_of(gt).names)) ** 2
        reach, area = _pose_pairs.extents(true, gt_nodes, spread.max())
        candidates = overlapping(
            reach, gt_starts, _pose_pairs.extents(predicted, pred_nodes, 0)[0], pred_starts, pred.origin.name
        )
        del reach
        # The candidates' IoUs are of no use, and there may be many millions.
        similarity = candidates.similarity
        _pose_pairs.measure(
            true,
            gt_nodes,
            area,
            predicted,
            pred_nodes,
            spread,
            candidates.indptr,
            candidates.pred_row,
            similarity,
        )
        return remeasured(candidates, similarity)

    def scale(self) -> dict[str, str]:
        return {"sigma": self._sigma_text(), "nodes": ",".join(sorted(self.nodes)) if self.nodes else "all"}

    def match_rule(self, threshold: float) -> str:
        nodes = (
            f" on the {'chosen' if self.chosen else 'shared'} nodes {listed(self.nodes, most=20)}"
            if self.nodes
            else ""
        )
        by_oks = f"{super().match_rule(threshold)} with sigma {self._sigma_text()}{nodes}"
        by_distance = f"mean distance <= {_FLAT_REACH * (1 - threshold):g}"
        if not self.flat_poses:
            return by_oks
        if self.flat_poses == self.true_poses:
            return f"{by_distance}{nodes} (the fallback for poses without area, such as those of one node)"
        return f"{by_oks}, or {by_distance} for true poses without area ({self.flat_poses / self.true_poses:.1%})"

    def _sigma_text(self) -> str:
        each = self.sigma if isinstance(self.sigma, tuple) else (self.sigma,)
        return ",".join(
            f"{part[0]}={exact(part[1])}" if isinstance(part, tuple) else exact(part) for part in each
        )

    def _sigmas(self, nodes: tuple[str, ...], all_nodes: tuple[str, ...]) -> Floats:
        if not isinstance(self.sigma, tuple):
            return np.full(len(nodes), self.sigma)
        by_name = {part[0]: part[1] for part in self.sigma if isinstance(part, tuple)}
        if unknown := [name for name in by_name if name not in (*all_nodes, *nodes)]:
            raise InputError(
                f"--sigma: there is no node {quoted(unknown[0])}. {suggestion(unknown[0], all_nodes)}"
            )
        if not by_name:
            if len(self.sigma) == len(nodes):
                return np.array(self.sigma)
            by_name = (
                dict(zip(all_nodes, np.ravel(self.sigma), strict=False))
                if len(self.sigma) == len(all_nodes)
                else {}
            )
        if lacking := [name for name in nodes if name not in by_name]:
            raise InputError(
                f"--sigma needs one value, or one for each of the {len(nodes)} nodes ({listed(lacking, most=30)}), "
                "in order or as NAME=VALUE."
            )
        return np.array([by_name[name] for name in nodes])
