"""A detector's mask as run lengths on the image's own pixels. It needs no extra, since most users score the boxes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Ints


def run_lengths(mask: NDArray[Any], image_size: Sequence[int] | None = None) -> dict[str, Any]:
    """COCO's uncompressed encoding. A mask that is not of `image_size`, a height and a width, is letterboxed.

    >>> run_lengths(np.array([[0, 1, 0], [0, 1, 1]]))["counts"].tolist()
    [2, 2, 1, 1]
    """
    inside = np.asarray(mask if mask.dtype == np.bool_ else mask > 0.5)
    height, width = map(int, (image_size or mask.shape)[:2])
    gain = min(mask.shape[0] / height, mask.shape[1] / width)
    rows, columns = _nearest(height, mask.shape[0], gain), _nearest(width, mask.shape[1], gain)
    # Only the columns that the mask spans are looked at.
    used = np.flatnonzero(np.asarray(inside.any(axis=0))[columns])
    first, end = (used[0], used[-1] + 1) if len(used) else (0, 0)
    pixels = inside[:, columns[first:end]][rows].ravel(order="F")
    changes = np.flatnonzero(np.diff(pixels, prepend=False, append=False)) + first * height
    counts = np.diff(changes, prepend=0, append=height * width)
    return {"size": (height, width), "counts": counts if counts[-1] else counts[:-1]}


def _nearest(image_side: int, mask_side: int, gain: float) -> Ints:
    """For each of the image's pixels along one axis, the mask's. The padding is split between both ends."""
    filled = max(round(image_side * gain), 1)
    return (mask_side - filled) // 2 + ((np.arange(image_side) + 0.5) * filled / image_side).astype(np.int64)
