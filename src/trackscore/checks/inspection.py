"""Running every check on one sequence."""

from collections import Counter
from collections.abc import Sequence

from trackscore.checks.contents import nothing_to_match, odd_ground_truth, odd_predictions
from trackscore.checks.coordinates import misread_boxes
from trackscore.checks.coverage import uneven_coverage
from trackscore.checks.finding import Finding
from trackscore.checks.sample import Sample, spread
from trackscore.checks.timing import frame_offset
from trackscore.protocols.applying import Applied
from trackscore.protocols.protocol import Protocol
from trackscore.protocols.values import FrameRange
from trackscore.tracks.rows import Rows


def inspect(gt: Rows, pred: Rows, classes: Sequence[Applied], protocol: Protocol) -> list[Finding]:
    """`gt` and `pred` are whole, as read; `classes` is what the protocol made of them."""
    set_aside = sum((each.set_aside for each in classes), Counter[str]())
    findings = [
        *odd_ground_truth(gt, set_aside, protocol),
        *odd_predictions(pred, set_aside, protocol),
        *nothing_to_match(pred, classes, protocol),
    ]
    if len(gt) and len(pred):
        frames = spread(gt.frames(), len(gt))
        truth = Sample.of(gt, frames)
        shift, late_or_early = frame_offset(gt, pred, frames, truth, protocol.pred_frame_offset)
        findings += late_or_early
        sampled = Sample.of(pred, frames - shift)
        if len(sampled.rows):
            findings += misread_boxes(truth, sampled, protocol)
        gt, pred = _cropped(gt, protocol), _cropped(pred, protocol)
    if len(gt) and len(pred):
        findings += uneven_coverage(gt, pred, protocol)
    return findings


def _cropped(rows: Rows, protocol: Protocol) -> Rows:
    crop = protocol.frames
    return (
        rows.where((crop.first <= rows.frame) & (rows.frame <= crop.last))
        if isinstance(crop, FrameRange)
        else rows
    )
