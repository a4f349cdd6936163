"""Rules for crowds: those that COCO and Scalabel files mark, and those of HT21 and PersonPath22."""

import numpy as np

from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.protocols.rules.common import DISTRACTOR, UNLABELLED_AREA, UNSCORED_CLASS, InIgnoreRegion
from trackscore.protocols.rules.context import Rule, RuleContext
from trackscore.similarity.containment import share_inside
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.reasons import reason

_HIDDEN = reason("hidden", "with no visibility")
_NEGATIVE_FLAG = reason("negative-flag", "with a negative flag")
_CROWD = reason("crowd", "marked as a crowd")
_IN_CROWD = reason("in-crowd", "unmatched and inside a crowd")


@immutable_value
class MarkedCrowds(Rule):
    """A crowd that the file marks excuses any number of unmatched predictions, by the share of each that it covers."""

    threshold: float = 0.5

    def apply(self, context: RuleContext) -> None:
        gt, pred = context.gt, context.pred
        if not isinstance(gt.geometry, Boxes | Masks) or gt.geometry.kind != pred.geometry.kind:
            return
        if gt.origin.format == "bdd100k":
            InIgnoreRegion(self.threshold).apply(context)
        # YouTube-VIS's crowds are not marked ignore: they count, except in Track mAP.
        elif "crowd" in gt.flags and (crowd := gt.flags["crowd"] & gt.flags.get("ignore", False)).any():
            # As in COCO, an object has the first claim on a prediction.
            context.drop_gt(crowd, _CROWD)
            if len(pred):
                inside = share_inside(pred, gt.where(crowd)) >= self.threshold - EPSILON
                context.drop_pred(inside & context.unmatched(self.threshold), _IN_CROWD)


@immutable_value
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


@immutable_value
class InCrowd(Rule):
    """A prediction that lies inside a crowd by more than this share is set aside, even if it matches."""

    share: float

    def apply(self, context: RuleContext) -> None:
        if context.regions is not None and len(context.regions) and len(context.pred):
            inside = share_inside(context.pred, context.regions) > self.share + EPSILON
            context.drop_pred(inside, UNLABELLED_AREA)
