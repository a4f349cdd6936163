"""The options that put the two sides on one clock. A predicted frame is scaled first, and then shifted."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from trackscore import limits
from trackscore.arrays import Ints, Mask
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import FRAMES
from trackscore.immutable import immutable_value
from trackscore.protocols.options import values
from trackscore.protocols.options.by_name import ByName, one_or_by_name
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.tracks.numbering import counts_from_zero, declared_first_frame, declared_last_frame
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.wording import flag

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan

_UNSHARED = reason("frame-scale", "in frames that the other side lacks under --pred-frame-scale")
_DECIMAL = r"\s*([0-9]{1,9}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})\s*"
_FINEST = 10**6  # the largest denominator of a scale
MOST_LISTED_FRAMES = 10**7


@immutable_value
class Scale:
    """So many frames of the ground truth pass in so many of the predictions. Backwards is -1 in 1."""

    true: int = 1
    predicted: int = 1

    def __str__(self) -> str:
        return str(self.true) if self.predicted == 1 else f"{self.true}/{self.predicted}"

    def __float__(self) -> float:
        return self.true / self.predicted


@immutable_value
class Clock:
    """Where each predicted frame falls in the ground truth.

    >>> Clock(Scale(2), pivot=1, offset=0).true_frames(np.array([1, 2, 3])).tolist()
    [1, 3, 5]
    """

    scale: Scale
    pivot: int  # the predictions' number for the first picture, which scaling leaves in place
    offset: int

    @classmethod
    def of(cls, gt: Rows, pred: Rows, scale: Scale, offset: int) -> Self:
        # Predictions that do not show their numbering share the truth's, unless the offset says otherwise.
        like_truth = declared_first_frame(pred) is None and counts_from_zero(gt) and offset >= 0
        return cls(scale, int(not (counts_from_zero(pred) or like_truth)), offset)

    def true_frames(self, predicted: Ints) -> Ints:
        return (
            _nearest(predicted - self.pivot, self.scale.true, self.scale.predicted) + self.pivot + self.offset
        )

    def predicted_frames(self, true: Ints) -> Ints:
        return _nearest(true - self.pivot - self.offset, self.scale.predicted, self.scale.true) + self.pivot

    def shared_true(self, true: Ints) -> Mask:
        """Which true frames a predicted frame falls on."""
        return np.equal(self.true_frames(self.predicted_frames(true)), true)

    def shared_predicted(self, predicted: Ints) -> Mask:
        """Of the predicted frames that fall on one true frame, the nearest in time."""
        return np.equal(self.predicted_frames(self.true_frames(predicted)), predicted)


def _nearest(steps: Ints, times: int, over: int) -> Ints:
    return (2 * steps * times + over) // (2 * over)


def for_tracker(plan: "Plan", tracker: str, trackers: Collection[str], sequences: Collection[str]) -> "Plan":
    """The plan with only this tracker's values, named by sequence. Unknown names are refused."""
    narrowed = {
        option.name: named.for_tracker(tracker, trackers, sequences, flag(option.name))
        for option in TIMING_OPTIONS
        if isinstance(named := plan[option], ByName)
    }
    return plan.with_values(**narrowed) if narrowed else plan


def for_video(plan: "Plan", video: str) -> "Plan":
    """From a plan `for_tracker`, one with a single value for each option."""
    narrowed = {
        each.name: named.of(video) for each in TIMING_OPTIONS if isinstance(named := plan[each], ByName)
    }
    return plan.with_values(**narrowed) if narrowed else plan


def parse_scale(given: Any) -> Scale:
    """
    >>> [str(parse_scale(each)) for each in (2, "30/25", "29.97/25", 1 / 3, "-1")]
    ['2', '6/5', '2997/2500', '1/3', '-1']
    """
    from fractions import Fraction

    text = str(given).strip()
    if text in ("-1", "-1.0"):
        return Scale(-1)
    parts = re.fullmatch(f"{_DECIMAL}(?:/{_DECIMAL})?", text)
    if parts and (under := Fraction(parts[2] or 1)):
        ratio = (Fraction(parts[1]) / under).limit_denominator(_FINEST)
        if 0 < ratio <= _FINEST:
            return Scale(ratio.numerator, ratio.denominator)
    raise values.BadValueError("a positive number, a ratio such as 30/25, or -1 for reversed frames", given)


def _on_one_clock(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    if plan[PRED_FRAME_SCALE] is None and plan[PRED_FRAME_OFFSET] is None:
        return gt, pred
    scale, offset = plan[PRED_FRAME_SCALE] or Scale(), plan[PRED_FRAME_OFFSET] or 0
    if isinstance(scale, ByName) or isinstance(offset, ByName):
        raise InputError(
            "Only scoring takes a frame offset or scale by name. Choose a sequence with --sequences, and give "
            "one value."
        )
    if scale != Scale():
        return _rescaled(gt, pred, Clock.of(gt, pred, scale, offset))
    if not offset or not len(pred):
        return gt, pred
    if max(abs(int(frame) + offset) for frame in pred.frame[[0, -1]]) >= limits.FRAME:
        raise InputError(f"{pred.origin.name}: --pred-frame-offset {offset} moves frames beyond ±2^62.")
    return gt, replace(pred, frame=pred.frame + offset)


def _rescaled(gt: Rows, pred: Rows, clock: Clock) -> tuple[Rows, Rows]:
    """Only the frames that both sides have are scored."""
    ends = [*gt.ends(), *pred.ends()]
    farthest = max(map(abs, [*ends, gt.origin.length or 0])) + abs(clock.offset) + 2
    if 4 * farthest * max(abs(clock.scale.true), clock.scale.predicted) >= limits.FRAME:
        raise InputError(f"{pred.origin.name}: --pred-frame-scale {clock.scale} moves frames beyond ±2^62.")
    if float(clock.scale) > 1:
        gt = _thinned(gt, clock)
    else:
        pred = _without_unshared(pred, clock.shared_predicted(pred.frame))
    if clock.scale.true < 0:
        pred = pred.take(np.argsort(-pred.frame, kind="stable"))
    return gt, replace(pred, frame=clock.true_frames(pred.frame))


def _thinned(gt: Rows, clock: Clock) -> Rows:
    """The ground truth in the frames that the tracker saw. Only those count in its length."""
    frames, last = gt.origin.facts.get(FRAMES, gt.frames()), declared_last_frame(gt)
    if FRAMES not in gt.origin.facts and len(gt):
        first = int(gt.frame[0]) if last is None else last - (gt.origin.length or 0) + 1
        last = int(gt.frame[-1]) if last is None else last
        if last - first < MOST_LISTED_FRAMES:
            frames = np.arange(min(first, int(gt.frame[0])), last + 1)
    facts = {**gt.origin.facts, FRAMES: frames[clock.shared_true(frames)]}
    return _without_unshared(replace(gt, origin=replace(gt.origin, facts=facts)), clock.shared_true(gt.frame))


def _without_unshared(rows: Rows, shared: Mask) -> Rows:
    if shared.all():
        return rows
    skipped = (*rows.origin.skipped, (_UNSHARED, len(rows) - int(shared.sum())))
    return replace(rows.where(shared), origin=replace(rows.origin, skipped=skipped))


def _signed(value: Any, neutral: Any) -> str | None:
    if isinstance(value, ByName):
        return values.abridged((ByName((entry,)) for entry in value.entries), ",")
    return None if value in (None, neutral) else str(value)


# Each holds None, one value, or values `ByName`.
PRED_FRAME_SCALE: Option[Any] = Option(
    "pred_frame_scale",
    "F",
    "Ground-truth frames for each predicted frame: 2 if the tracker saw every second frame, or 30/25 for another "
    "frame rate. Only frames that both sides have are scored. NAME=F sets it for one tracker or sequence.",
    parse=one_or_by_name(parse_scale),
    default=None,
    heading=HOW_TO_READ,
    repeatable=True,
    key="pred-frame-scale",
    signed=lambda plan: _signed(plan[PRED_FRAME_SCALE], Scale()),
)
PRED_FRAME_OFFSET: Option[Any] = Option(
    "pred_frame_offset",
    "N",
    "Add this to the predictions' frame numbers. NAME=N sets it for one tracker or sequence.",
    parse=one_or_by_name(values.whole),
    default=None,
    heading=HOW_TO_READ,
    repeatable=True,
    key="pred-offset",
    signed=lambda plan: _signed(plan[PRED_FRAME_OFFSET], 0),
    may_differ=True,
    adjust=_on_one_clock,
)

# Each takes a value for one tracker or sequence.
TIMING_OPTIONS: tuple[Option[Any], ...] = (PRED_FRAME_SCALE, PRED_FRAME_OFFSET)
