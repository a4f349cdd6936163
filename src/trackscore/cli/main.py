"""The `trackscore` command: its subcommands, and the exit status of each kind of failure."""

import sys
from collections.abc import Sequence
from importlib import import_module

import click

from trackscore.cli.messages import tell
from trackscore.errors import InputError
from trackscore.version import VERSION

_BAD_INPUT = 2
# Each is the function `run` of the module in `commands` that bears its name.
_COMMANDS = {
    "eval": "Score trackers against the ground truth.",
    "explain": "Say why a tracker loses points.",
    "check": "Find likely errors without ground truth, or check a submission.",
    "compare": "Say what changed between trackers, and whether it is significant.",
    "table": "Make a table for a paper from stored results.",
    "report": "Write an HTML report with a frame player.",
    "plot": "Draw a figure for a paper.",
    "clip": "Write an MP4 of the trackers side by side.",
    "sweep": "Score at each of several confidence thresholds.",
    "track": "Give ids to detections with a simple baseline tracker.",
    "convert": "Write tracks in another format.",
    "protocols": "List the benchmarks, with their rules.",
    "trackeval": "Run one of TrackEval's scripts, with its flags and files.",
}


class _Commands(click.Group):
    """Only the command that is run is imported, since the others would slow every start."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load_command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))


def load_command(name: str) -> click.Command | None:
    return import_module(f"trackscore.cli.commands.{name}").run if name in _COMMANDS else None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(VERSION, message="trackscore %(version)s", help="Show the version.")
def application() -> None:
    """Score multi-object trackers with TrackEval's exact numbers, and learn why a score moved."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Click's own `main` would exit with 1, the status of a failed gate, at a broken pipe or an early end of input."""
    try:
        with application.make_context(
            "trackscore", list(sys.argv[1:] if arguments is None else arguments)
        ) as context:
            application.invoke(context)
    except click.exceptions.Exit as stop:
        sys.exit(stop.exit_code)
    except click.ClickException as error:
        error.show()
        sys.exit(_BAD_INPUT)
    except (InputError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(_BAD_INPUT)
    except MemoryError:
        tell(
            "error: the input does not fit in memory. Try --jobs 1, or score less with --sequences or --frames."
        )
        sys.exit(_BAD_INPUT)
    except SystemExit as stop:
        raise RuntimeError("A library stopped the command before it had finished.") from stop
    sys.exit(0)
