"""`trackscore plot`."""

from pathlib import Path
from typing import Any

import click

from trackscore.cli import options as shared
from trackscore.cli.destination import show_warnings
from trackscore.cli.options import FILE, OUTPUT, option
from trackscore.cli.running import evaluation_of
from trackscore.output_files import check_output, write_atomically
from trackscore.protocols.options import values


@shared.command
@click.argument("kind")
@shared.gt_argument
@shared.preds_argument
@option("-o --output", "FILE", "A .png, .pdf or .svg file.", OUTPUT, type=FILE, required=True)
@shared.scoring_options()
def run(kind: str, gt: str, preds: tuple[str, ...], output: Path, **options: Any) -> None:
    """Draw a figure for a paper.

    KIND is alpha, for scores against HOTA's threshold; deta-assa; or timeline, for one sequence's identities. GT is the
    ground truth, and each PRED a tracker's output.
    """
    kind = values.parsed("KIND", values.one_of("alpha", "deta-assa", "timeline"), kind)
    from trackscore import plots
    from trackscore.analysis.explanation.api import Explanation
    from trackscore.analysis.explanation.data import explain_tracker
    from trackscore.analysis.shared.request import AnalysisRequest
    from trackscore.render.figures.canvas import check_format, encoded

    check_format(output)
    check_output(output, ())
    with evaluation_of(gt, preds, options) as evaluation:
        check_output(output, evaluation.paths())
        if kind == "timeline":
            explanation = Explanation(explain_tracker(evaluation, AnalysisRequest()))
            result, figure = explanation.result, plots.timeline(explanation)
        else:
            result = evaluation.score().result
            figure = plots.alpha_curves(result) if kind == "alpha" else plots.deta_vs_assa(result)
    write_atomically(output, encoded(figure, output))
    show_warnings(result.warnings)
