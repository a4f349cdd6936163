"""Finding, unasked, the conditions under which errors gather."""

from collections.abc import Iterator, Sequence
from math import log

import numpy as np

from trackscore.analysis.error_kinds.kinds import FALSE_POSITIVE, MISS, SWITCH
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.slices.conditions import GAP
from trackscore.analysis.slices.sliced import Sliced
from trackscore.arrays import Index, Ints, Mask
from trackscore.immutable import immutable_value

_FEWEST_ERRORS = {MISS: 20, FALSE_POSITIVE: 20, SWITCH: 8}
_TIMES_AS_OFTEN = 2.5
_LEAST_PART = 0.25  # of all the errors
_MOST_VALUES = 100  # a column with more names things, and is no condition
_FEWEST_GAPS = 5
# Of `_surprise`. Dozens of groups of bins are tried, but only one pair of short and long gaps.
_LEAST_SURPRISE, _LEAST_SURPRISE_OF_GAPS = 7, 2.5
_NEARLY_ALL = 0.9


@immutable_value
class Concentration:
    """Some bins of one condition, against the others that have a value."""

    error: str
    condition: str
    meaning: str
    values: str
    rows: int  # that could have had this error
    errors: int
    other_rows: int
    other_errors: int
    all_rows: int
    all_errors: int

    @property
    def weight(self) -> float:
        """The errors beyond the rate elsewhere. Of two groups that hold as many, the narrower says more."""
        rate = self.errors / self.rows
        return (self.errors - self.rows * self.other_errors / self.other_rows) * rate

    @property
    def stands_out(self) -> bool:
        often = self.errors * self.other_rows >= _TIMES_AS_OFTEN * self.other_errors * self.rows
        many = self.errors >= max(_FEWEST_ERRORS[self.error], _LEAST_PART * self.all_errors)
        return often and many and self.other_rows >= _FEWEST_ERRORS[self.error]

    def is_beyond_chance(self, independent_errors: float) -> bool:
        """A few long runs of errors fall into some bin by chance, but they seldom fill one and spare all others."""
        if self.errors >= _NEARLY_ALL * max(self.rows, self.all_errors):
            return True
        errors, rows = self.errors + self.other_errors, self.rows + self.other_rows
        trials = independent_errors * errors / self.all_errors
        return _surprise(trials, self.errors / errors, self.rows / rows) >= _LEAST_SURPRISE


@immutable_value
class GapEffect:
    """How often an object keeps its id after short gaps and after long ones."""

    short: float  # the longest of the short gaps, in frames
    kept_after_short: float
    long: float  # the long gaps are over this
    kept_after_long: float


def notable_conditions(conditions: Sequence[Sliced]) -> dict[str, Concentration | GapEffect]:
    """By error. `conditions` are in their usual bins."""
    notable: dict[str, Concentration | GapEffect] = {}
    for error in _FEWEST_ERRORS:
        found = [each for sliced in conditions for each in _concentrations(error, sliced) if each.stands_out]
        independent = _independent_errors(error, conditions[0].parts) if found else 0
        if found := [each for each in found if each.is_beyond_chance(independent)]:
            notable[error] = max(found, key=lambda each: each.weight)
    for sliced in conditions:
        if sliced.condition.name == GAP and (effect := _gap_effect(sliced)):
            notable[SWITCH] = effect
    return notable


def _independent_errors(error: str, parts: Sequence[AnalysedPart]) -> float:
    """Errors in a row on one track are one event. This is the number of equally long runs that vary as much."""
    lengths = np.concatenate([_run_lengths(*_tracks_and_errors(error, part)) for part in parts])
    return float(lengths.sum() ** 2 / (lengths @ lengths))


def _tracks_and_errors(error: str, part: AnalysedPart) -> tuple[Index, Mask]:
    if error == FALSE_POSITIVE:
        return part.details.pred.track, part.facts.clear.false
    return part.details.gt.track, part.facts.clear.missed if error == MISS else part.facts.terms.switched


def _run_lengths(track: Index, marked: Mask) -> Ints:
    """Of the runs of marked rows, track by track.

    >>> _run_lengths(np.array([0, 1, 0, 1, 0, 0]), np.array([1, 1, 1, 0, 0, 1], dtype=bool)).tolist()
    [2, 1, 1]
    """
    order = np.argsort(track, kind="stable")
    places = np.flatnonzero(marked[order])
    starts = (np.diff(places, prepend=-2) > 1) | (np.diff(track[order[places]], prepend=-1) != 0)
    return np.diff(np.flatnonzero(starts), append=len(places))


def _surprise(trials: float, share: float, expected: float) -> float:
    """Chernoff's bound: chance gives a share so far above the expected one at most once in exp(surprise) times."""
    if share <= expected:
        return 0
    outcomes = ((share, expected), (1 - share, 1 - expected))
    return trials * sum(seen * log(seen / chance) for seen, chance in outcomes if seen)


def _gap_effect(gaps: Sliced) -> GapEffect | None:
    """If most switches follow a gap, and long gaps are plainly worse."""
    # Without the bins below the edges, of no gap, above the edges and of no value.
    matches, switches, ends = gaps.gt[2:-2], gaps.switches[2:-2], gaps.bins.ends()[2:-1]
    if switches.sum() < max(_FEWEST_ERRORS[SWITCH], gaps.switches.sum() / 2):
        return None
    short = int((matches.cumsum() < _FEWEST_GAPS).sum()) + 1
    long = len(matches) - 1 - int((matches[::-1].cumsum() < _FEWEST_GAPS).sum())
    if long < short:
        return None
    gap_counts, lost = (np.array([each[:short].sum(), each[long:].sum()]) for each in (matches, switches))
    after_short, after_long = (lost / gap_counts).tolist()
    if not after_long or after_long < 1.5 * after_short:
        return None
    # Both the ids lost and the ids kept are evidence.
    usual = lost.sum() / gap_counts.sum()
    surprise = _surprise(gap_counts[1], after_long, usual) + _surprise(
        gap_counts[0], 1 - after_short, 1 - usual
    )
    if surprise < _LEAST_SURPRISE_OF_GAPS:
        return None
    return GapEffect(ends[short - 1][1], 1 - after_short, ends[long][0], 1 - after_long)


def _concentrations(error: str, sliced: Sliced) -> Iterator[Concentration]:
    condition, bins = sliced.condition, sliced.bins
    # A miss has no gap.
    if len(bins) > _MOST_VALUES or (condition.name == GAP and error != SWITCH):
        return
    rows, errors = _rows_and_errors(error, sliced)
    known_rows, known_errors, last = int(rows[:-1].sum()), int(errors[:-1].sum()), len(bins) - 2
    if bins.edges:
        runs = [(0, at) for at in range(last)] + [(at, last) for at in range(1, last + 1)]
    else:
        runs = [(at, at) for at in range(last + 1)]
    for first, final in runs:
        inside, erring = int(rows[first : final + 1].sum()), int(errors[first : final + 1].sum())
        if 0 < inside < known_rows:
            yield Concentration(
                error,
                condition.name,
                condition.meaning,
                bins.label(first, final),
                inside,
                erring,
                known_rows - inside,
                known_errors - erring,
                int(rows.sum()),
                int(errors.sum()),
            )


def _rows_and_errors(error: str, sliced: Sliced) -> tuple[Ints, Ints]:
    if error == MISS:
        return sliced.gt, sliced.misses
    if error == SWITCH:
        return sliced.gt - sliced.misses, sliced.switches
    return sliced.pred, sliced.false_positives
