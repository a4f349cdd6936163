"""Do the two sides cover the same frames? Each function takes the frame of every row, in order."""

from collections.abc import Iterator

import numpy as np

from trackscore.arrays import Ints
from trackscore.checks.finding import Finding
from trackscore.protocols.options.filters import FRAMES, FrameRange
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import distinct_frames

_NOTABLE_SHARE = 0.2
_WARM_UP_FRAMES = 3  # that a tracker may take to confirm its first tracks
_FEWEST_STRIDES = 4


def partial_coverage(scored_gt: Ints, pred: Ints, plan: Plan) -> Iterator[Finding]:
    pred_frames = distinct_frames(pred)
    if (
        pred[0] <= scored_gt[0]
        and scored_gt[-1] <= pred[-1]
        and 2 * len(pred_frames) > pred[-1] - pred[0] + 2
    ):
        return
    gt_frames = distinct_frames(scored_gt)
    first, last = int(pred[0]), int(pred[-1])
    uncovered = 1 - float(np.diff(scored_gt.searchsorted([first, last + 1]))[0]) / len(scored_gt)
    frames_beyond = len(gt_frames) - int(np.diff(gt_frames.searchsorted([first, last + 1]))[0])
    stride = int(np.gcd.reduce(np.diff(pred_frames))) if len(pred_frames) > _FEWEST_STRIDES else 1
    if uncovered >= _NOTABLE_SHARE and (frames_beyond > _WARM_UP_FRAMES or uncovered >= 0.5):
        evidence = (
            f"The predictions span frames {first}-{last} but the ground truth {gt_frames[0]}-{gt_frames[-1]}, "
            f"so {uncovered:.0%} of the ground truth can only be missed."
        )
        # A range would take the place of "labelled".
        croppable = uncovered < 1 and plan[FRAMES] != "labelled"
        yield Finding(
            "partial-coverage", evidence, (("frames", FrameRange(first, last)),) * croppable, symptom=True
        )
    elif stride > 1 and (skipped := float(((scored_gt - first) % stride > 0).mean())) >= _NOTABLE_SHARE:
        evidence = (
            f"The predictions come only every {stride} frames, so {skipped:.0%} of the ground truth can only be "
            "missed. Run the tracker on every frame, or thin the ground truth to the same frames."
        )
        yield Finding("partial-coverage", evidence)


def unlabelled_frames(gt_frames: Ints, scored_pred: Ints) -> Iterator[Finding]:
    unbroken = gt_frames[-1] - gt_frames[0] + 1 == len(gt_frames)
    if unbroken and gt_frames[0] <= scored_pred[0] and scored_pred[-1] <= gt_frames[-1]:
        return
    pred_frames = distinct_frames(scored_pred)
    sizes = np.diff(scored_pred.searchsorted(pred_frames), append=len(scored_pred))
    unlabelled = gt_frames.take(gt_frames.searchsorted(pred_frames), mode="clip") != pred_frames
    share = float(sizes[unlabelled].sum()) / len(scored_pred)
    if share >= _NOTABLE_SHARE and unlabelled.sum() > 1:
        evidence = (
            f"The ground truth has nothing in {unlabelled.sum():,} of the {len(pred_frames):,} frames with "
            f"predictions, so {share:.0%} of the predictions can only be false positives. If those frames "
            "were never labelled, leave them out; mind that sparse labels hide switches."
        )
        yield Finding("sparse-ground-truth", evidence, (("frames", "labelled"),) * (share < 1), symptom=True)


def sparse_labels(gt_frames: Ints) -> Iterator[Finding]:
    """For formats in which only labelled frames are scored, unasked."""
    span = int(gt_frames[-1] - gt_frames[0]) + 1
    if len(gt_frames) < span / 2:
        evidence = (
            f"Only the {len(gt_frames):,} labelled frames of {span:,} are scored. Sparse labels hide switches: two "
            "tracks that swap and swap back between them look perfect. Give --frames labelled to accept that."
        )
        yield Finding("sparse-ground-truth", evidence, about_gt=True)
