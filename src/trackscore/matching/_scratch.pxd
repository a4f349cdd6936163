cdef class Scratch:
    cdef void* blocks[32]
    cdef int used

    cdef void* zeros(self, Py_ssize_t count, size_t item_size) except NULL
    cdef void* room(self, Py_ssize_t count, size_t item_size) except NULL
    cdef void* own(self, void* block) except NULL
