"""What a tracker gives beside its boxes and class names. It rides in `Rows.flags` until the other side is known."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats

POSES = "spare-poses"  # (nodes, 2 or 3) for each row: x, y and maybe a confidence, in the unit of the boxes
MASKS = (
    "spare-masks"  # for each row a run-length encoding, or a (corners, 2) polygon in fractions of the image
)
CLASS_NUMBERS = "spare-class-numbers"
SPARE = (POSES, MASKS, CLASS_NUMBERS)


def spare_column(items: Collection[Any]) -> NDArray[np.object_]:
    """A column of objects, which no digest reads."""
    return np.fromiter(items, dtype=object, count=len(items))


def seen_nodes(nodes: Floats) -> Floats:
    """A copy with NaN for the nodes that Ultralytics marks as unseen: at (0, 0), or with a third number of 0."""
    unseen = (nodes[..., :2] == 0).all(axis=-1) | (nodes[..., 2:] == 0).any(axis=-1)
    return np.where(unseen[..., None], np.nan, nodes)
