"""Estimating the factors that would bring predicted boxes to the scale of the ground truth."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from trackscore.arrays import Floats
from trackscore.checks.sample import Sample
from trackscore.matching.graph import owners

_MOST_PAIRS = 100_000
_SAME_SHAPE = 0.3  # in log ratios, as are the next two
_BIN = 0.02
_NEAR = 0.03
# The sides to which detectors resize their input.
_USUAL_SIDES = (320, 416, 512, 608, 640, 800, 960, 1024, 1088, 1280, 1440, 1920)


def likely_factors(truth: Sample, pred: Sample) -> Iterator[tuple[float, float]]:
    """Round guesses near the estimate, simplest first; then the estimate itself."""
    estimate = _most_common_ratio(truth, pred)
    if estimate is None:
        return
    mean = float(np.sqrt(estimate.prod()))
    guesses = [(simple, simple) for most in (1, 4, 9) if (simple := _simple(mean, most))]
    if size := truth.rows.origin.image_size:
        guesses = (
            [size] + guesses * (mean < 100) + [(size[0] / side, size[1] / side) for side in _USUAL_SIDES]
        )
    elif mean > 100:
        guesses = [(40.0 * round(estimate[0] / 40), 40.0 * round(estimate[1] / 40))]
    for guess in guesses:
        if min(guess) > 0 and (np.abs(np.log(guess / estimate)) < _NEAR).all():
            yield _digits(guess[0], 6), _digits(guess[1], 6)
    yield _digits(mean, 4), _digits(mean, 4)
    yield _digits(estimate[0], 4), _digits(estimate[1], 4)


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
