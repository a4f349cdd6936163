from libc.stdint cimport int32_t

from trackscore.matching._problem cimport Problem
from trackscore.matching._scratch cimport Scratch


cdef struct Candidate:
    double distance
    int32_t col


cdef class SparseSolver(Scratch):
    cdef double* price
    cdef double* distance
    cdef int32_t* owner
    cdef int32_t* via_row
    cdef int32_t* via_entry
    cdef int32_t* seen_by
    cdef int32_t* settled
    cdef Candidate* heap
    cdef int32_t* cursor
    cdef int32_t* trail
    cdef char* state

    cdef void solve(self, Problem* problem) noexcept nogil
    cdef bint has_rival(self, const Problem* problem) noexcept nogil
    cdef void augment(self, Problem* problem, int32_t root) noexcept nogil
    cdef bint finds_exchange(self, const Problem* problem, int32_t root, bint open_ended) noexcept nogil
