"""Rules of the benchmarks of dense crowds, HT21 and PersonPath22."""

from dataclasses import dataclass

import numpy as np

from trackscore.errors import InputError
from trackscore.matching.assignment import EPSILON
from trackscore.protocols.rules.common import DISTRACTOR, UNLABELLED_AREA, UNSCORED_CLASS
from trackscore.protocols.rules.context import Rule, RuleContext
from trackscore.similarity.containment import share_inside
from trackscore.tracks.reasons import reason

_HIDDEN = reason("hidden", "with no visibility")
_NEGATIVE_FLAG = reason("negative-flag", "with a negative flag")


@dataclass(frozen=True)
class OnlyVisible(Rule):
    """Hidden objects, and those of other classes, may be reported or missed. One matching serves for both."""

    classes: frozenset[str]
    threshold: float

    def apply(self, context: RuleContext) -> None:
        gt = context.gt
        if gt.labels is None:
            return
        visibility = gt.flags.get("visibility", np.full(len(gt), np.nan))
        if (unknown := np.isnan(visibility)).any():
            raise InputError(
                f"{gt.at(int(unknown.argmax()))}: the protocol needs a visibility (column 9), but the row has "
                "none. For your own data use --protocol plain."
            )
        other = ~gt.labels.among(self.classes)
        context.drop_pred(context.matched_to(other | (visibility < EPSILON), self.threshold), DISTRACTOR)
        context.drop_gt(other, UNSCORED_CLASS)
        context.drop_gt(visibility <= 0, _HIDDEN)
        if gt.score is not None:
            context.drop_gt(gt.score < 0, _NEGATIVE_FLAG)


@dataclass(frozen=True)
class InCrowd(Rule):
    """A prediction that lies inside a crowd by more than this share is set aside, even if it matches."""

    share: float

    def apply(self, context: RuleContext) -> None:
        if context.regions is not None and len(context.regions) and len(context.pred):
            inside = share_inside(context.pred, context.regions) > self.share + EPSILON
            context.drop_pred(inside, UNLABELLED_AREA)
