"""TrackEval's matrix of overlaps, which scripts borrow to build the input of `eval_sequence`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore.compat.trackeval.config import TrackEvalException
from trackscore.matching.assignment import EPSILON
from trackscore.wording import quoted


def box_ious(
    bboxes1: ArrayLike, bboxes2: ArrayLike, box_format: str = "xywh", do_ioa: bool = False
) -> NDArray[Any]:
    """The IoU of (n, 4) with (m, 4) boxes or, with `do_ioa`, the share of each of the first inside each of the second.

    It keeps the boxes' own precision, since float32 rounds to another side of a threshold than the core's float64.

    >>> box_ious([[0, 0, 4, 1]], [[0, 0, 3, 1], [4, 0, 1, 1]]).tolist()
    [[0.75, 0.0]]
    """
    if box_format not in ("xywh", "x0y0x1y1"):
        raise TrackEvalException(f"box_format must be 'xywh' or 'x0y0x1y1', not {quoted(box_format)}.")
    (low, high), (other_low, other_high) = (_corners(each, box_format) for each in (bboxes1, bboxes2))
    shared = _area(np.maximum(np.minimum(high[:, None], other_high) - np.maximum(low[:, None], other_low), 0))
    area, other_area = _area(high - low)[:, None], _area(other_high - other_low)
    if do_ioa:
        whole, empty = area, ~(area > EPSILON)
    else:
        whole = area + other_area - shared
        empty = (area <= EPSILON) | (other_area <= EPSILON) | (whole <= EPSILON)
    return np.where(empty, 0, shared / np.where(empty, 1, whole))


def _corners(given: ArrayLike, box_format: str) -> tuple[NDArray[Any], NDArray[Any]]:
    boxes = np.asarray(given)
    if boxes.ndim != 2 or boxes.shape[1] < 4:
        raise TrackEvalException(
            f"Boxes must have the shape (n, 4), also when n is 0, but have {boxes.shape}."
        )
    low, rest = boxes[:, :2], boxes[:, 2:4]
    return low, low + rest if box_format == "xywh" else rest


def _area(sizes: NDArray[Any]) -> Any:
    return sizes[..., 0] * sizes[..., 1]
