"""Working memory for a kernel, freed with its owner."""

from libc.stdlib cimport calloc, free, malloc


cdef class Scratch:
    cdef void* zeros(self, Py_ssize_t count, size_t item_size) except NULL:
        """Room for `count` items and one more, so that offsets and empty input need no special case."""
        return self.own(calloc(count + 1, item_size))

    cdef void* room(self, Py_ssize_t count, size_t item_size) except NULL:
        """As `zeros`, for what is written before it is read."""
        return self.own(malloc((count + 1) * item_size))

    cdef void* own(self, void* block) except NULL:
        if block == NULL or self.used == 32:
            free(block)
            raise MemoryError()
        self.blocks[self.used] = block
        self.used += 1
        return block

    def __dealloc__(self):
        cdef int i
        for i in range(self.used):
            free(self.blocks[i])
