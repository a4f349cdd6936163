from libc.stdint cimport int32_t

from trackscore.matching._problem cimport Problem
from trackscore.matching._scratch cimport Scratch


cdef class DenseSolver(Scratch):
    cdef Problem flipped
    cdef double* cost
    cdef double* row_dual
    cdef double* col_dual
    cdef double* distance
    cdef int32_t* col_of
    cdef int32_t* row_of
    cdef int32_t* reached_from
    # The order in which SciPy would scan the columns, and its inverse.
    cdef int32_t* col_at
    cdef int32_t* slot_of
    # The columns that the search keeps a distance for, the visited ones first.
    cdef int32_t* watched
    cdef char* is_watched
    cdef int32_t n_watched
    cdef int32_t first_free
    # The cheapest way, so far, to a free column through a zero.
    cdef double zero_distance
    cdef int32_t zero_row

    cdef const int32_t* solve(self, Problem* problem) noexcept nogil
    cdef void flip(self, const Problem* problem) noexcept nogil
    cdef void assign(self, const Problem* wide, int32_t root) noexcept nogil
    cdef void watch(self, int32_t col) noexcept nogil
    cdef int32_t nearest_from(self, const Problem* wide, int32_t row, double reach,
                              int32_t n_visited) noexcept nogil
    cdef bint wins_tie(self, int32_t col, int32_t other) noexcept nogil
    cdef void strike_out(self, int32_t col, int32_t last_slot) noexcept nogil
    cdef void end_search(self, int32_t n_cols, int32_t n_visited) noexcept nogil
