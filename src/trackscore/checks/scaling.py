"""The factors that would bring predicted boxes to the scale of the ground truth, and the option that gives them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from trackscore.arrays import Floats
from trackscore.checks.sample import Sample
from trackscore.matching.graph import owners
from trackscore.protocols.options.placing import IMAGE_SIZE, PRED_SCALE
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows

Factors: TypeAlias = tuple[float, float]  # across and down

UNSCALED: Factors = (1.0, 1.0)
_SMALLEST_IMAGE = 100  # pixels on a side
_MOST_PAIRS = 100_000
_SAME_SHAPE = 0.3  # in log ratios, as are the next two
_BIN = 0.02
_NEAR = 0.03
# The sides to which detectors resize their input.
_USUAL_SIDES = (320, 416, 512, 608, 640, 800, 960, 1024, 1088, 1280, 1440, 1920)


def applied_factors(gt: Rows, pred: Rows, plan: Plan) -> Factors:
    """Those by which the user's options have multiplied the predictions."""
    given = plan[PRED_SCALE]
    if isinstance(given, tuple):
        return given
    by_image = given == "image" or _is_scaled_by_given_size(pred, plan)
    return (gt.origin.image_size if by_image else None) or UNSCALED


def option_for(factors: Factors, gt: Rows, pred: Rows, plan: Plan) -> tuple[str, Any]:
    """The name and the value that put these factors in place of the `applied_factors`."""
    if factors == UNSCALED:
        return PRED_SCALE.name, None
    if _is_scaled_by_given_size(pred, plan) and min(factors) > _SMALLEST_IMAGE:
        return IMAGE_SIZE.name, (float(round(factors[0])), float(round(factors[1])))
    return PRED_SCALE.name, "image" if factors == gt.origin.image_size else factors


def likely_factors(truth: Sample, pred: Sample) -> Iterator[Factors]:
    """Round guesses near the estimate, simplest first; then the estimate itself."""
    estimate = _most_common_ratio(truth, pred)
    if estimate is None:
        return
    mean = float(np.sqrt(estimate.prod()))
    size = truth.rows.origin.image_size
    guesses = [size] if size else []
    if mean > _SMALLEST_IMAGE:
        guesses.append((40.0 * round(estimate[0] / 40), 40.0 * round(estimate[1] / 40)))
    else:
        guesses += [(simple, simple) for most in (1, 4, 9) if (simple := _simple(mean, most))]
    if size:
        guesses += [(size[0] / side, size[1] / side) for side in _USUAL_SIDES]
    for guess in guesses:
        if min(guess) > 0 and (np.abs(np.log(guess / estimate)) < _NEAR).all():
            yield _digits(guess[0], 6), _digits(guess[1], 6)
    yield _digits(mean, 4), _digits(mean, 4)
    yield _digits(estimate[0], 4), _digits(estimate[1], 4)


def _is_scaled_by_given_size(pred: Rows, plan: Plan) -> bool:
    """Fractions take on the size of the image that they are turned into pixels of."""
    size = plan[IMAGE_SIZE]
    return size is not None and pred.origin.image_size == size and not isinstance(plan[PRED_SCALE], tuple)


def _most_common_ratio(truth: Sample, pred: Sample) -> Floats | None:
    """Every pair of boxes in a frame votes, if their places and their sizes are in the same ratio."""
    step = owners(pred.starts)
    rivals = np.diff(truth.starts)[step]
    voters = np.arange(0, len(step), 1 + int(rivals.sum()) // _MOST_PAIRS)
    rivals = rivals[voters]
    gt_row = np.arange(rivals.sum()) + np.repeat(
        truth.starts[step[voters]] - (rivals.cumsum() - rivals), rivals
    )
    with np.errstate(all="ignore"):
        ratios = np.log(_centred(truth)[gt_row] / _centred(pred)[np.repeat(voters, rivals)])
        votes = ratios[(np.abs(ratios[:, :2] - ratios[:, 2:]) < _SAME_SHAPE).all(axis=1), :2]
    if len(votes) < 3:
        return None
    bins, counts = np.unique(np.round(votes / _BIN) @ (1, 1j), return_counts=True)
    centre = _BIN * np.array([bins.real, bins.imag])[:, counts.argmax()]
    centre = np.median(votes[(np.abs(votes - centre) < 2 * _BIN).all(axis=1)], axis=0)
    return np.exp(centre) if (np.abs(centre) < 14).all() else None


def _centred(sample: Sample) -> Floats:
    boxes = sample.rows.boxes.xywh
    return np.column_stack([boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:]])


def _simple(factor: float, denominator: int) -> float:
    return float(Fraction(factor).limit_denominator(denominator))


def _digits(factor: float, digits: int) -> float:
    return float(f"{factor:.{digits}g}")
