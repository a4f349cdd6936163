"""Single passes over boxes, as `Boxes.for_kernels` gives them. Corners are worked out row by row."""

import numpy as np

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from trackscore.tracks._hashing cimport stirred


@cython.boundscheck(False)
cdef inline BoxArray array_of(const double[:, ::1] numbers, bint sized) noexcept nogil:
    return BoxArray(&numbers[0, 0], sized)


def corners(const double[:, ::1] numbers, bint sized):
    """Left, top, right and bottom. Adding zero turns -0.0 into 0.0, so that equal boxes have equal bits."""
    result = np.empty((numbers.shape[0], SIDES))
    cdef double[:, ::1] box = result
    cdef BoxArray boxes = array_of(numbers, sized)
    cdef Py_ssize_t row, side
    with nogil:
        for row in range(numbers.shape[0]):
            read_corners(boxes, row, &box[row, 0])
            for side in range(SIDES):
                box[row, side] += 0.0
    return result


def stir(const double[:, ::1] numbers, bint sized, uint64_t[::1] state):
    """Mix the bits of each row's `corners` into its running hash."""
    cdef BoxArray boxes = array_of(numbers, sized)
    cdef double box[SIDES]
    cdef uint64_t value, word
    cdef Py_ssize_t row, side
    with nogil:
        for row in range(numbers.shape[0]):
            read_corners(boxes, row, box)
            value = state[row]
            for side in range(SIDES):
                box[side] += 0.0
                memcpy(&word, &box[side], sizeof(word))
                value = stirred(value, word)
            state[row] = value


def without_area(const double[:, ::1] numbers, bint sized):
    """How many boxes have a width or a height of zero or less, and the row of the first."""
    cdef BoxArray boxes = array_of(numbers, sized)
    cdef double box[SIDES]
    cdef Py_ssize_t row, count = 0, first = -1
    with nogil:
        for row in range(numbers.shape[0]):
            read_corners(boxes, row, box)
            if (box[RIGHT] <= box[LEFT]) | (box[BOTTOM] <= box[TOP]):
                first = first if count else row
                count += 1
    return count, first


def outermost(const double[:, ::1] numbers, bint sized):
    """The corners of the box around them all."""
    cdef BoxArray boxes = array_of(numbers, sized)
    cdef double box[SIDES]
    cdef double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY
    cdef Py_ssize_t row
    with nogil:
        for row in range(numbers.shape[0]):
            read_corners(boxes, row, box)
            left, top = min(left, box[LEFT]), min(top, box[TOP])
            right, bottom = max(right, box[RIGHT]), max(bottom, box[BOTTOM])
    return left + 0.0, top + 0.0, right + 0.0, bottom + 0.0


def count_near(const double[:, ::1] numbers, bint sized, lines, double slack):
    """For each side, how many boxes have it within `slack` of that side's line."""
    cdef BoxArray boxes = array_of(numbers, sized)
    cdef double box[SIDES]
    cdef double line[SIDES]
    cdef Py_ssize_t count[SIDES]
    cdef Py_ssize_t row, side
    line[:], count[:] = lines, [0, 0, 0, 0]
    with nogil:
        for row in range(numbers.shape[0]):
            read_corners(boxes, row, box)
            for side in range(SIDES):
                count[side] += fabs(box[side] - line[side]) <= slack
    return count
