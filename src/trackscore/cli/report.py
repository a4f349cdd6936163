"""`trackscore report`."""

from pathlib import Path
from typing import Annotated, Any

from trackscore.cli.compare import Groups
from trackscore.cli.options import GroundTruth, Predictions, own_option, with_scoring_options
from trackscore.cli.streams import Destination, bench_for, tell


@with_scoring_options
def report(
    gt: GroundTruth,
    preds: Predictions,
    output: Annotated[
        Path, own_option("FILE", "The HTML file to write.", "--output", "-o", panel="Output")
    ] = Path("report.html"),
    title: Annotated[str | None, own_option("TEXT", "The heading. Default: the trackers' names.")] = None,
    alpha: Annotated[str, own_option("X", "The threshold of the association tables.")] = "0.5",
    groups: Groups = None,
    **options: Any,
) -> None:
    """Write scores, timelines and a frame player as one offline HTML file."""
    # Jinja2 and Polars are slow to load, and the other commands should not wait for them.
    from trackscore.analysis.study import Study
    from trackscore.formats.sequence_table import table_files
    from trackscore.render.report.api import report_on

    destination, study = Destination("table", output), Study.of(alpha, repairs=True, keep_rows=True)
    with bench_for(gt, options) as bench:
        entrants = bench.enter(preds)
        destination.protect([*bench.paths(entrants), *table_files(groups)], options)
        html, result = report_on(bench, entrants, study, title, groups)
    destination.write(html, result.warnings)
    if destination.path:
        tell(f"Wrote {destination.path} ({len(html.encode()) / 1e6:.1f} MB).")
