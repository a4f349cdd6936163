"""The rectangle that the player shows, and the grid of integers that shapes are sent on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.immutable import immutable_value

_STEPS_ACROSS = 8192  # a quarter of a pixel in full HD
_STEPS_ACROSS_A_SHAPE = 48  # so that a small animal keeps its form in a close-up
_MOST_STEPS_ACROSS, _FARTHEST = 2**24, 2**29
_STRAY_SHARE, _MARGIN = 0.001, 0.06


@immutable_value
class Extent:
    """In the input's units. Shapes are sent as steps to the right of its top left corner, and down from it."""

    left: float
    top: float
    width: float
    height: float
    is_image: bool
    from_above: bool  # y runs up, or else a map would be mirrored
    usual_size: float  # of a shape; 0 if they have none

    @classmethod
    def around(
        cls, bounds: Floats, match_radius: float, images: Sequence[tuple[float, float]], from_above: bool
    ) -> "Extent":
        """The largest image, if any is known; else these (rows, 4) least and greatest x and y, but for strays."""
        sizes = (bounds[:, 2:] - bounds[:, :2]).max(axis=1)
        usual = float(np.median(sizes[sizes > 0])) if sizes.any() else 2 * match_radius
        if images and not from_above:
            width, height = np.max(images, axis=0).tolist()
            return cls(0, 0, width, height, True, False, usual)
        if not len(bounds):
            return cls(0, 0, 16, 9, False, from_above, 0)
        low, high = np.quantile(bounds.reshape(-1, 2), [_STRAY_SHARE, 1 - _STRAY_SHARE], 0, method="nearest")
        margin = max(_MARGIN * (high - low).max(), 1.2 * match_radius) or 1.0
        top = high[1] + margin if from_above else low[1] - margin
        width, height = (high - low + 2 * margin).tolist()
        return cls(float(low[0] - margin), float(top), width, height, False, from_above, usual)

    @property
    def step(self) -> float:
        across = max(self.width, self.height)
        fine = max(self.usual_size / _STEPS_ACROSS_A_SHAPE, across / _MOST_STEPS_ACROSS)
        return min(across / _STEPS_ACROSS, fine if self.usual_size else across)

    def columns(self, points: Floats) -> list[Ints]:
        """The x and the y of (rows, 2) points."""
        with np.errstate(over="ignore"):
            steps = np.rint((points - (self.left, self.top)) / self.step) * (1, -1 if self.from_above else 1)
        return list(np.clip(steps, -_FARTHEST, _FARTHEST).astype(np.int64).T)

    def document(self) -> dict[str, Any]:
        return {
            "rectangle": [self.left, self.top, self.width, self.height],
            "step": self.step,
            "isImage": self.is_image,
            "fromAbove": self.from_above,
            "usualSize": self.usual_size / self.step,
        }
