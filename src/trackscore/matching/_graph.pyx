"""Loops over the graph's edges: dropping rows, and grouping edges by their pair of tracks."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t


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
                    const int32_t[::1] pred_track, const int32_t[::1] gt_track_starts,
                    Py_ssize_t n_pred_tracks):
    """Number the (truth, prediction) pairs of tracks that share an edge, in order of the truth's track.

    Returns each edge's pair, each ground-truth track's first pair, and each pair's predicted track.
    """
    cdef Py_ssize_t n_gt_tracks = gt_track_starts.shape[0] - 1
    pair_of_edge = np.empty(cols.shape[0], dtype=np.int32)
    pair_starts = np.zeros(n_gt_tracks + 1, dtype=np.int32)
    pair_pred = np.empty(min(cols.shape[0], n_gt_tracks * n_pred_tracks), dtype=np.int32)
    cdef int32_t[::1] out_pair = pair_of_edge, out_starts = pair_starts, out_pred = pair_pred
    cdef int32_t[::1] next_slot = np.array(gt_track_starts)
    cdef int32_t[::1] by_track = np.empty(gt_track.shape[0], dtype=np.int32)
    cdef int32_t[::1] latest_pair = np.full(n_pred_tracks, -1, dtype=np.int32)
    cdef int32_t row, track, slot, edge, other, first_pair, n_pairs = 0
    with nogil:
        for row in range(gt_track.shape[0]):
            by_track[next_slot[gt_track[row]]] = row
            next_slot[gt_track[row]] += 1
        for track in range(n_gt_tracks):
            first_pair = n_pairs
            for slot in range(gt_track_starts[track], gt_track_starts[track + 1]):
                row = by_track[slot]
                for edge in range(indptr[row], indptr[row + 1]):
                    other = pred_track[cols[edge]]
                    if latest_pair[other] < first_pair:
                        latest_pair[other], out_pred[n_pairs] = n_pairs, other
                        n_pairs += 1
                    out_pair[edge] = latest_pair[other]
            out_starts[track + 1] = n_pairs
    return pair_of_edge, pair_starts, pair_pred[:n_pairs].copy()


def count_at_least(const int32_t[::1] group, const double[::1] value, double floor, Py_ssize_t n_groups):
    """How many values of each group reach the floor."""
    result = np.zeros(n_groups, dtype=np.int32)
    cdef int32_t[::1] counts = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(group.shape[0]):
            counts[group[i]] += value[i] >= floor
    return result
