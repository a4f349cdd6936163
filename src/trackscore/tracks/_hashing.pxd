from libc.stdint cimport uint64_t


cdef inline uint64_t stirred(uint64_t value, uint64_t word) noexcept nogil:
    """Stored results hold digests that rest on this, so it must stay as it is."""
    value = (value ^ word) + 1
    value = (value ^ (value >> 32)) * 0x9E3779B97F4A7C15ULL
    return value ^ (value >> 29)
