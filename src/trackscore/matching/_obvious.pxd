from libc.stdint cimport int32_t

from trackscore.matching._problem cimport Problem
from trackscore.matching._scratch cimport Scratch


cdef class ObviousMatches(Scratch):
    cdef Problem rest
    cdef int32_t* source  # the whole problem's entry behind each entry of the rest
    cdef double* row_total
    cdef double* col_total
    cdef char* col_taken

    cdef void settle(self, Problem* problem) noexcept nogil
    cdef void gather_rest(self, const Problem* problem) noexcept nogil
    cdef void adopt_rest(self, Problem* problem) noexcept nogil
