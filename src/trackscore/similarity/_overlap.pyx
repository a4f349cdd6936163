"""Find the boxes that overlap within each timestep, by sweep-and-prune, and their IoU."""

import numpy as np

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t

from trackscore.matching._scratch cimport Scratch


cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static inline int lowest_bit(unsigned long long word) {
        unsigned long bit; _BitScanForward64(&bit, word); return (int)bit;
    }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word) nogil


def overlaps(const double[:, ::1] gt, const int32_t[::1] gt_starts,
             const double[:, ::1] pred, const int32_t[::1] pred_starts, int64_t most):
    """CSR arrays (indptr, predicted row, IoU) for boxes given as corners, or None past `most` pairs."""
    cdef Sweep sweep = Sweep(gt, gt_starts, pred, pred_starts)
    indptr = np.zeros(gt.shape[0] + 1, dtype=np.int32)
    # Room for ordinary crowds. Denser input is counted first, so refusing it allocates nothing.
    cdef int64_t room = min(most, sweep.all_pairs, 12 * <int64_t>gt.shape[0])
    cols, ious = np.empty(room, dtype=np.int32), np.empty(room)
    cdef Py_ssize_t stopped = sweep.fill(0, indptr, cols, ious)
    if stopped < gt_starts.shape[0] - 1:
        done = indptr[gt_starts[stopped]]
        room = done + sweep.count(stopped, most - done)
        if room > most:
            return None
        cols.resize(room, refcheck=False)
        ious.resize(room, refcheck=False)
        sweep.fill(stopped, indptr, cols, ious)
    size = indptr[gt.shape[0]]
    return indptr, cols[:size], ious[:size]


cdef inline double iou(const double* a, const double* b) noexcept nogil:
    """For boxes that intersect. The order of operations and the epsilons are TrackEval's."""
    cdef double shared = (min(a[2], b[2]) - max(a[0], b[0])) * (min(a[3], b[3]) - max(a[1], b[1]))
    cdef double either = area(a) + area(b) - shared
    return shared / either if either > DBL_EPSILON else 0


cdef inline double area(const double* box) noexcept nogil:
    return (box[2] - box[0]) * (box[3] - box[1])


cdef inline bint has_extent(const double* box) noexcept nogil:
    return (box[2] > box[0]) & (area(box) > DBL_EPSILON)


@cython.final
cdef class Sweep(Scratch):
    """One timestep's predictions, counting-sorted into cells along an axis.

    A box can meet only a contiguous window of them: from the first that reaches its own first cell, to
    the last that starts in its last cell.
    """

    cdef const double[:, ::1] gt, pred
    cdef const int32_t[::1] gt_starts, pred_starts
    cdef int64_t all_pairs
    cdef int axis
    cdef int32_t n_cells
    cdef double origin, cells_per_unit
    cdef double* boxes  # four values a box, sorted
    cdef int32_t* place  # each sorted box's place in its timestep
    cdef int32_t* cell_of
    cdef int32_t* window_start
    cdef int32_t* window_end
    cdef int32_t* hits
    cdef uint64_t* marks

    def __cinit__(self, const double[:, ::1] gt, const int32_t[::1] gt_starts,
                  const double[:, ::1] pred, const int32_t[::1] pred_starts):
        cdef Py_ssize_t step
        cdef int64_t widest = 0, width
        self.gt, self.gt_starts, self.pred, self.pred_starts = gt, gt_starts, pred, pred_starts
        for step in range(gt_starts.shape[0] - 1):
            width = pred_starts[step + 1] - pred_starts[step]
            widest = max(widest, width)
            self.all_pairs += width * (gt_starts[step + 1] - gt_starts[step])
        self.boxes = <double*>self.zeros(4 * widest, sizeof(double))
        self.place = <int32_t*>self.zeros(widest, sizeof(int32_t))
        self.cell_of = <int32_t*>self.zeros(widest, sizeof(int32_t))
        self.window_start = <int32_t*>self.zeros(widest, sizeof(int32_t))
        self.window_end = <int32_t*>self.zeros(widest + 1, sizeof(int32_t))
        self.hits = <int32_t*>self.zeros(widest, sizeof(int32_t))
        self.marks = <uint64_t*>self.zeros(widest // 64, sizeof(uint64_t))

    cdef Py_ssize_t fill(self, Py_ssize_t start, int32_t[::1] indptr, int32_t[::1] cols, double[::1] ious):
        """Write the edges of the timesteps from `start` on. Returns the first that did not fit."""
        cdef Py_ssize_t step, n_steps = self.gt_starts.shape[0] - 1
        cdef int32_t size = indptr[self.gt_starts[start]], row, n_hits, hit, col
        with nogil:
            for step in range(start, n_steps):
                self.arrange(step)
                for row in range(self.gt_starts[step], self.gt_starts[step + 1]):
                    n_hits = self.probe(&self.gt[row, 0])
                    if size + n_hits > cols.shape[0]:
                        return step
                    if n_hits > 1:
                        self.order_hits(n_hits)
                    for hit in range(n_hits):
                        col = self.pred_starts[step] + self.hits[hit]
                        cols[size], ious[size] = col, iou(&self.gt[row, 0], &self.pred[col, 0])
                        size += ious[size] > 0
                    indptr[row + 1] = size
        return n_steps

    cdef int64_t count(self, Py_ssize_t start, int64_t most) noexcept:
        """The number of intersecting pairs from timestep `start` on, given up once it passes `most`."""
        cdef Py_ssize_t step, row
        cdef int64_t total = 0
        with nogil:
            for step in range(start, self.gt_starts.shape[0] - 1):
                self.arrange(step)
                for row in range(self.gt_starts[step], self.gt_starts[step + 1]):
                    total += self.probe(&self.gt[row, 0])
                    if total > most:
                        return total
        return total

    # An empty timestep's first box is never read, but may be out of bounds.
    @cython.boundscheck(False)
    cdef void arrange(self, Py_ssize_t step) noexcept nogil:
        cdef int32_t n = self.pred_starts[step + 1] - self.pred_starts[step], i, cell, slot, k
        cdef const double* boxes = &self.pred[self.pred_starts[step], 0]
        self.choose_cells(boxes, n)
        for cell in range(self.n_cells + 1):
            self.window_end[cell] = 0
        for i in range(n):
            self.cell_of[i] = self.cell(boxes[4 * i + self.axis]) if has_extent(&boxes[4 * i]) else -1
            self.window_end[self.cell_of[i] + 1] += self.cell_of[i] >= 0
        for cell in range(self.n_cells):
            self.window_end[cell + 1] += self.window_end[cell]
            self.window_start[cell] = n
        for i in range(n):
            if self.cell_of[i] < 0:
                continue
            slot = self.window_end[self.cell_of[i]]
            self.window_end[self.cell_of[i]] += 1
            self.place[slot] = i
            for k in range(4):
                self.boxes[4 * slot + k] = boxes[4 * i + k]
            cell = self.cell(boxes[4 * i + 2 + self.axis])
            self.window_start[cell] = min(self.window_start[cell], slot)
        for cell in range(self.n_cells - 2, -1, -1):
            self.window_start[cell] = min(self.window_start[cell], self.window_start[cell + 1])

    cdef inline void choose_cells(self, const double* boxes, int32_t n) noexcept nogil:
        """Cut the axis along which the boxes lie farthest apart, for their size, into n cells."""
        cdef double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY
        cdef double widths = 0, heights = 0, span
        cdef int32_t i
        for i in range(n):
            left, right = min(left, boxes[4 * i]), max(right, boxes[4 * i + 2])
            top, bottom = min(top, boxes[4 * i + 1]), max(bottom, boxes[4 * i + 3])
            widths += boxes[4 * i + 2] - boxes[4 * i]
            heights += boxes[4 * i + 3] - boxes[4 * i + 1]
        self.axis = (bottom - top) * widths > (right - left) * heights
        self.origin = top if self.axis else left
        span = bottom - top if self.axis else right - left
        self.n_cells = max(n, 1)
        self.cells_per_unit = n / span if span > 1e-100 else 0

    cdef inline int32_t cell(self, double position) noexcept nogil:
        """Never falls as the position rises, which is all that the windows rely on."""
        cdef double scaled = (position - self.origin) * self.cells_per_unit
        return <int32_t>min(scaled if scaled > 0 else 0, <double>(self.n_cells - 1))

    cdef inline int32_t probe(self, const double* box) noexcept nogil:
        """Put the places of the predictions that intersect `box` into `hits`, and count them."""
        cdef double left = box[0], top = box[1], right = box[2], bottom = box[3]
        cdef int32_t start = self.window_start[self.cell(box[self.axis])]
        cdef int32_t end = self.window_end[self.cell(box[2 + self.axis])]
        cdef int32_t n_hits = 0, slot
        cdef const double* other
        if not has_extent(box):
            return 0
        for slot in range(start, end):
            other = &self.boxes[4 * slot]
            self.hits[n_hits] = self.place[slot]
            n_hits += (other[0] < right) & (other[2] > left) & (other[1] < bottom) & (other[3] > top)
        return n_hits

    cdef inline void order_hits(self, int32_t n_hits) noexcept nogil:
        """Sort `hits` into file order through a bit set, which is linear even if all boxes overlap."""
        cdef int32_t i, word = self.hits[0] >> 6
        for i in range(n_hits):
            self.marks[self.hits[i] >> 6] |= <uint64_t>1 << (self.hits[i] & 63)
            word = min(word, self.hits[i] >> 6)
        for i in range(n_hits):
            while self.marks[word] == 0:
                word += 1
            self.hits[i] = 64 * word + lowest_bit(self.marks[word])
            self.marks[word] &= self.marks[word] - 1
