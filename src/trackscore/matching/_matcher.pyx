"""Match each timestep of a graph: sparsely, and densely where the best matching is not unique."""

import numpy as np

cimport cython
from libc.string cimport memset

# Even a subnormal weight changes the column that SciPy gives its row, and so how later ties fall.
cdef double LEAST_POSITIVE = np.finfo(np.float64).smallest_subnormal
# With more edges than this to a row, hardly any outweighs all its rivals together.
cdef int32_t CROWDED = 16
# By how much an edge must outweigh its rivals. Far above both the solver's tie and the totals' rounding.
cdef double MARGIN = 1e-6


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
                matcher.begin(step, &weight[matcher.first_edge(step)], floor)
                matcher.match(official_ties, &chosen[matcher.row_starts[step]])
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
                matcher.begin(step, &weight[matcher.first_edge(step)], 0)
            matcher.load_all()
            partner = matcher.dense.solve(&matcher.problem)
            for row in range(matcher.problem.n_rows):
                if partner[row] >= 0:
                    col_of_row[matcher.row_starts[step] + row] = matcher.col_starts[step] + partner[row]


@cython.final
cdef class Matcher(Scratch):
    def __cinit__(self, const int32_t[::1] row_starts, const int32_t[::1] col_starts,
                  const int32_t[::1] indptr, const int32_t[::1] cols):
        cdef int32_t side = max(most_rows(row_starts), most_rows(col_starts))
        cdef int32_t entries = most_edges(row_starts, indptr)
        self.row_starts, self.col_starts, self.indptr, self.cols = row_starts, col_starts, indptr, cols
        self.sparse = SparseSolver(side, entries)
        self.dense = DenseSolver(side, entries)
        self.most_edges = entries
        self.problem.first = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.problem.choice = <int32_t*>self.room(side, sizeof(int32_t))
        self.problem.col = <int32_t*>self.room(entries, sizeof(int32_t))
        self.problem.weight = <double*>self.room(entries, sizeof(double))
        # Entry -1 is edge -1, so that looking up a choice takes no branch.
        self.edge = <int32_t*>self.room(entries + 1, sizeof(int32_t))
        self.edge[0] = -1
        self.edge += 1
        self.open_rows = <int32_t*>self.room(side, sizeof(int32_t))
        self.col_taken = <char*>self.room(side, sizeof(char))
        self.row_total = <double*>self.room(side, sizeof(double))
        self.col_total = <double*>self.room(side, sizeof(double))

    @cython.boundscheck(False)
    cdef void begin(self, Py_ssize_t step, const double* weight, double floor) noexcept nogil:
        """Turn to a timestep, given its own edges' weights. Only positive ones >= floor can match."""
        self.current = Step(
            self.row_starts[step + 1] - self.row_starts[step],
            self.col_starts[step + 1] - self.col_starts[step],
            self.col_starts[step],
            &self.indptr[self.row_starts[step]],
            &self.cols[0],
            weight,
            max(floor, LEAST_POSITIVE),
        )

    cdef void match(self, bint official_ties, int32_t* chosen) noexcept nogil:
        """Write each row's edge, or -1, to `chosen`."""
        cdef int32_t n_edges = self.current.indptr[self.current.n_rows] - self.current.indptr[0]
        # Without official ties, the side that is searched from would decide between tied matchings.
        if official_ties and n_edges // CROWDED > self.current.n_rows:
            self.match_crowded(chosen)
            return
        self.choose_obvious(chosen)
        if not self.complete(official_ties, chosen):
            self.match_densely(chosen)

    cdef void choose_obvious(self, int32_t* chosen) noexcept nogil:
        """Choose each edge that outweighs all the others of its row and column together, and no other.

        It is in every matching near the best: one without it gains by dropping the two edges in its way.
        """
        cdef Step current = self.current
        cdef double* row_total = self.row_total
        cdef double* col_total = self.col_total
        cdef Py_ssize_t first_edge = current.indptr[0], row, col, edge, heaviest
        cdef double weight, most, total, others
        cdef bint is_obvious
        memset(col_total, 0, current.n_cols * sizeof(double))
        for row in range(current.n_rows):
            heaviest, most, total = -1, 0, 0
            for edge in range(current.indptr[row], current.indptr[row + 1]):
                weight = current.weight[edge - first_edge]
                weight = weight if weight >= current.floor else 0
                col_total[current.cols[edge] - current.first_col] += weight
                # Arithmetic spares a branch that cannot be predicted, here and below.
                heaviest += (weight > most) * (edge - heaviest)
                most, total = max(most, weight), total + weight
            chosen[row], row_total[row] = heaviest, total
        for row in range(current.n_rows):
            if chosen[row] >= 0:
                weight = current.weight[chosen[row] - first_edge]
                col = current.cols[chosen[row]] - current.first_col
                others = row_total[row] + col_total[col] - 2 * weight
                is_obvious = weight > others * (1 + MARGIN) + MARGIN
                chosen[row] = (chosen[row] + 1) * is_obvious - 1

    cdef bint complete(self, bint official_ties, int32_t* chosen) noexcept nogil:
        """Match the rows whose `chosen` is -1 with the columns that are left.

        False, with `chosen` untouched, if that has a column twice; or, with `official_ties`, if the best way
        is not the only one.
        """
        cdef Step current = self.current
        cdef Problem* problem = &self.problem
        cdef int32_t* open_rows = self.open_rows
        cdef char* col_taken = self.col_taken
        cdef int32_t n_open = 0, n_rows = 0, size = 0, row, at
        memset(col_taken, False, current.n_cols)
        for row in range(current.n_rows):
            if chosen[row] < 0:
                open_rows[n_open] = row
                n_open += current.indptr[row] < current.indptr[row + 1]
            elif col_taken[current.cols[chosen[row]] - current.first_col]:
                return False
            else:
                col_taken[current.cols[chosen[row]] - current.first_col] = True
        for at in range(n_open):
            size = self.load_row(open_rows[at], size)
            open_rows[n_rows], problem.first[n_rows + 1] = open_rows[at], size
            n_rows += size > problem.first[n_rows]
        problem.n_rows, problem.n_cols = n_rows, current.n_cols
        if n_rows:
            self.sparse.solve(problem)
            if official_ties and self.sparse.has_rival(problem):
                return False
        for at in range(n_rows):
            chosen[open_rows[at]] = self.edge[problem.choice[at]]
        return True

    cdef void match_densely(self, int32_t* chosen) noexcept nogil:
        self.load_all()
        self.dense.solve(&self.problem)
        self.write_all(chosen)

    cdef void match_crowded(self, int32_t* chosen) noexcept nogil:
        """Search from the shorter side, since a row that is left over tries to displace all the others."""
        cdef Problem* problem = &self.problem
        cdef Problem* wide = problem
        cdef int32_t row, col, entry
        self.load_all()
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
        self.write_all(chosen)

    cdef void load_all(self) noexcept nogil:
        """Make the whole timestep the problem."""
        cdef Problem* problem = &self.problem
        cdef int32_t row
        problem.n_rows, problem.n_cols = self.current.n_rows, self.current.n_cols
        memset(self.col_taken, False, problem.n_cols)
        for row in range(problem.n_rows):
            problem.first[row + 1] = self.load_row(row, problem.first[row])

    cdef inline int32_t load_row(self, int32_t row, Py_ssize_t size) noexcept nogil:
        """Add to the problem's `size` entries the row's edges to free columns. Returns the new size."""
        cdef Step current = self.current
        cdef Problem problem = self.problem
        cdef int32_t* edge_of = self.edge
        cdef const char* col_taken = self.col_taken
        cdef Py_ssize_t first_edge = current.indptr[0], edge
        cdef int32_t col
        cdef double weight
        for edge in range(current.indptr[row], current.indptr[row + 1]):
            # Writing first and counting after spares a branch that cannot be predicted.
            col, weight = current.cols[edge] - current.first_col, current.weight[edge - first_edge]
            problem.col[size], problem.weight[size], edge_of[size] = col, weight, edge
            size += (weight >= current.floor) & (not col_taken[col])
        return size

    cdef inline void write_all(self, int32_t* chosen) noexcept nogil:
        cdef int32_t row
        for row in range(self.problem.n_rows):
            chosen[row] = self.edge[self.problem.choice[row]]
