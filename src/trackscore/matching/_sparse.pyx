"""Maximum-weight matching that looks only at non-zero entries, and a test of whether it is the only one.

Columns carry prices, and every row holds the entry of greatest profit (weight less price), or nothing
where no entry pays. Free columns cost 0. Those conditions prove the matching optimal.
"""

cimport cython

# Another matching this close to the best counts as tied with it.
cdef double TIE = 1e-9

cdef enum:
    UNSEEN, ON_TRAIL, CLEARED


@cython.final
cdef class SparseSolver(Scratch):
    def __cinit__(self, Py_ssize_t side, Py_ssize_t entries):
        self.price = <double*>self.zeros(side, sizeof(double))
        self.distance = <double*>self.zeros(side, sizeof(double))
        self.owner = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.via_row = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.via_entry = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.seen_by = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.settled = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.heap = <Candidate*>self.zeros(entries, sizeof(Candidate))
        self.cursor = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.trail = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.state = <char*>self.zeros(side, sizeof(char))

    cdef void solve(self, Problem* problem) noexcept nogil:
        cdef int32_t row, col, entry, best
        cdef double profit, best_profit
        for col in range(problem.n_cols):
            self.price[col] = 0
            self.owner[col] = self.seen_by[col] = -1
        for row in range(problem.n_rows):
            best, best_profit = -1, 0
            for entry in range(problem.first[row], problem.first[row + 1]):
                profit = problem.weight[entry] - self.price[problem.col[entry]]
                best = entry if profit > best_profit else best
                best_profit = profit if profit > best_profit else best_profit
            problem.choice[row] = -1
            if best < 0:
                continue
            if self.owner[problem.col[best]] < 0:
                self.owner[problem.col[best]] = row
                problem.choice[row] = best
            else:
                self.augment(problem, row)

    cdef void augment(self, Problem* problem, int32_t root) noexcept nogil:
        """Dijkstra from `root` to the cheapest way out: a free column, or a row that gives up its own."""
        cdef int32_t row = root, exit_row = root, exit_entry = -1
        cdef int32_t n_settled = 0, heap_size = 0, col, entry, held
        cdef double base = 0, exit_distance = 0, through
        cdef Candidate nearest
        while row >= 0:
            if base < exit_distance:
                exit_distance, exit_row, exit_entry = base, row, -1
            for entry in range(problem.first[row], problem.first[row + 1]):
                col = problem.col[entry]
                through = base + self.price[col] - problem.weight[entry]
                if through >= exit_distance:
                    continue
                if self.owner[col] < 0:
                    exit_distance, exit_row, exit_entry = through, row, entry
                elif self.seen_by[col] != root or (self.via_row[col] >= 0 and through < self.distance[col]):
                    self.seen_by[col], self.distance[col] = root, through
                    self.via_row[col], self.via_entry[col] = row, entry
                    push(self.heap, heap_size, Candidate(through, col))
                    heap_size += 1
            row = -1
            while row < 0 and heap_size > 0 and self.heap[0].distance < exit_distance:
                heap_size -= 1
                nearest = pop(self.heap, heap_size)
                col = nearest.col
                if self.via_row[col] >= 0:
                    # The complement marks a column as settled, so that rounding cannot reopen it.
                    self.via_row[col] = ~self.via_row[col]
                    self.settled[n_settled] = col
                    n_settled += 1
                    row = self.owner[col]
                    base = nearest.distance + problem.weight[problem.choice[row]] - self.price[col]

        for entry in range(n_settled):
            col = self.settled[entry]
            self.price[col] += exit_distance - self.distance[col]
        row, entry = exit_row, exit_entry
        while True:
            held, problem.choice[row] = problem.choice[row], entry
            if entry >= 0:
                self.owner[problem.col[entry]] = row
            if row == root:
                return
            col = problem.col[held]
            row, entry = ~self.via_row[col], self.via_entry[col]

    cdef bint has_rival(self, const Problem* problem) noexcept nogil:
        """Whether another matching may lie within TIE of the one just found. It never misses one.

        A rival differs by chains of rows, each moving at almost no loss to the next one's column. A chain
        is a cycle, or it starts at a row whose column may go unsold and ends at a free column or at none.
        """
        cdef int32_t row, held
        cdef bint may_leave
        cdef int sweep
        for row in range(problem.n_rows):
            self.state[row] = UNSEEN
        for sweep in range(2):
            for row in range(problem.n_rows):
                if self.state[row] != UNSEEN or problem.first[row] == problem.first[row + 1]:
                    continue
                held = problem.choice[row]
                may_leave = held < 0 or self.price[problem.col[held]] <= TIE
                # Open chains go first: a row cleared of cycles alone may still end one.
                if (may_leave or sweep == 1) and self.finds_exchange(problem, row, may_leave):
                    return True
        return False

    cdef bint finds_exchange(self, const Problem* problem, int32_t root, bint open_ended) noexcept nogil:
        """Depth-first search from `root` along moves that lose at most TIE."""
        cdef int32_t depth = 0, row, entry, held, holder
        cdef double profit
        self.trail[0], self.cursor[root], self.state[root] = root, problem.first[root], ON_TRAIL
        while depth >= 0:
            row = self.trail[depth]
            held = problem.choice[row]
            profit = 0 if held < 0 else problem.weight[held] - self.price[problem.col[held]]
            if open_ended and held >= 0 and profit <= TIE:
                return True
            for entry in range(self.cursor[row], problem.first[row + 1]):
                if (problem.weight[entry] - self.price[problem.col[entry]] < profit - TIE) | (entry == held):
                    continue
                holder = self.owner[problem.col[entry]]
                if holder < 0:
                    if open_ended:
                        return True
                elif self.state[holder] == ON_TRAIL:
                    return True
                elif self.state[holder] == UNSEEN:
                    self.cursor[row] = entry + 1
                    depth += 1
                    self.trail[depth] = holder
                    self.cursor[holder], self.state[holder] = problem.first[holder], ON_TRAIL
                    break
            else:
                self.state[row] = CLEARED
                depth -= 1
        return False


cdef inline void push(Candidate* heap, int32_t slot, Candidate item) noexcept nogil:
    while slot > 0 and heap[(slot - 1) >> 1].distance > item.distance:
        heap[slot] = heap[(slot - 1) >> 1]
        slot = (slot - 1) >> 1
    heap[slot] = item


cdef inline Candidate pop(Candidate* heap, int32_t size_after) noexcept nogil:
    cdef Candidate top = heap[0], item = heap[size_after]
    cdef int32_t slot = 0, child = 1
    while child < size_after:
        if child + 1 < size_after and heap[child + 1].distance < heap[child].distance:
            child += 1
        if heap[child].distance >= item.distance:
            break
        heap[slot] = heap[child]
        slot, child = child, 2 * child + 1
    heap[slot] = item
    return top
