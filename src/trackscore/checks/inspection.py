"""Running every check on one sequence."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from trackscore.arrays import Ints
from trackscore.checks.appended import appended_run
from trackscore.checks.cameras import with_camera_mistakes
from trackscore.checks.columns import odd_columns
from trackscore.checks.contents import (
    odd_ground_truth,
    odd_predictions,
    split_by_class,
    suspected_from_content,
)
from trackscore.checks.coordinates import misread_boxes, plainly_well_read
from trackscore.checks.coverage import (
    partial_coverage,
    past_last_frame,
    sparse_labels,
    stopped_early,
    unlabelled_frames,
)
from trackscore.checks.driving import with_driving_mistakes
from trackscore.checks.emptiness import nothing_to_match
from trackscore.checks.finding import Finding
from trackscore.checks.half_val import half_val_results
from trackscore.checks.rate import another_clock, worth_another_clock
from trackscore.checks.sample import Sample, measure_for_samples, spread
from trackscore.checks.timing import frame_offset
from trackscore.formats.benchmarks.clips import ONE_OF_MANY
from trackscore.matching.prepared import Prepared
from trackscore.protocols.applying import VideoViews
from trackscore.protocols.options.filters import FRAMES, frame_range, labelled_only
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, PRED_FRAME_SCALE, Scale
from trackscore.protocols.plan import Plan
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.measure import Measure
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.labelled import labelled_frames
from trackscore.tracks.numbering import declared_last_frame
from trackscore.tracks.rows import Rows

# Gives both sides with the frame numbers that they were read with.
Untimed: TypeAlias = Callable[[], tuple[Rows, Rows]]


def inspect(
    gt: Rows, pred: Rows, scored: Rows, video: VideoViews, plan: Plan, untimed: Untimed
) -> list[Finding]:
    """`gt` and `pred` are whole, on the plan's clock; `video` is what the plan made of them.

    `scored` are the predictions that `video` was given: after any tracking, and marked across cameras.
    """
    findings = _of_any_input(gt, pred, video, plan, untimed)
    # These come last, since a mistake that they find may explain the other findings away.
    findings = with_camera_mistakes(findings, gt, scored, video, plan)
    return with_driving_mistakes(findings, gt, pred, video, plan)


def _of_any_input(gt: Rows, pred: Rows, video: VideoViews, plan: Plan, untimed: Untimed) -> list[Finding]:
    measure = video.measure
    set_aside, classes = video.all_set_aside(), video.classes.values()
    certain = [*odd_ground_truth(gt, set_aside, plan), *odd_predictions(pred, set_aside, plan)]
    certain += odd_columns(gt, pred, set_aside, plan)
    certain += suspected_from_content(gt, pred, video, measure, plan)
    if not video.classes_apart:
        certain += split_by_class(gt, pred, video.ids_restart)
    if len(gt) and len(pred) and (half_val := list(half_val_results(gt, pred, plan))):
        return certain + half_val
    certain += appended_run(pred, classes, plan)
    findings = list(nothing_to_match(pred, classes, set_aside, measure, plan))
    if len(gt) and len(pred):
        findings += [
            *_out_of_step(gt, pred, classes, measure, plan, untimed),
            *_uneven(gt, pred, classes, plan),
        ]
    if ONE_OF_MANY in pred.origin.facts:
        findings = [replace(each, only_if_most_sequences=True) for each in findings]
    return certain + findings


def _out_of_step(
    gt: Rows, pred: Rows, classes: Collection[Prepared], measure: Measure, plan: Plan, untimed: Untimed
) -> list[Finding]:
    if (sampled_by := measure_for_samples(gt, pred, measure)) is None:
        return []
    boxes = isinstance(gt.geometry, Boxes) and isinstance(pred.geometry, Boxes)
    # Most runs are plainly right, and are spared the sampling.
    well_read = not boxes or (isinstance(measure, BoxIoU) and plainly_well_read(gt, classes))
    in_step = gt.ends() == pred.ends()
    rescaled = plan[PRED_FRAME_SCALE] not in (None, Scale())
    if worth_another_clock(gt, pred, classes, plan) or rescaled:
        sides = untimed() if rescaled or plan[PRED_FRAME_OFFSET] else (gt, pred)
        if found := list(another_clock(*sides, sampled_by, plan)):
            return found
    if in_step and well_read:
        return []
    frames = spread(gt.frames(), len(gt))
    truth = Sample.of(gt, frames, sampled_by)
    shift, found = (
        (0, []) if rescaled else frame_offset(gt, pred, frames, truth, plan[PRED_FRAME_OFFSET] or 0)
    )
    if not well_read and len((sampled := Sample.of(pred, frames - shift)).rows):
        found += misread_boxes(truth, sampled, plan)
    return found


def _uneven(gt: Rows, pred: Rows, classes: Collection[Prepared], plan: Plan) -> Iterator[Finding]:
    reported = frame_range(plan).among(pred.frames())
    scored_gt = _merged([each.gt.frame for each in classes])
    scored_pred = _merged([each.pred.frame for each in classes])
    if len(scored_gt) and len(scored_pred) and len(reported):
        stopped = list(stopped_early(scored_gt, reported, classes, plan))
        yield from stopped or partial_coverage(scored_gt, reported, plan)
    overrun = list(past_last_frame(gt, scored_pred, plan))
    yield from overrun
    if labelled_only(plan) and plan[FRAMES] != "labelled":
        yield from sparse_labels(labelled_frames(gt))
    elif len(scored_pred):
        last = declared_last_frame(gt)
        within = scored_pred[scored_pred <= last] if overrun and last is not None else scored_pred
        yield from unlabelled_frames(gt.frames(), within) if len(within) else ()


def _merged(frames: list[Ints]) -> Ints:
    return frames[0] if len(frames) == 1 else np.sort(np.concatenate([np.empty(0, dtype=np.int64), *frames]))
