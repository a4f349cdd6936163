"""Find the boxes that overlap within each timestep, by sweep-and-prune, and their IoU."""

import numpy as np

cimport cython
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from trackscore.matching._scratch cimport Scratch


cdef struct Hit:
    int32_t place  # of the true box in its timestep
    int32_t col


def overlaps(const double[:, ::1] gt, const int32_t[::1] gt_starts,
             const double[:, ::1] pred, const int32_t[::1] pred_starts, int64_t most):
    """CSR arrays (indptr, predicted row, IoU) of the intersecting corners, or None past `most` pairs."""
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
    """One timestep's true boxes, counting-sorted into cells along an axis.

    A prediction can meet only a contiguous window of them: from the first that reaches its own first cell,
    to the last that starts in its last cell.
    """

    cdef const double[:, ::1] gt, pred
    cdef const int32_t[::1] gt_starts, pred_starts
    cdef int64_t all_pairs, most_pairs  # in all timesteps, and in one
    cdef int32_t tallest  # the most true boxes in a timestep
    cdef int axis
    cdef int32_t n_cells
    cdef double origin, cells_per_unit
    cdef double* boxes  # four values a box, sorted
    cdef int32_t* place  # each sorted box's place in its timestep
    cdef int32_t* cell_of
    cdef int32_t* window_start
    cdef int32_t* window_end
    cdef int32_t* next_edge  # of each true box

    def __cinit__(self, const double[:, ::1] gt, const int32_t[::1] gt_starts,
                  const double[:, ::1] pred, const int32_t[::1] pred_starts):
        cdef Py_ssize_t step
        cdef int32_t height
        cdef int64_t pairs
        self.gt, self.gt_starts, self.pred, self.pred_starts = gt, gt_starts, pred, pred_starts
        for step in range(gt_starts.shape[0] - 1):
            height = gt_starts[step + 1] - gt_starts[step]
            pairs = <int64_t>height * (pred_starts[step + 1] - pred_starts[step])
            self.tallest, self.most_pairs = max(self.tallest, height), max(self.most_pairs, pairs)
            self.all_pairs += pairs
        self.boxes = <double*>self.zeros(4 * self.tallest, sizeof(double))
        self.place = <int32_t*>self.zeros(self.tallest, sizeof(int32_t))
        self.cell_of = <int32_t*>self.zeros(self.tallest, sizeof(int32_t))
        self.window_start = <int32_t*>self.zeros(self.tallest, sizeof(int32_t))
        self.window_end = <int32_t*>self.zeros(self.tallest + 1, sizeof(int32_t))
        self.next_edge = <int32_t*>self.zeros(self.tallest, sizeof(int32_t))

    cdef Py_ssize_t fill(self, Py_ssize_t start, int32_t[::1] indptr, int32_t[::1] cols, double[::1] ious):
        """Write the edges of the timesteps from `start` on. Returns the first that did not fit."""
        cdef Py_ssize_t step, n_steps = self.gt_starts.shape[0] - 1
        cdef Hit* hits = self.room_for_hits(min(self.most_pairs, cols.shape[0]))
        cdef int32_t first_row, row, col, edge, n_hits, hit
        with nogil:
            for step in range(start, n_steps):
                self.arrange(step)
                first_row, n_hits = self.gt_starts[step], 0
                for col in range(self.pred_starts[step], self.pred_starts[step + 1]):
                    n_hits += self.probe(col, hits + n_hits)
                    if indptr[first_row] + n_hits > cols.shape[0]:
                        return step
                # The hits came in order of prediction, so a counting sort leaves each row's in that order.
                for hit in range(n_hits):
                    indptr[first_row + hits[hit].place + 1] += 1
                for row in range(first_row, self.gt_starts[step + 1]):
                    self.next_edge[row - first_row] = indptr[row]
                    indptr[row + 1] += indptr[row]
                for hit in range(n_hits):
                    row, col = hits[hit].place, hits[hit].col
                    edge = self.next_edge[row]
                    self.next_edge[row] += 1
                    cols[edge], ious[edge] = col, iou(&self.gt[first_row + row, 0], &self.pred[col, 0])
        return n_steps

    cdef int64_t count(self, Py_ssize_t start, int64_t most) except -1:
        """The number of intersecting pairs from timestep `start` on, given up once it passes `most`."""
        cdef Hit* hits = self.room_for_hits(0)
        cdef Py_ssize_t step
        cdef int32_t col
        cdef int64_t total = 0
        with nogil:
            for step in range(start, self.gt_starts.shape[0] - 1):
                self.arrange(step)
                for col in range(self.pred_starts[step], self.pred_starts[step + 1]):
                    total += self.probe(col, hits)
                    if total > most:
                        return total
        return total

    cdef Hit* room_for_hits(self, Py_ssize_t kept) except NULL:
        """For so many, and for those of one more probe."""
        return <Hit*>self.zeros(kept + self.tallest, sizeof(Hit))

    # An empty timestep's first box is never read, but may be out of bounds.
    @cython.boundscheck(False)
    cdef void arrange(self, Py_ssize_t step) noexcept nogil:
        cdef int32_t n = self.gt_starts[step + 1] - self.gt_starts[step], i, cell, slot, k
        cdef const double* boxes = &self.gt[self.gt_starts[step], 0]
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

    cdef inline int32_t probe(self, int32_t col, Hit* hits) noexcept nogil:
        """Put the true boxes that intersect a prediction into `hits`, and count them."""
        cdef const double* box = &self.pred[col, 0]
        cdef double left = box[0], top = box[1], right = box[2], bottom = box[3]
        cdef int32_t start = self.window_start[self.cell(box[self.axis])]
        cdef int32_t end = self.window_end[self.cell(box[2 + self.axis])]
        cdef int32_t n_hits = 0, slot
        cdef const double* other
        if not has_extent(box):
            return 0
        for slot in range(start, end):
            other = &self.boxes[4 * slot]
            hits[n_hits] = Hit(self.place[slot], col)
            n_hits += (other[0] < right) & (other[2] > left) & (other[1] < bottom) & (other[3] > top)
        return n_hits
