"""`trackscore sweep`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from trackscore.cli.options import (
    Fields,
    Format,
    GroundTruth,
    IouThreshold,
    MaxMisses,
    Output,
    Predictions,
    own_option,
    with_scoring_options,
)
from trackscore.cli.streams import Destination, bench_for, option_files
from trackscore.errors import InputError
from trackscore.formats.writing import check_output
from trackscore.metrics.catalogue import with_analysed
from trackscore.protocols.values import DEFAULT_CUTOFFS
from trackscore.render.scores import chosen_fields

_METHOD = (
    "last-box, motion or both: track the detections afresh at each cutoff. Without it, tracks are filtered."
)


@with_scoring_options
def sweep(
    gt: GroundTruth,
    preds: Predictions,
    cutoffs: Annotated[
        str, typer.Option(metavar="LIST", help="Least scores: 0.4,0.5 or FIRST:LAST:STEP.")
    ] = DEFAULT_CUTOFFS,
    method: Annotated[str | None, own_option("LIST", _METHOD, panel="Tracking")] = None,
    iou_threshold: IouThreshold = "0.3",
    max_misses: MaxMisses = 3,
    format: Format = None,
    output: Output = None,
    fields: Fields = "",
    plot: Annotated[
        Path | None, own_option("FILE", "Also draw the curves, as .png, .pdf or .svg.", panel="Output")
    ] = None,
    **options: Any,
) -> None:
    """Score at each of several confidence cutoffs, reading the files once."""
    # Polars is slow to load, and --help should not wait for it.
    from trackscore.analysis.sweeping import Plan
    from trackscore.render.frames import frame_csv
    from trackscore.render.sweep import sweep_document

    if plot:
        from trackscore.render.figures import canvas, scores

        canvas.check_format(plot)
        check_output(plot, ())
        if output and plot.resolve() == output.resolve():
            raise InputError("--plot and --output name the same file.")
    destination, plan = Destination(format, output), Plan.of(cutoffs, method, iou_threshold, max_misses)
    with bench_for(gt, options) as bench:
        names = fields.replace(",", " ").split()
        entrants = plan.enter(bench, preds)
        shown = chosen_fields(names, with_analysed(bench.metrics(entrants))) if names else []
        destination.protect(bench.paths(entrants), options)
        if plot:
            check_output(plot, [*bench.paths(entrants), *option_files(options)])
        swept = plan.run(bench, entrants)

    def as_csv() -> str:
        chosen = [field.name for field in shown if field.name in swept.table.columns]
        return frame_csv(swept.table.select("tracker", "method", "cutoff", *chosen) if shown else swept.table)

    destination.deliver(
        swept.warnings,
        as_json=swept.to_json,
        as_csv=as_csv,
        as_blocks=lambda: sweep_document(swept, shown),
        figures={plot: canvas.encoded(scores.sweep_curves(swept), plot)} if plot else None,
    )
