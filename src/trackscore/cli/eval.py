"""`trackscore eval`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from trackscore.analysis.gates.judging import apply_gates
from trackscore.analysis.gates.rules import parse_gates
from trackscore.cli.options import (
    Fields,
    Format,
    GroundTruth,
    Output,
    Predictions,
    own_option,
    with_scoring_options,
)
from trackscore.cli.streams import Destination, bench_for, show, tell
from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.render.document import Block, as_text
from trackscore.render.gates import gates_document, gates_json
from trackscore.render.scores import chosen_fields, result_csv, scores_document
from trackscore.render.terminal import Terminal
from trackscore.result import Result

_GATES = "Gates: exit with status 1 on failure"
_REQUIRE = (
    "Such as 'HOTA>=60%', 'IDSW<=200', 'each-class:HOTA>=40%' or 'each-sequence:HOTA>=40%'; repeatable."
)
_MAX_DROP = (
    "How much worse than the baseline a field may be: HOTA=0.5% (points), each-class:HOTA=1%; repeatable."
)


@with_scoring_options
def evaluate(
    gt: GroundTruth,
    preds: Predictions,
    format: Format = None,
    output: Output = None,
    fields: Fields = "",
    per_sequence: Annotated[
        bool, typer.Option("--per-sequence", help="Add a row for each sequence.", rich_help_panel="Output")
    ] = False,
    require: Annotated[list[str] | None, own_option("RULE", _REQUIRE, panel=_GATES)] = None,
    baseline: Annotated[str | None, own_option("FILE", "The JSON of an earlier eval.", panel=_GATES)] = None,
    max_drop: Annotated[list[str] | None, own_option("FIELD=X", _MAX_DROP, panel=_GATES)] = None,
    **options: Any,
) -> None:
    """Score trackers against the ground truth: one row for each."""
    destination = Destination(format, output)
    with bench_for(gt, options) as bench:
        entrants = bench.enter(preds)
        metrics = bench.metrics(entrants)
        shown = chosen_fields(fields.replace(",", " ").split(), metrics)
        gates = parse_gates(require or (), max_drop or (), baseline is not None, metrics)
        stored = None if baseline is None else _stored_result(baseline)
        destination.protect([*bench.paths(entrants), *([Path(baseline)] if baseline else [])], options)
        result = bench.score(entrants).result
        judgements, cautions = apply_gates(result, gates, stored, baseline or "")
        bench.refuse_if_strict(cautions)
    result = replace(result, warnings=result.warnings + cautions, _more=gates_json(judgements))
    summary = gates_document(judgements)
    columns = shown if fields else ()

    def as_blocks() -> list[Block]:
        table, *notes = scores_document(result, columns, per_sequence)
        return [table, *(summary if destination.for_people else ()), *notes]

    destination.deliver(
        result.warnings,
        as_json=result.to_json,
        as_csv=lambda: result_csv(result, columns),
        as_blocks=as_blocks,
    )
    # Whatever else was written, a log must say why the build failed.
    if summary and (destination.path or not destination.for_people):
        (show if destination.path else tell)(as_text(summary, Terminal()))
    if not all(each.passed for each in judgements):
        raise typer.Exit(1)


def _stored_result(path: str) -> Result:
    text = Entry.at(path).text()
    try:
        return Result.from_json(text)
    except InputError as error:
        raise InputError(f"--baseline {path}: {error}") from None
