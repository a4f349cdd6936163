"""`trackscore compare`."""

import json
from pathlib import Path
from typing import Any

import click

from trackscore.cli import options as shared
from trackscore.cli.destination import Destination
from trackscore.cli.options import option
from trackscore.cli.running import evaluation_of
from trackscore.errors import InputError
from trackscore.render.layout.document import Block, Table


@shared.command
@shared.gt_argument
@click.argument("base")
@click.argument("preds", metavar="PRED...", nargs=-1)
@option("--object", "ID", "Show this object's matches under each track of each run.")
@shared.class_option
@option("--fields", "LIST", "The fields to test. Default: HOTA,MOTA,IDF1.")
@shared.by_option
@shared.groups_option
@shared.window_option
@shared.top_option
@shared.format_option
@shared.output_option
@shared.digits_option
@shared.scoring_options()
def run(
    gt: str,
    base: str,
    preds: tuple[str, ...],
    object: str | None,
    label: str | None,
    fields: str | None,
    by: tuple[str, ...],
    groups: Path | None,
    window: int | None,
    top: int | None,
    format: str | None,
    output: tuple[Path, ...],
    digits: int,
    **options: Any,
) -> None:
    """Say what changed between trackers, where, and whether it is significant.

    GT is the ground truth. Each PRED is a tracker's output, and is compared with the tracker BASE. A folder
    of several trackers may take their place: the first by name is then BASE.
    """
    # Polars is slow to load, and --help should not wait for it.
    from trackscore.analysis.comparison.data import compared
    from trackscore.formats.tables.sequence_table import table_files
    from trackscore.render import comparison as rendering
    from trackscore.render.layout.data_frames import frame_csv

    if by and object is not None:
        raise InputError("--by splits the whole change, and --object shows one object. Give one of them.")
    if label is not None and object is None:
        raise InputError("--class says which class --object is in; compare itself pools the classes.")
    destination = Destination(format, output, digits=digits)
    with evaluation_of(gt, [base, *preds], options) as evaluation:
        destination.protect([*evaluation.paths(), *table_files(groups)])
        comparison = compared(evaluation, window, groups, fields, by)
    matches = None if object is None else comparison.object(object, label=label)

    def as_json() -> str:
        document = comparison.document() | ({} if matches is None else {"object": matches.to_dicts()})
        return json.dumps(document, allow_nan=False)

    def as_blocks(for_latex: bool = False) -> list[Block]:
        rows = rendering.USUAL_TOP if top is None else top
        if object is not None:
            middle = rendering.object_document(comparison, object, label)
        elif for_latex:
            middle = [Table(rendering.changes_grid(comparison.changes, comparison.result))]
            for tracker in comparison.verdicts:
                middle += rendering.by_class(comparison, tracker, rows)
                middle += rendering.by_condition(comparison, tracker, rows)
        else:
            middle = rendering.details(comparison, rows)
        return [*rendering.headline(comparison), *middle, *rendering.closing(comparison)]

    table = matches if matches is not None else comparison.slices if by else comparison.changes
    destination.deliver(
        comparison.result.warnings,
        as_json=as_json,
        as_csv=lambda: frame_csv(table),
        as_blocks=as_blocks,
        as_latex_blocks=lambda: as_blocks(for_latex=True),
    )
