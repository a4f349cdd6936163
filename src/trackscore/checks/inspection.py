"""Running every check on one sequence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from trackscore.arrays import Ints
from trackscore.checks.contents import odd_ground_truth, odd_predictions, split_by_class
from trackscore.checks.coordinates import misread_boxes, plainly_well_read
from trackscore.checks.coverage import partial_coverage, sparse_labels, unlabelled_frames
from trackscore.checks.emptiness import nothing_to_match
from trackscore.checks.finding import Finding
from trackscore.checks.sample import Sample, spread
from trackscore.checks.timing import frame_offset
from trackscore.formats.clips import ONE_OF_MANY
from trackscore.protocols.applying import Applied
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.protocol import Protocol
from trackscore.protocols.values import FrameRange
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.custom import Custom
from trackscore.similarity.measure import Measure
from trackscore.tracks.boxes import Boxes
from trackscore.tracks.rows import Rows


def inspect(
    gt: Rows, pred: Rows, classes: Sequence[Applied], measure: Measure, protocol: Protocol
) -> list[Finding]:
    """`gt` and `pred` are whole, as read; `classes` is what the protocol made of them."""
    set_aside = sum((each.set_aside for each in classes), Counter[str]())
    certain = [
        *odd_ground_truth(gt, set_aside, protocol),
        *odd_predictions(pred, set_aside, protocol),
        *split_by_class(gt, pred, protocol),
    ]
    findings = list(nothing_to_match(pred, classes, measure, protocol))
    if len(gt) and len(pred):
        findings += [*_misplaced(gt, pred, classes, measure, protocol), *_uneven(gt, pred, classes, protocol)]
    return certain + [replace(each, chance=ONE_OF_MANY in pred.origin.facts) for each in findings]


def _misplaced(
    gt: Rows, pred: Rows, classes: Sequence[Applied], measure: Measure, protocol: Protocol
) -> Iterator[Finding]:
    # A user's function may be slow, or keep state; it sees only the pairs that are scored.
    if isinstance(measure, Custom):
        return
    boxes = isinstance(gt.geometry, Boxes) and isinstance(pred.geometry, Boxes)
    # Most runs are plainly right, and are spared the sampling.
    well_read = not boxes or (isinstance(measure, BoxIoU) and plainly_well_read(gt, classes))
    in_step = gt.frame[0] == pred.frame[0] and gt.frame[-1] == pred.frame[-1]
    if in_step and well_read:
        return
    frames = spread(gt.frames(), len(gt))
    truth = Sample.of(gt, frames, BoxIoU() if boxes else measure)
    shift, late_or_early = frame_offset(gt, pred, frames, truth, protocol.pred_frame_offset)
    yield from late_or_early
    if not well_read and len((sampled := Sample.of(pred, frames - shift)).rows):
        yield from misread_boxes(truth, sampled, protocol)


def _uneven(gt: Rows, pred: Rows, classes: Sequence[Applied], protocol: Protocol) -> Iterator[Finding]:
    crop = protocol.frames if isinstance(protocol.frames, FrameRange) else FrameRange()
    reported = pred.frame[slice(*pred.frame.searchsorted([crop.first, crop.last + 1]))]
    scored_gt = _merged([each.prepared.gt.frame for each in classes])
    scored_pred = _merged([each.prepared.pred.frame for each in classes])
    if len(scored_gt) and len(reported):
        yield from partial_coverage(scored_gt, reported, protocol)
    if BENCHMARKS[protocol.benchmark].labelled_only and protocol.frames != "labelled":
        yield from sparse_labels(gt.frames())
    elif len(scored_pred):
        yield from unlabelled_frames(gt.frames(), scored_pred)


def _merged(frames: list[Ints]) -> Ints:
    return frames[0] if len(frames) == 1 else np.sort(np.concatenate([np.empty(0, dtype=np.int64), *frames]))
