"""Similarities that are computed once, and then restricted to ever fewer predictions, as at rising cutoffs."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from trackscore.arrays import Index, Ints
from trackscore.matching.graph import Edges
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows

_NUMBER = "row-number"


def numbered(pred: Rows) -> Rows:
    """With a flag by which each row is known again after any filter."""
    return replace(pred, flags={**pred.flags, _NUMBER: np.arange(len(pred))})


class KnownEdges:
    """Each key stands for one set of true rows. The predictions must have been `numbered`."""

    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[Ints, Edges]] = {}

    def edges(
        self, key: Hashable, measure: Measure, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index
    ) -> Edges:
        wanted = pred.flags.get(_NUMBER)
        if wanted is None:
            return measure.edges(gt, gt_starts, pred, pred_starts)
        if key in self._known:
            numbers, edges = self._known[key]
            kept = np.isin(numbers, wanted)
            # A benchmark that keeps only an image's best predictions may also have put them in another order.
            if np.array_equal(numbers[kept], wanted):
                return edges.restricted(np.ones(len(gt), dtype=np.bool_), kept)
        self._known[key] = wanted, measure.edges(gt, gt_starts, pred, pred_starts)
        return self._known[key][1]
