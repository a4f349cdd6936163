"""From one mask, in any form that users give, to COCO's compressed run-length encoding."""

from collections.abc import Mapping
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.errors import needing_extra
from trackscore.tracks.columns import as_array
from trackscore.tracks.geometry import _rle
from trackscore.tracks.origin import Origin
from trackscore.wording import quoted

# These keep pixel numbers within the kernel's 32 bits, and an outline's columns few.


class BadMaskError(Exception):
    """The message lacks the place, which only the caller knows."""


def encoded(mask: Any) -> tuple[bytes, tuple[int, int]]:
    """The counts, and the height and width. Counts that came compressed are not checked here.

    >>> encoded({"size": [2, 3], "counts": [1, 4, 1]})
    (b'141', (2, 3))
    """
    if not isinstance(mask, Mapping):
        return _from_image(mask)
    if "size" not in mask or "counts" not in mask:
        raise BadMaskError(f"an RLE mask must have 'size' and 'counts'; found {quoted(list(mask))}")
    counts, size = mask["counts"], _size(mask["size"])
    if isinstance(counts, str):
        # The usual replacement, "?", would be a valid character.
        return counts.encode(errors="surrogatepass"), size
    if isinstance(counts, bytes | bytearray):
        return bytes(counts), size
    return _from_lengths(counts), size


def _size(given: Any) -> tuple[int, int]:
    try:
        height, width = map(index, given)
    except (TypeError, ValueError):
        raise BadMaskError(
            f"a mask's size must be two integers, height and width; found {quoted(given)}"
        ) from None
    if not (
        0 < height <= limits.MASK_SIDE
        and 0 < width <= limits.MASK_SIDE
        and height * width <= limits.MASK_PIXELS
    ):
        raise BadMaskError(
            f"a mask's sides must be from 1 to {limits.MASK_SIDE:,}, "
            f"with at most {limits.MASK_PIXELS:,} pixels in all; found {quoted(given)}"
        )
    return height, width


def _from_lengths(counts: Any) -> bytes:
    lengths = _numbers(counts, 1)
    if lengths is None or not ((lengths >= 0) & (lengths <= limits.MASK_PIXELS)).all() or (lengths % 1).any():
        raise BadMaskError(
            f"a mask's counts must be text, or a list of whole numbers of pixels; found {quoted(counts)}"
        )
    return _rle.compress(lengths.astype(np.int64))


def _from_image(mask: Any) -> tuple[bytes, tuple[int, int]]:
    image = _numbers(mask, 2)
    if image is None:
        found = f"shape {tuple(mask.shape)} of {mask.dtype}" if hasattr(mask, "dtype") else quoted(mask)
        raise BadMaskError(f"a mask must be a COCO RLE dict, or a (height, width) array; found {found}")
    size = _size(image.shape)
    inside = image != 0
    if image.dtype != np.bool_ and (soft := image != inside).any():
        raise BadMaskError(
            f"a mask must hold only 0 and 1; found {quoted(image[soft][0])}. Threshold a soft mask, as in "
            "mask > 0.5, and give each object of a label image its own mask"
        )
    with needing_extra("masks", "Encoding masks from arrays"):
        from pycocotools import mask as coco  # type: ignore[import-untyped]

    return coco.encode(np.asfortranarray(inside).view(np.uint8))["counts"], size


def _numbers(given: Any, dimensions: int) -> NDArray[Any] | None:
    try:
        array = as_array(given, "", Origin(""))
    except ValueError:
        return None
    return array if array.ndim == dimensions and array.dtype.kind in "biuf" else None
