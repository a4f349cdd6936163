"""What the report's first page says: scores, causes, comparisons, repairs and charts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.errors import InputWarning
from trackscore.html_report import budget, charts
from trackscore.html_report.addresses import address
from trackscore.html_report.cause_bar import cause_bar
from trackscore.html_report.scenes.staging import Stage
from trackscore.metrics.catalogue import FIELDS, SHORT_NAMES
from trackscore.render.comparison import by_class, causes_grid, changes_grid, noise_key, where_it_changed
from trackscore.render.explanation import reasons
from trackscore.render.explanation.summary import summary
from trackscore.render.layout.document import Table
from trackscore.render.layout.grid import Grid
from trackscore.render.scores import scores_grid, scoring_notes
from trackscore.result import POOLED, Result, Row, all_rows, headline_rows
from trackscore.wording import counted

_LARGEST_CHANGES = 7
_WARNINGS_OF_A_KIND = 30


def overview(
    result: Result,
    explanations: Mapping[str, ExplanationData],
    comparison: ComparisonData | None,
    stage: Stage,
) -> dict[str, Any]:
    """The variables of templates/overview.html."""
    wholes = {tracker: explanation.overall for tracker, explanation in explanations.items()}
    combined = [row for row in all_rows(result) if row.sequence is None]
    by_sequence = [row for row in all_rows(result) if row.sequence is not None]
    sequence_order = {name: at for at, name in enumerate(result.sequences)}
    by_sequence.sort(key=lambda row: sequence_order[str(row.sequence)])
    notes = list(stage.notes)
    if max(len(combined), len(by_sequence)) > budget.SCORE_ROWS:
        notes.append(f"A table of scores holds {budget.SCORE_ROWS:,} rows; trackscore eval gives them all.")
        combined.sort(key=lambda row: row.class_kind == "class")
    if len(explanations) > 1 and not comparison:
        notes.append("The trackers have no sequence in common, so they are not compared.")
    combined, by_sequence = combined[: budget.SCORE_ROWS], by_sequence[: budget.SCORE_ROWS]
    nouns = next(iter(explanations.values())).nouns
    return {
        "match": result.protocol["match"],
        "scoring_notes": scoring_notes(result),
        "size_notes": notes,
        "signature": result.signature,
        "warnings": _warnings(result.warnings),
        "meanings": {
            SHORT_NAMES.get(name, name): nouns.fill(field.meaning) for name, field in FIELDS.items()
        },
        "scores": _some_rows(scores_grid(result), headline_rows(result), combined),
        "sequence_scores": _some_rows(scores_grid(result, per_sequence=True), all_rows(result), by_sequence),
        "sequence_links": _links(by_sequence, stage),
        "charts": [
            *(charts.against_alpha(name, wholes) for name in ("HOTA", "DetA", "AssA")),
            charts.detection_against_association(result, wholes),
        ],
        "causes": [
            {"bar": cause_bar(each), "summary": " ".join(summary(each)), "grid": reasons.causes_grid(each)}
            for each in explanations.values()
        ],
        "repairs": [_repairs(each) for each in explanations.values()],
        "comparisons": _comparisons(comparison, result) if comparison else [],
    }


def _some_rows(grid: Grid, its_rows: Sequence[Row], rows: list[Row]) -> Grid:
    """Cut from the whole grid, which alone knows which scores are rivals."""
    number = {id(row): at for at, row in enumerate(its_rows)}
    return [replace(column, cells=[column.cells[number[id(row)]] for row in rows]) for column in grid]


def _warnings(warnings: list[InputWarning]) -> list[dict[str, Any]]:
    """One fault often shows in every sequence, so all but the first of a kind are folded away."""
    kinds: dict[tuple[str, str | None], list[str]] = {}
    for warning in warnings:
        kinds.setdefault((warning.code, warning.tracker), []).append(str(warning))
    return [
        {"first": first, "more": len(others), "others": others[:_WARNINGS_OF_A_KIND]}
        for first, *others in kinds.values()
    ]


def _links(rows: list[Row], stage: Stage) -> list[str | None]:
    return [
        address(str(row.sequence), label=row.label, tracker=row.tracker)
        if row.class_kind != POOLED and (row.sequence, row.label) in stage.scenes
        else None
        for row in rows
    ]


def _repairs(explanation: ExplanationData) -> Grid:
    return next(block.grid for block in reasons.repairs(explanation) if isinstance(block, Table))


def _comparisons(comparison: ComparisonData, result: Result) -> list[dict[str, Any]]:
    key = noise_key(comparison)
    if (common := len(comparison.result.sequences)) < len(result.sequences):
        key += f" Compared on the {counted(common, 'sequence')} that every tracker has."
    return [
        {
            "tracker": tracker,
            "baseline": comparison.baseline,
            "verdict": verdict,
            "changes": changes_grid(comparison.changes.filter(tracker=tracker)),
            "key": key,
            "causes": causes_grid(comparison, tracker),
            "classes": [
                block.grid
                for block in by_class(comparison, tracker, budget.SCORE_ROWS)
                if isinstance(block, Table)
            ],
            "splits": where_it_changed(comparison, tracker, _LARGEST_CHANGES),
        }
        for tracker, verdict in comparison.verdicts.items()
    ]
