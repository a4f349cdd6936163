"""The `trackscore` command: its subcommands, and the exit status of each kind of failure."""

import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from trackscore.cli.streams import tell
from trackscore.errors import InputError
from trackscore.version import VERSION

_GATE_FAILED, _BAD_INPUT = 1, 2

# Each command's function, in the module that bears the command's name.
_COMMANDS = {
    "eval": "evaluate",
    "explain": "explain",
    "compare": "compare",
    "report": "report",
    "plot": "plot",
    "sweep": "sweep",
    "track": "track",
    "protocols": "protocols",
    "trackeval": "trackeval",
}


def application(commands: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top)
    for name in commands:
        module = import_module(f"trackscore.cli.{name}")
        settings = getattr(module, "PASS_THROUGH", None)
        app.command(name, context_settings=settings)(getattr(module, _COMMANDS[name]))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"trackscore {VERSION}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Score multi-object trackers with TrackEval's exact numbers, and learn why a score moved."""


def main(arguments: Sequence[str] | None = None) -> None:
    # Building the commands that are not run would slow every start.
    asked = (sys.argv[1:] if arguments is None else arguments)[:1]
    app = application([name for name in asked if name in _COMMANDS] or _COMMANDS)
    try:
        app(arguments, prog_name="trackscore")
    except (InputError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(_BAD_INPUT)
    except MemoryError:
        tell(
            "error: the input does not fit in memory. Try --jobs 1, or score less with --sequences or --frames."
        )
        sys.exit(_BAD_INPUT)
    except SystemExit as stop:
        # Typer also exits with 1 at any EOFError or broken pipe, and so may a library that gives up.
        is_one = stop.code == _GATE_FAILED or not isinstance(stop.code, int | None)
        if is_one and not isinstance(stop.__context__, typer.Exit):
            raise RuntimeError("The command was stopped before it had finished.") from stop
        raise
