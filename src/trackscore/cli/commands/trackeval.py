"""`trackscore trackeval`."""

import click


# The flags are TrackEval's, several to a name, which Click cannot parse; so every argument is passed on.
@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run one of TrackEval's scripts, with its flags, folders and output files."""
    from trackscore.compat.trackeval.scripts import run_script

    try:
        scored = run_script(arguments)
    except SystemExit as stop:
        # Its parser has printed the help.
        scored = not stop.code
    if not scored:
        raise click.exceptions.Exit(2)
