"""Do the two sides number their frames alike?"""

from collections.abc import Iterator

import numpy as np

from trackscore.arrays import Ints
from trackscore.checks.finding import Finding
from trackscore.checks.sample import Sample
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

# How much of the misfit a shift must remove. A tracker that smooths its boxes lags, and fits a little better
# when shifted, so the less the frame numbers themselves give away, the more is asked.
_IF_OVERHANGING, _IF_ENDS_MEET, _OTHERWISE = -0.05, 0.02, 0.3
_LEAST_FIT = 0.05
_MATCH = 0.5
_FARTHEST_CLIMB = 16


def frame_offset(gt: Rows, pred: Rows, frames: Ints, truth: Sample, applied: int) -> Iterator[Finding]:
    """`truth` is the ground truth in `frames`, and `applied` the offset that the user already gave."""
    as_given = truth.best(Sample.of(pred, frames))
    gains: dict[int, float] = {0: 0.0}

    def gain(shift: int) -> float:
        if shift not in gains:
            shifted = truth.best(Sample.of(pred, frames - shift))
            matched = np.maximum(shifted, as_given) >= _MATCH
            misfit = float((1 - as_given[matched]).sum())
            enough = matched.mean() >= _LEAST_FIT and misfit > 0
            gains[shift] = float((shifted - as_given)[matched].sum()) / misfit if enough else -1.0
        return gains[shift]

    gt_first, gt_last, pred_first, pred_last = (
        int(rows.frame[end]) for rows in (gt, pred) for end in (0, -1)
    )
    by_start, by_end = gt_first - pred_first, gt_last - pred_last
    # Of equal gains, the shift that the frame numbers suggest is taken.
    shift = max((each for each in (by_start, by_end, 1, -1) if each), key=gain)
    step = 1 if shift > 0 else -1
    while gain(shift) > 0 and abs(shift) < _FARTHEST_CLIMB and gain(shift + step) > gain(shift):
        shift += step
    overhangs = (shift == by_start > 0 or shift == by_end < 0) and (by_start == by_end or abs(shift) == 1)
    needed = _IF_OVERHANGING if overhangs else _IF_ENDS_MEET if shift == by_end else _OTHERWISE
    if gain(shift) > needed:
        evidence = (
            f"The predictions seem {counted(abs(shift), 'frame')} {'early' if shift > 0 else 'late'}: they run "
            f"from frame {pred_first} to {pred_last} and the ground truth from {gt_first} to {gt_last}, and they "
            "fit it better when shifted."
        )
        yield Finding("frame-offset", evidence, (("pred_frame_offset", applied + shift),), least_gain=0.0)
