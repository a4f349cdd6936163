"""The `trackscore` command: its subcommands, and the exit status of each kind of failure."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from trackscore.cli.compare import compare
from trackscore.cli.eval import evaluate
from trackscore.cli.explain import explain
from trackscore.cli.plot import plot
from trackscore.cli.protocols import protocols
from trackscore.cli.report import report
from trackscore.cli.streams import tell
from trackscore.cli.sweep import sweep
from trackscore.cli.track import track
from trackscore.cli.trackeval import PASS_THROUGH, trackeval
from trackscore.errors import InputError
from trackscore.version import VERSION

_BAD_INPUT = 2

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("eval")(evaluate)
app.command()(explain)
app.command()(compare)
app.command()(report)
app.command()(plot)
app.command()(sweep)
app.command()(track)
app.command()(protocols)
app.command(context_settings=PASS_THROUGH)(trackeval)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"trackscore {VERSION}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Score multi-object trackers with TrackEval's exact numbers, and learn why a score moved."""


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="trackscore")
    except InputError as error:
        tell(f"error: {error}")
        sys.exit(_BAD_INPUT)
    except MemoryError:
        tell(
            "error: the input does not fit in memory. Try --jobs 1, or score less with --sequences or --frames."
        )
        sys.exit(_BAD_INPUT)
    except OSError as error:
        tell(f"error: {error}")
        sys.exit(_BAD_INPUT)
