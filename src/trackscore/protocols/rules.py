"""The rules that benchmarks share. Each sets some rows aside, or refuses input that it does not fit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from trackscore.errors import InputError
from trackscore.matching.graph import between_namesakes
from trackscore.protocols.sieve import Sieve
from trackscore.similarity.containment import mostly_inside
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
        gt = sieve.gt
        known = np.zeros(len(gt), dtype=np.bool_) if gt.labels is None else gt.labels.among(self.classes)
        if not known.all():
            row = int(known.argmin())
            found = "no class" if gt.labels is None else f"class {quoted(gt.labels.text(row))}"
            raise InputError(
                f"{gt.at(row)}: the {self.benchmark} protocol needs {self.described}, but this row has {found}. "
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
        dont_care = np.logical_or.reduce(list(reasons.values())) & sieve.keep_gt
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
