"""The pass through time in which each object keeps its last partner, and only the others are assigned."""

import numpy as np

from libc.stdint cimport int32_t, uint8_t

from trackscore.matching._dense cimport DenseSolver
from trackscore.matching._problem cimport Problem


def cheapest(costs):
    """The column that SciPy gives each row of a matrix of finite costs, or -1. The matrix is not empty."""
    n_rows, n_cols = costs.shape
    cdef double[::1] weight = np.negative(costs, dtype=np.float64).ravel()
    cdef int32_t[::1] first = np.arange(n_rows + 1, dtype=np.int32) * n_cols
    cdef int32_t[::1] col = np.tile(np.arange(n_cols, dtype=np.int32), n_rows)
    entry = np.empty(n_rows, dtype=np.int32)
    cdef int32_t[::1] choice = entry
    cdef Problem problem = Problem(n_rows, n_cols, &first[0], &col[0], &weight[0], &choice[0])
    cdef DenseSolver solver = DenseSolver(max(n_rows, n_cols), costs.size if n_rows > n_cols else 0)
    with nogil:
        solver.solve(&problem)
    return np.where(entry < 0, -1, entry % n_cols)


def follow(gt, pred, const int32_t[::1] indptr, const int32_t[::1] pred_row, const double[::1] distance,
           solve, bint solve_always):
    """For each ground-truth row: its edge or -1, and if it was assigned afresh, that and its last partner."""
    cdef const int32_t[::1] gt_starts = gt.starts, pred_starts = pred.starts
    cdef const int32_t[::1] gt_track = gt.track, pred_track = pred.track
    results = (
        np.full(len(gt), -1, dtype=np.int32),
        np.zeros(len(gt), dtype=np.bool_),
        np.full(len(gt), -1, dtype=np.int32),
    )
    cdef int32_t[::1] chosen = results[0], previous = results[2]
    cdef uint8_t[::1] assigned = results[1].view(np.uint8)
    cdef int32_t[::1] partner = np.full(len(gt.lengths), -1, dtype=np.int32)
    # A track may have several rows in a timestep. They form a queue, and only its head can be kept.
    cdef int32_t[::1] head = np.full(len(pred.lengths), -1, dtype=np.int32)
    cdef int32_t[::1] behind = np.empty(len(pred), dtype=np.int32)
    cdef uint8_t[::1] taken = np.zeros(len(pred), dtype=np.uint8)
    cdef uint8_t[::1] wanted = np.zeros(len(pred), dtype=np.uint8)
    cdef double[:, ::1] costs
    cdef Py_ssize_t step
    cdef int32_t first_row, end_row, first_col, end_col, row, col, edge, track
    cdef bint contested

    with nogil:
        for step in range(gt_starts.shape[0] - 1):
            first_row, end_row = gt_starts[step], gt_starts[step + 1]
            first_col, end_col = pred_starts[step], pred_starts[step + 1]
            if first_row == end_row or first_col == end_col:
                continue
            for col in range(end_col - 1, first_col - 1, -1):
                behind[col] = head[pred_track[col]]
                head[pred_track[col]] = col
            for row in range(first_row, end_row):
                track = partner[gt_track[row]]
                if track < 0:
                    continue
                col = head[track]
                for edge in range(indptr[row], indptr[row + 1]):
                    if pred_row[edge] == col:
                        chosen[row], taken[col], head[track] = edge, True, behind[col]
            for col in range(first_col, end_col):
                head[pred_track[col]] = -1

            # If no two of the remaining pairs share a row or a column, the best matching is all of them.
            contested = solve_always
            for row in range(first_row, end_row):
                if chosen[row] >= 0:
                    continue
                for edge in range(indptr[row], indptr[row + 1]):
                    col = pred_row[edge]
                    if not taken[col]:
                        contested = contested or assigned[row] or wanted[col]
                        chosen[row], assigned[row], wanted[col] = edge, True, True

            if contested:
                with gil:
                    # The kept rows and columns stay in the matrix, since its shape decides between ties.
                    matrix = np.full((end_row - first_row, end_col - first_col), np.nan)
                    costs = matrix
                    for row in range(first_row, end_row):
                        if not assigned[row]:
                            continue
                        chosen[row], assigned[row] = -1, False
                        for edge in range(indptr[row], indptr[row + 1]):
                            if not taken[pred_row[edge]]:
                                costs[row - first_row, pred_row[edge] - first_col] = distance[edge]
                    rows, cols = solve(step, matrix)
                    allowed = np.isfinite(matrix[rows, cols])
                    for row, col in zip(rows[allowed] % matrix.shape[0], cols[allowed] % matrix.shape[1]):
                        row += first_row
                        for edge in range(indptr[row], indptr[row + 1]):
                            if pred_row[edge] == first_col + col:
                                chosen[row], assigned[row] = edge, True

            for row in range(first_row, end_row):
                if assigned[row]:
                    previous[row] = partner[gt_track[row]]
                    partner[gt_track[row]] = pred_track[pred_row[chosen[row]]]
    return results
