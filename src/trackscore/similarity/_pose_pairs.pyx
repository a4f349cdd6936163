"""OKS and distances of candidate pairs of poses, and the boxes that find OKS's candidates."""

import numpy as np

from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, exp, fabs, isnan, sqrt
from libc.stdint cimport int32_t

ctypedef fused TrueReal:
    float
    double

ctypedef fused PredictedReal:
    float
    double

# Past this, exp(-x) is exactly 0. HOTA's alignment feels even the faintest similarity, so none is cut sooner.
cdef double UNDERFLOW = 746
# A pose whose nodes enclose less area than this is compared by mean distance, which reaches 0 at FLAT_REACH.
cdef double FLAT = 1e-9, FLAT_REACH = 50


def extents(const TrueReal[:, :, ::1] poses, const int32_t[::1] nodes, double spread):
    """The corners of a box around each pose's visible nodes, and the area that those enclose.

    With a spread, the box is widened to hold every place where a predicted node could score.
    """
    boxes, areas = np.zeros((poses.shape[0], 4)), np.zeros(poses.shape[0])
    cdef double[:, ::1] box = boxes
    cdef double[::1] area = areas
    cdef Py_ssize_t row, at
    cdef double x, y, left, top, right, bottom, margin
    with nogil:
        for row in range(poses.shape[0]):
            left = top = INFINITY
            right = bottom = -INFINITY
            for at in range(nodes.shape[0]):
                x, y = poses[row, nodes[at], 0], poses[row, nodes[at], 1]
                if not isnan(x + y):
                    left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
            if left > right:
                continue
            area[row] = (right - left) * (bottom - top)
            # Even a single node gets some area, or it would overlap nothing.
            margin = 1e-6 + 1e-12 * (fabs(left) + fabs(top) + fabs(right) + fabs(bottom))
            if spread:
                margin += FLAT_REACH if area[row] < FLAT else sqrt(UNDERFLOW * spread * 2 * area[row])
            box[row, 0], box[row, 1] = left - margin, top - margin
            box[row, 2], box[row, 3] = right + margin, bottom + margin
    return boxes, areas


def measure(const TrueReal[:, :, ::1] gt, const int32_t[::1] gt_nodes, const double[::1] area,
            const PredictedReal[:, :, ::1] pred, const int32_t[::1] pred_nodes, const double[::1] spread,
            const int32_t[::1] indptr, const int32_t[::1] cols, double[::1] similarity):
    """Fill in the similarity of each candidate pair."""
    cdef Py_ssize_t row, edge, at, visible, in_both
    cdef double total, scale, x, y, dx, dy, exponent
    cdef bint flat
    with nogil:
        for row in range(gt.shape[0]):
            flat, scale = area[row] < FLAT, 2 * (area[row] + DBL_EPSILON)
            for edge in range(indptr[row], indptr[row + 1]):
                total, visible, in_both = 0, 0, 0
                for at in range(gt_nodes.shape[0]):
                    x, y = gt[row, gt_nodes[at], 0], gt[row, gt_nodes[at], 1]
                    visible += not isnan(x + y)
                    dx, dy = x - pred[cols[edge], pred_nodes[at], 0], y - pred[cols[edge], pred_nodes[at], 1]
                    if isnan(dx + dy):
                        continue
                    in_both += 1
                    if flat:
                        total += sqrt(dx * dx + dy * dy)
                    else:
                        exponent = (dx * dx + dy * dy) / (spread[at] * scale)
                        total += exp(-exponent) if exponent < UNDERFLOW else 0
                if not in_both:
                    similarity[edge] = 0
                else:
                    similarity[edge] = 1 - total / in_both / FLAT_REACH if flat else total / visible


def shared_node_distances(const TrueReal[:, :, ::1] gt, const int32_t[::1] gt_nodes,
                          const PredictedReal[:, :, ::1] pred, const int32_t[::1] pred_nodes,
                          const int32_t[::1] indptr, const int32_t[::1] cols, double[::1] distance):
    """Fill in the distance between the means of the nodes visible in both poses, for pairs that have any."""
    cdef Py_ssize_t row, edge, at, axis, in_both, dimensions = gt.shape[2]
    cdef const TrueReal* gt_node
    cdef const PredictedReal* pred_node
    cdef double[3] gt_sum, pred_sum
    cdef double total, apart
    with nogil:
        for row in range(gt.shape[0]):
            for edge in range(indptr[row], indptr[row + 1]):
                in_both, total = 0, 0
                for axis in range(dimensions):
                    gt_sum[axis] = pred_sum[axis] = 0
                for at in range(gt_nodes.shape[0]):
                    gt_node, pred_node = &gt[row, gt_nodes[at], 0], &pred[cols[edge], pred_nodes[at], 0]
                    if isnan(gt_node[0] + gt_node[1] + gt_node[dimensions - 1]):
                        continue
                    if isnan(pred_node[0] + pred_node[1] + pred_node[dimensions - 1]):
                        continue
                    in_both += 1
                    for axis in range(dimensions):
                        gt_sum[axis] += gt_node[axis]
                        pred_sum[axis] += pred_node[axis]
                if in_both:
                    for axis in range(dimensions):
                        apart = gt_sum[axis] / in_both - pred_sum[axis] / in_both
                        total += apart * apart
                    distance[edge] = sqrt(total)
