cimport cython
from libc.stdint cimport int32_t

from trackscore.matching._dense cimport DenseSolver
from trackscore.matching._problem cimport Problem
from trackscore.matching._scratch cimport Scratch
from trackscore.matching._sparse cimport SparseSolver


# The timestep that is being matched.
cdef struct Step:
    int32_t n_rows, n_cols, first_col
    const int32_t* indptr  # from its first row on
    const int32_t* cols  # of the whole graph
    const double* weight  # from its first edge on
    double floor


cdef inline int32_t most_rows(const int32_t[::1] starts) noexcept:
    """In one timestep."""
    cdef Py_ssize_t step
    cdef int32_t most = 0
    for step in range(starts.shape[0] - 1):
        most = max(most, starts[step + 1] - starts[step])
    return most


cdef inline int32_t most_edges(const int32_t[::1] row_starts, const int32_t[::1] indptr) noexcept:
    """In one timestep."""
    cdef Py_ssize_t step
    cdef int32_t most = 0
    for step in range(row_starts.shape[0] - 1):
        most = max(most, indptr[row_starts[step + 1]] - indptr[row_starts[step]])
    return most


@cython.final
cdef class Matcher(Scratch):
    cdef const int32_t[::1] row_starts, col_starts, indptr, cols
    cdef Py_ssize_t most_edges  # in one timestep
    cdef SparseSolver sparse
    cdef DenseSolver dense
    cdef Step current
    cdef Problem problem  # all of the timestep, or what is left of it
    cdef int32_t* edge  # the graph's edge behind each entry of the problem
    cdef int32_t* open_rows  # the timestep's row behind each row of what is left
    cdef char* col_taken
    cdef double* row_total
    cdef double* col_total

    cdef void begin(self, Py_ssize_t step, const double* weight, double floor) noexcept nogil
    cdef void match(self, bint official_ties, int32_t* chosen) noexcept nogil
    cdef void choose_obvious(self, int32_t* chosen) noexcept nogil
    cdef bint complete(self, bint official_ties, int32_t* chosen) noexcept nogil
    cdef void match_densely(self, int32_t* chosen) noexcept nogil
    cdef void match_crowded(self, int32_t* chosen) noexcept nogil
    cdef void load_all(self) noexcept nogil
    cdef inline int32_t load_row(self, int32_t row, Py_ssize_t size) noexcept nogil
    cdef inline void write_all(self, int32_t* chosen) noexcept nogil

    cdef inline Py_ssize_t first_edge(self, Py_ssize_t step) noexcept nogil:
        return self.indptr[self.row_starts[step]]

    cdef inline bint has_both_sides(self, Py_ssize_t step) noexcept nogil:
        return (
            self.row_starts[step] < self.row_starts[step + 1]
            and self.col_starts[step] < self.col_starts[step + 1]
        )

    cdef inline int32_t edge_between(self, int32_t row, int32_t col) noexcept nogil:
        """Or -1. It relies on each row's edges being in the order of their columns."""
        cdef int32_t edge = self.indptr[row], n_left = self.indptr[row + 1] - edge, half
        while n_left > 1:
            half = n_left >> 1
            edge += half if self.cols[edge + half] <= col else 0
            n_left -= half
        return edge if n_left and self.cols[edge] == col else -1
