"""The tables of scores: over all sequences, and for each sequence with its part in the loss and in the change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeAlias

from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.score_terms import ScoreTerms, changes
from trackscore.arrays import Floats
from trackscore.html_report import budget
from trackscore.html_report.overview.links import Links
from trackscore.html_report.overview.roster import Roster, class_key, class_title, has_objects
from trackscore.html_report.overview.sheets import RichCell, RichColumn, RowTags
from trackscore.immutable import immutable_value
from trackscore.metrics.catalogue import SHORT_NAMES
from trackscore.metrics.family import Field
from trackscore.render.layout.grid import Cell, Column, Grid, numbers, words
from trackscore.render.scores import headline_fields, scores_grid
from trackscore.result import CLASS_MEAN, GROUP, POOLED, Result, Row, all_rows, with_rows
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.wording import capitalised, counted

_Place: TypeAlias = tuple[str, str | None]  # a sequence, and a class or None for all its classes

# The field's own name stands under each of these.
_TITLES = {
    "DetA": "Detection",
    "AssA": "Association",
    "LocA": "Localisation",
    "DetRe": "Detection recall",
    "AssocA": "TETA association",
    "ClsA": "TETA classification",
    "IDSW": "ID switches",
    "CLR_FP": "False positives",
    "CLR_FN": "Misses",
}
_TITLES_ALONE = {
    "Det_Precision": "Precision",
    "Det_Recall": "Recall",
    "AR_all": "Track recall",
    "TETA_LocA": "TETA localisation",
}
_WORDS = {
    "loc": "distance",
    "card": "count",
    "best": "at best cutoff",
    "IDS": "ID switches",
    "FN": "misses",
    "FP": "false positives",
    "Split": "splits",
    "Merge": "merges",
    "switch": "switches",
    "paper": "(paper)",
}


@immutable_value
class ScoreTable:
    grid: Grid
    tags: list[RowTags]
    notes: list[str]


class ScoreTables:
    def __init__(self, result: Result, roster: Roster, nouns: Nouns) -> None:
        self._result, self._roster, self._nouns = result, roster, nouns
        self._fields = headline_fields(result)

    def combined(self) -> ScoreTable:
        rows = [row for row in all_rows(self._result) if row.sequence is None]
        rows.sort(key=lambda row: self._roster.classes[class_key(row)])
        shown = _within_budget(rows, lambda row: not has_objects(row))
        grid = [*self._names(shown), *self._scores(shown)]
        return self._table(grid, shown, len(rows), _on_the_class_mean(rows))

    def by_sequence(
        self, explanations: Mapping[str, ExplanationData], comparison: ComparisonData | None, links: Links
    ) -> ScoreTable:
        names = dict.fromkeys(part.sequence for each in explanations.values() for part in each.parts)
        order = {name: at for at, name in enumerate(names)}
        rows = [row for row in all_rows(self._result) if row.sequence is not None]
        rows.sort(key=lambda row: (order[str(row.sequence)], self._roster.classes[class_key(row)]))
        lost = {
            name: _by_place(each.parts, _terms(each.parts).losses()) for name, each in explanations.items()
        }
        shown = _within_budget(rows, lambda row: -(_part_in(lost, row) or 0))
        loss_cells = _loss_cells([_part_in(lost, row) for row in shown])
        grid = [
            Column("Sequence", _sequence_cells(shown, lost, comparison, links), numeric=False),
            *self._names(shown, named=True),
            RichColumn("Points lost", loss_cells, meaning="This row's part of 100 - HOTA over all sequences"),
            *(_changes(shown, rows, comparison) if comparison else ()),
            *self._scores(shown),
        ]
        return self._table(grid, shown, len(rows), [])

    def _names(self, rows: Sequence[Row], named: bool = False) -> list[Column]:
        """`named` says that the rows have a name without these columns."""
        columns = []
        if len(self._roster.classes) > 1:
            columns.append(words("Class", [class_title(class_key(row)) for row in rows]))
        if len(self._roster.trackers) > 1 or not (columns or named):
            cells = [RichCell(row.tracker, tracker=row.tracker) for row in rows]
            columns.append(Column("Tracker", cells, numeric=False))
        return columns

    def _scores(self, rows: Sequence[Row]) -> list[Column]:
        """Cut from the whole grid, which alone knows which scores are rivals."""
        blank = dict.fromkeys(field.name for field in self._fields if field.unit == "ratio")
        every = all_rows(self._result)
        shown = [row if has_objects(row) else replace(row, fields=row.fields | blank) for row in every]
        whole = scores_grid(with_rows(self._result, shown), self._fields, per_sequence=True)
        number = {id(row): at for at, row in enumerate(every)}
        columns: list[Column] = []
        for field, column in zip(self._fields, whole[-len(self._fields) :], strict=True):
            cells = [column.cells[number[id(row)]] for row in rows]
            cells = [
                each if has_objects(row) else Cell(each.text) for each, row in zip(cells, rows, strict=True)
            ]
            under = SHORT_NAMES.get(field.name, field.name) if field.name in _TITLES else ""
            columns.append(RichColumn(_title(field), cells, field=under, meaning=self._meaning(field)))
        return columns

    def _meaning(self, field: Field) -> str:
        return self._nouns.fill(field.meaning) + (
            f". {field.better.title()} is better" if field.better else ""
        )

    def _table(self, grid: Grid, rows: Sequence[Row], total: int, on_unscored: list[str]) -> ScoreTable:
        notes = []
        if any(cell.bold for column in grid for cell in column.cells):
            notes.append("Bold marks the best of all the trackers on the same data, ties included.")
        if not all(map(has_objects, rows)):
            notes += ["A row without true objects has no scores, and comes last.", *on_unscored]
        if len(rows) < total:
            notes.append(f"These are {len(rows):,} of {total:,} rows; trackscore eval gives them all.")
        return ScoreTable(grid, list(map(self._roster.tags, rows)), notes)


def _within_budget(rows: Sequence[Row], rank: Callable[[Row], float]) -> list[Row]:
    """Those that rank first, in the order given, but with the rows that have no objects last."""
    kept = set(map(id, sorted(rows, key=rank)[: budget.SCORE_ROWS]))
    return sorted((row for row in rows if id(row) in kept), key=lambda row: not has_objects(row))


def _title(field: Field) -> str:
    stem, at, setting = field.name.partition("@")
    first, *others = stem.split("_")
    start = capitalised(_WORDS[first]) if first in _WORDS else first
    title = (_TITLES | _TITLES_ALONE).get(stem) or " ".join([start, *(_WORDS.get(w, w) for w in others)])
    return f"{title} at {setting}" if at else title


def _on_the_class_mean(rows: Sequence[Row]) -> list[str]:
    """The mean is the benchmark's, so it stays as it is. Of the first tracker."""
    own = [row for row in rows if row.tracker == rows[0].tracker]
    means = [row.fields["HOTA"] for row in own if row.class_kind == CLASS_MEAN]
    scored = [row.fields["HOTA"] for row in own if row.class_kind == "class" and has_objects(row)]
    if not (means and scored) or f"{100 * means[0]:.3f}" == f"{100 * fmean(scored):.3f}":
        return []
    whose = f" for {own[0].tracker}" if len(own) < len(rows) else ""
    return [
        "The mean of the classes still counts such a class, with a HOTA of 0; over the "
        f"{counted(len(scored), 'class', 'classes')} with objects, its HOTA would be "
        f"{100 * fmean(scored):.3f}{whose}."
    ]


def _place(row: Row) -> _Place:
    return str(row.sequence), None if row.class_kind in (POOLED, GROUP) else row.label


def _part_in(parts: Mapping[str, Mapping[_Place, float]], row: Row) -> float | None:
    """A group's row is scored apart from the classes, and so is no part of their pool."""
    return None if row.class_kind == GROUP else parts.get(row.tracker, {}).get(_place(row))


def _loss_cells(losses: Sequence[float | None]) -> list[Cell]:
    most = max((each for each in losses if each and each > 0), default=1)
    return [
        Cell("-") if each is None else RichCell(f"{100 * each:z.3f}", bar=max(0, each) / most)
        for each in losses
    ]


def _terms(parts: Sequence[AnalysedPart]) -> ScoreTerms:
    return ScoreTerms.stacked([part.terms.by_object.total() for part in parts])


def _by_place(parts: Sequence[AnalysedPart], scores: Floats) -> dict[_Place, float]:
    """HOTA's column of `scores`, which has a row for each part."""
    sums: dict[_Place, float] = {}
    for part, value in zip(parts, scores[:, 0].tolist(), strict=True):
        for place in ((part.sequence, part.label), (part.sequence, None)):
            sums[place] = sums.get(place, 0) + value
    return sums


def _sequence_cells(
    rows: Sequence[Row],
    lost: Mapping[str, Mapping[_Place, float]],
    comparison: ComparisonData | None,
    links: Links,
) -> list[RichCell]:
    """A row of several classes opens the class that loses most."""
    costliest = {
        (tracker, sequence): label
        for tracker, losses in lost.items()
        for sequence, label in sorted(losses, key=losses.__getitem__)
        if label is not None
    }
    cells = []
    for row in rows:
        sequence, label = _place(row)
        label = costliest[row.tracker, sequence] if label is None else label
        beside = comparison.baseline if comparison and row.tracker != comparison.baseline else None
        cells.append(RichCell(sequence, link=links.to(sequence, label, row.tracker, beside=beside)))
    return cells


def _changes(shown: Sequence[Row], rows: Sequence[Row], comparison: ComparisonData) -> list[Column]:
    baseline = comparison.baseline
    before = {
        (row.sequence, class_key(row)): row for row in rows if row.tracker == baseline and has_objects(row)
    }
    olds = [before.get((row.sequence, class_key(row)), row) for row in shown]
    own = [
        None if old is row else 100 * (row.fields["HOTA"] - old.fields["HOTA"])
        for row, old in zip(shown, olds, strict=True)
    ]
    parts = {
        name: _parts_of_change(comparison.parts[baseline], comparison.parts[name])
        for name in comparison.rivals
    }
    of_whole = [_part_in(parts, row) for row in shown]
    return [
        RichColumn(
            "Part of change",
            numbers("", [None if each is None else 100 * each for each in of_whole], "+z.3f").cells,
            meaning="This row's part of the change in HOTA over all sequences, against the first tracker",
        ),
        RichColumn(
            "HOTA change",
            numbers("", own, "+z.3f").cells,
            meaning="This row's own HOTA, less that of the first tracker",
        ),
    ]


def _parts_of_change(before: Sequence[AnalysedPart], after: Sequence[AnalysedPart]) -> dict[_Place, float]:
    """One of the runs may have a class that the other lacks."""
    of_place = {(part.sequence, part.label): part for part in (*before, *after)}
    number = {place: at for at, place in enumerate(of_place)}
    old, new = (
        _terms(parts).grouped([number[part.sequence, part.label] for part in parts], len(number))
        for parts in (before, after)
    )
    return _by_place(list(of_place.values()), changes(old, new))
