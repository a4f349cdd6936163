"""Marks that a benchmark puts on rows before its rules see them."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Mask
from trackscore.formats.coco.index import BELOW_ONE
from trackscore.immutable import immutable_value
from trackscore.protocols.rules.context import Rule, RuleContext
from trackscore.tracks.rows import Rows


@immutable_value
class Marked(Rule):
    """Rows of either side that bear a mark named after this reason are set aside for it."""

    reason: str

    def apply(self, context: RuleContext) -> None:
        for rows, drop in ((context.gt, context.drop_gt), (context.pred, context.drop_pred)):
            if self.reason in rows.flags:
                drop(rows.flags[self.reason], self.reason)


def marked(rows: Rows, attribute: str, values: NDArray[Any]) -> Rows:
    return replace(rows, flags={**rows.flags, attribute: values})


def without(rows: Rows, which: Mask, reason: str) -> Rows:
    """Set these rows aside, and count them, before any rule or check sees them."""
    if not which.any():
        return rows
    skipped = (*rows.origin.skipped, (reason, int(np.count_nonzero(which))))
    return replace(rows.where(~which), origin=replace(rows.origin, skipped=skipped))


def with_id_quirk(pred: Rows) -> Rows:
    """TrackEval's Track mAP takes a true track to be free until a track of id 1 or more has matched it."""
    return marked(pred, "leaves-free", pred.ids.among(pred.origin.facts.get(BELOW_ONE, frozenset())))


def as_regions(gt: Rows, classes: frozenset[str]) -> Rows:
    """Rows of these classes are areas to ignore, not objects."""
    if gt.labels is None:
        return gt
    return marked(gt, "region", gt.labels.among(classes) | gt.flags.get("region", False))
