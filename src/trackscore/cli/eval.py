"""`trackscore eval`."""

from typing import Annotated, Any

import typer

from trackscore.cli.options import Format, GroundTruth, Output, Predictions, with_scoring_options
from trackscore.cli.streams import Destination, bench_for
from trackscore.render.scores import chosen_fields, result_csv, scores_document


@with_scoring_options
def evaluate(
    gt: GroundTruth,
    preds: Predictions,
    format: Format = None,
    output: Output = None,
    fields: Annotated[
        str,
        typer.Option(
            metavar="LIST", help="Columns to show, such as HOTA,MOTP,Frag; or all.", rich_help_panel="Output"
        ),
    ] = "",
    per_sequence: Annotated[
        bool, typer.Option("--per-sequence", help="Add a row for each sequence.", rich_help_panel="Output")
    ] = False,
    **options: Any,
) -> None:
    """Score trackers against the ground truth: one row for each."""
    destination = Destination(format, output)
    with bench_for(gt, options) as bench:
        shown = chosen_fields(fields.replace(",", " ").split(), bench.protocol.metrics)
        entrants = bench.enter(preds)
        destination.protect(bench.paths(entrants), options)
        result = bench.score(entrants).result
    if destination.format == "json":
        destination.write(result.to_json(), result.warnings)
    elif destination.format == "csv":
        destination.write(result_csv(result, shown if fields else ()), result.warnings)
    else:
        destination.write_document(scores_document(result, shown, per_sequence), result.warnings)
