"""Parse rows that hold only numbers, each to the nearest float, as Python's `float` does."""

import numpy as np

from libc.math cimport NAN, fma
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memchr


cdef enum:
    MOST_DIGITS = 19  # that 64 bits hold
    MOST_DECIMALS = 22  # 1e22 is the last power of ten that is a float

cdef uint64_t EXACT_IN_A_FLOAT = 1ULL << 53
cdef double POWERS[MOST_DECIMALS + 1]
POWERS[:] = [float(10 ** <object>power) for power in range(MOST_DECIMALS + 1)]


def parse(bytes content, Py_ssize_t start, char separator, Py_ssize_t width):
    """The (width, rows) numbers from `start` on, or None unless every line is such a row.

    Blank lines may follow the rows.
    """
    # The zero byte that ends every bytes object stops each scan.
    cdef const char* at = <const char*>content + start
    cdef const char* end = <const char*>content + len(content)
    while end > at and (end - 1)[0] in b"\r\n":
        end -= 1
    cdef Py_ssize_t n_rows = count_lines(at, end), row
    # A row takes two bytes for each number but the last.
    if n_rows * (2 * width - 1) > end - at:
        return None
    table = np.empty((width, n_rows))
    cdef double[:, ::1] cells = table
    with nogil:
        for row in range(n_rows):
            at = parse_row(at, end, separator, width, &cells[0, row], n_rows)
            if at == NULL:
                break
    return table if at == end else None


cdef Py_ssize_t count_lines(const char* at, const char* end) noexcept nogil:
    cdef Py_ssize_t count = 1
    at = <const char*>memchr(at, c"\n", end - at)
    while at != NULL:
        at = <const char*>memchr(at + 1, c"\n", end - at - 1)
        count += 1
    return count


cdef inline const char* parse_row(const char* at, const char* end, char separator, Py_ssize_t width,
                                  double* cells, Py_ssize_t stride) noexcept nogil:
    """Returns the start of the next row, or NULL."""
    cdef Py_ssize_t column
    for column in range(width):
        if column:
            if at[0] != separator:
                return NULL
            at += 1
            while at[0] == c" " and separator != c" ":
                at += 1
        at = parse_number(at, cells + column * stride)
        if at == NULL:
            return NULL
    if at == end:
        return at
    at += at[0] == c"\r"
    return at + 1 if at[0] == c"\n" else NULL


cdef inline const char* parse_number(const char* at, double* number) noexcept nogil:
    """Returns its end, or NULL if it is no number or needs more care. From 2^53 up, floats merge ids."""
    cdef bint is_negative = at[0] == c"-"
    cdef const char* first = at + is_negative
    cdef const char* point
    cdef uint64_t digits = 0
    cdef Py_ssize_t n_digits, decimals = 0
    cdef double value
    at = add_digits(first, &digits)
    n_digits = at - first
    if n_digits == 0:
        return NULL
    if at[0] == c".":
        point = at
        at = add_digits(point + 1, &digits)
        decimals = at - point - 1
        n_digits += decimals
    # Zeros in front take no bits.
    while n_digits > MOST_DIGITS and first[0] in b"0.":
        n_digits -= first[0] == c"0"
        first += 1
    if at[0] in b"eE":
        at = subtract_exponent(at + 1, &decimals)
    if n_digits > MOST_DIGITS or not -MOST_DECIMALS <= decimals <= MOST_DECIMALS:
        return NULL
    if decimals <= 0:
        value = <double>digits * POWERS[-decimals]
    elif digits < EXACT_IN_A_FLOAT:
        value = <int64_t>digits / POWERS[decimals]
    else:
        value = nearest_quotient(digits, POWERS[decimals])
    number[0] = -value if is_negative else value
    # NaN fails this too.
    return at if value < EXACT_IN_A_FLOAT else NULL


cdef inline const char* add_digits(const char* at, uint64_t* digits) noexcept nogil:
    cdef uint64_t total = digits[0]
    while <unsigned char>(at[0] - c"0") < 10:
        total = 10 * total + (at[0] - c"0")
        at += 1
    digits[0] = total
    return at


cdef const char* subtract_exponent(const char* at, Py_ssize_t* decimals) noexcept nogil:
    cdef const char* first = at + (at[0] in b"+-")
    cdef uint64_t exponent = 0
    cdef const char* end = add_digits(first, &exponent)
    if not 0 < end - first <= 3:
        return NULL
    decimals[0] += <Py_ssize_t>exponent if at[0] == c"-" else -<Py_ssize_t>exponent
    return end


cdef inline double nearest_quotient(uint64_t digits, double power) noexcept nogil:
    """For more digits than a float holds. NaN if it lies too near halfway between two floats to tell."""
    cdef double high = <double>digits, low = <int64_t>(digits - <uint64_t>high)
    cdef double quotient = high / power
    # A fused multiply-add gives a division's remainder exactly.
    cdef double rest = (fma(-quotient, power, high) + low) / power
    # `rest` is off by far less than a billionth, so the true quotient lies between these two.
    cdef double nearest = quotient + rest * (1 + 1e-9)
    return nearest if nearest == quotient + rest * (1 - 1e-9) else NAN
