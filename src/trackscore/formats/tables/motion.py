"""How far shapes move along a track, which tells a right reading of frames and ids from a wrong one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats

FEWEST_STEPS = 8  # to judge motion by


def steps(time: NDArray[Any], track: NDArray[Any], centres: Floats) -> Floats:
    """The distance from each row to the next of its track. `centres` is (rows, 2 or 3)."""
    order = np.lexsort((time, track))
    moves = np.diff(centres[order], axis=0)[np.diff(track[order]) == 0]
    distances = np.linalg.norm(moves, axis=1)
    return distances[~np.isnan(distances)]


def usual(distances: Floats) -> float:
    """The median, and infinity for tracks that have no steps."""
    return float(np.median(distances)) if len(distances) else np.inf
