"""The segmentation masks of a SLEAP project, put on the image's own grid as COCO run lengths."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.formats.sleap.annotations import Annotations, places_in
from trackscore.formats.sleap.videos import corner, image_size
from trackscore.tracks.geometry.rle import encoded


def masks_of(frames: Sequence[Any], videos: Sequence[Any], where: str) -> Annotations:
    held = [(frame, mask) for frame in frames for mask in frame.masks]
    sizes = _image_sizes(held, where)
    shapes = np.fromiter(
        (_on_image(mask, frame.video, sizes[id(frame.video)]) for frame, mask in held), dtype=object
    )
    # Proofreading leaves the track on the instance alone.
    tracks = [mask.track or getattr(mask.instance, "track", None) for _, mask in held]
    annotations = Annotations.of_objects(held, tracks, videos, shapes=shapes, form="masks", skeleton=None)
    replaced = [mask for frame in frames for mask in _replaced(frame)]
    return replace(
        annotations, superseded=annotations.superseded | (places_in(replaced, [m for _, m in held]) >= 0)
    )


def _replaced(frame: Any) -> list[Any]:
    """Predicted masks that sleap-io counts as adopted, and those of a pose whose correction has a mask too."""
    unused = {id(mask) for mask in frame.unused_predicted_masks}
    owners = [mask.instance for mask in frame.masks if mask.instance is not None]
    corrections = [instance for instance in owners if not hasattr(instance, "score")]

    def is_corrected(pose: Any) -> bool:
        return hasattr(pose, "score") and any(
            each.from_predicted is pose or (each.track is not None and each.track is pose.track)
            for each in corrections
        )

    return [
        mask
        for mask in frame.masks
        if (mask.is_predicted and id(mask) not in unused) or (not mask.track and is_corrected(mask.instance))
    ]


def _image_sizes(held: Sequence[tuple[Any, Any]], where: str) -> dict[int, tuple[int, int]]:
    """Each video's height and width as recorded, or else as far as its masks reach."""
    sizes: dict[int, tuple[int, int]] = {}
    for frame, mask in held:
        size = image_size(frame.video)
        reach = (
            np.add(mask.image_extent, _corner(mask, frame.video))
            if size is None
            else np.array(size[::-1], dtype=np.int64)
        )
        height, width = np.maximum(sizes.get(id(frame.video), (1, 1)), reach).tolist()
        pixels = max(height * width, math.prod(mask.image_extent), mask.height * mask.width)
        limits.refuse_past(
            limits.MASK_PIXELS, pixels, "pixels", f"{where}, a mask in frame {frame.frame_idx}"
        )
        sizes[id(frame.video)] = height, width
    return sizes


def _corner(mask: Any, video: Any) -> tuple[int, int]:
    left, top = corner(video)
    return round(mask.offset[1]) + top, round(mask.offset[0]) + left


def _on_image(mask: Any, video: Any, size: tuple[int, int]) -> dict[str, Any]:
    """Models store a mask at their output stride, or as a crop with an offset."""
    pixels = (mask if tuple(mask.scale) == (1, 1) else mask.resampled(*mask.image_extent)).data
    top, left = _corner(mask, video)
    image = np.zeros(size, dtype=np.bool_, order="F")
    window, pixels = image[max(top, 0) :, max(left, 0) :], pixels[max(-top, 0) :, max(-left, 0) :]
    height, width = np.minimum(window.shape, pixels.shape)
    window[:height, :width] = pixels[:height, :width]
    return {"counts": encoded(image)[0], "size": size}
