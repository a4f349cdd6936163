"""Masks as (runs, 2) spans: the first pixel of each run, and the one after its last, counted down the columns."""

import numpy as np

from trackscore.arrays import Ints
from trackscore.tracks.geometry import _rle


def counts_of(spans: Ints, pixels: int) -> bytes:
    """
    >>> counts_of(np.array([[1, 5]]), 6)
    b'141'
    """
    lengths = np.diff(spans.ravel(), prepend=0, append=pixels)
    return _rle.compress(lengths if lengths[-1] else lengths[:-1])


def without(spans: Ints, holes: Ints) -> Ints:
    """
    >>> without(np.array([[1, 9]]), np.array([[0, 2], [4, 5]])).tolist()
    [[2, 4], [5, 9]]
    """
    cuts = np.union1d(spans, holes)
    inside, in_hole = (each.ravel().searchsorted(cuts[:-1], side="right") % 2 == 1 for each in (spans, holes))
    return np.column_stack([cuts[:-1], cuts[1:]])[inside & ~in_hole]
