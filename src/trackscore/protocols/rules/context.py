"""What a rule is, and what it works on: both sides of a sequence with their similarities."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from trackscore.arrays import Index, Ints, Mask
from trackscore.matching.assignment import EPSILON, match_rows
from trackscore.matching.graph import Edges, Graph, Side, offsets
from trackscore.matching.prepared import Prepared, Timeline
from trackscore.similarity.measure import Measure
from trackscore.tracks.reasons import GT_PREFIX
from trackscore.tracks.rows import Rows, frames_of_either

# Takes the rows that are set aside, each time with their key of `Result.set_aside`.
RowLog: TypeAlias = list[tuple[str, Rows]]


class Rule(ABC):
    """It sets some rows aside, for reasons that its module declares, or refuses input that it does not fit."""

    @abstractmethod
    def apply(self, context: "RuleContext") -> None: ...


class RuleContext:
    """Rules clear rows in `keep_gt` and `keep_pred`. Each row is counted under the first reason given for it."""

    def __init__(
        self,
        gt: Rows,
        pred: Rows,
        measure: Measure,
        set_aside: Counter[str],
        regions: Rows | None = None,
        find_edges: Callable[[Rows, Index, Rows, Index], Edges] | None = None,
        log: RowLog | None = None,
    ) -> None:
        """`find_edges` stands in for the measure's own, where some of the edges may be known already."""
        self.gt, self.pred, self.measure, self.set_aside = gt, pred, measure, set_aside
        # The ground truth's rows whose flag "region" marks an area, not an object.
        self.regions = regions
        self._first_matching: dict[float, Ints] = {}
        self._log = log
        self.named = False
        self.frames = frames_of_either(gt.frames(), pred.frames())
        self.gt_starts, self.pred_starts = gt.starts(self.frames), pred.starts(self.frames)
        self.edges = (find_edges or measure.edges)(gt, self.gt_starts, pred, self.pred_starts)
        self._keep: tuple[Mask, Mask] | None = None  # until a rule asks

    @property
    def keep_gt(self) -> Mask:
        return self._masks()[0]

    @property
    def keep_pred(self) -> Mask:
        return self._masks()[1]

    def drop_gt(self, which: Mask, reason: str) -> None:
        self._drop(self.gt, self.keep_gt, which, GT_PREFIX + reason)

    def drop_pred(self, which: Mask, reason: str) -> None:
        self._drop(self.pred, self.keep_pred, which, reason)

    def matched_to(self, which_gt: Mask, threshold: float) -> Mask:
        """The predictions that one matching of all kept rows gives to some of the ground truth."""
        if not which_gt.any():
            return np.zeros(len(self.pred), dtype=np.bool_)
        return np.append(which_gt, False)[self._match(threshold)]

    def first_match(self, threshold: float) -> Ints:
        """Each prediction's row of ground truth, or -1, in the first matching made at this threshold.

        Matching again would pair a distractor whose prediction has been set aside with the next best one.
        """
        first = self._first_matching.get(threshold)
        return self._match(threshold) if first is None else first

    def unmatched(self, threshold: float) -> Mask:
        return self.first_match(threshold) < 0

    def prepared(self, span: range | Ints, column_major: bool = False, label: str = "") -> Prepared:
        """`span` is every frame that counts, empty or not."""
        gt_starts, pred_starts, edges = self._kept()
        gt, pred = self.gt, self.pred
        if self._keep:
            gt, pred = gt.where(self.keep_gt), pred.where(self.keep_pred)
        gt_side = Side.of(gt_starts, gt.ids.codes, len(gt.ids.values))
        pred_side = Side.of(pred_starts, pred.ids.codes, len(pred.ids.values))
        places = self.frames - span.start if isinstance(span, range) else span.searchsorted(self.frames)
        timeline = Timeline(self.frames, len(span), gt.origin.frame_rate, places=places)
        return Prepared(
            Graph(gt_side, pred_side, edges, column_major),
            timeline,
            gt,
            pred,
            self.measure,
            self.named,
            label,
        )

    def _match(self, threshold: float) -> Ints:
        """Each prediction's row of ground truth, or -1."""
        gt_starts, pred_starts, edges = self._kept()
        edge = match_rows(gt_starts, pred_starts, edges, edges.similarity, threshold - EPSILON)
        matched = edge >= 0
        gt_row = np.full(len(self.pred), -1)
        gt_row[np.flatnonzero(self.keep_pred)[edges.pred_row[edge[matched]]]] = np.flatnonzero(self.keep_gt)[
            matched
        ]
        self._first_matching.setdefault(threshold, gt_row)
        return gt_row

    def _drop(self, rows: Rows, keep: Mask, which: Mask, reason: str) -> None:
        if dropped := int(np.count_nonzero(keep & which)):
            self.set_aside[reason] += dropped
            if self._log is not None:
                self._log.append((reason, rows.where(keep & which)))
            keep &= ~which

    def _masks(self) -> tuple[Mask, Mask]:
        self._keep = self._keep or (np.ones(len(self.gt), np.bool_), np.ones(len(self.pred), np.bool_))
        return self._keep

    def _kept(self) -> tuple[Index, Index, Edges]:
        if not self._keep or (self.keep_gt.all() and self.keep_pred.all()):
            return self.gt_starts, self.pred_starts, self.edges
        starts = offsets(self.keep_gt)[self.gt_starts], offsets(self.keep_pred)[self.pred_starts]
        return *starts, self.edges.restricted(self.keep_gt, self.keep_pred)
