"""How much a report holds, so that its size is bounded whatever the input."""

import zlib
from collections.abc import Sequence

from trackscore.wording import printable

# In the whole file.
COORDINATES = 6_000_000  # of the shapes in the player; a box has four
LEFT_OUT_COORDINATES = 1_500_000  # of the rows that were set aside, and of ignored regions
TIMELINE_RUNS = 200_000
TABLE_ROWS = 200_000
NAMES = 200_000  # of the ids in the player
VIEWS = 1_000  # a view is one tracker on one class of one sequence
SCORE_ROWS = 2_000
EVENTS = 40_000  # in the overview's lists
EVENTS_IN_A_LIST = 500
CLASSES_EXPLAINED = 48  # each by itself in the overview, counted for every tracker

# In each sequence.
LANES = 1_000
ERROR_BINS = 1_000
FRAMES_AROUND_AN_ERROR = 5

# In each shape.
CORNERS_OF_A_MASK = 128  # on average; a long encoding earns more
EDGES_OF_A_SKELETON = 1_000

_LONGEST_NAME = 80


def fair_shares(wants: Sequence[int], total: int) -> list[int]:
    """Small wants are met in full, and the large ones split what is left.

    >>> fair_shares([100, 2, 50], 30)
    [14, 2, 14]
    """
    shares = [0] * len(wants)
    for served, at in enumerate(sorted(range(len(wants)), key=wants.__getitem__)):
        shares[at] = min(wants[at], total // (len(wants) - served))
        total -= shares[at]
    return shares


def short_name(name: str) -> str:
    """Printable and of bounded length. Both ends are kept, with a checksum of what is cut from between them."""
    name = printable(name)
    if len(name) <= _LONGEST_NAME:
        return name
    end = (_LONGEST_NAME - 10) // 2
    return f"{name[:end]}…{zlib.crc32(name[end:-end].encode()):08x}…{name[-end:]}"
