"""COCO's polygons, filled by pycocotools so that the pixels are the ones other scorers see."""

from typing import Any

import numpy as np

from trackscore import limits
from trackscore.errors import InputError, needing_extra
from trackscore.wording import quoted

_ANY_TRIANGLE = [0, 0, 1, 0, 0, 1]


def filled(polygons: list[Any], size: tuple[float, float] | None, where: str) -> dict[str, Any]:
    """The run-length encoding of their union. `size` is the image's width and height."""
    if not any(polygons) or not all(map(_is_polygon, polygons)):
        raise InputError(
            f"{where}: a segmentation must be an RLE object, or a list of polygons that have x and y for "
            f"each corner, within ±{limits.MASK_SIDE:,}; found {quoted(polygons)}."
        )
    if size is None:
        raise InputError(f'{where}: a polygon needs the "width" and "height" of its image or video.')
    width, height = map(int, size)
    limits.refuse_past(limits.MASK_PIXELS, width * height, "pixels", where)
    outline = sum(np.abs(np.diff(np.reshape(each, (-1, 2)), axis=0)).sum() for each in polygons)
    limits.refuse_past(limits.OUTLINE_PIXELS, int(outline), "pixels of outline", where)
    with needing_extra("masks", "Filling polygons"):
        from pycocotools import mask as coco  # type: ignore[import-untyped]

    # pycocotools fills parts of one or two points, as contour tracing leaves them, but never as the first part.
    parts = coco.frPyObjects([_ANY_TRIANGLE, *filter(None, polygons)], height, width)[1:]
    return dict(coco.merge(parts))


def united(masks: list[dict[str, Any]]) -> dict[str, Any]:
    """The union of run-length encodings of one size."""
    if len(masks) == 1:
        return masks[0]
    with needing_extra("masks", "Uniting masks"):
        from pycocotools import mask as coco

    return dict(coco.merge(masks))


def _is_polygon(numbers: Any) -> bool:
    return (
        isinstance(numbers, list)
        and len(numbers) % 2 == 0
        and all(type(number) in (int, float) and abs(number) <= limits.MASK_SIDE for number in numbers)
    )
