"""Passes over (rows, nodes, dimensions) keypoints that need no copy of them."""

import numpy as np

from cython cimport floating
from libc.math cimport INFINITY, NAN, fabs, isnan
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy


def first_beyond(const floating[:, :, ::1] poses, double limit):
    """The first row with a coordinate beyond the limit, or -1."""
    cdef Py_ssize_t row, at, width = poses.shape[1] * poses.shape[2], found = -1
    cdef const floating* pose
    cdef bint beyond
    with nogil:
        for row in range(poses.shape[0]):
            pose, beyond = &poses[row, 0, 0], False
            for at in range(width):
                beyond |= fabs(pose[at]) > limit
            if beyond:
                found = row
                break
    return found


def centres(const floating[:, :, ::1] poses, const int32_t[::1] nodes):
    """(rows, dimensions) the mean of the visible ones among some nodes, or NaN."""
    means = np.zeros((poses.shape[0], poses.shape[2]))
    cdef double[:, ::1] mean = means
    cdef Py_ssize_t row, at, axis, seen, dimensions = poses.shape[2]
    cdef const floating* node
    with nogil:
        for row in range(poses.shape[0]):
            seen = 0
            for at in range(nodes.shape[0]):
                node = &poses[row, nodes[at], 0]
                if is_visible(node, dimensions):
                    seen += 1
                    for axis in range(dimensions):
                        mean[row, axis] += node[axis]
            for axis in range(dimensions):
                mean[row, axis] = mean[row, axis] / seen if seen else NAN
    return means


def bounds(const floating[:, :, ::1] poses):
    """(rows, 2, dimensions) the least and the greatest corner of the box around each pose's visible nodes."""
    boxes = np.empty((poses.shape[0], 2, poses.shape[2]))
    cdef double[:, :, ::1] box = boxes
    cdef Py_ssize_t row, at, axis, dimensions = poses.shape[2]
    cdef const floating* node
    with nogil:
        for row in range(poses.shape[0]):
            for axis in range(dimensions):
                box[row, 0, axis], box[row, 1, axis] = INFINITY, -INFINITY
            for at in range(poses.shape[1]):
                node = &poses[row, at, 0]
                for axis in range(dimensions if is_visible(node, dimensions) else 0):
                    box[row, 0, axis] = min(box[row, 0, axis], node[axis])
                    box[row, 1, axis] = max(box[row, 1, axis], node[axis])
    return boxes


def checksums(const floating[:, :, ::1] poses, const int32_t[::1] nodes):
    """A number for each row that depends on its visible nodes, taken in this order."""
    sums = np.zeros(poses.shape[0], dtype=np.uint64)
    cdef uint64_t[::1] out = sums
    cdef Py_ssize_t row, at, axis, dimensions = poses.shape[2]
    cdef uint64_t state, bits
    cdef double value
    cdef const floating* node
    with nogil:
        for row in range(poses.shape[0]):
            state = 0
            for at in range(nodes.shape[0]):
                node = &poses[row, nodes[at], 0]
                state += 1
                for axis in range(dimensions if is_visible(node, dimensions) else 0):
                    value = node[axis] + 0.0  # -0.0 becomes 0.0
                    memcpy(&bits, &value, sizeof(bits))
                    state = (state ^ bits) * 0x9E3779B97F4A7C15ULL
                    state ^= state >> 32
            out[row] = state
    return sums


cdef inline bint is_visible(const floating* node, Py_ssize_t dimensions) noexcept nogil:
    return not isnan(node[0] + node[1] + node[dimensions - 1])
