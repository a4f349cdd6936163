"""The rules that benchmarks share. Each sets some rows aside, or refuses input that it does not fit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from trackscore.errors import InputError
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import between_namesakes
from trackscore.protocols.sieve import Sieve
from trackscore.similarity.containment import image_corners, mostly_inside
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted


class Rule(ABC):
    @abstractmethod
    def apply(self, sieve: Sieve) -> None: ...


@dataclass(frozen=True)
class KnownClasses(Rule):
    """Refuse ground truth whose classes are not the benchmark's, since its other rules would misfire."""

    benchmark: str
    classes: frozenset[str]
    described: str

    def apply(self, sieve: Sieve) -> None:
        require_classes(sieve.gt, self.benchmark, self.classes, self.described)


def require_classes(rows: Rows, benchmark: str, classes: frozenset[str], described: str) -> None:
    known = np.zeros(len(rows), dtype=np.bool_) if rows.labels is None else rows.labels.among(classes)
    if not known.all():
        row = int(known.argmin())
        found = "no class" if rows.labels is None else f"class {quoted(rows.labels.text(row))}"
        raise InputError(
            f"{rows.at(row)}: the {benchmark} protocol needs {described}, but this row has {found}. "
            "For your own data use --protocol plain."
        )


@dataclass(frozen=True)
class Distractors(Rule):
    """A prediction that matches one of these classes is neither right nor wrong."""

    classes: frozenset[str]
    threshold: float = 0.5  # whatever the threshold of the metrics

    def apply(self, sieve: Sieve) -> None:
        if sieve.gt.labels is not None:
            sieve.drop_pred(
                sieve.matched_to(sieve.gt.labels.among(self.classes), self.threshold), "distractor"
            )


@dataclass(frozen=True)
class InIgnoreRegion(Rule):
    """An unmatched prediction that lies more than half inside an unlabelled area is neither right nor wrong.

    It shares the matching of `Distractors`, and like it must come before any rule that drops ground truth.
    """

    threshold: float = 0.5

    def apply(self, sieve: Sieve) -> None:
        if sieve.regions is not None and len(sieve.regions) and len(sieve.pred):
            inside = mostly_inside(sieve.pred, sieve.regions)
            sieve.drop_pred(inside & sieve.unmatched(self.threshold), "unlabelled-area")


@dataclass(frozen=True)
class Obscured(Rule):
    """Ground truth past these levels is set aside, with the predictions that the first matching gave it."""

    occlusion: int
    truncation: int
    threshold: float = 0.5

    def apply(self, sieve: Sieve) -> None:
        obscured = np.zeros(len(sieve.gt), dtype=np.bool_)
        for name, most in (("occlusion", self.occlusion), ("truncation", self.truncation)):
            # TrackEval drops a level's fraction.
            obscured |= np.trunc(sieve.gt.attributes.get(name, 0)) > most
        sieve.drop_pred(np.append(obscured, False)[sieve.first_match(self.threshold)], "on-obscured")
        sieve.drop_gt(obscured, "obscured")


@dataclass(frozen=True)
class TooShort(Rule):
    """An unmatched prediction of at most this height may be on an object too far away to have been labelled."""

    height: float
    threshold: float = 0.5

    def apply(self, sieve: Sieve) -> None:
        if len(sieve.pred):
            _, top, _, bottom = image_corners(sieve.pred).T
            short = bottom - top <= self.height + EPSILON
            sieve.drop_pred(short & sieve.unmatched(self.threshold), "too-short")


@dataclass(frozen=True)
class WithoutDistractors(Rule):
    """Distractors have done their work once predictions are matched to them."""

    classes: frozenset[str]

    def apply(self, sieve: Sieve) -> None:
        if sieve.gt.labels is not None:
            sieve.drop_gt(sieve.gt.labels.among(self.classes), "distractor-class")


@dataclass(frozen=True)
class WithoutUntracked(Rule):
    """Ground truth without an id is not don't-care, but absent: a prediction on it is a false positive."""

    def apply(self, sieve: Sieve) -> None:
        sieve.drop_gt(sieve.gt.ids.codes < 0, "negative-id")


@dataclass(frozen=True)
class Flagged(Rule):
    """Ground truth whose flag is exactly 0 is not scored; a prediction on it is a false positive."""

    def apply(self, sieve: Sieve) -> None:
        if sieve.gt.score is not None:
            sieve.drop_gt(sieve.gt.score == 0, "flag-0")


@dataclass(frozen=True)
class OnlyClasses(Rule):
    classes: frozenset[str]

    def apply(self, sieve: Sieve) -> None:
        if sieve.gt.labels is not None:
            sieve.drop_gt(~sieve.gt.labels.among(self.classes), "other-class")


@dataclass(frozen=True)
class DontCare(Rule):
    """Ground truth that a tracker may report or miss without effect."""

    threshold: float
    min_visibility: float | None

    def apply(self, sieve: Sieve) -> None:
        gt = sieve.gt
        reasons = {"untracked": gt.ids.codes < 0}
        if "ignore" in gt.attributes:
            reasons["ignore"] = gt.attributes["ignore"]
        if self.min_visibility is not None and "visibility" in gt.attributes:
            # MOTChallenge writes -1 for unknown.
            visibility = gt.attributes["visibility"]
            reasons["min-visibility"] = (visibility >= 0) & (visibility < self.min_visibility)
        dont_care = reduce(or_, reasons.values()) & sieve.keep_gt
        if dont_care.any():
            sieve.drop_pred(sieve.matched_to(dont_care, self.threshold), "dont-care")
            for reason, which in reasons.items():
                sieve.drop_gt(which, reason)


@dataclass(frozen=True)
class SameName(Rule):
    """A prediction can match only the object of its own name."""

    def apply(self, sieve: Sieve) -> None:
        sieve.named = True
        sieve.edges = between_namesakes(
            sieve.edges, sieve.gt.ids.codes, sieve.pred.ids.codes_in(sieve.gt.ids)
        )
