"""The frames that a person looked at, in ground truth that is labelled only here and there."""

import numpy as np

from trackscore.arrays import Ints
from trackscore.tracks.rows import Rows

NEGATIVE_FRAMES = "negative-frames"  # a key of `Origin.facts`: those marked as holding no animal


def labelled_frames(rows: Rows) -> Ints:
    """Those that hold a row, and those that are marked as holding none."""
    negative = rows.origin.facts.get(NEGATIVE_FRAMES)
    return rows.frames() if negative is None else np.union1d(rows.frames(), negative)
