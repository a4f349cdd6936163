"""Settle the matches that need no search, and leave the solver a much smaller problem.

An entry that outweighs all the others of its row and column together is in every matching near the best:
one without it gains by dropping the two entries in its way. The loops here run over entries, not over rows
and then their entries, because the processor cannot predict where a row ends.
"""

cimport cython

# By how much an entry must outweigh the others. Far above both the solver's tie and the totals' rounding.
cdef double MARGIN = 1e-6


@cython.final
cdef class ObviousMatches(Scratch):
    def __cinit__(self, Py_ssize_t side, Py_ssize_t entries):
        self.rest.first = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.rest.choice = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.rest.col = <int32_t*>self.zeros(entries, sizeof(int32_t))
        self.rest.weight = <double*>self.zeros(entries, sizeof(double))
        self.source = <int32_t*>self.zeros(entries, sizeof(int32_t))
        self.row_total = <double*>self.zeros(side, sizeof(double))
        self.col_total = <double*>self.zeros(side, sizeof(double))
        self.col_taken = <char*>self.zeros(side, sizeof(char))

    cdef void settle(self, Problem* problem) noexcept nogil:
        """Make the obvious choices, and put what is still open into `rest`."""
        cdef const int32_t* cols = problem.col
        cdef const double* weights = problem.weight
        cdef int32_t* choice = problem.choice
        cdef const int32_t* row_of = problem.row
        cdef double* row_total = self.row_total
        cdef double* col_total = self.col_total
        cdef char* col_taken = self.col_taken
        cdef Py_ssize_t n_entries = problem.first[problem.n_rows], row, col, entry
        cdef double weight, others, margin = MARGIN
        cdef bint obvious
        for col in range(problem.n_cols):
            col_total[col], col_taken[col] = 0, False
        for row in range(problem.n_rows):
            row_total[row], choice[row] = 0, -1
        for entry in range(n_entries):
            row, col, weight = row_of[entry], cols[entry], weights[entry]
            row_total[row] += weight
            col_total[col] += weight
        for entry in range(n_entries):
            row, col, weight = row_of[entry], cols[entry], weights[entry]
            others = row_total[row] + col_total[col] - 2 * weight
            obvious = weight > others * (1 + margin) + margin
            # At most one entry of a row is obvious.
            choice[row] += obvious * <int32_t>(entry + 1)
            col_taken[col] |= obvious
        self.gather_rest(problem)

    cdef void gather_rest(self, const Problem* problem) noexcept nogil:
        """The entries whose row and column are both free. Rows without any are left out."""
        cdef const int32_t* choice = problem.choice
        cdef const int32_t* row_of = problem.row
        cdef const int32_t* cols = problem.col
        cdef const char* col_taken = self.col_taken
        cdef int32_t* source = self.source
        cdef int32_t size = 0, n_rows = 0, last_row = -1, entry, slot
        for entry in range(problem.first[problem.n_rows]):
            source[size] = entry
            size += (choice[row_of[entry]] < 0) & (not col_taken[cols[entry]])
        for slot in range(size):
            entry = self.source[slot]
            n_rows += problem.row[entry] != last_row
            last_row = problem.row[entry]
            self.rest.first[n_rows] = slot + 1
            self.rest.col[slot], self.rest.weight[slot] = problem.col[entry], problem.weight[entry]
        self.rest.n_rows, self.rest.n_cols = n_rows, problem.n_cols

    cdef void adopt_rest(self, Problem* problem) noexcept nogil:
        """Add the choices that a solver made in `rest`."""
        cdef int32_t row, entry
        for row in range(self.rest.n_rows):
            if self.rest.choice[row] >= 0:
                entry = self.source[self.rest.choice[row]]
                problem.choice[problem.row[entry]] = entry
