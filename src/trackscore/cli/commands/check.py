"""`trackscore check`."""

import json
from pathlib import Path
from typing import Any

import click

from trackscore.checks.submission.servers import SERVERS
from trackscore.cli import options as shared
from trackscore.cli.destination import Destination, Output
from trackscore.cli.messages import tell
from trackscore.cli.options import FILE, OUTPUT, option
from trackscore.cli.reading_options import reading_options
from trackscore.errors import InputError
from trackscore.wording import listed

_REFUSED = 1
_WHAT_TO_CHECK = "What to check"
_HELP = {
    "pred_format": "The input's format, if it is not detected. The names are those of eval's --gt-format.",
    "frame_offset": "Add this to the frame numbers.",
    "frame_scale": "Frames of the video for each of the input: 2 for a tracker that saw every second one, or 30/25.",
    "fps": "The video's frames a second, for the player.",
}


@shared.command
@click.argument("tracks")
@option(
    "--animals",
    "N",
    "How many animals or other objects there are in every frame. Frames with more or fewer tracks are listed.",
    _WHAT_TO_CHECK,
    type=click.IntRange(min=1),
)
@option(
    "--for benchmark",
    "BENCHMARK",
    f"Instead, check a submission to this benchmark's test server: {listed(SERVERS, last='or')}. "
    "Exit 1 if it would be refused.",
    _WHAT_TO_CHECK,
)
@option(
    "--top",
    "N",
    "List only the N likeliest suspects; 0 for all. Default: 20 as text, and all in JSON, CSV and HTML.",
    OUTPUT,
    type=click.IntRange(min=0),
)
@shared.format_option
@option(
    "-o --output outputs",
    "FILE",
    "Write to a file; its suffix sets the format. A .html file plays the suspects over your video.",
    OUTPUT,
    type=FILE,
    multiple=True,
)
@reading_options(_HELP, without="format")
def run(
    tracks: str,
    animals: int | None,
    benchmark: str | None,
    top: int | None,
    format: str | None,
    outputs: tuple[Path, ...],
    **options: Any,
) -> None:
    """Find likely errors without ground truth, or check a submission.

    TRACKS is a tracker's output: a file, a folder or a zip. The result is a list of places to look at, the
    likeliest first. It is no measure of quality.
    """
    # Polars is slow to load, and --help should not wait for it.
    from trackscore.analysis.suspects.api import checked_submission, checked_tracks
    from trackscore.analysis.suspects.reading import TrackInput
    from trackscore.render.layout.data_frames import frame_csv
    from trackscore.render.suspects import USUAL_TOP, check_document

    destination, given = Destination(format, outputs), shared.typed(options)
    pages = [output.path for output in destination.outputs if output.path and _is_page(output)]
    html = b""
    if benchmark is not None:
        if pages:
            raise InputError("--for has no HTML output. Write .json, .csv, .md or text.")
        data = checked_submission(tracks, benchmark, given | {"animals": animals})
        destination.protect(data.verdict.inputs if data.verdict else ())
    else:
        read = TrackInput.of(tracks, given)
        destination.protect(read.paths)
        data = checked_tracks(read, animals)
        if pages:
            from trackscore.html_report.suspects.page import check_page

            html = f"{check_page(data, read.pictures, Path(tracks).resolve().name, top or 0)}\n".encode()
    destination.deliver(
        data.warnings,
        as_json=lambda: json.dumps(data.document(top or 0), allow_nan=False),
        as_csv=lambda: frame_csv(data.verdict.table() if data.verdict else data.suspects(top or 0)),
        as_blocks=lambda: check_document(data, USUAL_TOP if top is None else top),
        figures=dict.fromkeys(pages, html),
    )
    for page in pages:
        tell(f"Wrote {page} ({len(html) / 1e6:.1f} MB).")
    if data.verdict and data.verdict.refused:
        raise click.exceptions.Exit(_REFUSED)


def _is_page(output: Output) -> bool:
    """Unless --format asks for something else."""
    return output.format == "table" and str(output.path).lower().endswith((".html", ".htm"))
