"""The rule for federated labels, where each video is labelled for only some of the classes."""

from dataclasses import dataclass

import numpy as np

from trackscore.arrays import Ints
from trackscore.protocols.rules import Rule
from trackscore.protocols.sieve import Sieve


@dataclass(frozen=True, eq=False)
class Federated(Rule):
    """For one class of one video: an unmatched prediction is false only where the labels can tell."""

    labelled: Ints  # the frames with ground truth of any class
    negative: bool  # the class is known to be absent
    exhaustive: bool  # where it is labelled, every object of it is
    threshold: float = 0.5

    def apply(self, sieve: Sieve) -> None:
        frame = sieve.pred.frame
        sieve.drop_pred(~np.isin(frame, self.labelled), "unlabelled-frame")
        if not self.negative:
            sieve.drop_pred(~np.isin(frame, sieve.gt.frame), "unverified")
        if not self.exhaustive:
            sieve.drop_pred(sieve.unmatched(self.threshold), "not-exhaustive")
