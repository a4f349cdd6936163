"""The pairing of objects with hypotheses for a whole sequence, behind IDF1."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trackscore.arrays import Ints
from trackscore.compat.motmetrics import lap
from trackscore.compat.motmetrics.events import RAW, Events
from trackscore.matching.assignment import match_rows
from trackscore.matching.graph import Edges, offsets


class IdAssignment(Mapping[str, Any]):
    """The errors come from the pairs that ever meet. The matrices of ids by ids are built only if looked up."""

    def __init__(self, events: Events) -> None:
        raw = events.kind == RAW
        frame = pd.factorize(events.frame_ids)[0][events.step[raw]]
        gt, self._gt_lengths = _tracks(events.gt_id[raw], frame)
        pred, self._pred_lengths = _tracks(events.pred_id[raw], frame)
        near = (gt >= 0) & (pred >= 0) & ~np.isnan(events.distance[raw])
        width = max(1, len(self._pred_lengths))
        pairs, self._shared = np.unique(gt[near] * width + pred[near], return_counts=True)
        self._gt, self._pred = np.divmod(pairs, width)
        self._solver = lap.solver_function()

    @cached_property
    def errors(self) -> tuple[np.float64, np.float64]:
        """The false positives and the misses."""
        if not lap.is_exact(self._solver):
            chosen = self["rids"], self["cids"]
            return self["fpmatrix"][chosen].sum(), self["fnmatrix"][chosen].sum()
        sizes = len(self._gt_lengths), len(self._pred_lengths)
        weight = self._shared.astype(float)
        edges = Edges(offsets(np.bincount(self._gt, minlength=sizes[0])), self._pred.astype(np.int32), weight)
        all_gt, all_pred = (np.array([0, size], dtype=np.int32) for size in sizes)
        edge = match_rows(all_gt, all_pred, edges, weight, official_ties=False)
        right = weight[edge[edge >= 0]].sum()
        return self._pred_lengths.sum() - right, self._gt_lengths.sum() - right

    def __getitem__(self, key: str) -> Any:
        return self._matrices[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._matrices)

    def __len__(self) -> int:
        return len(self._matrices)

    @cached_property
    def _matrices(self) -> dict[str, Any]:
        shared = np.zeros((len(self._gt_lengths), len(self._pred_lengths)))
        shared[self._gt, self._pred] = self._shared
        missed, false = _errors(self._gt_lengths, shared), _errors(self._pred_lengths, shared.T).T
        costs = missed + false
        rows, cols = lap.linear_sum_assignment(costs, self._solver)
        matrices = {"fpmatrix": false, "fnmatrix": missed, "rids": rows, "cids": cols, "costs": costs}
        return matrices | {"min_cost": costs[rows, cols].sum()}


def _tracks(ids: NDArray[Any], frame: Ints) -> tuple[Ints, Ints]:
    """Each event's track, or -1, and the number of frames that each track is in."""
    track, names = pd.factorize(ids, sort=True)
    present = pd.unique((frame * len(names) + track)[track >= 0])
    return track, np.bincount(present % max(1, len(names)), minlength=len(names))


def _errors(lengths: Ints, shared: NDArray[Any]) -> NDArray[Any]:
    """One side's errors under each pairing. Each track also has a column of its own, for staying unpaired."""
    unpaired = np.where(np.eye(len(lengths), dtype=bool), lengths, np.nan)
    return np.block([[lengths[:, None] - shared, unpaired], [np.zeros((shared.shape[1], sum(shared.shape)))]])
