"""The tables that say why points are lost: causes, kinds of error, slices and nodes."""

import polars as pl

from trackscore.analysis.causes.fixes import CAUSE_NAMES
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.analysis.slices.conditions import GAP
from trackscore.analysis.slices.sliced import Sliced
from trackscore.render.explanation.vocabulary import CAUSE_MEANINGS, KIND_MEANINGS, REPAIR_NAMES
from trackscore.render.layout.data_frames import frame_grid, more_rows
from trackscore.render.layout.document import Block, Heading, Prose, Table
from trackscore.render.layout.grid import Column, digits, numbers, words
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.wording import capitalised, exact

_NEGLIGIBLE = 5e-6


def causes_grid(explanation: ExplanationData, value: str = "share") -> list[Column]:
    """The costliest first. The shares end in their total."""
    causes = explanation.causes
    order = causes.filter(field="HOTA")["cause"].to_list()
    names = [capitalised(explanation.nouns.fill(CAUSE_NAMES[cause])) for cause in order]
    meanings = [CAUSE_MEANINGS[cause] for cause in order]
    columns = []
    for score in SCORES:
        of_cause = dict(causes.filter(field=score).select("cause", value).rows())
        points = [100 * of_cause[cause] for cause in order]
        columns.append(
            numbers(score, [*points, sum(points)] if value == "share" else points, f"z.{digits()}f")
        )
    if value != "share":
        return [words("Cause", names), *columns]
    return [words("Cause", [*names, "All"]), *columns, words("Meaning", [*meanings, ""])]


def causes_alone(explanation: ExplanationData) -> list[Block]:
    note = "Fixes help each other, so these do not add up. A share is a fix's mean gain over all orders of fixing."
    return [
        Heading("Points gained by fixing one cause alone"),
        Table(causes_grid(explanation, "alone")),
        Prose([note]),
    ]


def error_kinds(kinds: pl.DataFrame) -> list[Block]:
    found = kinds.filter(pl.col("count") > 0)
    if found.is_empty():
        return [Prose(["None."])]
    meanings = [KIND_MEANINGS[error][kind] for error, kind in found.select("error", "kind").rows()]
    return [Table([*frame_grid(found), words("Where", meanings)])]


def slices(sliced: Sliced, nouns: Nouns, top: int) -> list[Block]:
    table, condition = sliced.table(), sliced.condition
    # Ranges stay in their order. Of many values, the costliest are shown.
    cut = bool(top) and not sliced.bins.edges and table.height > top
    shown = table.sort("HOTA_lost", descending=True, maintain_order=True).head(top) if cut else table
    grid = [
        words(capitalised(condition.name), shown["bin"].to_list()),
        numbers(capitalised(nouns.many), shown["gt"]),
    ]
    if condition.name == GAP:
        grid += [numbers("Switches", shown["switches"]), numbers("Id kept", shown["id_kept"], ".2%")]
    else:
        grid += [numbers("Misses", shown["misses"]), numbers("Missed", shown["miss_rate"], ".1%")]
        grid.append(numbers("Switches", shown["switches"]))
    if condition.pred is not None:
        grid.append(numbers("False", shown["false_positives"]))
    grid += [numbers("Similarity", shown["similarity"], ".3f"), *frame_grid(shown.select("HOTA_lost"))]
    blocks: list[Block] = [Heading(f"By {condition.meaning.rstrip(',')}"), Table(grid)]
    if cut:
        blocks += more_rows(table.height, top)
    notes = (
        [
            "Under (none) are the misses, and each object's first match. A lost id also costs the frames after the gap."
        ]
        if condition.name == GAP
        else []
    )
    if rest := sliced.terms.losses()[-1, 0]:
        notes.append(
            f"False {nouns.many} are in none of these rows, and lose the other {100 * rest:.3f} points."
        )
    return [*blocks, Prose([" ".join(notes)])] if notes else blocks


def nodes(table: pl.DataFrame) -> list[Block]:
    if table.is_empty():
        return [Prose(["None."])]
    grid = [
        *frame_grid(table.select("node", "labelled")),
        numbers("Median error", table["median_error"], ".4g"),
        numbers("95th percentile", table["p95_error"], ".4g"),
        numbers(f"Within {exact(table['distance'][0])}", table["within"], ".1%"),
        numbers("Missing", table["missing"], ".1%"),
    ]
    note = (
        "Errors are in pixels, or whatever the coordinates are in. Labelled counts the true nodes of poses that have "
        "a prediction near, and the shares are of those."
    )
    return [Table(grid), Prose([note])]


def repairs(explanation: ExplanationData) -> list[Block]:
    table, nouns = (
        explanation.repairs.sort("HOTA_gain", descending=True, maintain_order=True),
        explanation.nouns,
    )
    grid = [words("Repair", [nouns.fill(REPAIR_NAMES[repair]) for repair in table["repair"]])]
    for name in SCORES:
        grid += [*frame_grid(table.select(name)), *frame_grid(table.select(gain=f"{name}_gain"), sign="+")]
    notes = [
        f"To {REPAIR_NAMES[repair]} removes errors but leaves IDF1 as it is, since IDF1 counts only the "
        f"{nouns.many} under each object's chosen track."
        for repair, mota, idf1 in table.select("repair", "MOTA_gain", "IDF1_gain").rows()
        if repair.endswith("-tracks") and mota > _NEGLIGIBLE and idf1 == 0
    ]
    return [Table(grid), Prose(notes)] if notes else [Table(grid)]
