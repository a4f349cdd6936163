"""`motmetrics.distances`: one frame's distances, with NaN for the pairs that may not match."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore.arrays import Floats
from trackscore.compat.motmetrics.math_util import quiet_divide
from trackscore.compat.motmetrics.refusals import UsageError


def iou_matrix(objs: ArrayLike, hyps: ArrayLike, max_iou: float = 1.0) -> Floats:
    """1 - IoU between (n, 4) and (m, 4) boxes of left, top, width and height. `max_iou` limits that distance.

    >>> iou_matrix([[0, 0, 4, 1]], [[0, 0, 3, 1], [3, 0, 4, 1]], max_iou=0.5).tolist()
    [[0.25, nan]]
    """
    gt, pred = np.asarray(objs, dtype=float), np.asarray(hyps, dtype=float)
    if not (gt.size and pred.size):
        return np.empty((0, 0))
    if gt.shape[1:] != (4,) or pred.shape[1:] != (4,):
        raise UsageError(f"iou_matrix needs boxes of the shape (n, 4), but got {gt.shape} and {pred.shape}.")
    return _at_most(1 - boxiou(gt[:, None], pred), max_iou)


def norm2squared_matrix(objs: ArrayLike, hyps: ArrayLike, max_d2: float = math.inf) -> Floats:
    """Squared distances between (n, dimensions) and (m, dimensions) points."""
    gt, pred = (np.atleast_2d(np.asarray(points, dtype=float)) for points in (objs, hyps))
    if not (gt.size and pred.size):
        return np.empty((0, 0))
    if gt.shape[1] != pred.shape[1]:
        raise UsageError(f"The objects have {gt.shape[1]} coordinates, but the hypotheses {pred.shape[1]}.")
    return _at_most(np.square(gt[:, None] - pred).sum(axis=-1), max_d2)


def boxiou(a: NDArray[Any], b: NDArray[Any]) -> Floats:
    """The IoU of two arrays of boxes that broadcast against each other."""
    shared, area_a, area_b = 1, 1, 1
    for axis in (0, 1):
        low_a, low_b = a[..., axis], b[..., axis]
        high_a, high_b = low_a + a[..., axis + 2], low_b + b[..., axis + 2]
        shared = shared * np.maximum(np.minimum(high_a, high_b) - np.maximum(low_a, low_b), 0)
        area_a, area_b = area_a * np.maximum(high_a - low_a, 0), area_b * np.maximum(high_b - low_b, 0)
    return np.where(shared == 0, 0, quiet_divide(shared, area_a + area_b - shared)).astype(float, copy=False)


def _at_most(distances: Floats, limit: float) -> Floats:
    distances[distances > limit] = np.nan
    return distances
