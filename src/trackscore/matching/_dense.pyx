"""Assignment over a whole matrix, zeros included, breaking ties exactly as SciPy does.

The method is Crouse's shortest augmenting path (2016). The order of the scan and of each floating-point
operation decides between tied matchings, so neither may change.

SciPy scans every column at every step. Here a search watches only those that could be the nearest, so that
time follows the non-zero entries. Through zeros alone all free columns are equally near, and the last in the
scan wins; a taken column is no nearer than they are, unless rounding has left its dual above 0.
"""

cimport cython
from libc.math cimport INFINITY


@cython.final
cdef class DenseSolver(Scratch):
    def __cinit__(self, Py_ssize_t side, Py_ssize_t entries):
        self.flipped.first = <int32_t*>self.zeros(side + 1, sizeof(int32_t))
        self.flipped.choice = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.flipped.col = <int32_t*>self.zeros(entries, sizeof(int32_t))
        self.flipped.weight = <double*>self.zeros(entries, sizeof(double))
        self.cost = <double*>self.zeros(side, sizeof(double))
        self.row_dual = <double*>self.zeros(side, sizeof(double))
        self.col_dual = <double*>self.zeros(side, sizeof(double))
        self.distance = <double*>self.zeros(side, sizeof(double))
        self.col_of = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.row_of = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.reached_from = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.col_at = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.slot_of = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.watched = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.is_watched = <char*>self.zeros(side, sizeof(char))

    cdef const int32_t* solve(self, Problem* problem) noexcept nogil:
        """Returns each row's column or -1, whether or not there is an entry between them."""
        cdef const Problem* wide = problem
        cdef int32_t* partner = self.col_of
        cdef int32_t row, col, entry
        if problem.n_rows > problem.n_cols:
            self.flip(problem)
            wide = &self.flipped
            partner = self.row_of
        for col in range(wide.n_cols):
            self.row_dual[col] = self.col_dual[col] = 0
            self.row_of[col] = self.col_of[col] = -1
            self.col_at[col] = self.slot_of[col] = wide.n_cols - 1 - col
            self.is_watched[col] = False
        self.n_watched = self.first_free = 0
        for row in range(wide.n_rows):
            self.assign(wide, row)
        for row in range(problem.n_rows):
            problem.choice[row] = -1
            for entry in range(problem.first[row], problem.first[row + 1]):
                if problem.col[entry] == partner[row]:
                    problem.choice[row] = entry
        return partner

    cdef void flip(self, const Problem* problem) noexcept nogil:
        """Put the transpose into `flipped`."""
        cdef int32_t* first = self.flipped.first
        cdef int32_t* rows = self.flipped.col
        cdef double* flipped_weight = self.flipped.weight
        cdef const int32_t* cols = problem.col
        cdef const double* weight = problem.weight
        cdef Py_ssize_t col, entry, slot
        cdef int32_t row
        self.flipped.n_rows, self.flipped.n_cols = problem.n_cols, problem.n_rows
        for col in range(problem.n_cols + 2):
            first[col] = 0
        for entry in range(problem.first[problem.n_rows]):
            first[cols[entry] + 2] += 1
        for col in range(problem.n_cols):
            first[col + 2] += first[col + 1]
        for row in range(problem.n_rows):
            for entry in range(problem.first[row], problem.first[row + 1]):
                col = cols[entry]
                slot = first[col + 1]
                first[col + 1] += 1
                rows[slot], flipped_weight[slot] = row, weight[entry]

    cdef void assign(self, const Problem* wide, int32_t root) noexcept nogil:
        """Give `root` a column, moving earlier rows along the cheapest path to a free one."""
        cdef int32_t* visited = self.watched
        cdef int32_t n_visited = 0, row = root, col = 0, at
        cdef double reach = 0, gain
        self.zero_distance = INFINITY
        while self.row_of[self.first_free] >= 0:
            self.first_free += 1
        self.watch(self.first_free)
        while row >= 0:
            at = self.nearest_from(wide, row, reach, n_visited)
            col = self.watched[at]
            self.watched[at], visited[n_visited] = self.watched[n_visited], col
            n_visited += 1
            reach, row = self.distance[col], self.row_of[col]
            if row >= 0:
                self.strike_out(col, wide.n_cols - n_visited)

        self.row_dual[root] += reach
        for at in range(n_visited - 1):
            gain = reach - self.distance[visited[at]]
            self.row_dual[self.row_of[visited[at]]] += gain
            self.col_dual[visited[at]] -= gain
        while col >= 0:
            row = self.reached_from[col]
            self.row_of[col] = row
            col, self.col_of[row] = self.col_of[row], col
        self.end_search(wide.n_cols, n_visited)

    cdef inline void watch(self, int32_t col) noexcept nogil:
        if not self.is_watched[col]:
            self.is_watched[col], self.watched[self.n_watched] = True, col
            self.n_watched += 1
            self.distance[col] = self.zero_distance - self.col_dual[col]
            self.reached_from[col] = self.zero_row

    cdef inline int32_t nearest_from(self, const Problem* wide, int32_t row, double reach,
                                     int32_t n_visited) noexcept nogil:
        """Try the paths through a row. Returns the place in `watched` of the nearest unvisited column."""
        cdef double* cost = self.cost
        cdef double* distance = self.distance
        cdef double row_dual = self.row_dual[row], nearest = INFINITY, through
        cdef int32_t best = n_visited, entry, at, col
        for entry in range(wide.first[row], wide.first[row + 1]):
            self.watch(wide.col[entry])
            cost[wide.col[entry]] = -wide.weight[entry]
        if reach - row_dual < self.zero_distance:
            self.zero_distance, self.zero_row = reach - row_dual, row
        for at in range(n_visited, self.n_watched):
            col = self.watched[at]
            through = reach + cost[col] - row_dual - self.col_dual[col]
            if through < distance[col]:
                distance[col], self.reached_from[col] = through, row
            if distance[col] < nearest or distance[col] == nearest and self.wins_tie(col, self.watched[best]):
                nearest, best = distance[col], at
        for entry in range(wide.first[row], wide.first[row + 1]):
            cost[wide.col[entry]] = 0
        return best

    cdef inline bint wins_tie(self, int32_t col, int32_t other) noexcept nogil:
        """Of equally near columns SciPy takes the last free one in its scan, or else the first."""
        if self.row_of[col] < 0:
            return self.row_of[other] >= 0 or self.slot_of[col] > self.slot_of[other]
        return self.row_of[other] >= 0 and self.slot_of[col] < self.slot_of[other]

    cdef inline void strike_out(self, int32_t col, int32_t last_slot) noexcept nogil:
        """Take a column out of the scan. The last one fills its slot, so another free one may now be last."""
        cdef int32_t moved = self.col_at[last_slot], slot = last_slot - 1
        self.col_at[self.slot_of[col]], self.slot_of[moved] = moved, self.slot_of[col]
        if self.row_of[moved] < 0:
            while self.row_of[self.col_at[slot]] >= 0:
                slot -= 1
            self.watch(self.col_at[slot])

    cdef inline void end_search(self, int32_t n_cols, int32_t n_visited) noexcept nogil:
        """Put the scan back in order, and go on watching only the columns whose dual is above 0."""
        cdef int32_t n_kept = 0, at, col
        # Only visited columns have left their slots, and as many from the end of the scan, where 0 stands.
        for at in range(n_visited):
            col = self.watched[at]
            self.slot_of[col], self.col_at[n_cols - 1 - col] = n_cols - 1 - col, col
            self.slot_of[at], self.col_at[n_cols - 1 - at] = n_cols - 1 - at, at
        for at in range(self.n_watched):
            col = self.watched[at]
            self.is_watched[col] = self.col_dual[col] > 0
            self.distance[col], self.watched[n_kept] = INFINITY, col
            n_kept += self.is_watched[col]
        self.n_watched = n_kept
