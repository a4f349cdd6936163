"""Giving ids to detections, frame by frame, by their overlap with where each track is expected."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from trackscore.arrays import Floats, Index, Ints
from trackscore.baselines.detections import usable
from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON, match_rows
from trackscore.protocols.options import values
from trackscore.protocols.plan import Plan
from trackscore.similarity.measure import overlapping
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows

Method: TypeAlias = Literal["last-box", "motion"]
METHODS: tuple[Method, ...] = get_args(Method)


@immutable_value
class Baseline:
    method: Method = "motion"
    iou_threshold: float = 0.3
    max_misses: int = 3  # a track missed in this many frames in a row ends for good

    @classmethod
    def of(cls, method: Any, iou_threshold: Any, max_misses: Any) -> "Baseline":
        return cls(
            values.parsed("--method", values.one_of(*METHODS), method),
            values.parsed("--iou-threshold", values.threshold, iou_threshold),
            values.parsed("--max-misses", values.count, max_misses),
        )

    def __call__(self, detections: Rows, plan: Plan) -> tuple[Rows, Counter[str]]:
        """The tracks of the detections that pass the plan's filters, and how many do not."""
        kept, set_aside = usable(detections, plan)
        return self.track(kept), set_aside

    def track(self, detections: Rows) -> Rows:
        """The same rows with ids, counted from 1 in order of first appearance."""
        boxes, frames = detections.boxes.corners, detections.frames()
        ids = np.zeros(len(detections), dtype=np.int64)
        # A track is known by its latest row. Each row keeps the velocity with which its track reached it.
        velocity, active, started = np.zeros((len(boxes), 2)), np.empty(0, dtype=np.int64), 0
        for frame, (first, end) in zip(
            frames.tolist(), pairwise(detections.starts(frames).tolist()), strict=True
        ):
            active = active[frame - detections.frame[active] <= self.max_misses]
            elapsed = (frame - detections.frame[active])[:, None]
            expected = boxes[active] + np.tile(velocity[active] * elapsed, 2)
            which, rows = self._assign(expected, boxes[first:end], detections.origin.name)
            rows, last = rows + first, active[which]
            ids[rows], active[which] = ids[last], rows
            if self.method == "motion":
                moved = boxes[rows] - boxes[last]
                velocity[rows] = (moved[:, :2] + moved[:, 2:]) / 2 / elapsed[which]
            new = first + np.flatnonzero(ids[first:end] == 0)
            ids[new] = started + 1 + np.arange(len(new))
            active, started = np.concatenate([active, new]), started + len(new)
        return replace(detections, ids=Names.of_integers(ids))

    def _assign(self, expected: Floats, found: Floats, where: str) -> tuple[Ints, Index]:
        """The tracks and detections of the greatest total IoU, less the pairs under the threshold."""
        starts = [np.array([0, len(boxes)], dtype=np.int32) for boxes in (expected, found)]
        edges = overlapping(expected, starts[0], found, starts[1], where)
        edge = match_rows(starts[0], starts[1], edges, edges.similarity)
        which = np.flatnonzero(np.append(edges.similarity, -1)[edge] >= self.iou_threshold - EPSILON)
        return which, edges.pred_row[edge[which]]
