from libc.stdint cimport int32_t

from trackscore.matching._dense cimport DenseSolver
from trackscore.matching._obvious cimport ObviousMatches
from trackscore.matching._problem cimport Problem
from trackscore.matching._scratch cimport Scratch
from trackscore.matching._sparse cimport SparseSolver


cdef class Matcher(Scratch):
    cdef const int32_t[::1] row_starts, col_starts, indptr, cols
    cdef ObviousMatches obvious
    cdef SparseSolver sparse
    cdef DenseSolver dense
    cdef Problem problem
    cdef bint has_favourites  # whether the caller has made most rows' choices obvious
    cdef int32_t* edge  # the graph's edge behind each entry of the problem
    cdef int32_t* kept_before  # for each edge of the timestep, how many earlier ones became entries

    cdef Py_ssize_t first_edge(self, Py_ssize_t step) noexcept nogil
    cdef void load(self, Py_ssize_t step, const double* weight, double floor) noexcept nogil
    cdef void solve(self, bint official_ties, int32_t* chosen) noexcept nogil
    cdef void solve_crowded(self) noexcept nogil
