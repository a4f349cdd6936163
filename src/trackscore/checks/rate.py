"""Do the predictions run at another frame rate, at a stride, or backwards?"""

import math
from collections.abc import Callable, Collection, Iterator
from functools import cache

import numpy as np

from trackscore.checks.finding import Finding, Fix
from trackscore.checks.sample import Sample, spread
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import rows_reaching
from trackscore.matching.prepared import Prepared
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, PRED_FRAME_SCALE, Clock, Scale
from trackscore.protocols.plan import Plan
from trackscore.similarity.measure import Measure
from trackscore.tracks.numbering import counts_from_zero, declared_last_frame
from trackscore.tracks.rows import Rows

_FRAME_RATES = ((30, 25), (30, 24), (25, 24), (30, 20), (25, 15), (25, 10), (60, 25), (1001, 1000))
_LONGEST_STRIDE, _USUAL_STRIDES = 60, (2, 3, 5)
_FEWEST_FRAMES, _MOST_FRAMES = 5, 24
_LONGEST_VIDEO = 10**9  # frame numbers beyond this are times, and would overflow when scaled
_MATCHING_WELL = 0.8  # matches for each row of the smaller side
_LEAST_FIT = 0.35
# The share of the misfit that must be removed by another scale; by an unusual ratio; and by a later phase.
_CLEARLY, _SOMEWHAT, _SLIGHTLY = 0.12, 0.08, 0.02
_LEAST_GAIN = 0.01
_CHANCE_GAIN = 0.6  # over the root of the rows: the HOTA that the best of many clocks can gain by luck


def worth_another_clock(gt: Rows, pred: Rows, classes: Collection[Prepared], plan: Plan) -> bool:
    """A slow scene matches well at any rate, but then the two sides end apart."""
    return abs(gt.frame.item(-1) - pred.frame.item(-1)) > 1 or _matches_poorly(classes, plan)


def _matches_poorly(classes: Collection[Prepared], plan: Plan) -> bool:
    graphs = [each.graph for each in classes]
    close = sum(rows_reaching(graph, plan.threshold - EPSILON)[0] for graph in graphs)
    return close < _MATCHING_WELL * sum(min(len(graph.gt), len(graph.pred)) for graph in graphs)


def another_clock(gt: Rows, pred: Rows, measure: Measure, plan: Plan) -> Iterator[Finding]:
    """`gt` and `pred` have the frame numbers that they were read with."""
    ends = [*gt.ends(), *pred.ends()]
    offset = plan[PRED_FRAME_OFFSET] or 0
    too_far = max(map(abs, [*ends, offset, gt.origin.length or 0])) > _LONGEST_VIDEO
    if too_far or min(len(gt.frames()), len(pred.frames())) < _FEWEST_FRAMES:
        return
    fit, given = _fit_of(gt, pred, measure), Clock.of(gt, pred, plan[PRED_FRAME_SCALE] or Scale(), offset)

    def beats(clock: Clock, other: Clock, margin: float) -> bool:
        return fit(clock) - fit(other) > margin * (1 - fit(other))

    def in_phase(clock: Clock) -> Clock:
        shifted = max((Clock.of(gt, pred, clock.scale, each) for each in _offsets_near(clock)), key=fit)
        # A tracker that smooths its boxes lags, and fits a little better when moved earlier.
        return (
            shifted
            if beats(shifted, clock, _SLIGHTLY if shifted.offset > clock.offset else _SOMEWHAT)
            else clock
        )

    usual, measured = _likely_clocks(gt, pred, given, fit(given) < _LEAST_FIT)
    best = max([given, *usual], key=fit)
    if best.scale != Scale():
        best = in_phase(best)
    if measured and beats(measured, best, _SOMEWHAT):
        best = in_phase(measured)
    if best is given:
        return
    # A plain shift is the simpler cause. Unless a scale was given, another check reports it.
    shifted = max(
        (Clock.of(gt, pred, Scale(), each) for each in (ends[0] - ends[2], ends[1] - ends[3])), key=fit
    )
    if best.scale != Scale() and not beats(best, shifted, _CLEARLY):
        if given.scale == Scale():
            return
        best = shifted
    if fit(best) >= _LEAST_FIT and beats(best, given, _CLEARLY):
        yield _finding(best, given, ends, max(_LEAST_GAIN, _CHANCE_GAIN / math.sqrt(len(gt))))


def _fit_of(gt: Rows, pred: Rows, measure: Measure) -> Callable[[Clock], float]:
    """How alike the two sides are, from 0 to 1, in some of the predicted frames that have ground truth."""
    frames = spread(pred.frames(), len(pred), _MOST_FRAMES)
    sampled = Sample.of(pred, frames)

    @cache
    def fit(clock: Clock) -> float:
        truth = Sample.of(gt, clock.true_frames(frames), measure)
        labelled = np.diff(truth.starts) > 0
        if labelled.sum() < _FEWEST_FRAMES:
            return 0.0
        rows = len(truth.rows) + int(np.diff(sampled.starts)[labelled].sum())
        return min(1.0, 2 * float(truth.best(sampled).sum()) / rows)

    return fit


def _likely_clocks(gt: Rows, pred: Rows, given: Clock, fits_badly: bool) -> tuple[list[Clock], Clock | None]:
    """Those of the usual rates and strides, and backwards; then the one under which the two sides end together."""
    gt_start, pred_start = int(not counts_from_zero(gt)), given.pivot
    gt_last, pred_last = declared_last_frame(gt) or int(gt.frame[-1]), int(pred.frame[-1])
    true, predicted = gt_last - gt_start + 1, pred_last - pred_start + 1
    ratio = max(true, 1) / max(predicted, 1)
    strides = {
        *_USUAL_STRIDES,
        *(min(_LONGEST_STRIDE, max(2, int(max(ratio, 1 / ratio)) + up)) for up in (0, 1)),
    }
    pairs = [*_FRAME_RATES, *((stride, 1) for stride in sorted(strides))]
    scales = [Scale(*each) for pair in pairs for each in (pair, pair[::-1])]
    if not fits_badly:
        # A last frame or two may be lost, or hold no track.
        slack = 2 / max(1, min(true, predicted)) + min(0.05, abs(math.log(ratio)) / 2)
        scales = [scale for scale in scales if abs(math.log(float(scale) / ratio)) <= slack]
    if given.scale != Scale():
        scales.insert(0, Scale())
    clocks = [Clock(scale, pred_start, gt_start - pred_start) for scale in scales]
    sums = {gt_start + gt_last, pred_start + gt_last, int(gt.frame[0]) + pred_last}
    # The mirror's offset is never negative, and that decides the pivot.
    pivot = Clock.of(gt, pred, Scale(-1), 0).pivot
    clocks += [Clock.of(gt, pred, Scale(-1), total - 2 * pivot) for total in sorted(sums)]
    if min(true, predicted) < _FEWEST_FRAMES or true == predicted or max(true, predicted) > 10**6:
        return clocks, None
    return clocks, Clock(Scale(true, predicted), pred_start, gt_start - pred_start)


def _offsets_near(clock: Clock) -> list[int]:
    """A stride may begin at its first frame or, as in Ultralytics, at its last; either side may count from 0."""
    stride = max(1, round(float(clock.scale)))
    return [clock.offset + shift for shift in sorted({-stride, 1 - stride, -1, 1, stride - 1, stride} - {0})]


def _finding(clock: Clock, given: Clock, ends: list[int], least_gain: float) -> Finding:
    fix: Fix = ((PRED_FRAME_SCALE.name, clock.scale),)
    if clock.offset or given.offset:
        fix += ((PRED_FRAME_OFFSET.name, clock.offset),)
    spans = "the predicted frames run from {2} to {3}, and the true ones from {0} to {1}".format(*ends)
    true, predicted = clock.scale.true, clock.scale.predicted
    if true < 0:
        evidence = (
            "One side seems to number its frames in reverse: the first predictions fit the last ground truth. "
            "Check the order in which the images were read or exported."
        )
        return Finding("frames-reversed", evidence, fix, least_gain)
    if math.isclose(float(clock.scale), float(given.scale)):
        evidence = f"The predictions fit better when shifted after scaling: {spans}."
        return Finding("frame-offset", evidence, fix, least_gain)
    if true == predicted:
        cause = "The predictions seem to have the ground truth's frame rate, and to need no scale"
    elif predicted == 1:
        cause = f"The tracker seems to have run at a stride of {true}, or at 1/{true} of the frame rate"
    else:
        cause = f"The predictions seem to have another frame rate, {predicted} frames for {true} of the ground truth"
    scored = "" if true == predicted else " A scale scores only the frames that both sides have."
    return Finding("frame-rate", f"{cause}: {spans}.{scored}", fix, least_gain)
