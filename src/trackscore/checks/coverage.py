"""Do the two sides cover the same frames?"""

from collections.abc import Iterator

import numpy as np

from trackscore.checks.finding import Finding
from trackscore.protocols.protocol import Protocol
from trackscore.protocols.values import FrameRange
from trackscore.tracks.rows import Rows

_NOTABLE_SHARE = 0.2
_WARM_UP_FRAMES = 3  # that a tracker may take to confirm its first tracks
_FEWEST_STRIDES = 4


def uneven_coverage(gt: Rows, pred: Rows, protocol: Protocol) -> Iterator[Finding]:
    """The ground truth is as scored. The predictions are those in the frames asked for."""
    gt_frames, pred_frames = gt.frames(), pred.frames()
    first, last = int(pred_frames[0]), int(pred_frames[-1])
    uncovered = 1 - float(np.diff(gt.frame.searchsorted([first, last + 1]))[0]) / len(gt)
    frames_beyond = len(gt_frames) - int(np.diff(gt_frames.searchsorted([first, last + 1]))[0])
    stride = int(np.gcd.reduce(np.diff(pred_frames))) if len(pred_frames) > _FEWEST_STRIDES else 1
    if uncovered >= _NOTABLE_SHARE and (frames_beyond > _WARM_UP_FRAMES or uncovered >= 0.5):
        evidence = (
            f"The predictions span frames {first}-{last} but the ground truth {gt_frames[0]}-{gt_frames[-1]}, "
            f"so {uncovered:.0%} of the true boxes can only be misses."
        )
        fix = (("frames", FrameRange(first, last)),) if uncovered < 1 else ()
        yield Finding("partial-coverage", evidence, fix, symptom=True)
    elif stride > 1 and (skipped := float(((gt.frame - first) % stride > 0).mean())) >= _NOTABLE_SHARE:
        evidence = (
            f"The predictions come only every {stride} frames, so {skipped:.0%} of the true boxes can only be "
            "misses. Run the tracker on every frame, or thin the ground truth to the same frames."
        )
        yield Finding("partial-coverage", evidence)
    if protocol.frames == "labelled":
        return
    sizes = np.diff(pred.starts(pred_frames))
    unlabelled = gt_frames.take(gt_frames.searchsorted(pred_frames), mode="clip") != pred_frames
    share = float(sizes[unlabelled].sum()) / len(pred)
    if share >= _NOTABLE_SHARE and unlabelled.sum() > 1:
        evidence = (
            f"The ground truth has nothing in {unlabelled.sum():,} of the {len(pred_frames):,} frames with "
            f"predictions, so {share:.0%} of the predicted boxes can only be false positives. If those frames "
            "were never labelled, leave them out; mind that sparse labels hide switches."
        )
        yield Finding("sparse-ground-truth", evidence, (("frames", "labelled"),) * (share < 1), symptom=True)
