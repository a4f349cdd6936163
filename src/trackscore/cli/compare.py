"""`trackscore compare`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from trackscore.cli.options import (
    Class,
    Format,
    GroundTruth,
    Output,
    Predictions,
    Top,
    Window,
    own_option,
    with_scoring_options,
)
from trackscore.cli.streams import Destination, bench_for
from trackscore.errors import InputError
from trackscore.render.document import Block, Table

Groups = Annotated[
    Path | None,
    own_option(
        "FILE",
        "A table with the columns sequence and group. A group's clips count as one video in the test for noise.",
    ),
]


@with_scoring_options
def compare(
    gt: GroundTruth,
    base: Annotated[str, typer.Argument(metavar="BASE", help="The tracker that the others are set against.")],
    preds: Predictions,
    object: Annotated[
        str | None, own_option("ID", "Show this object's matches under each track of each run.")
    ] = None,
    label: Class = None,
    groups: Groups = None,
    window: Window = None,
    top: Top = None,
    format: Format = None,
    output: Output = None,
    **options: Any,
) -> None:
    """Say what changed from BASE to each PRED, where, and whether it is noise."""
    # Polars is slow to load, and --help should not wait for it.
    from trackscore.analysis.comparison import compared
    from trackscore.analysis.study import Study
    from trackscore.formats.sequence_table import table_files
    from trackscore.render import comparison as rendering
    from trackscore.render.frames import frame_csv

    if label is not None and object is None:
        raise InputError("--class says which class --object is in; compare itself pools the classes.")
    destination, study = Destination(format, output), Study.of(window=window, abridged=True)
    with bench_for(gt, options) as bench:
        entrants = bench.enter([base, *preds])
        destination.protect([*bench.paths(entrants), *table_files(groups)], options)
        comparison = compared(bench, entrants, study, groups)
    matches = None if object is None else comparison.object(object, label=label)

    def as_json() -> str:
        document = comparison._document() | ({} if matches is None else {"object": matches.to_dicts()})
        return json.dumps(document, allow_nan=False)

    def as_blocks() -> list[Block]:
        rows = rendering.USUAL_TOP if top is None else top
        if object is not None:
            middle = rendering.object_document(comparison, object, label)
        elif destination.format == "latex":
            middle = [Table(rendering.changes_grid(comparison.changes))]
            for tracker in comparison.verdicts:
                middle += rendering.by_class(comparison, tracker, rows)
        else:
            middle = rendering.details(comparison, rows)
        return [*rendering.headline(comparison), *middle, *rendering.closing(comparison)]

    table = comparison.changes if matches is None else matches
    destination.deliver(
        comparison.warnings, as_json=as_json, as_csv=lambda: frame_csv(table), as_blocks=as_blocks
    )
