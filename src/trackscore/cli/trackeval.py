"""`trackscore trackeval`."""

from typing import Any

import typer

from trackscore.cli.streams import show

# The flags are TrackEval's, several to a name, which Typer cannot parse; so every argument is passed on.
PASS_THROUGH: dict[str, Any] = {
    "allow_extra_args": True,
    "ignore_unknown_options": True,
    "help_option_names": [],
}


def trackeval(context: typer.Context) -> None:
    """Run one of TrackEval's scripts, with its flags, folders and output files."""
    from trackscore.compat.scripts import run_script

    scored = run_script(context.args)
    # Drops what a closed pipe did not take, which would otherwise fail again at exit.
    show("", end="")
    if not scored:
        raise typer.Exit(2)
