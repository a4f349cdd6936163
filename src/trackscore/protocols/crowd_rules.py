"""Rules of the benchmarks of dense crowds, HT21 and PersonPath22."""

from dataclasses import dataclass

import numpy as np

from trackscore.errors import InputError
from trackscore.matching.assignment import EPSILON
from trackscore.protocols.rules import Rule
from trackscore.protocols.sieve import Sieve
from trackscore.similarity.containment import share_inside


@dataclass(frozen=True)
class OnlyVisible(Rule):
    """Hidden objects, and those of other classes, may be reported or missed. One matching serves for both."""

    classes: frozenset[str]
    threshold: float

    def apply(self, sieve: Sieve) -> None:
        gt = sieve.gt
        if gt.labels is None:
            return
        visibility = gt.attributes.get("visibility", np.full(len(gt), np.nan))
        if (unknown := np.isnan(visibility)).any():
            raise InputError(
                f"{gt.at(int(unknown.argmax()))}: the protocol needs a visibility (column 9), but the row has "
                "none. For your own data use --protocol plain."
            )
        other = ~gt.labels.among(self.classes)
        sieve.drop_pred(sieve.matched_to(other | (visibility < EPSILON), self.threshold), "distractor")
        sieve.drop_gt(other, "unscored-class")
        sieve.drop_gt(visibility <= 0, "hidden")
        if gt.score is not None:
            sieve.drop_gt(gt.score < 0, "negative-flag")


@dataclass(frozen=True)
class InCrowd(Rule):
    """A prediction that lies inside a crowd by more than this share is set aside, even if it matches."""

    share: float

    def apply(self, sieve: Sieve) -> None:
        if sieve.regions is not None and len(sieve.regions) and len(sieve.pred):
            inside = share_inside(sieve.pred, sieve.regions) > self.share + EPSILON
            sieve.drop_pred(inside, "unlabelled-area")
