"""Single passes over the rows of one side."""

import numpy as np

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from trackscore.tracks._hashing cimport stirred


def is_in_order(const int64_t[::1] numbers):
    """They must lie within ±2^62, so that a difference has the sign that it should."""
    cdef int64_t signs = 0
    cdef Py_ssize_t row
    with nogil:
        for row in range(1, numbers.shape[0]):
            signs |= numbers[row] - numbers[row - 1]
    return signs >= 0


def lines_are_in_order(const int32_t[:] lines):
    cdef bint goes_back = False
    cdef Py_ssize_t row
    with nogil:
        for row in range(1, lines.shape[0]):
            goes_back |= lines[row] < lines[row - 1]
    return not goes_back


def extremes(const int64_t[:] numbers):
    """The least and the greatest; 0 and 0 of none."""
    cdef int64_t low = numbers[0] if numbers.shape[0] else 0, high = low
    cdef Py_ssize_t row
    with nogil:
        for row in range(numbers.shape[0]):
            low, high = min(low, numbers[row]), max(high, numbers[row])
    return low, high


def any_negative(const int32_t[:] codes):
    cdef int32_t signs = 0
    cdef Py_ssize_t row
    with nogil:
        for row in range(codes.shape[0]):
            signs |= codes[row]
    return signs < 0


def first_repeat(const int64_t[::1] frame, const int32_t[::1] code, Py_ssize_t n_codes):
    """The first two rows that share a frame and a code, or None. Frames are sorted; code -1 never repeats."""
    cdef int32_t[::1] after_latest = np.zeros(n_codes, dtype=np.int32)  # the row after each code's latest
    cdef int32_t row, earlier = -1, later = -1, frame_start = 0
    with nogil:
        for row in range(frame.shape[0]):
            frame_start = row if row and frame[row] != frame[row - 1] else frame_start
            if code[row] < 0:
                continue
            if after_latest[code[row]] > frame_start:
                earlier, later = after_latest[code[row]] - 1, row
                break
            after_latest[code[row]] = row + 1
    return None if later < 0 else (earlier, later)


def runs(const int64_t[:] frame):
    """Of frames that are in order: the distinct ones; and the first row of each, then the number of rows."""
    cdef Py_ssize_t n_rows = frame.shape[0], row, run, size = min(n_rows, 1)
    # Usually every frame of the span has rows, and then this is exactly the room needed.
    cdef uint64_t span = <uint64_t>frame[n_rows - 1] - <uint64_t>frame[0] + 1 if n_rows else 0
    cdef Py_ssize_t most = min(<uint64_t>n_rows, span)
    frames, first_rows = np.empty(most, dtype=np.int64), np.zeros(most + 1, dtype=np.int32)
    cdef int64_t[::1] distinct = frames
    cdef int32_t[::1] start = first_rows
    with nogil:
        for row in range(1, n_rows):
            if frame[row] != frame[row - 1] and size < most:
                start[size] = row
                size += 1
        start[size] = n_rows
        for run in range(size):
            distinct[run] = frame[start[run]]
    return (frames, first_rows) if size == most else (frames[:size].copy(), first_rows[:size + 1].copy())


def merged(const int64_t[:] one, const int64_t[:] other):
    """The numbers that are in either of two rising arrays, rising."""
    result = np.empty(one.shape[0] + other.shape[0], dtype=np.int64)
    cdef int64_t[::1] either = result
    cdef Py_ssize_t at = 0, other_at = 0, size = 0
    cdef int64_t ours, theirs
    with nogil:
        while at < one.shape[0] or other_at < other.shape[0]:
            ours = one[at] if at < one.shape[0] else INT64_MAX
            theirs = other[other_at] if other_at < other.shape[0] else INT64_MAX
            either[size] = min(ours, theirs)
            at, other_at, size = at + (ours <= theirs), other_at + (theirs <= ours), size + 1
    return result[:size]


def starts(const int64_t[::1] frames, const int32_t[::1] first_rows, const int64_t[:] wanted):
    """From `runs`: the number of rows before each of some rising frames, then the number of rows."""
    result = np.empty(wanted.shape[0] + 1, dtype=np.int32)
    cdef int32_t[::1] start = result
    cdef Py_ssize_t step, run = 0
    with nogil:
        for step in range(wanted.shape[0]):
            while run < frames.shape[0] and frames[run] < wanted[step]:
                run += 1
            start[step] = first_rows[run]
        start[wanted.shape[0]] = first_rows[frames.shape[0]]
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


def all_within(const double[::1] values, double limit):
    """Whether no value is NaN or farther from 0 than the limit."""
    # Without their signs, floats are in the order of their bits, with NaN last.
    # Comparing those lets the compiler use vector instructions.
    cdef int64_t most, bits, signs = 0
    cdef Py_ssize_t at
    memcpy(&most, &limit, sizeof(most))
    with nogil:
        for at in range(values.shape[0]):
            memcpy(&bits, &values[at], sizeof(bits))
            signs |= most - (bits & INT64_MAX)
    return signs >= 0
