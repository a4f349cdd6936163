"""The rule for federated labels, where each video is labelled for only some of the classes."""

import numpy as np

from trackscore.arrays import Ints
from trackscore.formats.coco import index
from trackscore.immutable import immutable, immutable_value
from trackscore.protocols.rules.context import Rule, RuleContext
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

_UNLABELLED_FRAME = reason("unlabelled-frame", "in frames without labels")
_UNVERIFIED = reason("unverified", "where their class was not looked for")
NOT_EXHAUSTIVE = reason("not-exhaustive", "unmatched where their class is only partly labelled")


@immutable
class Federated(Rule):
    """For one class of one video: an unmatched prediction is false only where the labels can tell."""

    labelled: Ints  # the frames with ground truth of any class
    negative: bool  # the class is known to be absent
    exhaustive: bool  # where it is labelled, every object of it is
    threshold: float = 0.5

    def apply(self, context: RuleContext) -> None:
        frame = context.pred.frame
        context.drop_pred(~np.isin(frame, self.labelled), _UNLABELLED_FRAME)
        if not self.negative:
            context.drop_pred(~np.isin(frame, context.gt.frame), _UNVERIFIED)
        if not self.exhaustive:
            context.drop_pred(context.unmatched(self.threshold), NOT_EXHAUSTIVE)


@immutable_value
class OpenWorld(Rule):
    """For all classes of a TAO video as one: only the frames with ground truth count."""

    def apply(self, context: RuleContext) -> None:
        Federated(context.gt.frames(), negative=False, exhaustive=not is_partly_labelled(context.gt)).apply(
            context
        )


def is_partly_labelled(gt: Rows) -> bool:
    """TrackEval gives the open world's one class the id 1, and then looks that up among TAO's own categories."""
    facts = gt.origin.facts
    return any(facts[index.CLASS_IDS].get(name) == 1 for name in facts.get(index.NOT_EXHAUSTIVE, ()))
