"""`trackscore sweep`."""

from pathlib import Path
from typing import Any

from trackscore.cli import options as shared
from trackscore.cli.destination import Destination
from trackscore.cli.options import FILE, OUTPUT, TRACKING, option
from trackscore.cli.running import evaluation_of
from trackscore.errors import InputError
from trackscore.metrics.catalogue import with_analysed
from trackscore.output_files import check_output
from trackscore.protocols.options.general import METRICS
from trackscore.protocols.options.values import DEFAULT_CUTOFFS
from trackscore.render.scores import chosen_fields

_CUTOFFS = f"The confidence thresholds: 0.4,0.5 or FIRST:LAST:STEP. Default: {DEFAULT_CUTOFFS}."
_METHOD = (
    "last-box, motion or both: track the detections again at each cutoff. Without it, tracks are filtered."
)


@shared.command
@shared.gt_argument
@shared.preds_argument
@option("--cutoffs", "LIST", _CUTOFFS, "Sweep", default=DEFAULT_CUTOFFS)
@option("--method", "LIST", _METHOD, TRACKING)
@shared.iou_threshold_option
@shared.max_misses_option
@shared.format_option
@shared.output_option
@shared.digits_option
@shared.fields_option
@option("--plot", "FILE", "Also draw the curves, as .png, .pdf or .svg.", OUTPUT, type=FILE)
@shared.scoring_options()
def run(
    gt: str,
    preds: tuple[str, ...],
    cutoffs: str,
    method: str | None,
    iou_threshold: str,
    max_misses: str,
    format: str | None,
    output: tuple[Path, ...],
    digits: int,
    fields: str,
    plot: Path | None,
    **options: Any,
) -> None:
    """Score at each of several confidence thresholds (cutoffs).

    GT is the ground truth, and each PRED a tracker's output or, with --method, a detector's.
    """
    # Polars is slow to load, and --help should not wait for it.
    from trackscore.analysis.sweep.api import Sweep
    from trackscore.analysis.sweep.data import SweepSettings
    from trackscore.render.layout.data_frames import frame_csv
    from trackscore.render.sweep import sweep_document

    if plot:
        from trackscore.render.figures import canvas, scores

        canvas.check_format(plot)
        check_output(plot, ())
        if any(plot.resolve() == path.resolve() for path in output):
            raise InputError("--plot and --output name the same file.")
    destination = Destination(format, output, digits=digits)
    settings = SweepSettings.of(cutoffs, method, iou_threshold, max_misses)
    with evaluation_of(gt, preds, options, settings.retrack) as evaluation:
        names = fields.replace(",", " ").split()
        shown = chosen_fields(names, with_analysed(evaluation.plan[METRICS])) if names else []
        destination.protect(evaluation.paths())
        if plot:
            check_output(plot, evaluation.paths())
        data = settings.run(evaluation)
    swept = Sweep(data)

    def as_csv() -> str:
        chosen = [field.name for field in shown if field.name in swept.table.columns]
        return frame_csv(swept.table.select("tracker", "method", "cutoff", *chosen) if shown else swept.table)

    destination.deliver(
        swept.warnings,
        as_json=swept.to_json,
        as_csv=as_csv,
        as_blocks=lambda: sweep_document(data, shown),
        figures={plot: canvas.encoded(scores.sweep_curves(swept), plot)} if plot else None,
    )
