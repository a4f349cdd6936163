"""The F-measure of two masks' boundaries (Perazzi et al. 2016), without dilating an image."""

import math

import numpy as np

from trackscore.arrays import Ints

_TOLERANCE = 0.008  # of the image's diagonal


def boundary_f(gt_spans: Ints, pred_spans: Ints, height: int, width: int) -> float:
    reach = math.ceil(_TOLERANCE * math.sqrt(height**2 + width**2))
    # Columns are numbered this far apart, so that no search runs from one into the next.
    stride = height + reach
    true, predicted = (_boundary(spans, height, width, stride) for spans in (gt_spans, pred_spans))
    if not len(true) or not len(predicted):
        return float(len(true) == len(predicted))
    precision, recall = (
        _share_near(predicted, true, reach, stride),
        _share_near(true, predicted, reach, stride),
    )
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _boundary(spans: Ints, height: int, width: int, stride: int) -> Ints:
    """The pixels that differ from the next to the right, below or diagonally, as sorted `x * stride + y`."""
    if not len(spans):
        return np.empty(0, dtype=np.int64)
    left, right = max(0, spans[0, 0] // height - 1), min(width, (spans[-1, 1] - 1) // height + 2)
    lengths = np.diff(spans.ravel(), prepend=left * height, append=right * height)
    columns = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(-1, height)
    # The image's edge is no boundary.
    padded = np.pad(columns, (0, 1), mode="edge")
    differs = (columns != padded[1:, :-1]) | (columns != padded[:-1, 1:]) | (columns != padded[1:, 1:])
    x, y = np.divmod(np.flatnonzero(differs), height)
    return (x + left) * stride + y


def _share_near(pixels: Ints, others: Ints, reach: int, stride: int) -> float:
    """The share of the pixels that have another in the disc around them, which is searched column by column."""
    far, ended = pixels, np.append(others, [np.iinfo(np.int64).max])
    for across in sorted(range(-reach, reach + 1), key=abs):
        centre, half = far + across * stride, math.isqrt(reach**2 - across**2)
        far = far[ended[others.searchsorted(centre - half)] > centre + half]
    return (len(pixels) - len(far)) / len(pixels)
