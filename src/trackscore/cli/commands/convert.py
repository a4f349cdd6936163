"""`trackscore convert`."""

from collections import Counter
from typing import Any

import click

from trackscore.checks.submission.servers import SERVERS
from trackscore.cli import options as shared
from trackscore.cli.messages import show, tell
from trackscore.cli.options import OUTPUT, option
from trackscore.cli.reading_options import reading_options
from trackscore.errors import InputError, few_of_each
from trackscore.evaluation.converting import STANDARD_OUTPUT, converted
from trackscore.evaluation.packing.archive import Package, packed
from trackscore.formats.writing.targets import TARGETS
from trackscore.output_files import write_together
from trackscore.protocols.options.general import MISSING
from trackscore.render.scores import reasons_set_aside
from trackscore.wording import counted, listed, printable

_HELP = {
    "frame_offset": "Add this to the frame numbers, in place of the shift to the output's way of counting.",
    "frame_scale": "Frames of the output for each of the input: 2 for a tracker that saw every second one, or 30/25.",
    "fps": "The video's frames a second, which a SLEAP project records.",
}


@shared.command
@click.argument("source", metavar="IN")
@option(
    "-o --output",
    "OUT",
    "A file, whose suffix sets the format; a folder, for a file for each sequence; or - for standard output.",
    OUTPUT,
    required=True,
)
@option("--to", "FORMAT", f"{listed(TARGETS, last='or')}.", OUTPUT)
@option(
    "--for benchmark",
    "BENCHMARK",
    f"Pack a zip for this benchmark's test server, and check it: {listed(SERVERS, last='or')}.",
    OUTPUT,
)
@option(
    "--missing",
    "RULE",
    "With --for, for a training sequence without results: error (default), or empty to pack an empty file.",
    OUTPUT,
)
@reading_options(_HELP, without=MISSING.name)
def run(source: str, output: str, to: str | None, benchmark: str | None, **options: Any) -> None:
    """Write tracks in another format.

    IN is a file, a folder or a zip. The output is MOTChallenge text (.txt), CSV, Parquet, CVAT's XML (.xml) or a
    SLEAP project (.slp). The options may also be spelled as for eval, such as --pred-boxes or --gt-columns.

    With --for, OUT is the zip to upload. Nothing is written if the server would refuse it.
    """
    if benchmark is not None:
        _write_package(packed(source, output, benchmark, to, shared.typed(options)))
        return
    conversion = converted(source, output, to, shared.typed(options))
    if STANDARD_OUTPUT not in conversion.files:
        write_together(conversion.files)
    elif conversion.target.is_text:
        show(conversion.files[STANDARD_OUTPUT].decode(), end="")
    else:
        raise InputError(f"-o -: {conversion.target.described} is not text. Name a file to write.")
    for warning in conversion.warnings:
        tell(printable(f"warning: {warning}"))
    kinds = Counter[tuple[str, str]]()
    for rows in conversion.sequences.values():
        kinds[rows.geometry.noun, rows.geometry.kind] += len(rows)
    shapes = listed(counted(count, *kind) for kind, count in (+kinds).items()) or "no rows"
    where = "standard output" if output == "-" else next(iter(conversion.files))
    where = where if len(conversion.files) == 1 else f"{len(conversion.files):,} files in {output}"
    unused = (
        f" Left out: {reasons_set_aside(conversion.set_aside, gt=False)}." if conversion.set_aside else ""
    )
    tell(f"Wrote {shapes} in {counted(len(conversion.sequences), 'sequence')} to {where}.{unused}")


def _write_package(package: Package) -> None:
    write_together(package.files)
    (path,), server = package.files, package.server
    of_all = [each for each in package.warnings if each.sequence is None]
    of_one = [each for each in package.warnings if each.sequence]
    for warning in (
        *of_all,
        *few_of_each(of_one, f"trackscore check {path} --for {server.name} --format json"),
    ):
        tell(printable(f"warning: {warning}"))
    written = f"Wrote {package.size} to {path}, which breaks none of the known rules of {server.title}."
    tell(printable(" ".join([written, *package.notes, server.caveat]).rstrip()))
