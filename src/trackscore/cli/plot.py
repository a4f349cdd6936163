"""`trackscore plot`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from trackscore.cli.options import GroundTruth, Predictions, with_scoring_options
from trackscore.cli.streams import bench_for, option_files, show_warnings
from trackscore.formats.writing import check_output, write_atomically
from trackscore.protocols import values


@with_scoring_options
def plot(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="alpha, deta-assa or timeline.")],
    gt: GroundTruth,
    preds: Predictions,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .png, .pdf or .svg file.")
    ],
    **options: Any,
) -> None:
    """Draw a figure for a paper: scores against alpha, DetA against AssA, or one sequence's timeline."""
    kind = values.parsed("KIND", values.one_of("alpha", "deta-assa", "timeline"), kind)
    from trackscore import plots
    from trackscore.analysis.explanation import explain_entrant
    from trackscore.analysis.study import Study
    from trackscore.render.figures.canvas import check_format, encoded

    check_format(output)
    check_output(output, ())
    with bench_for(gt, options) as bench:
        entrants = bench.enter(preds)
        check_output(output, [*bench.paths(entrants), *option_files(options)])
        if kind == "timeline":
            explanation = explain_entrant(bench, entrants, Study())
            result, figure = explanation.result, plots.timeline(explanation)
        else:
            result = bench.score(entrants).result
            figure = plots.alpha_curves(result) if kind == "alpha" else plots.deta_vs_assa(result)
    write_atomically(output, encoded(figure, output))
    show_warnings(result.warnings)
