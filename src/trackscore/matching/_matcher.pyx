"""Match each timestep of a graph: sparsely, and densely where the best matching is not unique."""

import numpy as np

cimport cython
from libc.string cimport memset

# Even a subnormal weight changes the column that SciPy gives its row, and so how later ties fall.
cdef double LEAST_POSITIVE = np.finfo(np.float64).smallest_subnormal
# With more entries than this to a row, hardly any outweighs all its rivals together.
cdef int32_t CROWDED = 16


def match_steps(row_starts, col_starts, indptr, cols, const double[::1] weight, double floor,
                bint official_ties):
    """Each row's edge in the heaviest matching of its timestep among weights >= floor, or -1."""
    cdef Matcher matcher = Matcher(row_starts, col_starts, indptr, cols)
    result = np.empty(len(indptr) - 1, dtype=np.int32)
    cdef int32_t[::1] chosen = result
    cdef Py_ssize_t step
    with nogil:
        for step in range(matcher.row_starts.shape[0] - 1):
            # The start of an empty range is never read, but is out of bounds.
            with cython.boundscheck(False):
                matcher.load(step, &weight[matcher.first_edge(step)], floor)
                matcher.solve(official_ties, &chosen[matcher.row_starts[step]])
    return result


def assign_steps(row_starts, col_starts, indptr, cols, const double[::1] weight, const int32_t[::1] steps,
                 int32_t[::1] col_of_row):
    """For the rows of these timesteps, write the column that SciPy assigns, even at a weight of 0."""
    cdef Matcher matcher = Matcher(row_starts, col_starts, indptr, cols)
    cdef Py_ssize_t at
    cdef int32_t step, row
    cdef const int32_t* partner
    with nogil:
        for at in range(steps.shape[0]):
            step = steps[at]
            with cython.boundscheck(False):
                matcher.load(step, &weight[matcher.first_edge(step)], 0)
            partner = matcher.dense.solve(&matcher.problem)
            for row in range(matcher.problem.n_rows):
                if partner[row] >= 0:
                    col_of_row[matcher.row_starts[step] + row] = matcher.col_starts[step] + partner[row]


@cython.final
cdef class Matcher(Scratch):
    def __cinit__(self, const int32_t[::1] row_starts, const int32_t[::1] col_starts,
                  const int32_t[::1] indptr, const int32_t[::1] cols):
        cdef Py_ssize_t step
        cdef int32_t side = 0, entries = 0
        self.row_starts, self.col_starts, self.indptr, self.cols = row_starts, col_starts, indptr, cols
        for step in range(row_starts.shape[0] - 1):
            side = max(side, row_starts[step + 1] - row_starts[step], col_starts[step + 1] - col_starts[step])
            entries = max(entries, indptr[row_starts[step + 1]] - indptr[row_starts[step]])
        self.obvious = ObviousMatches(side, entries)
        self.sparse = SparseSolver(side, entries)
        self.dense = DenseSolver(side, entries)
        self.problem.first = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.problem.choice = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.problem.row = <int32_t*>self.zeros(entries, sizeof(int32_t))
        self.problem.col = <int32_t*>self.zeros(entries, sizeof(int32_t))
        self.problem.weight = <double*>self.zeros(entries, sizeof(double))
        # Entry -1 is edge -1, so that looking up a choice takes no branch.
        self.edge = <int32_t*>self.zeros(entries + 1, sizeof(int32_t))
        self.edge[0] = -1
        self.edge += 1
        self.kept_before = <int32_t*>self.zeros(entries, sizeof(int32_t))

    cdef Py_ssize_t first_edge(self, Py_ssize_t step) noexcept nogil:
        return self.indptr[self.row_starts[step]]

    @cython.boundscheck(False)
    cdef void load(self, Py_ssize_t step, const double* weight, double floor) noexcept nogil:
        """Make one timestep's edges of positive weight >= floor the problem, given its own weights."""
        cdef Problem* problem = &self.problem
        cdef const int32_t* indptr = &self.indptr[self.row_starts[step]]
        cdef const int32_t* cols = &self.cols[0]
        cdef int32_t* entry_row = problem.row
        cdef int32_t* entry_col = problem.col
        cdef double* entry_weight = problem.weight
        cdef int32_t* entry_edge = self.edge
        cdef int32_t* kept_before = self.kept_before
        cdef int32_t first_col = self.col_starts[step], row
        cdef Py_ssize_t first_edge = indptr[0], size = 0, edge, entry
        cdef double value
        floor = max(floor, LEAST_POSITIVE)
        problem.n_rows = self.row_starts[step + 1] - self.row_starts[step]
        problem.n_cols = self.col_starts[step + 1] - first_col
        for edge in range(first_edge, indptr[problem.n_rows]):
            # Writing first and counting after spares a branch that cannot be predicted.
            value = weight[edge - first_edge]
            entry_col[size], entry_weight[size], entry_edge[size] = cols[edge] - first_col, value, edge
            size += value >= floor
            kept_before[edge - first_edge + 1] = size
        memset(entry_row, 0, size * sizeof(int32_t))
        for row in range(problem.n_rows):
            problem.first[row + 1] = kept_before[indptr[row + 1] - first_edge]
            entry_row[problem.first[row]] = row
        # Only each row's first entry is marked so far.
        row = 0
        for entry in range(size):
            row = max(row, entry_row[entry])
            entry_row[entry] = row

    cdef void solve(self, bint official_ties, int32_t* chosen) noexcept nogil:
        """Write the edge of each row of the current problem, or -1, to `chosen`."""
        cdef Problem* problem = &self.problem
        cdef Problem* rest = &self.obvious.rest
        cdef int32_t row
        cdef bint is_crowded = problem.first[problem.n_rows] // CROWDED > problem.n_rows
        # Without official ties, the side that is searched from would decide between tied matchings.
        if is_crowded and official_ties and not self.has_favourites:
            self.solve_crowded()
        else:
            self.obvious.settle(problem)
            if rest.n_rows:
                self.sparse.solve(rest)
                self.obvious.adopt_rest(problem)
                if official_ties and self.sparse.has_rival(rest):
                    self.dense.solve(problem)
        for row in range(problem.n_rows):
            chosen[row] = self.edge[problem.choice[row]]

    cdef void solve_crowded(self) noexcept nogil:
        """Search from the shorter side, since a row that is left over tries to displace all the others."""
        cdef Problem* problem = &self.problem
        cdef Problem* wide = problem
        cdef int32_t row, col, entry
        if problem.n_rows > problem.n_cols:
            self.dense.flip(problem)
            wide = &self.dense.flipped
        self.sparse.solve(wide)
        if self.sparse.has_rival(wide):
            self.dense.solve(problem)
        elif wide != problem:
            for row in range(problem.n_rows):
                col, entry = self.sparse.owner[row], problem.first[row]
                while col >= 0 and problem.col[entry] != col:
                    entry += 1
                problem.choice[row] = entry if col >= 0 else -1
