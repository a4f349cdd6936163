"""`trackscore trackeval`."""

from typing import Any

import typer

# The flags are TrackEval's, several to a name, which Typer cannot parse; so every argument is passed on.
PASS_THROUGH: dict[str, Any] = {
    "allow_extra_args": True,
    "ignore_unknown_options": True,
    "help_option_names": [],
}


def trackeval(context: typer.Context) -> None:
    """Run one of TrackEval's scripts, with its flags, folders and output files."""
    from trackscore.compat.scripts import run_script

    if not run_script(context.args):
        raise typer.Exit(2)
