"""Is a difference noise? Whole videos are resampled, in pairs, and their sums pooled; scores are never averaged."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Protocol, Self, TypeVar

import numpy as np

from trackscore.arrays import Floats, Ints, Mask
from trackscore.immutable import immutable

FEWEST_TO_TELL = 6  # with fewer, the least possible p is above 0.05, and the interval is too narrow
LEVEL = 0.05
_SEED = 0
_TIE = 1e-12
_CELLS_AT_A_TIME = 2_000_000


class ByVideo(Protocol):
    """One run's sums for each video, from which some scores follow."""

    @property
    def resamples(self) -> int: ...

    def __len__(self) -> int: ...

    def scores_with(self, times: Floats, other: Self, other_times: Floats) -> Floats:
        """(samples, scores) of pools that hold each video of each run so many times."""

    def differing(self, other: Self) -> Ints:
        """(scores,) in how many videos the sums behind each score differ."""


_Run = TypeVar("_Run", bound=ByVideo)


@immutable
class Significance:
    """Each array is (rivals, scores)."""

    p: Floats  # corrected for the number of rivals
    p_uncorrected: Floats
    too_few: Mask  # not significant, and no exchange of the videos would have been


def permutation_test(baseline: _Run, rivals: Sequence[_Run]) -> Significance:
    """How often exchanging a rival and the baseline on some videos gives a change as large. Ties count."""
    sizes = np.stack([_exchanged_sizes(baseline, rival) for rival in rivals])
    as_large = np.apply_along_axis(_count_as_large, 1, sizes)
    p = np.column_stack([_step_down(as_large[..., at], sizes[..., at]) for at in range(sizes.shape[2])])
    uncorrected, least = as_large[:, 0] / sizes.shape[1], as_large.min(axis=1) / sizes.shape[1]
    return Significance(p, uncorrected, (least >= LEVEL) | ((uncorrected == least) & (p >= LEVEL)))


def interval(before: _Run, after: _Run) -> Floats:
    """(2, scores) the ends of the 95% bootstrap interval of each score's change. It takes two videos or more."""
    count, rng = len(before), np.random.default_rng(_SEED)
    changes = []
    for size in _batches(before.resamples, count):
        times = rng.multinomial(count, np.full(count, 1 / count), size).astype(np.float64)
        changes.append(
            after.scores_with(times, before, 0 * times) - before.scores_with(times, after, 0 * times)
        )
    tail = _expanded_tail(count)
    return np.quantile(np.vstack(changes), [tail, 1 - tail], axis=0)


def _exchanged_sizes(before: _Run, after: _Run) -> Floats:
    """(exchanges, scores) the size of each score's change. The first exchange is the observed one."""
    sizes, unit = [], None
    for exchanged in _exchanges(len(before), before.resamples):
        first = before.scores_with(1 - exchanged, after, exchanged)
        second = before.scores_with(exchanged, after, 1 - exchanged)
        # Large sums have large rounding errors, which must not break ties.
        unit = np.fmax(1, np.abs(first[0])) if unit is None else unit
        sizes.append(np.abs(second - first) / unit)
    # An exchange that leaves a score undefined counts against significance.
    return np.nan_to_num(np.vstack(sizes), nan=np.inf)


def _count_as_large(sizes: Floats) -> Ints:
    return len(sizes) - np.searchsorted(np.sort(sizes), sizes - _TIE)


def _step_down(as_large: Ints, sizes: Floats) -> Floats:
    """Westfall and Young's step-down maximum, from two arrays (rivals, exchanges).

    One change is more extreme than another if fewer of its own rival's exchanges are as large, so that an erratic
    rival cannot drown a small, steady gain. With few videos those counts often tie, and then the larger change is
    the more extreme; otherwise each erratic rival would raise the p of even a perfect one.
    """
    order = np.lexsort((-sizes[:, 0], as_large[:, 0]))
    shares = []
    for step, rival in enumerate(order):
        counts, count = as_large[order[step:]], as_large[rival, 0]
        as_extreme = (counts < count) | ((counts == count) & (sizes[order[step:]] >= sizes[rival, 0] - _TIE))
        shares.append(as_extreme.any(axis=0).mean())
    p = np.empty(len(order))
    p[order] = np.maximum.accumulate(shares)
    return p


def _expanded_tail(count: int) -> float:
    """The share of resamples to cut from each end. With few videos, cutting 2.5% leaves too narrow an interval.

    This is the expanded percentile interval: it reaches as far as Student's t interval would on normal data.

    >>> round(_expanded_tail(7), 4), round(_expanded_tail(1000), 4)
    (0.0041, 0.0248)
    """
    z, freedom = NormalDist().inv_cdf(1 - LEVEL / 2), count - 1
    # The series for Student's quantile saves importing SciPy.
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    t = z + sum(term / freedom**power for power, term in enumerate(terms, start=1))
    return NormalDist().cdf(-t * (count / freedom) ** 0.5)


def _exchanges(count: int, resamples: int) -> Iterator[Floats]:
    """Rows of 0 and 1: every one if they are few; else the observed one and a random sample."""
    if count <= resamples.bit_length():
        yield (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(np.float64)
        return
    rng = np.random.default_rng(_SEED)
    yield np.zeros((1, count))
    for size in _batches(resamples - 1, count):
        yield rng.integers(0, 2, (size, count)).astype(np.float64)


def _batches(rows: int, width: int) -> list[int]:
    most = max(1, _CELLS_AT_A_TIME // width)
    return [min(most, rows - start) for start in range(0, rows, most)]
