from libc.stdint cimport int32_t


# One assignment problem: the positive weights of an (n_rows, n_cols) matrix, in CSR form.
cdef struct Problem:
    int32_t n_rows
    int32_t n_cols
    int32_t* first  # n_rows + 1 offsets into col and weight
    int32_t* col
    double* weight
    int32_t* choice  # the answer: each row's entry, or -1
