"""One sequence as plain arrays, in no program's own form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Side:
    """Ground truth or predictions, one row per box, in frame order."""

    frame: NDArray[np.int64]
    id: NDArray[np.int64]
    xywh: NDArray[np.float64]

    def by_frame(self, column: NDArray, frames: range) -> list[NDArray]:
        """A column of this side, cut into one array for each of `frames`."""
        return np.split(column, np.searchsorted(self.frame, frames[1:]))


@dataclass(frozen=True)
class Scene:
    gt: Side
    pred: Side

    @property
    def frames(self) -> range:
        """From the first frame that holds a box to the last."""
        sides = (self.gt, self.pred)
        return range(min(side.frame[0] for side in sides), max(side.frame[-1] for side in sides) + 1)
