"""`trackscore protocols`."""

from trackscore.cli.streams import Destination
from trackscore.protocols.benchmarks import BENCHMARKS


def protocols() -> None:
    """List the protocols, with their rules."""
    destination = Destination(None, None)
    width = max(map(len, BENCHMARKS)) + 2
    lines = [
        destination.terminal.prose(each.summary, name.ljust(width), " " * width)
        for name, each in BENCHMARKS.items()
    ]
    destination.write("\n".join(lines))
