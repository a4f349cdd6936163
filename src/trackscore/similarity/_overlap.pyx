"""Find the boxes that overlap within each timestep, and their IoU.

Predictions are held as sets of bits, so one machine word tests a true box against 64 of them, and the
candidates come out in order. They are measured in one flat loop, because the processor cannot predict
where a row's candidates end.
"""

import numpy as np

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from trackscore.matching._scratch cimport Scratch
from trackscore.tracks.geometry._boxes cimport BOTTOM, LEFT, RIGHT, SIDES, TOP, BoxArray, read_corners


cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static int lowest_bit(unsigned __int64 bits) {
        unsigned long at;
        _BitScanForward64(&at, bits);
        return (int)at;
    }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t bits) nogil

cdef enum:
    MOST_CELLS = 160  # along an axis; more would save few candidates, and take longer to fill
    BATCH = 512  # words, which then stay in the nearest cache
    MOST_SPARE = 10_000_000  # edges; room that is never touched still counts towards a limit on memory


# Up to 64 predictions that may overlap one true box.
cdef struct Word:
    uint64_t bits
    int32_t row
    int32_t first_col


# For each side of a box, equal cells along its axis. Those for right and bottom count from the far end.
cdef struct Cells:
    double origin[SIDES]
    double per_unit[SIDES]
    double first, last


def overlaps(gt, gt_starts, pred, pred_starts, int64_t most):
    """CSR arrays (indptr, predicted row, IoU) of the overlapping `Boxes`, or None past `most` pairs."""
    cdef Search search = Search(gt, gt_starts, pred, pred_starts)
    # Room for ordinary crowds. Longer or denser input is counted first, so refusing it allocates little.
    cdef int64_t room = min(most, search.all_pairs, 12 * <int64_t>search.gt_numbers.shape[0], MOST_SPARE)
    cols, ious = np.empty(room + 1, dtype=np.int32), np.empty(room + 1)
    if not search.fill(cols, ious):
        room = Search(gt, gt_starts, pred, pred_starts).count_candidates(most)
        if room > most:
            room = Search(gt, gt_starts, pred, pred_starts).count_edges(most)
        if room > most:
            return None
        so_far = cols[:search.size], ious[:search.size]
        cols, ious = np.empty(room + 1, dtype=np.int32), np.empty(room + 1)
        cols[:search.size], ious[:search.size] = so_far
        search.fill(cols, ious)
    if room - search.size > MOST_SPARE:
        cols.resize(search.size, refcheck=False)
        ious.resize(search.size, refcheck=False)
    return search.indptr(), cols[:search.size], ious[:search.size]


def count_overlaps(gt, gt_starts, pred, pred_starts, int64_t most):
    """How many pairs `overlaps` would find, without holding them. Given up once it passes `most`."""
    return Search(gt, gt_starts, pred, pred_starts).count_edges(most)


def widest_step(const int32_t[::1] gt_starts, const int32_t[::1] pred_starts):
    """The most rows that both sides have in one timestep."""
    cdef Py_ssize_t step
    cdef int32_t widest = 0, height, width
    for step in range(gt_starts.shape[0] - 1):
        height, width = gt_starts[step + 1] - gt_starts[step], pred_starts[step + 1] - pred_starts[step]
        widest = max(widest, min(height, width))
    return widest


cdef inline double area(const double* box) noexcept nogil:
    return (box[RIGHT] - box[LEFT]) * (box[BOTTOM] - box[TOP])


cdef inline bint has_extent(const double* box) noexcept nogil:
    return (box[RIGHT] > box[LEFT]) & (area(box) > DBL_EPSILON)


cdef inline bint intersect(const double* a, const double* b, double* iou) noexcept nogil:
    """For boxes with extent: whether their IoU is above 0. The arithmetic and the epsilon are TrackEval's."""
    cdef double width = min(a[RIGHT], b[RIGHT]) - max(a[LEFT], b[LEFT])
    cdef double height = min(a[BOTTOM], b[BOTTOM]) - max(a[TOP], b[TOP])
    cdef double either = area(a) + area(b) - width * height
    iou[0] = width * height / either
    # A sliver's area can round to nothing.
    return (width > 0) & (either > DBL_EPSILON) & (iou[0] > 0)


cdef inline Cells cells_over(const double* boxes, Py_ssize_t n, Py_ssize_t n_cells) noexcept nogil:
    cdef double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY
    cdef const double* box
    cdef Py_ssize_t i
    for i in range(n):
        box = boxes + SIDES * i
        left, top = min(left, box[LEFT]), min(top, box[TOP])
        right, bottom = max(right, box[RIGHT]), max(bottom, box[BOTTOM])
    cdef double across = n_cells / (right - left) if right - left > 1e-100 else 0
    cdef double down = n_cells / (bottom - top) if bottom - top > 1e-100 else 0
    cdef Cells cells
    cells.origin[:] = [left, top, right, bottom]
    cells.per_unit[:] = [across, down, -across, -down]
    cells.first, cells.last = 0, n_cells - 1
    return cells


cdef inline int32_t cell(const Cells* cells, int side, double position) noexcept nogil:
    """Never falls as the position moves away from the origin, which is all that the search relies on."""
    cdef double scaled = (position - cells.origin[side]) * cells.per_unit[side]
    return <int32_t>min(scaled if scaled > cells.first else cells.first, cells.last)


@cython.final
cdef class Grid(Scratch):
    """One timestep's predictions: for each cell and side, those whose side is in that cell or before it."""

    cdef Cells cells
    cdef Py_ssize_t n_words, first_col
    cdef uint64_t* sets  # (cells, SIDES, n_words)
    cdef double* corners  # (predictions, SIDES)

    def __cinit__(self, Py_ssize_t widest):
        self.sets = <uint64_t*>self.zeros(MOST_CELLS * SIDES * (widest // 64 + 1), sizeof(uint64_t))
        self.corners = <double*>self.zeros(SIDES * widest, sizeof(double))

    cdef void arrange(self, BoxArray pred, Py_ssize_t n, Py_ssize_t first_col,
                      Py_ssize_t n_probes) noexcept nogil:
        cdef Py_ssize_t n_cells = min(2 * n, 2 * n_probes, MOST_CELLS), n_words = (n + 63) // 64, word, i
        cdef double* boxes = self.corners
        for i in range(n):
            read_corners(pred, first_col + i, boxes + SIDES * i)
        cdef Cells cells = cells_over(boxes, n, n_cells)
        cdef uint64_t* sets = self.sets
        cdef int32_t at[64][SIDES]
        cdef uint64_t bit
        cdef uint64_t so_far[SIDES]
        cdef int side
        self.cells, self.n_words, self.first_col = cells, n_words, first_col
        memset(sets, 0, n_cells * SIDES * n_words * sizeof(uint64_t))
        for word in range(n_words):
            # A loop of its own, which the compiler turns into vector instructions.
            for i in range(min(64, n - 64 * word)):
                for side in range(SIDES):
                    at[i][side] = cell(&cells, side, boxes[SIDES * i + side])
            for i in range(min(64, n - 64 * word)):
                bit = <uint64_t>has_extent(boxes + SIDES * i) << i
                for side in range(SIDES):
                    sets[(SIDES * <Py_ssize_t>at[i][side] + side) * n_words + word] |= bit
            boxes += SIDES * min(64, n - 64 * word)
        for word in range(n_words):
            so_far[:] = [0, 0, 0, 0]
            for i in range(n_cells):
                for side in range(SIDES):
                    so_far[side] |= sets[SIDES * (i * n_words + word) + side]
                    sets[SIDES * (i * n_words + word) + side] = so_far[side]

    cdef inline const uint64_t* reaching(self, int side, double position) noexcept nogil:
        """The set of predictions whose given side may reach this position."""
        return self.sets + (SIDES * <Py_ssize_t>cell(&self.cells, side, position) + side) * self.n_words

    cdef inline Py_ssize_t probe(self, const double* box, int32_t row, Word* words) noexcept nogil:
        """Put the predictions that may overlap a true box into words that are not empty, and count those."""
        cdef const uint64_t* left = self.reaching(LEFT, box[RIGHT])
        cdef const uint64_t* top = self.reaching(TOP, box[BOTTOM])
        cdef const uint64_t* right = self.reaching(RIGHT, box[LEFT])
        cdef const uint64_t* bottom = self.reaching(BOTTOM, box[TOP])
        cdef Py_ssize_t first_col = self.first_col, size = 0, at
        cdef uint64_t bits
        for at in range(self.n_words if has_extent(box) else 0):
            bits = left[at] & top[at] & right[at] & bottom[at]
            # Writing first and counting after spares a branch that cannot be predicted.
            words[size] = Word(bits, row, <int32_t>(first_col + 64 * at))
            size += bits != 0
        return size


@cython.final
cdef class Search(Scratch):
    """One pass over the true boxes, a batch of candidates at a time."""

    cdef const double[:, ::1] gt_numbers, pred_numbers
    cdef BoxArray gt, pred
    cdef const int32_t[::1] gt_starts, pred_starts
    cdef int64_t all_pairs
    cdef Grid grid
    cdef Py_ssize_t step, row  # the next to be probed
    cdef Word* words
    cdef Py_ssize_t n_words, most_words  # in the batch that has yet to be measured, and in any
    cdef Py_ssize_t size  # edges so far
    cdef int32_t[::1] ends  # from 1, where each row's edges end; 0 for a row without candidates

    def __cinit__(self, gt, const int32_t[::1] gt_starts, pred, const int32_t[::1] pred_starts):
        cdef Py_ssize_t step, width, widest = 0
        self.gt_starts, self.pred_starts = gt_starts, pred_starts
        self.gt_numbers, self.gt.sized = gt.for_kernels()
        self.pred_numbers, self.pred.sized = pred.for_kernels()
        with cython.boundscheck(False):
            self.gt.numbers, self.pred.numbers = &self.gt_numbers[0, 0], &self.pred_numbers[0, 0]
        for step in range(gt_starts.shape[0] - 1):
            width = pred_starts[step + 1] - pred_starts[step]
            widest = max(widest, width)
            self.all_pairs += width * (gt_starts[step + 1] - gt_starts[step])
        self.grid, self.most_words = Grid(widest), BATCH + widest // 64 + 1
        self.words = <Word*>self.zeros(self.most_words, sizeof(Word))
        self.ends = np.zeros(self.gt_numbers.shape[0] + 1, dtype=np.int32)

    cdef bint fill(self, int32_t[::1] cols, double[::1] ious):
        """Write the remaining edges. False unless they fit with a place to spare; call again with more."""
        cdef Py_ssize_t size
        with nogil:
            while self.n_words or self.advance():
                size = self.measure(&cols[0], &ious[0], self.size, cols.shape[0])
                if size == cols.shape[0]:
                    return False
                self.size, self.n_words = size, 0
        return True

    cdef object indptr(self):
        cdef int32_t* ends = &self.ends[0]
        cdef int32_t end = 0
        cdef Py_ssize_t row
        with nogil:
            for row in range(self.ends.shape[0]):
                end = max(end, ends[row])
                ends[row] = end
        return self.ends.base

    cdef int64_t count_candidates(self, int64_t most):
        """At least the number of edges, and quickly found. Given up once it passes `most`."""
        cdef int64_t total = 0
        cdef Py_ssize_t at
        with nogil:
            while total <= most and self.advance():
                for at in range(self.n_words):
                    total += count_bits(self.words[at].bits)
        return total

    cdef int64_t count_edges(self, int64_t most) except -1:
        """Given up once it passes `most`."""
        cdef Py_ssize_t room = 64 * self.most_words
        cdef int32_t* cols = <int32_t*>self.zeros(room, sizeof(int32_t))
        cdef double* ious = <double*>self.zeros(room, sizeof(double))
        cdef int64_t total = 0
        with nogil:
            while total <= most and self.advance():
                total += self.measure(cols, ious, 0, room)
        return total

    cdef bint advance(self) noexcept nogil:
        """Find the next batch, and say whether there is one."""
        cdef Py_ssize_t n_words = 0, row = self.row, end, first_col, width
        cdef double box[SIDES]
        while n_words < BATCH and self.step < self.gt_starts.shape[0] - 1:
            end, first_col = self.gt_starts[self.step + 1], self.pred_starts[self.step]
            width = self.pred_starts[self.step + 1] - first_col
            row = max(row, self.gt_starts[self.step]) if width else end
            if row == self.gt_starts[self.step] < end:
                self.grid.arrange(self.pred, width, first_col, end - row)
            while row < end and n_words < BATCH:
                read_corners(self.gt, row, box)
                n_words += self.grid.probe(box, <int32_t>row, self.words + n_words)
                row += 1
            self.step += row == end
        self.row, self.n_words = row, n_words
        return n_words > 0

    cdef Py_ssize_t measure(self, int32_t* cols, double* ious, Py_ssize_t size,
                            Py_ssize_t room) noexcept nogil:
        """Add the batch's edges to `size` earlier ones, until `room` is full. Returns the new size."""
        cdef BoxArray gt = self.gt, pred = self.pred
        cdef double true_box[SIDES]
        cdef double pred_box[SIDES]
        cdef int32_t* ends = &self.ends[1]
        cdef const Word* word = self.words
        cdef const Word* end = word + self.n_words
        cdef uint64_t bits = word.bits, used_up
        cdef Py_ssize_t row, col
        while word < end and size < room:
            row, col = word.row, word.first_col + lowest_bit(bits)
            cols[size] = <int32_t>col
            read_corners(gt, row, true_box)
            read_corners(pred, col, pred_box)
            size += intersect(true_box, pred_box, ious + size)
            ends[row] = <int32_t>size
            # Drop the lowest bit, and after the last one take up the next word, without a branch.
            bits &= bits - 1
            used_up = bits == 0
            bits |= word[1].bits & (0 - used_up)
            word += used_up
        return size


cdef inline int count_bits(uint64_t bits) noexcept nogil:
    """Adds neighbours in fields of 2, 4 and 8 bits, and then the eight bytes."""
    bits -= (bits >> 1) & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + ((bits >> 2) & 0x3333333333333333ULL)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL
    return <int>((bits * 0x0101010101010101ULL) >> 56)
