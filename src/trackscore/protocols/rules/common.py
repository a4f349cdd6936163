"""The rules that benchmarks share. Each sets some rows aside, or refuses input that it does not fit."""

from functools import reduce
from operator import or_

import numpy as np

from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import between_namesakes
from trackscore.protocols.rules.context import Rule, RuleContext
from trackscore.similarity.containment import image_corners, mostly_inside
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

DISTRACTOR = reason("distractor", "on distractors")
UNLABELLED_AREA = reason("unlabelled-area", "in the benchmark's ignore regions")
_ON_OBSCURED = reason("on-obscured", "on truncated or heavily occluded objects")
_OBSCURED = reason("obscured", "truncated or heavily occluded")
_TOO_SHORT = reason("too-short", "unmatched and under the least height")
_DISTRACTOR_CLASS = reason("distractor-class", "of distractor classes")
_NEGATIVE_ID = reason("negative-id", "with a negative id")
_FLAG_0 = reason("flag-0", "with flag 0")
_OTHER_CLASS = reason("other-class", "of other classes")
UNSCORED_CLASS = reason("unscored-class", "of classes that are not scored")
_DONT_CARE = reason("dont-care", "on ignored ground truth")
UNTRACKED = reason("untracked", "without an id")
_IGNORE = reason("ignore", "marked ignore")
_MIN_VISIBILITY = reason("min-visibility", "under --min-visibility")


@immutable_value
class KnownClasses(Rule):
    """Refuse ground truth whose classes are not the benchmark's, since its other rules would misfire."""

    benchmark: str
    classes: frozenset[str]
    described: str

    def apply(self, context: RuleContext) -> None:
        require_classes(context.gt, self.benchmark, self.classes, self.described)


def require_classes(rows: Rows, benchmark: str, classes: frozenset[str], described: str) -> None:
    known = np.zeros(len(rows), dtype=np.bool_) if rows.labels is None else rows.labels.among(classes)
    if not known.all():
        row = int(known.argmin())
        found = "no class" if rows.labels is None else f"class {quoted(rows.labels.text(row))}"
        raise InputError(
            f"{rows.at(row)}: the {benchmark} protocol needs {described}, but this row has {found}. "
            "Rename or drop classes with --pred-classes or --gt-classes. "
            "For your own data use --protocol plain."
        )


@immutable_value
class Distractors(Rule):
    """A prediction that matches one of these classes is neither right nor wrong."""

    classes: frozenset[str]
    threshold: float = 0.5  # whatever the threshold of the metrics

    def apply(self, context: RuleContext) -> None:
        if context.gt.labels is not None:
            context.drop_pred(
                context.matched_to(context.gt.labels.among(self.classes), self.threshold), DISTRACTOR
            )


@immutable_value
class InIgnoreRegion(Rule):
    """An unmatched prediction that lies more than half inside an unlabelled area is neither right nor wrong.

    It shares the matching of `Distractors`, and like it must come before any rule that drops ground truth.
    """

    threshold: float = 0.5

    def apply(self, context: RuleContext) -> None:
        if context.regions is not None and len(context.regions) and len(context.pred):
            inside = mostly_inside(context.pred, context.regions)
            context.drop_pred(inside & context.unmatched(self.threshold), UNLABELLED_AREA)


@immutable_value
class Obscured(Rule):
    """Ground truth past these levels is set aside, with the predictions that the first matching gave it."""

    occlusion: int
    truncation: int
    threshold: float = 0.5

    def apply(self, context: RuleContext) -> None:
        obscured = np.zeros(len(context.gt), dtype=np.bool_)
        for name, most in (("occlusion", self.occlusion), ("truncation", self.truncation)):
            # TrackEval drops a level's fraction.
            obscured |= np.trunc(context.gt.flags.get(name, 0)) > most
        context.drop_pred(np.append(obscured, False)[context.first_match(self.threshold)], _ON_OBSCURED)
        context.drop_gt(obscured, _OBSCURED)


@immutable_value
class TooShort(Rule):
    """An unmatched prediction of at most this height may be on an object too far away to have been labelled."""

    height: float
    threshold: float = 0.5

    def apply(self, context: RuleContext) -> None:
        if len(context.pred):
            _, top, _, bottom = image_corners(context.pred).T
            short = bottom - top <= self.height + EPSILON
            context.drop_pred(short & context.unmatched(self.threshold), _TOO_SHORT)


@immutable_value
class WithoutDistractors(Rule):
    """Distractors have done their work once predictions are matched to them."""

    classes: frozenset[str]

    def apply(self, context: RuleContext) -> None:
        if context.gt.labels is not None:
            context.drop_gt(context.gt.labels.among(self.classes), _DISTRACTOR_CLASS)


@immutable_value
class WithoutUntracked(Rule):
    """Ground truth without an id is not don't-care, but absent: a prediction on it is a false positive."""

    def apply(self, context: RuleContext) -> None:
        context.drop_gt(context.gt.ids.codes < 0, _NEGATIVE_ID)


@immutable_value
class Flagged(Rule):
    """Ground truth whose flag is exactly 0 is not scored; a prediction on it is a false positive."""

    def apply(self, context: RuleContext) -> None:
        if context.gt.score is not None:
            context.drop_gt(context.gt.score == 0, _FLAG_0)


@immutable_value
class OnlyClasses(Rule):
    classes: frozenset[str]

    def apply(self, context: RuleContext) -> None:
        if context.gt.labels is not None:
            context.drop_gt(~context.gt.labels.among(self.classes), _OTHER_CLASS)


@immutable_value
class DontCare(Rule):
    """Ground truth that a tracker may report or miss without effect."""

    threshold: float
    min_visibility: float | None

    def apply(self, context: RuleContext) -> None:
        gt = context.gt
        untracked = gt.ids.unnamed()
        reasons = {} if untracked is None else {UNTRACKED: untracked}
        if "ignore" in gt.flags:
            reasons[_IGNORE] = gt.flags["ignore"]
        if self.min_visibility is not None and "visibility" in gt.flags:
            # MOTChallenge writes -1 for unknown.
            visibility = gt.flags["visibility"]
            reasons[_MIN_VISIBILITY] = (visibility >= 0) & (visibility < self.min_visibility)
        if reasons and (dont_care := reduce(or_, reasons.values()) & context.keep_gt).any():
            context.drop_pred(context.matched_to(dont_care, self.threshold), _DONT_CARE)
            for why, which in reasons.items():
                context.drop_gt(which, why)


@immutable_value
class SameName(Rule):
    """A prediction can match only the object of its own name."""

    def apply(self, context: RuleContext) -> None:
        context.named = True
        context.edges = between_namesakes(
            context.edges, context.gt.ids.codes, context.pred.ids.codes_in(context.gt.ids)
        )
