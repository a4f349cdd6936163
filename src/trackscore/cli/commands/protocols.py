"""`trackscore protocols`."""

from trackscore.cli.destination import Destination
from trackscore.cli.options import command
from trackscore.protocols.benchmarks import BENCHMARKS


@command
def run() -> None:
    """List the protocols, with their rules."""
    destination = Destination(None, None)
    width = max(map(len, BENCHMARKS)) + 2
    lines = [
        destination.terminal.prose(each.summary, name.ljust(width), " " * width)
        for name, each in BENCHMARKS.items()
    ]
    destination.write("\n".join(lines))
