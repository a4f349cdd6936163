"""Finding, unasked, the conditions under which errors gather."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trackscore.analysis.error_kinds.kinds import FALSE_POSITIVE, MISS, SWITCH
from trackscore.analysis.slices.conditions import GAP
from trackscore.analysis.slices.sliced import Sliced
from trackscore.arrays import Ints

# Errors come in runs, so no test of significance applies. These keep to what is plain without one.
_FEWEST_ERRORS = {MISS: 20, FALSE_POSITIVE: 20, SWITCH: 8}
_TIMES_AS_OFTEN = 2.5
_LEAST_PART = 0.25  # of all the errors
_MOST_VALUES = 100  # a column with more names things, and is no condition
_FEWEST_GAPS = 5


@dataclass(frozen=True)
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


@dataclass(frozen=True)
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
        if found:
            notable[error] = max(found, key=lambda each: each.weight)
    for sliced in conditions:
        if sliced.condition.name == GAP and (effect := _gap_effect(sliced)):
            notable[SWITCH] = effect
    return notable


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
    kept = [1 - switches[some].sum() / matches[some].sum() for some in (slice(short), slice(long, None))]
    worse = 1 - kept[1] >= 1.5 * (1 - kept[0])
    return GapEffect(ends[short - 1][1], kept[0], ends[long][0], kept[1]) if worse else None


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
