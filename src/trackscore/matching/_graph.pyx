"""Loops over the graph's edges: dropping rows, and grouping edges by their pair of tracks."""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t

from trackscore.matching._scratch cimport Scratch


cdef enum:
    BLOCK = 1024  # edges


def restrict(const int32_t[::1] indptr, const int32_t[::1] cols, const double[::1] similarity,
             const uint8_t[::1] keep_row, const uint8_t[::1] keep_col, const int32_t[::1] new_col):
    """The CSR arrays that remain when only the marked rows and columns are kept."""
    kept_indptr = np.zeros(indptr.shape[0], dtype=np.int32)
    kept_cols = np.empty(cols.shape[0] + 1, dtype=np.int32)
    kept_similarity = np.empty(cols.shape[0] + 1)
    cdef int32_t[::1] out_indptr = kept_indptr, out_cols = kept_cols
    cdef double[::1] out_similarity = kept_similarity
    cdef int32_t row, edge, n_rows = 0, size = 0
    with nogil:
        for row in range(keep_row.shape[0]):
            if not keep_row[row]:
                continue
            for edge in range(indptr[row], indptr[row + 1]):
                out_cols[size], out_similarity[size] = new_col[cols[edge]], similarity[edge]
                size += keep_col[cols[edge]]
            n_rows += 1
            out_indptr[n_rows] = size
    return kept_indptr[:n_rows + 1], kept_cols[:size], kept_similarity[:size]


def group_by_tracks(const int32_t[::1] indptr, const int32_t[::1] cols, const int32_t[::1] gt_track,
                    const int32_t[::1] pred_track, const int64_t[::1] gt_lengths, Py_ssize_t n_pred_tracks):
    """Number the (truth, prediction) pairs of tracks that share an edge, in order of the truth's track.

    Returns each edge's pair, each ground-truth track's first pair, and each pair's two tracks.
    """
    cdef Py_ssize_t n_gt_tracks = gt_lengths.shape[0], most = min(cols.shape[0], n_gt_tracks * n_pred_tracks)
    pair_of_edge, pair_starts = np.empty(cols.shape[0], np.int32), np.zeros(n_gt_tracks + 1, np.int32)
    cdef int32_t[::1] out_pair = pair_of_edge, out_starts = pair_starts
    cdef Scratch scratch = Scratch()
    cdef int32_t* next_slot = <int32_t*>scratch.zeros(n_gt_tracks, sizeof(int32_t))
    cdef int32_t* by_track = <int32_t*>scratch.room(gt_track.shape[0], sizeof(int32_t))
    cdef int32_t* after_latest = <int32_t*>scratch.zeros(n_pred_tracks, sizeof(int32_t))  # its pair + 1
    cdef int32_t* other_track = <int32_t*>scratch.room(most, sizeof(int32_t))
    cdef Py_ssize_t row, track, slot = 0, edge, other
    cdef int32_t pair, first_pair, n_pairs = 0
    with nogil:
        for track in range(n_gt_tracks):
            next_slot[track + 1] = next_slot[track] + gt_lengths[track]
        for row in range(gt_track.shape[0]):
            by_track[next_slot[gt_track[row]]] = row
            next_slot[gt_track[row]] += 1
        for track in range(n_gt_tracks):
            first_pair = n_pairs
            for slot in range(next_slot[track] - gt_lengths[track], next_slot[track]):
                row = by_track[slot]
                for edge in range(indptr[row], indptr[row + 1]):
                    other = pred_track[cols[edge]]
                    if after_latest[other] <= first_pair:
                        other_track[n_pairs] = other
                        n_pairs += 1
                        after_latest[other] = n_pairs
                    out_pair[edge] = after_latest[other] - 1
            out_starts[track + 1] = n_pairs
    pair_gt, pair_pred = np.empty(n_pairs, np.int32), np.empty(n_pairs, np.int32)
    cdef int32_t[::1] out_gt = pair_gt, out_pred = pair_pred
    for track in range(n_gt_tracks):
        for pair in range(out_starts[track], out_starts[track + 1]):
            out_gt[pair], out_pred[pair] = track, other_track[pair]
    return pair_of_edge, pair_starts, pair_gt, pair_pred


def sum_of_greatest(const int32_t[::1] group, const int32_t[::1] value, Py_ssize_t n_groups):
    """The sum over the groups of each one's greatest value. The values must not be negative."""
    cdef Scratch scratch = Scratch()
    cdef int32_t* greatest = <int32_t*>scratch.zeros(n_groups, sizeof(int32_t))
    cdef Py_ssize_t at, total = 0
    for at in range(group.shape[0]):
        total += max(0, value[at] - greatest[group[at]])
        greatest[group[at]] = max(greatest[group[at]], value[at])
    return total


def count_reaching(const double[::1] values, double floor):
    cdef Py_ssize_t at, count = 0
    with nogil:
        for at in range(values.shape[0]):
            count += values[at] >= floor
    return count


def rows_reaching(const int32_t[::1] indptr, const int32_t[::1] cols, const double[::1] similarity,
                  double floor, Py_ssize_t n_cols):
    """How many edges reach the floor, and which rows and which columns have such an edge."""
    rows_with, cols_with = np.empty(indptr.shape[0] - 1, dtype=np.bool_), np.zeros(n_cols, dtype=np.bool_)
    cdef uint8_t[::1] row_has = rows_with.view(np.uint8), col_has = cols_with.view(np.uint8)
    # Running counts over a block of edges spare a loop for each row, whose end the processor cannot predict.
    cdef int32_t total_at[BLOCK + 1]
    cdef Py_ssize_t row = 0, start = 0, end, edge
    cdef int32_t total = 0, before_row = 0
    cdef uint8_t reaches
    with nogil:
        while row < row_has.shape[0]:
            end, total_at[0] = min(start + BLOCK, cols.shape[0]), total
            for edge in range(start, end):
                reaches = similarity[edge] >= floor
                col_has[cols[edge]] |= reaches
                total += reaches
                total_at[edge + 1 - start] = total
            while row < row_has.shape[0] and indptr[row + 1] <= end:
                row_has[row] = total_at[indptr[row + 1] - start] > before_row
                before_row = total_at[indptr[row + 1] - start]
                row += 1
            start = end
    return total, rows_with, cols_with


def track_ends(const int32_t[::1] track, Py_ssize_t n_tracks):
    """The first and the last row of each track, or -1 where it has none."""
    firsts, lasts = np.full(n_tracks, -1, dtype=np.int64), np.full(n_tracks, -1, dtype=np.int64)
    cdef int64_t[::1] first = firsts, last = lasts
    cdef Py_ssize_t row
    with nogil:
        for row in range(track.shape[0]):
            if first[track[row]] < 0:
                first[track[row]] = row
            last[track[row]] = row
    return firsts, lasts


def track_lengths(const int32_t[::1] track, Py_ssize_t n_tracks):
    """As `np.bincount`, which would hold the GIL to copy the tracks and to find their range."""
    lengths = np.zeros(n_tracks, dtype=np.int64)
    cdef int64_t[::1] length = lengths
    cdef Py_ssize_t row
    with nogil:
        for row in range(track.shape[0]):
            if not 0 <= track[row] < n_tracks:
                raise ValueError("A row has no track.")
            length[track[row]] += 1
    return lengths


def count_at_least(const int32_t[::1] group, const double[::1] value, double floor, Py_ssize_t n_groups):
    """How many values of each group reach the floor."""
    result = np.zeros(n_groups, dtype=np.int32)
    cdef int32_t[::1] counts = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(group.shape[0]):
            counts[group[i]] += value[i] >= floor
    return result
