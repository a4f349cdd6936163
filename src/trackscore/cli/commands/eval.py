"""`trackscore eval`."""

from pathlib import Path
from typing import Any

import click

from trackscore.cli import options as shared
from trackscore.cli.destination import Destination
from trackscore.cli.devkit_files import DevkitFiles
from trackscore.cli.messages import show, tell
from trackscore.cli.options import OUTPUT, option
from trackscore.cli.running import evaluation_of
from trackscore.evaluation.stored import mergeable_result
from trackscore.protocols.options.general import METRICS
from trackscore.render.layout.document import Block, as_text
from trackscore.render.layout.terminal import Terminal
from trackscore.render.scores import chosen_fields, result_csv, scores_document

_GATE_FAILED = 1
_GATES = "Gates, which exit with status 1 on failure"
_REQUIRE = "Fail unless this rule holds: 'HOTA>=60%', 'IDSW<=200', 'each-class:HOTA>=40%' or 'each-sequence:HOTA>=40%'."
_MAX_DROP = (
    "Fail if a field is worse than the baseline by more than this. 'HOTA=0.5%' is half a point; "
    "'each-class:HOTA=1%' holds every class."
)


@shared.command
@shared.gt_argument
@shared.preds_argument
@shared.format_option
@shared.output_option
@shared.digits_option
@shared.fields_option
@option("--per-sequence", None, "Add a row for each sequence.", OUTPUT)
@option("--require", "RULE", _REQUIRE, _GATES, multiple=True)
@option("--baseline", "FILE", "An earlier result to compare with, written by 'eval -o FILE.json'.", _GATES)
@option("--max-drop", "FIELD=X", _MAX_DROP, _GATES, multiple=True)
@shared.scoring_options()
def run(
    gt: str,
    preds: tuple[str, ...],
    format: str | None,
    output: tuple[Path, ...],
    digits: int,
    fields: str,
    per_sequence: bool,
    require: tuple[str, ...],
    baseline: str | None,
    max_drop: tuple[str, ...],
    **options: Any,
) -> None:
    """Score trackers against the ground truth: one row for each.

    GT is the ground truth, and each PRED a tracker's output: a file, a folder or a zip. PRED may also be a
    folder of several trackers or seeds.
    """
    destination = Destination(format, output, digits=digits)
    with evaluation_of(gt, preds, options) as evaluation:
        shown = chosen_fields(fields.replace(",", " ").split(), evaluation.plan[METRICS])
        gating = None
        if require or max_drop or baseline is not None:
            from trackscore.cli.gating import Gating

            gating = Gating(require, max_drop, baseline, evaluation)
        destination.protect([*evaluation.paths(), *([Path(baseline)] if baseline else [])])
        devkit_files = DevkitFiles(destination, evaluation)
        result = mergeable_result(evaluation)
    result, summary, passed = gating.judged(result) if gating else (result, [], True)
    columns = shown if fields else ()

    def as_blocks() -> list[Block]:
        table, *notes = scores_document(result, columns, per_sequence)
        return [table, *summary, *notes]

    destination.deliver(
        result.warnings,
        as_json=result.to_json,
        as_csv=lambda: result_csv(result, columns),
        as_blocks=as_blocks,
        as_latex_blocks=lambda: scores_document(result, columns, per_sequence),
        figures=devkit_files.contents(result),
    )
    # Whatever else was written, a log must say why the build failed.
    if summary and destination.printed not in ("table", "markdown"):
        (tell if destination.printed else show)(as_text(summary, Terminal()))
    if not passed:
        raise click.exceptions.Exit(_GATE_FAILED)
