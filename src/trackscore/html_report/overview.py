"""What the report's first page says: scores, charts, repairs and comparisons."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from trackscore.analysis.comparison.data import Comparison
from trackscore.analysis.explanation.data import Explanation, overall
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.errors import InputWarning
from trackscore.html_report import budget, charts
from trackscore.html_report.scenes.staging import Stage
from trackscore.metrics.catalogue import FIELDS, SHORT_NAMES
from trackscore.render.comparison import by_class, changes_grid, noise_key, where_it_changed
from trackscore.render.explanation.sentences import summary
from trackscore.render.layout.document import Heading, Table
from trackscore.render.layout.grid import Grid
from trackscore.render.scores import scores_grid, scoring_notes
from trackscore.result import POOLED, Result, Row
from trackscore.wording import counted

_LARGEST_CHANGES = 7
_WARNINGS_OF_A_KIND = 30


@dataclass(frozen=True)
class Repair:
    name: str
    gains: list[str]
    bar: float  # the size of the gain in HOTA, in percent of the largest


def overview(
    result: Result, explanations: Mapping[str, Explanation], comparison: Comparison | None, stage: Stage
) -> dict[str, Any]:
    """The variables of templates/overview.html."""
    wholes = {tracker: overall(explanation.result) for tracker, explanation in explanations.items()}
    combined = [row for row in result._rows if row.sequence is None]
    by_sequence = [row for row in result._rows if row.sequence is not None]
    sequence_order = {name: at for at, name in enumerate(result.sequences)}
    by_sequence.sort(key=lambda row: sequence_order[str(row.sequence)])
    notes = list(stage.notes)
    if max(len(combined), len(by_sequence)) > budget.SCORE_ROWS:
        notes.append(f"A table of scores holds {budget.SCORE_ROWS:,} rows; trackscore eval gives them all.")
        combined.sort(key=lambda row: row.class_kind == "class")
    if len(explanations) > 1 and not comparison:
        notes.append("The trackers have no sequence in common, so they are not compared.")
    combined, by_sequence = combined[: budget.SCORE_ROWS], by_sequence[: budget.SCORE_ROWS]
    largest_gain = max(abs(gain) for each in explanations.values() for gain in each.repairs["HOTA_gain"])
    nouns = next(iter(explanations.values()))._nouns
    return {
        "match": result.protocol["match"],
        "scoring_notes": scoring_notes(result),
        "size_notes": notes,
        "signature": result.signature,
        "warnings": _warnings(result.warnings),
        "meanings": {
            SHORT_NAMES.get(name, name): _reworded(field.meaning, nouns) for name, field in FIELDS.items()
        },
        "scores": _some_rows(scores_grid(result), result._headline_rows(), combined),
        "sequence_scores": _some_rows(scores_grid(result, per_sequence=True), result._rows, by_sequence),
        "sequence_links": _links(by_sequence, stage),
        "charts": [
            *(charts.against_alpha(name, wholes) for name in ("HOTA", "DetA", "AssA")),
            charts.detection_against_association(result, wholes),
        ],
        "repairs": [
            {"summary": " ".join(summary(each)), "rows": _repairs(each, largest_gain)}
            for each in explanations.values()
        ],
        "comparisons": _comparisons(comparison, result) if comparison else [],
    }


def _reworded(text: str, nouns: tuple[str, str]) -> str:
    """Only for the program's own words, which speak of boxes.

    >>> _reworded("Boxes: a box among boxes", ("pose", "poses"))
    'Poses: a pose among poses'
    """

    def noun(match: re.Match[str]) -> str:
        word = nouns[bool(match[1])]
        return word[0].upper() + word[1:] if match[0].istitle() else word

    return re.sub(r"(?<!3D )\b[Bb]ox(es)?\b", noun, text)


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
    scene_of = {place: at for at, place in enumerate(stage.scenes)}
    scenes = [
        None if row.class_kind == POOLED else scene_of.get((str(row.sequence), row.label)) for row in rows
    ]
    return [
        None if scene is None else f"#sequence={scene}&tracker={stage.trackers.index(row.tracker)}"
        for scene, row in zip(scenes, rows, strict=True)
    ]


def _repairs(explanation: Explanation, largest_gain: float) -> list[Repair]:
    return [
        Repair(
            _reworded(row["repair"].replace("-", " ").capitalize(), explanation._nouns),
            [f"{100 * row[f'{score}_gain']:+z.3f}" for score in SCORES],
            round(100 * abs(row["HOTA_gain"]) / (largest_gain or 1), 1),
        )
        for row in explanation.repairs.sort("HOTA_gain", descending=True, maintain_order=True).to_dicts()
    ]


def _comparisons(comparison: Comparison, result: Result) -> list[dict[str, Any]]:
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
            "classes": [
                block.grid
                for block in by_class(comparison, tracker, budget.SCORE_ROWS)
                if isinstance(block, Table)
            ],
            "splits": _splits(comparison, tracker),
        }
        for tracker, verdict in comparison.verdicts.items()
    ]


def _splits(comparison: Comparison, tracker: str) -> dict[str, Grid]:
    """Without the changed switches: each sequence lists its own, where they lead to the player."""
    return {
        heading.text: table.grid
        for heading, table in pairwise(where_it_changed(comparison, tracker, _LARGEST_CHANGES))
        if isinstance(heading, Heading)
        and isinstance(table, Table)
        and not heading.text.startswith("Switches")
    }
