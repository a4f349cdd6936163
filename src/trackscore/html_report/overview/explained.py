"""Why one tracker loses points, on one class or on all: causes, kinds of error and slices, each with its events."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.causes.fixes import CAUSE_NAMES, FALSE, IDS, LOOSE, MISSED
from trackscore.analysis.causes.rewriting import EXACT
from trackscore.analysis.error_kinds.kinds import FALSE_POSITIVE, KINDS_OF, MISS, SWITCH
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.slices.conditions import GAP
from trackscore.analysis.slices.sliced import Sliced
from trackscore.arrays import Mask
from trackscore.html_report.budget import short_name
from trackscore.html_report.overview import event_runs
from trackscore.html_report.overview.cause_bar import cause_bar
from trackscore.html_report.overview.event_lists import EventLists
from trackscore.html_report.overview.event_runs import EventFinder, Events
from trackscore.html_report.overview.sheets import RichCell
from trackscore.immutable import immutable_value
from trackscore.render.explanation import reasons
from trackscore.render.explanation.summary import summary
from trackscore.render.explanation.vocabulary import KIND_MEANINGS
from trackscore.render.layout.data_frames import frame_grid
from trackscore.render.layout.document import Table
from trackscore.render.layout.grid import Column, Grid, numbers, words
from trackscore.wording import capitalised, counted, listed

_ERRORS = {
    MISS: ("miss", "misses"),
    FALSE_POSITIVE: ("false positive", "false positives"),
    SWITCH: ("ID switch", "ID switches"),
}
_LOOSEST_PART = 0.1  # of the pairs that are not exact, which stand for the cause "loose"
_MOST_CONDITIONS = 12
_MOST_BINS = 14
_MOST_CONFUSIONS = 6


@immutable_value
class Titled:
    title: str
    grid: Grid
    note: str = ""


def explained(explanation: ExplanationData, lists: EventLists) -> dict[str, Any]:
    """The variables of one article in templates/overview.html."""
    leads = _Leads(explanation, lists)
    conditions = _conditions(explanation)
    left_out = listed(map(short_name, conditions[_MOST_CONDITIONS:]))
    return {
        "bar": cause_bar(explanation),
        "bar_to_compare": cause_bar(explanation, ranked=False),
        "cause_events": _cause_events(leads),
        "summary": " ".join(summary(explanation)),
        "causes": [
            replace(column, title=f"{column.title} lost") if column.numeric else column
            for column in reasons.causes_grid(explanation)
        ],
        "kinds": [_kinds(leads, error) for error in KINDS_OF],
        "confusion": _confusion(explanation.confusion),
        "slices": [_slices(leads, explanation.sliced(name)) for name in conditions[:_MOST_CONDITIONS]],
        "slices_note": left_out and f"trackscore explain --by also slices by {left_out}.",
        "repairs": next(block.grid for block in reasons.repairs(explanation) if isinstance(block, Table)),
    }


class _Leads:
    """Makes the counts that open lists of events."""

    def __init__(self, explanation: ExplanationData, lists: EventLists) -> None:
        self.explanation, self.finder, self._lists = explanation, EventFinder(explanation.parts), lists

    @cached_property
    def kinds(self) -> dict[str, Any]:
        """By error, the kind of each row of its side, or -1."""
        of_part = self.explanation.kinds.values()
        return {error: np.concatenate([each.codes[error] for each in of_part]) for error in KINDS_OF}

    def listed(self, title: str, events: Events) -> int | None:
        return self._lists.add(title, self.explanation.tracker, self.finder, events)

    def count(self, error: str, among: Mask, where: str, bar: float | None = None) -> RichCell:
        marked = among & (self.kinds[error] >= 0)
        if error == SWITCH:
            events = self.finder.switches.take(marked[self.finder.switches.first])
        else:
            events = self.finder.runs(event_runs.MISSED if error == MISS else event_runs.FALSE, marked)
        count = int(marked.sum())
        title = f"{counted(count, *_ERRORS[error])} where {where}"
        return RichCell(str(count), events=self.listed(title, events), bar=bar)


def _cause_events(leads: _Leads) -> dict[str, int | None]:
    finder, nouns = leads.finder, leads.explanation.nouns
    missed = finder.gathered(lambda part: part.facts.seen.missed)
    false = finder.gathered(lambda part: part.facts.seen.false)
    similarity = finder.gathered(lambda part: part.facts.seen.similarity)
    inexact = similarity < EXACT
    bound = math.ceil(1000 * np.quantile(similarity[inexact], _LOOSEST_PART)) / 1000 if inexact.any() else 0
    loosest = inexact & (similarity <= bound)
    found = {
        IDS: ("where an object changes its track or its name, or a track its object", finder.id_changes()),
        MISSED: (f"{missed.sum():,} with no prediction near", finder.runs(event_runs.MISSED, missed)),
        FALSE: (f"{false.sum():,} with no object of their own", finder.runs(event_runs.FALSE, false)),
        LOOSE: (
            f"the loosest {loosest.sum():,} of {inexact.sum():,}, with a similarity of up to {bound:g}",
            finder.runs(event_runs.LOOSE, loosest),
        ),
    }
    return {
        cause: leads.listed(f"{capitalised(nouns.fill(CAUSE_NAMES[cause]))}: {which}", events)
        for cause, (which, events) in found.items()
    }


def _kinds(leads: _Leads, error: str) -> Titled:
    table = leads.explanation.error_types.filter(pl.col("count") > 0, error=error)
    counts = dict(table.sort("count", descending=True, maintain_order=True).select("kind", "count").rows())
    total, meanings = sum(counts.values()), KIND_MEANINGS[error]
    cells = [
        leads.count(error, leads.kinds[error] == KINDS_OF[error].index(kind), meanings[kind], count / total)
        for kind, count in counts.items()
    ]
    grid = [
        words("Kind", [capitalised(kind.replace("-", " ")) for kind in counts]),
        Column("Count", cells),
        words("Where", [meanings[kind] for kind in counts]),
    ]
    return Titled(counted(total, *_ERRORS[error]), grid if total else [])


def _confusion(confusion: pl.DataFrame) -> str:
    pairs = [f"{short_name(true)} as {short_name(given)} ({n:,})" for true, given, n in confusion.rows()]
    return f"Reported as another class: {listed(pairs, _MOST_CONFUSIONS)}." if pairs else ""


def _conditions(explanation: ExplanationData) -> list[str]:
    """Those that divide the true shapes. The ones under which errors gather come first."""
    notable = {getattr(found, "condition", GAP) for found in explanation.notable.values()}
    names = explanation.conditions.worth_searching
    dividing = [name for name in names if np.count_nonzero(explanation.sliced(name).gt[:-1]) > 1]
    return sorted(dividing, key=lambda name: name not in notable)


def _slices(leads: _Leads, sliced: Sliced) -> Titled:
    condition, nouns = sliced.condition, leads.explanation.nouns
    table = sliced.table().with_columns(code=np.flatnonzero(sliced.shown()))
    notes = []
    if table.height > _MOST_BINS:
        notes.append(f"The {_MOST_BINS} costliest of {table.height:,} values.")
        table = table.sort("HOTA_lost", descending=True, maintain_order=True).head(_MOST_BINS)
    meaning, last = short_name(condition.meaning), len(sliced.bins) - 1

    def counts(title: str, error: str, values: pl.Series) -> Column:
        codes = sliced.bins.codes(values)
        cells = [
            leads.count(error, codes == code, f"the {meaning} is {'unknown' if code == last else name}")
            for code, name in zip(table["code"], map(short_name, table["bin"]), strict=True)
        ]
        return Column(title, cells)

    grid = [
        words(capitalised(condition.name.replace("_", " ")), table["bin"].to_list()),
        numbers(f"True {nouns.many}", table["gt"]),
    ]
    if condition.name == GAP:
        grid += [counts("ID switches", SWITCH, condition.gt), _rates("Id kept", table["id_kept"], ".2%")]
        notes.append("A gap of 1 is no break. Under (none) are the misses, and each object's first match.")
    else:
        grid += [counts("Misses", MISS, condition.gt), _rates("Missed", table["miss_rate"], ".1%")]
        grid.append(counts("ID switches", SWITCH, condition.gt))
    if condition.pred is not None:
        grid.append(counts("False positives", FALSE_POSITIVE, condition.pred))
    grid += frame_grid(table.select("HOTA_lost"))
    if rest := sliced.terms.losses()[-1, 0]:
        notes.append(f"False {nouns.many} are in none of these rows, and lose {100 * rest:.3f} more points.")
    return Titled(f"By {meaning.rstrip(',')}", grid, " ".join(notes))


def _rates(title: str, rates: pl.Series, spec: str) -> Column:
    return Column(title, [RichCell("-" if each is None else format(each, spec), bar=each) for each in rates])
