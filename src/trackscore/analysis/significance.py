"""Is a difference noise? Whole sequences are resampled, in pairs, and their sums pooled; scores are never averaged."""

import re
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from trackscore.analysis.ledger import Ledger
from trackscore.arrays import Floats

RESAMPLES = 10_000
FEWEST_TO_TELL = 6  # with fewer, the least possible p is above 0.05
LEVEL = 0.05
_SEED = 0
_MOST_FOR_EXACT = 14
_TIE = 1e-12
_CELLS_AT_A_TIME = 2_000_000
_DETECTOR_COPY = re.compile(r"(MOT17-[0-9]+)-(?:DPM|FRCNN|SDP)", re.IGNORECASE)


def videos(sequences: Sequence[str]) -> list[int]:
    """Each sequence's video. MOT17 ships each one three times, with three detectors.

    >>> videos(["MOT17-02-DPM", "MOT17-02-SDP", "MOT17-04-DPM"])
    [0, 0, 1]
    """
    numbers: dict[str, int] = {}
    return [numbers.setdefault(_DETECTOR_COPY.sub(r"\1", name), len(numbers)) for name in sequences]


def interval(before: Ledger, after: Ledger) -> Floats | None:
    """(2, 3) the ends of the 95% bootstrap interval of each score's change; none from one video."""
    count = len(before.earned)
    if count < 2:
        return None
    rng = np.random.default_rng(_SEED)
    changes = []
    for size in _batches(RESAMPLES, count):
        times = rng.multinomial(count, np.full(count, 1 / count), size).astype(np.float64)
        changes.append(_weighed(after, times).scores() - _weighed(before, times).scores())
    tail = _expanded_tail(count)
    return np.quantile(np.vstack(changes), [tail, 1 - tail], axis=0)


def p_values(before: Ledger, after: Ledger) -> Floats:
    """(3,) how often exchanging the two runs on some videos gives a change as large. Ties count."""
    count = len(before.earned)
    old, new = before.total(), after.total()
    observed = np.abs(new.scores() - old.scores())
    difference = Ledger(after.earned - before.earned, after.possible - before.possible)
    as_large, tried = np.zeros(3), 0
    for exchanged in _exchanges(count):
        moved = _weighed(difference, exchanged)
        first = Ledger(old.earned + moved.earned, old.possible + moved.possible)
        second = Ledger(new.earned - moved.earned, new.possible - moved.possible)
        # The square root magnifies what rounding leaves of a sum that should be zero.
        for ledger in (first, second):
            ledger.earned[np.abs(ledger.earned) < _TIE * ledger.possible] = 0
        as_large += (np.abs(second.scores() - first.scores()) >= observed - _TIE).sum(axis=0)
        tried += len(exchanged)
    return as_large / tried


def holm(p: Floats) -> Floats:
    """Holm's correction for trying several trackers.

    >>> holm(np.array([0.04, 0.01, 0.03])).round(2)
    array([0.06, 0.03, 0.06])
    """
    order = np.argsort(p, kind="stable")
    corrected = np.empty(len(p))
    corrected[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return corrected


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


def _exchanges(count: int) -> Iterator[Floats]:
    """Rows of 0 and 1: every one if they are few; else the observed one and a random sample."""
    if count <= _MOST_FOR_EXACT:
        yield (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(np.float64)
        return
    rng = np.random.default_rng(_SEED)
    yield np.zeros((1, count))
    for size in _batches(RESAMPLES - 1, count):
        yield rng.integers(0, 2, (size, count)).astype(np.float64)


def _batches(rows: int, width: int) -> list[int]:
    most = max(1, _CELLS_AT_A_TIME // width)
    return [min(most, rows - start) for start in range(0, rows, most)]


def _weighed(ledger: Ledger, times: Floats) -> Ledger:
    return Ledger(times @ ledger.earned, times @ ledger.possible)
