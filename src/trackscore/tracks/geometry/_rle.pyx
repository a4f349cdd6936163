"""Measure masks straight from COCO's compressed run lengths, without making an image.

Runs go down the columns, and alternate between outside and inside, starting outside. From the fourth on,
a length is stored as its difference from the one two before. Each number is signed, and is written in
five-bit groups, the lowest first, as characters from "0" up; a sixth bit says that another group follows.
"""

import numpy as np

cimport cython
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

cdef enum:
    ZERO = 48
    GROUP = 0x1f
    SIGN = 0x10
    MORE = 0x20
    MOST_GROUPS = 7

# The order of `masks._FAULTS`.
cdef enum Fault:
    SOUND, BAD_CHARACTER, BAD_NUMBER, NEGATIVE, WRONG_TOTAL

cdef struct Reader:
    const uint8_t* at
    const uint8_t* end
    int64_t index  # of the next run
    int64_t last, before_last  # lengths
    int64_t start, stop  # the pixels of the latest run
    Fault fault


def survey(const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[:, ::1] sizes):
    """Each mask's fault, area, bounds, centroid and checksum. The other functions need sound masks."""
    cdef Py_ssize_t row, rows = sizes.shape[0]
    found = (np.zeros(rows, dtype=np.uint8), np.zeros(rows, dtype=np.int64), np.zeros((rows, 4)),
             np.full((rows, 2), NAN), np.zeros(rows, dtype=np.uint64))
    cdef uint8_t[::1] fault = found[0]
    cdef int64_t[::1] area = found[1]
    cdef double[:, ::1] box = found[2], centroid = found[3]
    cdef uint64_t[::1] checksum = found[4]
    cdef Reader mask
    cdef int64_t height, pixels, x0, y0, x1, y1, left, top, bottom, x_sum, y_sum
    with nogil:
        for row in range(rows):
            mask = reader(text, starts[row], starts[row + 1])
            height, pixels = sizes[row, 0], sizes[row, 0] * sizes[row, 1]
            left, top, bottom, x1, x_sum, y_sum = sizes[row, 1], height, 0, 0, 0, 0
            while next_inside(&mask) and mask.stop <= pixels:
                x0 = <uint32_t>mask.start // <uint32_t>height
                x1 = <uint32_t>(mask.stop - 1) // <uint32_t>height
                y0, y1 = mask.start - x0 * height, mask.stop - x1 * height
                left, top, bottom = min(left, x0), min(top, y0), max(bottom, y1)
                if x1 > x0:
                    top, bottom = 0, height
                area[row] += mask.last
                x_sum += height * (below(x1) - below(x0)) + x1 * y1 - x0 * y0
                y_sum += (x1 - x0) * below(height) + below(y1) - below(y0)
                # A run that is written in two parts cancels at the joint, and so sums as if it were whole.
                checksum[row] += mixed(mask.stop) - mixed(mask.start)
            fault[row] = WRONG_TOTAL if mask.fault == SOUND and mask.stop != pixels else mask.fault
            if area[row]:
                box[row, 0], box[row, 1], box[row, 2], box[row, 3] = left, top, x1 + 1, bottom
                centroid[row, 0] = <double>x_sum / area[row] + 0.5
                centroid[row, 1] = <double>y_sum / area[row] + 0.5
    return found


def intersections(const uint8_t[::1] gt, const int64_t[::1] gt_starts, const int32_t[::1] gt_rows,
                  const uint8_t[::1] pred, const int64_t[::1] pred_starts, const int32_t[::1] pred_rows):
    """The number of pixels that each pair of rows shares."""
    areas = np.zeros(gt_rows.shape[0], dtype=np.int64)
    cdef int64_t[::1] shared = areas
    cdef Py_ssize_t pair
    cdef Reader a, b
    cdef bint both
    with nogil:
        for pair in range(gt_rows.shape[0]):
            a = reader(gt, gt_starts[gt_rows[pair]], gt_starts[gt_rows[pair] + 1])
            b = reader(pred, pred_starts[pred_rows[pair]], pred_starts[pred_rows[pair] + 1])
            both = next_inside(&a) and next_inside(&b)
            while both:
                shared[pair] += max(0, min(a.stop, b.stop) - max(a.start, b.start))
                both = next_inside(&a) if a.stop < b.stop else next_inside(&b)
    return areas


def spans(const uint8_t[::1] text):
    """(runs, 2) the first pixel of each run inside one mask, and the pixel after its last."""
    found = np.empty((text.shape[0], 2), dtype=np.int64)
    cdef int64_t[:, ::1] span = found
    cdef Py_ssize_t size = 0
    cdef Reader mask = reader(text, 0, text.shape[0])
    while next_inside(&mask):
        span[size, 0], span[size, 1] = mask.start, mask.stop
        size += 1
    return found[:size]


def compress(const int64_t[::1] lengths):
    """The text for run lengths that are each in [0, 2^31]."""
    written = bytearray(MOST_GROUPS * lengths.shape[0])
    cdef uint8_t[::1] text = written
    cdef Py_ssize_t run, size = 0
    cdef int64_t number, group
    cdef bint more
    for run in range(lengths.shape[0]):
        number, more = lengths[run] - (lengths[run - 2] if run > 2 else 0), True
        while more:
            group = number & GROUP
            number >>= 5
            more = number != (-1 if group & SIGN else 0)
            text[size] = ZERO + group + (MORE if more else 0)
            size += 1
    return bytes(written[:size])


# The start of an empty text is never read, but is out of bounds.
@cython.boundscheck(False)
cdef inline Reader reader(const uint8_t[::1] text, int64_t start, int64_t end) noexcept nogil:
    cdef Reader mask
    mask.at, mask.end, mask.fault = &text[start], &text[end], SOUND
    mask.index = mask.last = mask.before_last = mask.start = mask.stop = 0
    return mask


cdef inline bint next_inside(Reader* mask) noexcept nogil:
    """Move to the next run that holds pixels of the mask. False at the end, or at a fault."""
    while mask.at < mask.end:
        mask.fault = read_run(mask)
        if mask.fault != SOUND:
            return False
        if mask.last and not mask.index & 1:
            return True
    return False


cdef inline Fault read_run(Reader* mask) noexcept nogil:
    cdef int64_t length = 0, group = MORE
    cdef int shift = 0
    while group & MORE:
        if mask.at == mask.end or shift == 5 * MOST_GROUPS:
            return BAD_NUMBER
        group = mask.at[0] - ZERO
        if not 0 <= group < 2 * MORE:
            return BAD_CHARACTER
        length |= (group & GROUP) << shift
        mask.at += 1
        shift += 5
    length -= (group & SIGN) << (shift - 4)
    if mask.index > 2:
        length += mask.before_last
    if length < 0:
        return NEGATIVE
    mask.index += 1
    mask.before_last, mask.last = mask.last, length
    mask.start, mask.stop = mask.stop, mask.stop + length
    return SOUND


cdef inline int64_t below(int64_t n) noexcept nogil:
    """The sum of the whole numbers below n."""
    return n * (n - 1) // 2


cdef inline uint64_t mixed(uint64_t pixel) noexcept nogil:
    pixel *= 0x9E3779B97F4A7C15ULL
    pixel = (pixel ^ (pixel >> 32)) * 0x9E3779B97F4A7C15ULL
    return pixel ^ (pixel >> 29)
