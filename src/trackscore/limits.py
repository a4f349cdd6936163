"""The sizes past which input is refused, before it can exhaust memory."""

from trackscore.errors import InputError

ROWS = 50_000_000  # on one side of one sequence
OVERLAPPING_PAIRS = 100_000_000  # in one sequence
FILE_BYTES = 4 * 2**30
UNPACKED_BYTES = 2**30  # of a pipe, or of one member of a zip
LINE_BYTES = 2**17
XML_DEPTH = 32
COLUMNS = 1_000
COORDINATE = 1e15  # keeps areas finite
FRAME = 2**62  # holds nanosecond timestamps, and leaves room to add an offset


def refuse_past(limit: int, size: int, what: str, where: str) -> None:
    """Raise if `size`, counted in `what`, exceeds the limit."""
    if size > limit:
        raise InputError(f"{where}: {size:,} {what} is past the limit of {limit:,}.")
