"""Single passes over the rows of one side."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint64_t


def first_repeat(const int64_t[::1] frame, const int32_t[::1] code, Py_ssize_t n_codes):
    """The first two rows that share a frame and a code, or None. Frames are sorted; code -1 never repeats."""
    cdef int32_t[::1] latest_row = np.full(n_codes, -1, dtype=np.int32)
    cdef int32_t row, earlier = -1, later = -1, frame_start = 0
    with nogil:
        for row in range(frame.shape[0]):
            if frame[row] != frame[frame_start]:
                frame_start = row
            if code[row] < 0:
                continue
            if latest_row[code[row]] >= frame_start:
                earlier, later = latest_row[code[row]], row
                break
            latest_row[code[row]] = row
    return None if later < 0 else (earlier, later)


def stir(uint64_t[::1] state, const uint64_t[:, ::1] words):
    """Mix each row of `words` into that row's running hash."""
    cdef Py_ssize_t row, column
    cdef uint64_t value
    with nogil:
        for row in range(words.shape[0]):
            value = state[row]
            for column in range(words.shape[1]):
                value = (value ^ words[row, column]) + 1
                value = (value ^ (value >> 32)) * 0x9E3779B97F4A7C15ULL
                value ^= value >> 29
            state[row] = value


def corners(const double[:, ::1] xywh):
    """Left, top, right and bottom."""
    boxes = np.empty((xywh.shape[0], 4))
    cdef double[:, ::1] box = boxes
    cdef Py_ssize_t row
    with nogil:
        for row in range(xywh.shape[0]):
            box[row, 0], box[row, 1] = xywh[row, 0], xywh[row, 1]
            box[row, 2], box[row, 3] = xywh[row, 0] + xywh[row, 2], xywh[row, 1] + xywh[row, 3]
    return boxes
