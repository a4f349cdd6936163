"""Printing: results to standard output, and everything else to standard error."""

import sys

from trackscore.wording import printable


def show(text: str, end: str = "\n") -> None:
    print(text, end=end, flush=True)


def tell(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
