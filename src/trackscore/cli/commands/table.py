"""`trackscore table`."""

from pathlib import Path

import click

from trackscore.analysis.result_table.data import ResultTable
from trackscore.analysis.result_table.runs import stored_runs
from trackscore.cli import options as shared
from trackscore.cli.destination import Destination
from trackscore.cli.options import OUTPUT, option
from trackscore.output_files import check_output
from trackscore.render.result_table.api import Table, blocks_of

_GROUP = (
    "Join the runs whose names differ only in the last *, such as 'seed*', into one row of means and standard "
    "deviations. It may also be a regular expression."
)
_NAMES = "What to call the rows, in their order. Or a name for each run: runs of one name share a row."
_DATA_SETS = "A title for each data set. Or one for each RESULT: results of one title share their columns."


@shared.command
@click.argument("results", metavar="RESULT...", nargs=-1, required=True)
@option("--group", "PATTERN", _GROUP, multiple=True)
@option("--delta", "NAME", "Add each row's difference from this row.")
@option("--class classes", "LIST", "The classes to show, or pooled, or class-mean.", multiple=True)
@option("--data-sets", "LIST", _DATA_SETS)
@shared.format_option
@shared.output_option
@shared.digits_option
@shared.fields_option
@option("--names", "LIST", _NAMES, OUTPUT)
def run(
    results: tuple[str, ...],
    group: tuple[str, ...],
    delta: str | None,
    classes: tuple[str, ...],
    data_sets: str | None,
    format: str | None,
    output: tuple[Path, ...],
    digits: int,
    fields: str,
    names: str | None,
) -> None:
    """Make a table for a paper from stored results, without scoring again.

    Each RESULT is the JSON that eval wrote, or a folder of such files. Data sets stand side by side.
    """
    destination = Destination(format, output, digits=digits)
    runs = stored_runs(results)
    destination.protect(run.file for run in runs if run.file)
    # A table's own JSON would be taken for a result the next time that its folder is given.
    for each in destination.outputs:
        if each.path and each.path.suffix.lower() == ".json":
            check_output(each.path, map(Path, results))
    labels = [label.strip() for each in classes for label in each.split(",")]
    data = ResultTable.of(runs, group, names, data_sets, delta)
    table = Table(data, fields.replace(",", " ").split(), labels, digits)
    destination.deliver(
        table.warnings, as_json=table.to_json, as_csv=table.to_csv, as_blocks=lambda: blocks_of(table)
    )
