"""`trackscore report`."""

from pathlib import Path
from typing import Any

from trackscore.cli import options as shared
from trackscore.cli.destination import Destination
from trackscore.cli.messages import tell
from trackscore.cli.options import FILE, OUTPUT, option
from trackscore.cli.running import evaluation_of


@shared.command
@shared.gt_argument
@shared.preds_argument
@option(
    "-o --output", "FILE", "The HTML file. Default: report.html.", OUTPUT, type=FILE, default="report.html"
)
@option("--title", "TEXT", "The heading. Default: the trackers' names.")
@option("--alpha", "X", "The threshold of the association tables. Default: 0.5.", default="0.5")
@shared.groups_option
@shared.scoring_options()
def run(
    gt: str,
    preds: tuple[str, ...],
    output: Path,
    title: str | None,
    alpha: str,
    groups: Path | None,
    **options: Any,
) -> None:
    """Write scores, timelines and a frame player as one offline HTML file.

    GT is the ground truth, and each PRED a tracker's output: a file, a folder or a zip.
    """
    # Jinja2 and Polars are slow to load, and the other commands should not wait for them.
    from trackscore.analysis.shared.request import AnalysisRequest
    from trackscore.formats.tables.sequence_table import table_files
    from trackscore.html_report.api import report_on

    destination, request = (
        Destination("table", output),
        AnalysisRequest.of(alpha, repairs=True),
    )
    with evaluation_of(gt, preds, options) as evaluation:
        destination.protect([*evaluation.paths(), *table_files(groups)])
        html, result = report_on(evaluation, request, title, groups)
    destination.write(html, result.warnings)
    if destination.path:
        tell(f"Wrote {destination.path} ({len(html.encode()) / 1e6:.1f} MB).")
