"""A sequence's time axis. The page counts positions from 0, since frame numbers may not fit in its floats."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trackscore.arrays import Ints

# Frame numbers sparser than this are taken for timestamps.
_SPAN_PER_FRAME, _SPAN_ALWAYS_FILLED, _LONGEST_SPAN = 30, 1_000, 2**30


class Clock:
    """A position for every frame from the first to the last; for timestamps, only for those with a box."""

    def __init__(self, frames: Sequence[Ints]) -> None:
        self.frames = np.unique(np.concatenate(frames))
        self.first = int(self.frames[0]) if len(self.frames) else 1
        span = int(self.frames[-1]) - self.first + 1 if len(self.frames) else 1
        self.regular = span <= min(_SPAN_PER_FRAME * len(self.frames) + _SPAN_ALWAYS_FILLED, _LONGEST_SPAN)
        self.count = span if self.regular else len(self.frames)

    def positions(self, frames: Any) -> Ints:
        frames = np.asarray(frames, dtype=np.int64)
        return frames - self.first if self.regular else np.searchsorted(self.frames, frames)

    def document(self, kept: Ints | None) -> dict[str, Any]:
        """`kept` is the positions that the player has, if not all."""
        listed = None if self.regular else self.frames if kept is None else self.frames[kept]
        return {
            "count": self.count,
            "first": str(self.first),
            "kept": kept,
            "frames": None if listed is None else list(map(str, listed.tolist())),
        }
