"""Getting back boxes of whole pixels from fractions of the image that were rounded when they were written."""

import numpy as np

from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.declaration import Geometry

# A corner is a centre and half a size, each written with six digits.
_ROUNDING = 1e-6


def scaled_to_pixels(fractions: Geometry, image_size: tuple[float, float]) -> Geometry:
    """If every corner is a whole pixel to within the rounding, it is made one. That keeps an IoU of exactly 0.5.

    >>> scaled_to_pixels(Boxes(np.array([[0.108594, 0.32375, 0.0515625, 0.1475]]), "cxcywh"), (1280, 800)).xywh
    array([[106., 200.,  66., 118.]])
    """
    shapes = fractions.scaled(image_size)
    if not isinstance(shapes, Boxes):
        return shapes
    whole = shapes.corners.round()
    is_whole = np.abs(shapes.corners - whole) <= _ROUNDING * np.tile(image_size, 2)
    return Boxes(whole, "xyxy") if is_whole.all() else shapes
