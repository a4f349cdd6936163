"""Compare a row with a later one, as if both showed one body. Rows are in the order of track and time."""

import numpy as np

from libc.math cimport exp, fabs, isnan, sqrt
from libc.stdint cimport int32_t, int64_t

cdef enum:
    KEPT = 3  # of the ends that a start may continue
    OVERLAP = 3  # a start may come less than so many timesteps before the end that it continues
    FARTHEST = 12  # in usual moves; the likelihood of a longer move is next to nothing


cdef struct Difference:
    double move  # in bodies
    double change  # of size, in logarithms; or of pose, in bodies
    double turn  # the change of velocity, in bodies for each timestep


cdef class Motion:
    cdef const double[::1] time
    cdef const int32_t[::1] first, last  # the rows at which each row's track starts and ends
    cdef const double[:, ::1] centre, drift, span, log_size
    cdef const int32_t[::1] step
    cdef const float[:, :, ::1] nodes  # from the centre
    cdef int64_t velocity_rows  # a velocity is the mean over so many steps
    cdef const double[::1] lags
    cdef const double[:, ::1] usual  # the move and the change at each lag

    def __init__(self, time, step, first, last, centre, drift, span, log_size, nodes, velocity_rows):
        self.velocity_rows = velocity_rows
        self.time, self.step, self.first, self.last = time, step, first, last
        self.centre, self.drift, self.span, self.log_size, self.nodes = centre, drift, span, log_size, nodes

    def differences(self, const int64_t[::1] earlier, const int64_t[::1] later):
        """(3, pairs) the move, the change and the turn."""
        found = np.empty((3, earlier.shape[0]))
        cdef double[:, ::1] out = found
        cdef Difference difference
        cdef Py_ssize_t at
        with nogil:
            for at in range(earlier.shape[0]):
                difference = self.compare(earlier[at], later[at])
                out[0, at], out[1, at], out[2, at] = difference.move, difference.change, difference.turn
        return found

    def expect(self, lags, usual):
        """Set what likelihoods are measured by. The last lag must exceed every interval."""
        self.lags, self.usual = lags, usual

    def likelihoods(self, const int64_t[::1] earlier, const int64_t[::1] later):
        found = np.empty(earlier.shape[0])
        cdef double[::1] out = found
        cdef Py_ssize_t at
        with nogil:
            for at in range(earlier.shape[0]):
                out[at] = self.likelihood(earlier[at], later[at])
        return found

    def predecessors(self, const int64_t[::1] starts, const int64_t[::1] ends, const int32_t[::1] label,
                     Py_ssize_t remembered):
        """For each start, the likeliest ends of other tracks that are still open, and their likelihoods.

        Both lists are rows in order of time. Only the latest ends are `remembered`, which bounds the work.
        The results are (starts, 3), likeliest first, and padded with -1 and 0.
        """
        chosen = np.full((starts.shape[0], KEPT), -1, dtype=np.int64)
        likelihoods = np.zeros((starts.shape[0], KEPT))
        cdef int64_t[:, ::1] best = chosen
        cdef double[:, ::1] best_likelihood = likelihoods
        cdef int64_t[::1] waiting = np.empty(ends.shape[0], dtype=np.int64)
        # For each that waits: its place with the camera's motion and without, and how far it may have gone.
        cdef double[:, ::1] reach = np.empty((ends.shape[0], 3))
        cdef Py_ssize_t at, slot, rank, kept, added = 0, count = 0
        cdef int64_t start, end
        cdef double now = 0, likelihood, x, steady_x, width
        with nogil:
            for at in range(starts.shape[0]):
                start = starts[at]
                if at == 0 or self.time[start] != now:
                    now = self.time[start]
                    while added < ends.shape[0] and self.time[ends[added]] < now + OVERLAP:
                        waiting[count] = ends[added]
                        count, added = count + 1, added + 1
                    kept = 0
                    for slot in range(count):
                        end = waiting[slot]
                        if end == self.last[end] or now <= self.time[end + 1]:
                            waiting[kept] = end
                            kept += 1
                    count = min(kept, remembered)
                    for slot in range(count):
                        end = waiting[slot] = waiting[kept - count + slot]
                        reach[slot, 0], reach[slot, 1] = self.centre[end, 0], self.steady(end, 0)
                        reach[slot, 2] = FARTHEST * self.usual_at(now - self.time[end], 0)
                x, steady_x = self.centre[start, 0], self.steady(start, 0)
                for slot in range(count):
                    width = reach[slot, 2] * self.span[start, 0]
                    if fabs(x - reach[slot, 0]) > width and fabs(steady_x - reach[slot, 1]) > width:
                        continue
                    end = waiting[slot]
                    if self.first[end] == self.first[start] or label[end] != label[start]:
                        continue
                    # A track that is still there has left no place to take, unless it is about to stop.
                    if self.time[end] >= now and end != self.last[end]:
                        if self.time[end + 1] - self.time[end] < 2:
                            continue
                    likelihood = self.likelihood(end, start)
                    rank = KEPT
                    while rank > 0 and likelihood > best_likelihood[at, rank - 1]:
                        rank -= 1
                        if rank + 1 < KEPT:
                            best[at, rank + 1] = best[at, rank]
                            best_likelihood[at, rank + 1] = best_likelihood[at, rank]
                    if rank < KEPT:
                        best[at, rank], best_likelihood[at, rank] = end, likelihood
        return chosen, likelihoods

    cdef double likelihood(self, int64_t earlier, int64_t later) noexcept nogil:
        """A density with heavy tails, in the move and the change. Long absences are rarer than short ones."""
        cdef double lag = max(fabs(self.time[later] - self.time[earlier]), 1.0)
        cdef double move = self.usual_at(lag, 0), change = self.usual_at(lag, 1)
        cdef Difference difference = self.compare(earlier, later)
        cdef double tail = 1 + (difference.move / move) * (difference.move / move) / 2
        return exp(-difference.change / change) / (tail * tail * sqrt(tail * lag) * move * move * change)

    cdef double usual_at(self, double lag, int what) noexcept nogil:
        cdef Py_ssize_t at = 1
        while at < self.lags.shape[0] - 1 and self.lags[at] < lag:
            at += 1
        cdef double share = max(lag - self.lags[at - 1], 0.0) / (self.lags[at] - self.lags[at - 1])
        return self.usual[at - 1, what] + share * (self.usual[at, what] - self.usual[at - 1, what])

    cdef Difference compare(self, int64_t earlier, int64_t later) noexcept nogil:
        cdef int64_t before = max(earlier - self.velocity_rows, <int64_t>self.first[earlier])
        cdef int64_t after = min(later + self.velocity_rows, <int64_t>self.last[later])
        cdef double lag = self.time[later] - self.time[earlier]
        cdef double time_in = max(self.time[earlier] - self.time[before], 1.0)
        cdef double time_out = max(self.time[after] - self.time[later], 1.0)
        cdef double plain = 0, foreseen = 0, turn = 0, span, velocity_in, velocity_out, part
        cdef double[3] shift = [0, 0, 0]
        cdef double change = self.pose_change(earlier, later, shift) if self.nodes.shape[1] else 0
        cdef Py_ssize_t axis
        for axis in range(self.log_size.shape[1]):
            change += fabs(self.log_size[later, axis] - self.log_size[earlier, axis])
        for axis in range(self.centre.shape[1]):
            span = (self.span[earlier, axis] + self.span[later, axis]) / 2
            velocity_in = (self.steady(earlier, axis) - self.steady(before, axis)) / time_in
            velocity_out = (self.steady(after, axis) - self.steady(later, axis)) / time_out
            part = (self.centre[later, axis] - self.centre[earlier, axis] + shift[axis]) / span
            plain += part * part
            part = self.steady(later, axis) - self.steady(earlier, axis) + shift[axis]
            part = (part - lag * (velocity_in + velocity_out) / 2) / span
            foreseen += part * part
            part = (velocity_out - velocity_in) / span
            turn += part * part
        # The body may have stood still or kept going, and gets the benefit of the doubt.
        return Difference(sqrt(min(plain, foreseen)), change, sqrt(turn))

    cdef double pose_change(self, int64_t earlier, int64_t later, double* shift) noexcept nogil:
        """Over the nodes that both show. `shift` is set to undo the pull of the others on the centres."""
        cdef Py_ssize_t node, axis, common = 0, dimensions = self.nodes.shape[2]
        cdef double total = 0, square, part
        for node in range(self.nodes.shape[1]):
            if self.in_both(earlier, later, node):
                common += 1
                for axis in range(dimensions):
                    shift[axis] += self.nodes[later, node, axis] - self.nodes[earlier, node, axis]
        if not common:
            return 0
        for axis in range(dimensions):
            shift[axis] /= common
        for node in range(self.nodes.shape[1]):
            if self.in_both(earlier, later, node):
                square = 0
                for axis in range(dimensions):
                    part = self.nodes[later, node, axis] - self.nodes[earlier, node, axis] - shift[axis]
                    square += part * part
                total += sqrt(square)
        return 4 * total / common / (self.span[earlier, 0] + self.span[later, 0])

    cdef inline bint in_both(self, int64_t earlier, int64_t later, Py_ssize_t node) noexcept nogil:
        cdef Py_ssize_t axis
        for axis in range(self.nodes.shape[2]):
            if isnan(self.nodes[earlier, node, axis]) or isnan(self.nodes[later, node, axis]):
                return False
        return True

    cdef inline double steady(self, int64_t row, Py_ssize_t axis) noexcept nogil:
        return self.centre[row, axis] - self.drift[self.step[row], axis]
