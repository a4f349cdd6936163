"""The numbers behind the overview's charts. scripts/overview-charts.js draws those that the reader picks."""

from typing import Any

from trackscore.html_report import budget
from trackscore.html_report.overview.roster import Roster, class_key, has_objects
from trackscore.result import Result, Row, all_rows, alphas_of, overall

_SCORES = ("HOTA", "DetA", "AssA")


def curves(result: Result, roster: Roster) -> dict[str, Any]:
    """A series for each tracker and class that has objects, in points."""
    # A tracker with one class has no pooled rows, though another tracker may.
    numbered = [(0, row) for own in result.trackers.values() for row in all_rows(overall(own))]
    numbered += [(number, row) for row in all_rows(result) if (number := roster.classes[class_key(row)])]
    numbered = sorted(
        (each for each in numbered if each[1].curves and has_objects(each[1])), key=lambda each: each[0]
    )
    combined = [(number, row) for number, row in numbered if row.sequence is None]
    marks: dict[tuple[str, int], list[dict[str, Any]]] = {}
    if len(result.sequences) > 1:
        for number, row in numbered:
            if row.sequence is not None:
                mark = {"name": budget.short_name(row.sequence), "scores": _scores(row)}
                marks.setdefault((row.tracker, number), []).append(mark)
    if sum(map(len, marks.values())) > budget.SCORE_ROWS:
        marks = {}
    series = [
        {
            "tracker": roster.trackers[row.tracker],
            "label": number,
            "scores": _scores(row),
            "curves": {name: [round(100 * value, 3) for value in row.curves[name]] for name in _SCORES},
            "sequences": marks.get((row.tracker, number), []),
        }
        for number, row in combined[: budget.SCORE_ROWS]
    ]
    return {"alphas": alphas_of(result), "series": series}


def _scores(row: Row) -> dict[str, float]:
    return {name: round(100 * row.fields[name], 3) for name in _SCORES}
