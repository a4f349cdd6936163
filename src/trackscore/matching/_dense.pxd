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
    cdef int32_t* unvisited
    cdef int32_t* visited

    cdef const int32_t* solve(self, Problem* problem) noexcept nogil
    cdef void flip(self, const Problem* problem) noexcept nogil
    cdef void assign(self, const Problem* wide, int32_t root) noexcept nogil
