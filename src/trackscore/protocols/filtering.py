"""Applying the options' filters to one side."""

from collections import Counter

import numpy as np

from trackscore.arrays import Mask
from trackscore.protocols.plan import Plan
from trackscore.protocols.rules.common import UNTRACKED
from trackscore.protocols.rules.context import RowLog
from trackscore.tracks.reasons import GT_PREFIX
from trackscore.tracks.rows import Rows


def kept_ground_truth(
    rows: Rows, gt: Rows, plan: Plan, set_aside: Counter[str], log: RowLog | None = None
) -> Rows:
    """`rows` are some of `gt`, the video's whole ground truth."""
    drops = [(GT_PREFIX + each.reason, each.drops(rows, gt, plan)) for each in plan.filters if each.on_gt]
    return _without(rows, drops, set_aside, log)


def kept_predictions(
    pred: Rows, gt: Rows, plan: Plan, set_aside: Counter[str], log: RowLog | None = None
) -> Rows:
    drops = [(each.reason, each.drops(pred, gt, plan)) for each in plan.filters]
    return _without(pred, [*drops, (UNTRACKED, pred.ids.unnamed())], set_aside, log)


def _without(
    rows: Rows, drops: list[tuple[str, Mask | None]], set_aside: Counter[str], log: RowLog | None
) -> Rows:
    """Each row is counted under the first reason given for it."""
    keep = None
    for reason, which in drops:
        if which is not None and (dropped := int(np.count_nonzero(which if keep is None else keep & which))):
            set_aside[reason] += dropped
            if log is not None:
                log.append((reason, rows.where(which if keep is None else keep & which)))
            keep = ~which if keep is None else keep & ~which
    return rows if keep is None else rows.where(keep)
