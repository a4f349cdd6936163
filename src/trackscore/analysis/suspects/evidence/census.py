"""How many tracks there are in each frame, and whether that number holds steady."""

from typing import Self

import numpy as np

from trackscore.analysis.suspects.evidence.paths import LONGEST_STEP, Paths
from trackscore.arrays import Ints
from trackscore.immutable import immutable

_FULL = 0.95  # the quantile of the count that is taken for everyone


@immutable
class Census:
    """Runs of frames with the same count, from the first row to the last. A run without any row counts 0."""

    first: Ints
    last: Ints
    count: Ints
    timesteps: Ints
    everyone: int  # the number of animals, if it was given
    steadiness: float  # the share of the time in which everyone is in view; 1 if their number was given

    @classmethod
    def of(cls, paths: Paths, animals: int | None) -> Self:
        frames, counts = paths.frames, np.diff(paths.starts).astype(np.int64)
        after_void = np.flatnonzero(np.diff(paths.step_times) > LONGEST_STEP) + 1
        void_first = frames[after_void - 1] + paths.stride
        first = np.insert(frames, after_void, void_first)
        last = np.insert(frames, after_void, np.maximum(frames[after_void] - paths.stride, void_first))
        count = np.insert(counts, after_void, 0)
        starts = np.flatnonzero(np.diff(count, prepend=-1))
        first, last = first[starts], last[np.append(starts[1:], [len(count)]) - 1]
        timesteps = np.rint((last - first) / paths.stride).astype(np.int64) + 1
        if animals:
            return cls(first, last, count[starts], timesteps, animals, 1.0)
        everyone = int(np.quantile(counts, _FULL, method="higher"))
        steadiness = float(np.average(count[starts] >= everyone, weights=timesteps))
        return cls(first, last, count[starts], timesteps, everyone, steadiness)
