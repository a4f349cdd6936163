"""HOTA's loops over edges: the alignment of tracks, the matching, and the tally of its matches by alpha."""

import numpy as np

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t

from trackscore.matching._matcher cimport Matcher, most_edges, most_rows
from trackscore.matching._scratch cimport Scratch


cdef enum:
    BINS = 512  # of similarity, in which to look up the alphas that it reaches


def alignments(graph, pairs):
    """How well the two tracks of each pair align over the whole sequence, equal to TrackEval's to the bit."""
    cdef const int32_t[::1] gt_starts = graph.gt.starts, pred_starts = graph.pred.starts
    cdef const int32_t[::1] indptr = graph.edges.indptr, cols = graph.edges.pred_row
    cdef const double[::1] similarity = graph.edges.similarity
    cdef const int64_t[::1] gt_lengths = graph.gt.lengths, pred_lengths = graph.pred.lengths
    cdef const int32_t[::1] pair_of = pairs.of_edge, pair_gt = pairs.gt, pair_pred = pairs.pred
    # One flag for all timesteps, or one for each.
    cdef const uint8_t[::1] column_major = np.array(graph.column_major, np.bool_, ndmin=1)
    result = np.zeros(pair_gt.shape[0])
    cdef double[::1] alignment = result
    # Room for one timestep.
    cdef Scratch scratch = Scratch()
    cdef Py_ssize_t widest = most_rows(pred_starts), n_edges = most_edges(gt_starts, indptr)
    cdef double* col_sum = <double*>scratch.room(widest, sizeof(double))
    cdef double* spare_values = <double*>scratch.room(n_edges, sizeof(double))
    cdef int32_t* spare_rows = <int32_t*>scratch.room(n_edges, sizeof(int32_t))
    cdef int32_t* spare_ends = <int32_t*>scratch.room(widest, sizeof(int32_t))
    cdef Py_ssize_t step, pair, row, col, edge, first_edge, end_edge, first_row, first_col, height, width
    cdef double row_sum, either, both_lengths
    cdef bint downwards
    with nogil:
        for step in range(gt_starts.shape[0] - 1):
            first_row, height = gt_starts[step], gt_starts[step + 1] - gt_starts[step]
            first_col, width = pred_starts[step], pred_starts[step + 1] - pred_starts[step]
            # NumPy sums pairwise along the axis that runs through memory, and in order along the other.
            downwards = width == 1 or (height > 1 and column_major[min(step, column_major.shape[0] - 1)])
            if downwards:
                with cython.boundscheck(False):
                    numpy_column_sums(
                        &indptr[first_row], &cols[0], &similarity[0], height, first_col, width,
                        spare_ends, spare_rows, spare_values, col_sum
                    )
            else:
                for col in range(width):
                    col_sum[col] = 0
                for edge in range(indptr[first_row], indptr[first_row + height]):
                    col_sum[cols[edge] - first_col] += similarity[edge]
            for row in range(first_row, first_row + height):
                first_edge, end_edge = indptr[row], indptr[row + 1]
                if downwards:
                    row_sum = 0
                    for edge in range(first_edge, end_edge):
                        row_sum += similarity[edge]
                else:
                    # The start of an empty range is never read, but is out of bounds.
                    with cython.boundscheck(False):
                        row_sum = numpy_sum(
                            &cols[first_edge], &similarity[first_edge], end_edge - first_edge,
                            first_col, width
                        )
                for edge in range(first_edge, end_edge):
                    either = col_sum[cols[edge] - first_col] + row_sum - similarity[edge]
                    if either > DBL_EPSILON:
                        alignment[pair_of[edge]] += similarity[edge] / either
        for pair in range(alignment.shape[0]):
            both_lengths = gt_lengths[pair_gt[pair]] + pred_lengths[pair_pred[pair]]
            alignment[pair] /= both_lengths - alignment[pair]
    return result


def match(graph, const int32_t[::1] pair_of, const double[::1] alignment):
    """Each ground-truth row's edge, or -1. An edge weighs its similarity times its tracks' alignment."""
    edges = graph.edges
    cdef Matcher matcher = Matcher(graph.gt.starts, graph.pred.starts, edges.indptr, edges.pred_row)
    cdef const double[::1] similarity = edges.similarity
    cdef double* weight = <double*>matcher.room(matcher.most_edges, sizeof(double))
    result = np.empty(matcher.indptr.shape[0] - 1, np.int32)
    cdef int32_t[::1] chosen = result
    cdef Py_ssize_t step, edge, first_edge
    with nogil:
        for step in range(matcher.row_starts.shape[0] - 1):
            first_edge = matcher.first_edge(step)
            for edge in range(first_edge, matcher.first_edge(step + 1)):
                weight[edge - first_edge] = alignment[pair_of[edge]] * similarity[edge]
            matcher.begin(step, weight, 0)
            # The start of an empty range is never read, but is out of bounds.
            with cython.boundscheck(False):
                matcher.match(True, &chosen[matcher.row_starts[step]])
    return result


cdef double numpy_sum(const int32_t* position, const double* value, int32_t n, int32_t start,
                      int32_t length) noexcept nogil:
    """What NumPy gives for the sum of a dense vector whose only non-zero values are these n.

    NumPy halves a vector down to blocks of 128 and adds each block in eight lanes, so the zeros'
    positions change the rounding, and the rounding decides tied matchings.
    """
    cdef double lanes[8]
    cdef double total
    cdef int32_t i = 0, half
    if n <= 2:
        return 0 if n == 0 else value[0] if n == 1 else value[0] + value[1]
    if length > 128:
        half = length // 2 - length // 2 % 8
        while i < n and position[i] < start + half:
            i += 1
        total = numpy_sum(position, value, i, start, half)
        return total + numpy_sum(position + i, value + i, n - i, start + half, length - half)
    lanes[:] = [0, 0, 0, 0, 0, 0, 0, 0]
    while i < n and position[i] < start + length - length % 8:
        lanes[(position[i] - start) & 7] += value[i]
        i += 1
    total = ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) + ((lanes[4] + lanes[5]) + (lanes[6] + lanes[7]))
    while i < n:
        total += value[i]
        i += 1
    return total


cdef void numpy_column_sums(const int32_t* indptr, const int32_t* cols, const double* similarity,
                            int32_t height, int32_t first_col, int32_t width,
                            int32_t* ends, int32_t* rows, double* values, double* sums) noexcept nogil:
    """`numpy_sum` down each column of one timestep, once sorted by column into `rows` and `values`."""
    cdef int32_t row, col, edge, start = 0
    for col in range(width + 1):
        ends[col] = 0
    for edge in range(indptr[0], indptr[height]):
        ends[cols[edge] - first_col + 1] += 1
    for col in range(width):
        ends[col + 1] += ends[col]
    for row in range(height):
        for edge in range(indptr[row], indptr[row + 1]):
            col = cols[edge] - first_col
            rows[ends[col]], values[ends[col]] = row, similarity[edge]
            ends[col] += 1
    for col in range(width):
        sums[col] = numpy_sum(rows + start, values + start, ends[col] - start, 0, height)
        start = ends[col]


def tally(const int32_t[::1] chosen, const double[::1] similarity, const int32_t[::1] pair_of,
          Py_ssize_t n_pairs, const double[::1] floors):
    """Count the matches by how many of the rising `floors` they reach.

    Returns the pairs that were ever matched, their (pairs, floors) number of matches at or above each
    floor, and the total similarity of all such matches.
    """
    cdef Py_ssize_t n_floors = floors.shape[0], row, at, pair, level, part
    cdef Py_ssize_t n_matches = 0, n_matched = 0
    cdef Scratch scratch = Scratch()
    cdef int32_t* slot_of = <int32_t*>scratch.zeros(n_pairs, sizeof(int32_t))
    cdef int32_t* matches = <int32_t*>scratch.room(chosen.shape[0], sizeof(int32_t))
    pairs = np.empty(min(n_pairs, chosen.shape[0]), dtype=np.int64)
    cdef int64_t[::1] pair_at = pairs
    with nogil:
        for row in range(chosen.shape[0]):
            # Writing first and counting after spares a branch that cannot be predicted.
            matches[n_matches] = chosen[row]
            n_matches += chosen[row] >= 0
        for at in range(n_matches):
            slot_of[pair_of[matches[at]]] = 1
        for pair in range(n_pairs):
            if slot_of[pair]:
                slot_of[pair], pair_at[n_matched] = n_matched, pair
                n_matched += 1
    counts, totals = np.zeros((n_matched, n_floors), dtype=np.int32), np.zeros(n_floors)
    cdef int32_t[:, ::1] count = counts
    cdef double[::1] total = totals
    cdef double value
    cdef int32_t level_at[BINS + 1]
    cdef double* next_floor = <double*>scratch.room(n_floors, sizeof(double))
    with nogil:
        for level in range(n_floors):
            # No value reaches NaN, so it ends every search.
            next_floor[level] = floors[level + 1] if level + 1 < n_floors else NAN
        level = 0
        for part in range(BINS + 1):
            level = level_at[part] = highest_reached(next_floor, level, part / <double>BINS)
        for at in range(n_matches):
            value = similarity[matches[at]]
            if value < floors[0]:
                continue
            level = highest_reached(next_floor, level_at[<int>min(value * BINS, <double>BINS)], value)
            count[slot_of[pair_of[matches[at]]], level] += 1
            total[level] += value
        for level in range(n_floors - 1, 0, -1):
            total[level - 1] += total[level]
        for pair in range(count.shape[0]):
            for level in range(n_floors - 1, 0, -1):
                count[pair, level - 1] += count[pair, level]
    return pairs[:n_matched].copy(), counts, totals


cdef inline Py_ssize_t highest_reached(const double* next_floor, Py_ssize_t level,
                                       double value) noexcept nogil:
    """Searching up from `level`."""
    while next_floor[level] <= value:
        level += 1
    return level


def sum_over_matches(const int32_t[:, ::1] tpa, const int64_t[:, :] gt_length,
                     const int64_t[:, :] pred_length):
    """For each alpha: the matches, and the sums of their association scores, recalls and precisions."""
    matches, sums = np.zeros(tpa.shape[1], dtype=np.int64), np.zeros((3, tpa.shape[1]))
    cdef int64_t[::1] tp = matches
    cdef double[:, ::1] total = sums
    cdef Py_ssize_t pair, level
    cdef double shared, true, predicted
    with nogil:
        for pair in range(tpa.shape[0]):
            true, predicted = gt_length[pair, 0], pred_length[pair, 0]
            for level in range(tpa.shape[1]):
                shared = tpa[pair, level]
                tp[level] += tpa[pair, level]
                total[0, level] += shared * (shared / (true + predicted - shared))
                total[1, level] += shared * (shared / true)
                total[2, level] += shared * (shared / predicted)
    return matches, sums[0], sums[1], sums[2]
