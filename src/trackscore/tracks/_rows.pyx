"""Single passes over the rows of one side."""

import numpy as np

from libc.math cimport fabs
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


def distinct_frames(const int64_t[:] frame):
    """Of frames that are in order."""
    result = np.empty(frame.shape[0], dtype=np.int64)
    cdef int64_t[::1] distinct = result
    cdef Py_ssize_t row, size = 0
    with nogil:
        for row in range(frame.shape[0]):
            if row == 0 or frame[row] != frame[row - 1]:
                distinct[size] = frame[row]
                size += 1
    return result[:size].copy()


def starts(const int64_t[:] frame, const int64_t[:] wanted):
    """The number of rows before each wanted frame, then the number of rows. Both are in order."""
    result = np.empty(wanted.shape[0] + 1, dtype=np.int32)
    cdef int32_t[::1] start = result
    cdef Py_ssize_t step, row = 0
    with nogil:
        for step in range(wanted.shape[0]):
            while row < frame.shape[0] and frame[row] < wanted[step]:
                row += 1
            start[step] = row
        start[wanted.shape[0]] = frame.shape[0]
    return result


def ranks(const int64_t[:] numbers, int64_t low, int64_t high):
    """Each number's rank among the distinct ones, and those in order, by a table from `low` to `high`."""
    codes = np.empty(numbers.shape[0], dtype=np.int32)
    values = np.empty(min(numbers.shape[0], high - low + 1), dtype=np.int64)
    cdef int32_t[::1] code = codes, rank_of = np.zeros(high - low + 1, dtype=np.int32)
    cdef int64_t[::1] value = values
    cdef Py_ssize_t row, slot, size = 0
    with nogil:
        for row in range(numbers.shape[0]):
            rank_of[numbers[row] - low] = 1
        for slot in range(rank_of.shape[0]):
            if rank_of[slot]:
                rank_of[slot], value[size] = size, low + slot
                size += 1
        for row in range(numbers.shape[0]):
            code[row] = rank_of[numbers[row] - low]
    return codes, values[:size].copy()


def stir(uint64_t[::1] state, const uint64_t[:, ::1] words):
    """Mix each row of `words` into that row's running hash."""
    cdef Py_ssize_t row, column
    cdef uint64_t value
    with nogil:
        for row in range(words.shape[0]):
            value = state[row]
            for column in range(words.shape[1]):
                value = stirred(value, words[row, column])
            state[row] = value


def first_hashes(const int64_t[:] frame, const int32_t[:] code, const uint64_t[::1] code_hashes):
    """What `stir` makes of each row's frame and then its code's hash, the last of which is for code -1."""
    hashes = np.empty(frame.shape[0], dtype=np.uint64)
    cdef uint64_t[::1] state = hashes
    cdef Py_ssize_t row, last = code_hashes.shape[0] - 1
    with nogil:
        for row in range(frame.shape[0]):
            state[row] = stirred(stirred(0, frame[row]), code_hashes[code[row] if code[row] >= 0 else last])
    return hashes


cdef inline uint64_t stirred(uint64_t value, uint64_t word) noexcept nogil:
    value = (value ^ word) + 1
    value = (value ^ (value >> 32)) * 0x9E3779B97F4A7C15ULL
    return value ^ (value >> 29)


def all_within(const double[::1] values, double limit):
    """Whether no value is NaN or farther from 0 than the limit."""
    cdef Py_ssize_t at, n_within = 0
    with nogil:
        for at in range(values.shape[0]):
            n_within += fabs(values[at]) <= limit
    return n_within == values.shape[0]


def corners(const double[:, ::1] xywh):
    """Left, top, right and bottom. None is -0.0, so that equal boxes have equal bits."""
    boxes = np.empty((xywh.shape[0], 4))
    cdef double[:, ::1] box = boxes
    cdef double left, top
    cdef Py_ssize_t row
    with nogil:
        for row in range(xywh.shape[0]):
            left, top = xywh[row, 0] + 0.0, xywh[row, 1] + 0.0
            box[row, 0], box[row, 1] = left, top
            box[row, 2], box[row, 3] = left + xywh[row, 2], top + xywh[row, 3]
    return boxes
