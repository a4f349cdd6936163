"""What the report's first page holds."""

from collections.abc import Iterator, Mapping
from typing import Any

from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.errors import InputWarning
from trackscore.evaluation.scoring import Run
from trackscore.html_report import budget
from trackscore.html_report.overview.comparisons import comparisons
from trackscore.html_report.overview.curves import curves
from trackscore.html_report.overview.event_lists import EventLists
from trackscore.html_report.overview.explained import explained
from trackscore.html_report.overview.links import Links
from trackscore.html_report.overview.roster import Roster, class_title, has_objects
from trackscore.html_report.overview.score_tables import ScoreTables
from trackscore.html_report.scenes.staging import Stage
from trackscore.render.scores import scoring_notes
from trackscore.result import Result, headline_rows

_WARNINGS_OF_A_KIND = 30


def overview(
    run: Run, explanations: Mapping[str, ExplanationData], comparison: ComparisonData | None, stage: Stage
) -> dict[str, Any]:
    """The variables of templates/overview.html."""
    result, links = run.result, Links(stage, explanations)
    roster, event_lists = Roster(result), EventLists(links)
    tables = ScoreTables(result, roster, next(iter(explanations.values())).nouns)
    notes = list(stage.notes)
    if len(explanations) > 1 and not comparison:
        notes.append("The trackers have no sequence in common, so they are not compared.")
    all_explained = [
        {"tracker": roster.trackers[each.tracker], "label": label} | explained(each, event_lists)
        for label, each in _with_classes(run, explanations, roster)
    ]
    return {
        "match": result.protocol["match"],
        "scoring_notes": scoring_notes(result),
        "size_notes": notes,
        "signature": result.signature,
        "warnings": _warnings(result.warnings),
        "classes": list(map(class_title, roster.classes)),
        "explained": all_explained,
        "event_lists": event_lists.packed(),
        "scores": tables.combined(),
        "sequence_scores": tables.by_sequence(explanations, comparison, links),
        "curves": curves(result, roster),
        "comparisons": comparisons(comparison, result, links) if comparison else [],
    }


def _with_classes(
    run: Run, explanations: Mapping[str, ExplanationData], roster: Roster
) -> Iterator[tuple[int, ExplanationData]]:
    """Each tracker as a whole and then class by class, with the class's number."""
    labels = _largest_classes(run.result, budget.CLASSES_EXPLAINED // len(explanations))
    for tracker, whole in explanations.items():
        yield 0, whole
        own = {part.label for part in whole.parts}
        for (label, kind), number in roster.classes.items():
            if number and kind == "class" and label in labels and label in own:
                yield number, ExplanationData(run, tracker, whole.alpha, label)


def _largest_classes(result: Result, most: int) -> list[str]:
    rows = [row for row in headline_rows(result) if row.class_kind == "class" and has_objects(row)]
    rows.sort(key=lambda row: -row.fields["CLR_TP"] - row.fields["CLR_FN"])
    return list(dict.fromkeys(row.label for row in rows))[:most]


def _warnings(warnings: list[InputWarning]) -> list[dict[str, Any]]:
    """One fault often shows in every sequence, so all but the first of a kind are folded away."""
    kinds: dict[tuple[str, str | None], list[str]] = {}
    for warning in warnings:
        kinds.setdefault((warning.code, warning.tracker), []).append(str(warning))
    return [
        {"first": first, "more": len(others), "others": others[:_WARNINGS_OF_A_KIND]}
        for first, *others in kinds.values()
    ]
