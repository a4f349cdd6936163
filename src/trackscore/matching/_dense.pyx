"""Assignment over a whole matrix, zeros included, breaking ties exactly as SciPy does.

The method is Crouse's shortest augmenting path (2016). The order of the scan and of each floating-point
operation decides between tied matchings, so neither may change. Rows are spread out one at a time,
which keeps memory linear in the non-zero entries.
"""

cimport cython
from libc.math cimport INFINITY


@cython.final
cdef class DenseSolver(Scratch):
    def __cinit__(self, Py_ssize_t side, Py_ssize_t entries):
        self.flipped.first = <int32_t*>self.zeros(side + 1, sizeof(int32_t))
        self.flipped.col = <int32_t*>self.zeros(entries, sizeof(int32_t))
        self.flipped.weight = <double*>self.zeros(entries, sizeof(double))
        self.cost = <double*>self.zeros(side, sizeof(double))
        self.row_dual = <double*>self.zeros(side, sizeof(double))
        self.col_dual = <double*>self.zeros(side, sizeof(double))
        self.distance = <double*>self.zeros(side, sizeof(double))
        self.col_of = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.row_of = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.reached_from = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.unvisited = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.visited = <int32_t*>self.zeros(side, sizeof(int32_t))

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
        cdef int32_t row, col, entry, slot
        self.flipped.n_rows, self.flipped.n_cols = problem.n_cols, problem.n_rows
        for col in range(problem.n_cols + 2):
            first[col] = 0
        for entry in range(problem.first[problem.n_rows]):
            first[problem.col[entry] + 2] += 1
        for col in range(problem.n_cols):
            first[col + 2] += first[col + 1]
        for row in range(problem.n_rows):
            for entry in range(problem.first[row], problem.first[row + 1]):
                slot = first[problem.col[entry] + 1]
                first[problem.col[entry] + 1] += 1
                self.flipped.col[slot] = row
                self.flipped.weight[slot] = problem.weight[entry]

    cdef void assign(self, const Problem* wide, int32_t root) noexcept nogil:
        """Give `root` a column, moving earlier rows along the cheapest path to a free one."""
        cdef double* cost = self.cost
        cdef double* distance = self.distance
        cdef double* col_dual = self.col_dual
        cdef int32_t* unvisited = self.unvisited
        cdef int32_t* row_of = self.row_of
        cdef int32_t left = wide.n_cols, n_visited = 0, row = root
        cdef int32_t col = 0, slot, nearest_slot, entry
        cdef double reach = 0, nearest, through, row_dual
        for slot in range(left):
            unvisited[slot] = left - 1 - slot
            distance[slot] = INFINITY

        while row >= 0:
            for entry in range(wide.first[row], wide.first[row + 1]):
                cost[wide.col[entry]] = -wide.weight[entry]
            nearest, nearest_slot, row_dual = INFINITY, 0, self.row_dual[row]
            for slot in range(left):
                col = unvisited[slot]
                through = reach + cost[col] - row_dual - col_dual[col]
                if through < distance[col]:
                    distance[col] = through
                    self.reached_from[col] = row
                if distance[col] < nearest or (distance[col] == nearest and row_of[col] < 0):
                    nearest, nearest_slot = distance[col], slot
            for entry in range(wide.first[row], wide.first[row + 1]):
                cost[wide.col[entry]] = 0
            reach, col = nearest, unvisited[nearest_slot]
            left -= 1
            unvisited[nearest_slot] = unvisited[left]
            self.visited[n_visited] = col
            n_visited += 1
            row = row_of[col]

        self.row_dual[root] += reach
        for slot in range(n_visited - 1):
            self.row_dual[row_of[self.visited[slot]]] += reach - distance[self.visited[slot]]
            col_dual[self.visited[slot]] -= reach - distance[self.visited[slot]]
        while col >= 0:
            row = self.reached_from[col]
            row_of[col] = row
            col, self.col_of[row] = self.col_of[row], col
