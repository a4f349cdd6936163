"""Working memory for a kernel, freed with its owner."""

from libc.stdlib cimport calloc, free


cdef class Scratch:
    cdef void* zeros(self, Py_ssize_t count, size_t item_size) except NULL:
        """Room for `count` items and one more, so that offsets and empty input need no special case."""
        cdef void* block = calloc(count + 1, item_size) if self.used < 32 else NULL
        if block == NULL:
            raise MemoryError()
        self.blocks[self.used] = block
        self.used += 1
        return block

    def __dealloc__(self):
        cdef int i
        for i in range(self.used):
            free(self.blocks[i])
