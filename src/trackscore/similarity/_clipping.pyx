"""IoU of candidate pairs of upright 3D boxes, by clipping one footprint to the other."""

from libc.math cimport cos, sin
from libc.stdint cimport int32_t

cdef enum:
    X, Y, Z, LENGTH, WIDTH, HEIGHT, YAW

cdef enum:
    # Eight in exact arithmetic. However it rounds, each of the four cuts at most doubles the four corners.
    MOST_CORNERS = 64

# Boxes that only touch can share this fraction of the smaller through rounding. HOTA's alignment would
# feel it, since it divides each similarity by the sum of its rivals.
cdef double SLIVER = 1e-13


def measure(const double[:, ::1] gt, const double[:, ::1] pred,
            const int32_t[::1] indptr, const int32_t[::1] cols, double[::1] similarity):
    """Fill in the IoU of each candidate pair. Their sizes must be positive."""
    cdef Py_ssize_t row, edge
    with nogil:
        for row in range(gt.shape[0]):
            for edge in range(indptr[row], indptr[row + 1]):
                similarity[edge] = iou(&gt[row, 0], &pred[cols[edge], 0])


cdef inline double iou(const double* a, const double* b) noexcept nogil:
    cdef double rise = b[Z] - a[Z]
    cdef double height = min(a[HEIGHT] / 2, rise + b[HEIGHT] / 2) - max(-a[HEIGHT] / 2, rise - b[HEIGHT] / 2)
    if height <= 0:
        return 0
    cdef double first = a[LENGTH] * a[WIDTH] * a[HEIGHT], second = b[LENGTH] * b[WIDTH] * b[HEIGHT]
    cdef double smaller = min(first, second), shared = min(shared_area(a, b) * height, smaller)
    return shared / (max(first, second) + (smaller - shared)) if shared > SLIVER * smaller else 0


cdef inline double shared_area(const double* a, const double* b) noexcept nogil:
    """In a's own axes, where far-off coordinates cost no precision and an identical box is exactly a."""
    cdef double[2 * MOST_CORNERS] ring, cut
    cdef double dx = b[X] - a[X], dy = b[Y] - a[Y], cosine = cos(a[YAW]), sine = sin(a[YAW])
    cdef double x = cosine * dx + sine * dy, y = cosine * dy - sine * dx, along, across, twice = 0
    cdef int corner, axis, size = 4
    cosine, sine = cos(b[YAW] - a[YAW]), sin(b[YAW] - a[YAW])
    for corner in range(4):
        along = b[LENGTH] / (2 if corner in (0, 3) else -2)
        across = b[WIDTH] / (2 if corner < 2 else -2)
        ring[2 * corner] = x + (cosine * along - sine * across)
        ring[2 * corner + 1] = y + (sine * along + cosine * across)
    for axis in range(2):
        size = clip(ring, size, axis, 1, a[LENGTH + axis] / 2, cut)
        size = clip(cut, size, axis, -1, a[LENGTH + axis] / 2, ring)
    for corner in range(2, size):
        twice += ((ring[2 * corner - 2] - ring[0]) * (ring[2 * corner + 1] - ring[1])
                  - (ring[2 * corner - 1] - ring[1]) * (ring[2 * corner] - ring[0]))
    return twice / 2


cdef inline int clip(const double* ring, int size, int axis, double sign, double limit,
                     double* cut) noexcept nogil:
    """Write to `cut` the part of the ring where sign * coordinate <= limit, and count its corners."""
    cdef int corner, kept = 0, other = 1 - axis
    cdef const double* here
    cdef const double* there
    cdef double room, next_room
    for corner in range(size):
        here, there = &ring[2 * corner], &ring[2 * (corner + 1) if corner + 1 < size else 0]
        room, next_room = limit - sign * here[axis], limit - sign * there[axis]
        if room >= 0:
            cut[2 * kept], cut[2 * kept + 1] = here[0], here[1]
            kept += 1
        if room < 0 < next_room or next_room < 0 < room:
            cut[2 * kept + axis] = sign * limit
            cut[2 * kept + other] = here[other] + (there[other] - here[other]) * (room / (room - next_room))
            kept += 1
    return kept
