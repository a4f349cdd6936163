"""Gather the suspects of one incident under the first of them."""

import numpy as np

from libc.stdint cimport int32_t, int64_t


def incident_leaders(const int64_t[::1] rows, const int64_t[::1] other_rows, const int32_t[::1] track,
                     const double[::1] time, double window):
    """For each suspect, the index of the one that stands for it, which may be itself.

    That is an earlier leader in the list, within `window`, which is on the same track or names the same two.
    Rows are in the order of track and time. Of `other_rows`, -1 stands for none.
    """
    leaders = np.empty(rows.shape[0], dtype=np.int64)
    cdef int64_t[::1] leader = leaders
    cdef int32_t[::1] on_it = np.full(track.shape[0], -1, dtype=np.int32)
    cdef int32_t[::1] naming_it = np.full(track.shape[0], -1, dtype=np.int32)
    cdef int32_t at, naming
    cdef int64_t row, other
    with nogil:
        for at in range(rows.shape[0]):
            row, other, naming = rows[at], other_rows[at], naming_it[rows[at]]
            if on_it[row] >= 0:
                leader[at] = on_it[row]
            elif naming >= 0 and other >= 0 and track[rows[naming]] == track[other]:
                leader[at] = naming
            else:
                leader[at] = at
                mark_between(row, time[row] - window, time[row] + window, track, time, on_it, at)
                if other >= 0:
                    mark_between(other, time[row] - window, time[row] + window, track, time, naming_it, at)
    return leaders


cdef void mark_between(int64_t row, double start, double end, const int32_t[::1] track,
                       const double[::1] time, int32_t[::1] marks, int32_t mark) noexcept nogil:
    cdef int64_t near = row
    while near > 0 and track[near - 1] == track[row] and time[near - 1] >= start:
        near -= 1
    while near < track.shape[0] and track[near] == track[row] and time[near] <= end:
        if marks[near] < 0 and time[near] >= start:
            marks[near] = mark
        near += 1
