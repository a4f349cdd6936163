"""Do the two sides number their frames alike?"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from trackscore.arrays import Ints
from trackscore.checks.finding import Finding
from trackscore.checks.sample import Sample, spread
from trackscore.protocols.alignment import Alignment
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

# The share of the misfit that a shift must remove. A tracker that smooths its boxes lags, and fits a little
# better when moved earlier, so more is asked of that direction.
_IF_ENDS_MEET = {"later": 0.0, "earlier": 0.05}
_OTHERWISE = {"later": 0.2, "earlier": 0.3}
# On real runs, a shift away from the right numbering removes at most 0.015.
_BEYOND_NOISE = 0.02
_LEAST_GAIN = 0.0005
# In a still scene the right numbering can even cost a trace of HOTA.
_HARMLESS_LOSS = -0.003
_LEAST_MATCHED = 0.05
_MATCH = 0.5
_FARTHEST_CLIMB = 16


def frame_offset(
    gt: Rows, pred: Rows, frames: Ints, truth: Sample, applied: int
) -> tuple[int, list[Finding]]:
    """The suspected shift, or 0. `truth` is the ground truth in `frames`; `applied` is the user's own offset."""
    gt_first, gt_last, pred_first, pred_last = *gt.ends(), *pred.ends()
    by_start, by_end = gt_first - pred_first, gt_last - pred_last
    shift = _plain_from_numbers(gt, pred)
    least_gain = _HARMLESS_LOSS if shift and shift == by_start == by_end else _LEAST_GAIN
    shift = shift or _plain_from_boxes(_gain_of_shift(truth, pred, frames), by_start, by_end)
    if not shift:
        return 0, []
    evidence = (
        f"The predictions seem {counted(abs(shift), 'frame')} {'early' if shift > 0 else 'late'}: they run "
        f"from frame {pred_first} to {pred_last}, and the ground truth from {gt_first} to {gt_last}."
    )
    return shift, [Finding("frame-offset", evidence, (("pred_frame_offset", applied + shift),), least_gain)]


def fits_as_numbered(gt: Rows, pred: Rows, alignment: Alignment, measure: Measure) -> bool:
    """Whether the shapes contradict the formats: a program may write another's format and keep its own numbers."""
    frames = spread(gt.frames(), len(gt))
    moved = replace(pred, frame=pred.frame + alignment.offset)
    gain = _gain_of_shift(Sample.of(gt, frames, measure), moved, frames)(-alignment.offset)
    direction = "earlier" if alignment.offset > 0 else "later"
    return gain > (_OTHERWISE[direction] if alignment.support else _BEYOND_NOISE)


def _plain_from_numbers(gt: Rows, pred: Rows) -> int:
    """One side counts from 0 and the other from 1, so predictions hang one frame off an end."""
    gt_first, gt_last, pred_first, pred_last = *gt.ends(), *pred.ends()
    if gt_first - pred_first == gt_last - pred_last in (1, -1):
        return gt_first - pred_first
    if pred_first == 0 and gt_first == 1 and pred_last < gt_last:
        return 1
    from_zero = gt_first == 0 or gt.origin.first_frame == 0
    end = gt.origin.length - from_zero if gt.origin.length else gt_last if from_zero else None
    return -1 if end is not None and gt_last <= end == pred_last - 1 and pred_first > 1 - from_zero else 0


def _plain_from_boxes(gain: Callable[[int], float], by_start: int, by_end: int) -> int:
    if by_start == by_end != 0 and gain(by_end) > 0:
        return by_end
    shift = max((each for each in (by_end, by_start, 1, -1) if each), key=gain)
    step, direction = (1, "later") if shift > 0 else (-1, "earlier")
    while gain(shift) > 0 and abs(shift) < _FARTHEST_CLIMB and gain(shift + step) > gain(shift):
        shift += step
    # Trackers often start late, but seldom stop early.
    if by_end and abs(shift - by_end) <= 1 and gain(by_end) > max(_IF_ENDS_MEET[direction], gain(shift) / 2):
        return by_end
    return shift if gain(shift) > _OTHERWISE[direction] else 0


def _gain_of_shift(truth: Sample, pred: Rows, frames: Ints) -> Callable[[int], float]:
    as_given = truth.best(Sample.of(pred, frames))

    @cache
    def gain(shift: int) -> float:
        shifted = truth.best(Sample.of(pred, frames - shift))
        matched = np.maximum(shifted, as_given) >= _MATCH
        misfit = float((1 - as_given[matched]).sum())
        enough = matched.mean() >= _LEAST_MATCHED and misfit > 0
        return float((shifted - as_given)[matched].sum()) / misfit if enough else -1.0

    return gain
