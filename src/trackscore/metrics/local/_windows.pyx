"""A window that slides over the timesteps, and the three pairings of tracks within it."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport qsort

from trackscore.matching._dense cimport DenseSolver
from trackscore.matching._problem cimport Problem
from trackscore.matching._scratch cimport Scratch
from trackscore.matching._sparse cimport SparseSolver

cdef enum:
    ABSENT, UNMATCHED, MATCHED

# The columns of the result, in the order of `SideSums` and `WindowSums`.
cdef enum:
    TRACKS, BOXES, UNDETECTED, DIVIDED, SHARED, OVERHANG, SIDE_SUMS

cdef enum:
    TRACK_TP, IDTP, MATCHED_TP, PAIR_SUMS


def slide(gt, pred, edge_starts, edge_pair, edge_matched, const int64_t[::1] first, const int64_t[::1] end,
          const double[::1] repeats, bint official_ties):
    """Sums over windows, of which window k holds timesteps first[k]:end[k] and counts repeats[k] times.

    Neither bound may fall. Returns the sums of the ground truth, of the predictions, and of the pairings.
    """
    cdef Window window = Window(Flank(gt), Flank(pred), edge_starts, edge_pair, edge_matched)
    cdef Py_ssize_t k, entered = 0, left = 0
    with nogil:
        for k in range(first.shape[0]):
            while entered < end[k]:
                window.move(entered, 1)
                entered += 1
            while left < first[k]:
                window.move(left, -1)
                left += 1
            window.score(repeats[k], official_ties)
    return np.asarray(window.gt.sums), np.asarray(window.pred.sums), np.asarray(window.sums)


@cython.final
cdef class Flank(Scratch):
    """One side's share of a window."""

    cdef const int32_t[::1] starts, track, of_pair, watch_starts, watched
    cdef const uint8_t[::1] matched
    cdef double[::1] sums
    cdef int32_t n_boxes, n_slots
    cdef bint in_order
    # By track. `state` is that of the timestep being moved.
    cdef uint8_t* state
    cdef int32_t* boxes
    cdef int32_t* matches
    cdef int32_t* slot  # from 1 among the tracks in the window, else 0
    # By slot.
    cdef int32_t* holder
    cdef int32_t* most  # matches with any one track
    cdef int32_t* kept  # matches with its partner
    # By pair: the frames in which our track is matched, to whichever, and theirs is present.
    cdef int32_t* matched_beside

    def __cinit__(self, side):
        cdef Py_ssize_t tracks = len(side.watch_starts)
        self.starts, self.track, self.matched = side.starts, side.track, side.matched.view(np.uint8)
        self.of_pair, self.watch_starts, self.watched = side.of_pair, side.watch_starts, side.watched
        self.sums = np.zeros(SIDE_SUMS)
        self.state = <uint8_t*>self.zeros(tracks, sizeof(uint8_t))
        self.boxes = <int32_t*>self.zeros(tracks, sizeof(int32_t))
        self.matches = <int32_t*>self.zeros(tracks, sizeof(int32_t))
        self.slot = <int32_t*>self.zeros(tracks, sizeof(int32_t))
        self.holder = <int32_t*>self.zeros(tracks, sizeof(int32_t))
        self.most = <int32_t*>self.zeros(tracks, sizeof(int32_t))
        self.kept = <int32_t*>self.zeros(tracks, sizeof(int32_t))
        self.matched_beside = <int32_t*>self.zeros(len(side.of_pair), sizeof(int32_t))

    cdef void move(self, Py_ssize_t step, int32_t sign) noexcept nogil:
        cdef int32_t row, track
        for row in range(self.starts[step], self.starts[step + 1]):
            track = self.track[row]
            self.state[track] = MATCHED if self.matched[row] else UNMATCHED
            if self.slot[track] == 0:
                self.n_slots += 1
                self.slot[track], self.holder[self.n_slots], self.in_order = self.n_slots, track, False
            self.boxes[track] += sign
            self.matches[track] += sign * self.matched[row]
            self.n_boxes += sign

    cdef void meet(self, Flank other, Py_ssize_t step, int32_t sign, int32_t* together) noexcept nogil:
        """Count this timestep for the pairs that we watch and whose two tracks are both in it."""
        cdef int32_t row, at, pair
        cdef uint8_t theirs
        for row in range(self.starts[step], self.starts[step + 1]):
            for at in range(self.watch_starts[self.track[row]], self.watch_starts[self.track[row] + 1]):
                pair = self.watched[at]
                theirs = other.state[other.of_pair[pair]]
                if theirs != ABSENT:
                    together[pair] += sign
                    self.matched_beside[pair] += sign * self.matched[row]
                    other.matched_beside[pair] += sign * (theirs == MATCHED)

    cdef void forget(self, Py_ssize_t step) noexcept nogil:
        cdef int32_t row
        for row in range(self.starts[step], self.starts[step + 1]):
            self.state[self.track[row]] = ABSENT

    cdef void seat(self) noexcept nogil:
        """Give slots to just the tracks with a box in the window, in order of id as the reference does."""
        cdef int32_t slot, track, taken = 0
        if not self.in_order:
            qsort(self.holder + 1, self.n_slots, sizeof(int32_t), rising)
        for slot in range(1, self.n_slots + 1):
            track = self.holder[slot]
            self.slot[track] = 0
            if self.boxes[track] > 0:
                taken += 1
                self.slot[track], self.holder[taken] = taken, track
                self.most[taken] = self.kept[taken] = 0
        self.n_slots, self.in_order = taken, True

    cdef int32_t note(self, int32_t pair, int32_t matches) noexcept nogil:
        """Note a pair's matches for our track, and give that track's row or column."""
        cdef int32_t slot = self.slot[self.of_pair[pair]]
        self.most[slot] = max(self.most[slot], matches)
        return slot - 1

    cdef inline int32_t boxes_of(self, int32_t pair) noexcept nogil:
        return self.boxes[self.of_pair[pair]]

    cdef inline int32_t matched_alone(self, int32_t pair) noexcept nogil:
        """The frames in which our track of the pair is matched, and theirs is absent."""
        return self.matches[self.of_pair[pair]] - self.matched_beside[pair]

    cdef inline int32_t unmatched_alone(self, int32_t pair, int32_t together) noexcept nogil:
        return self.boxes_of(pair) - together - self.matched_alone(pair)

    cdef void partner(self, Flank other, int32_t pair, int32_t matches, int32_t together,
                      double weight) noexcept nogil:
        """Charge our track of a chosen pair for the frames that its partner spends without it."""
        self.kept[self.slot[self.of_pair[pair]]] = matches
        self.sums[SHARED] += weight * other.matched_alone(pair) / self.boxes_of(pair)
        self.sums[OVERHANG] += weight * other.unmatched_alone(pair, together) / self.boxes_of(pair)

    cdef void settle(self, double repeats) noexcept nogil:
        """Charge each track for its own frames."""
        cdef int32_t slot, track
        cdef double undetected = 0, divided = 0, shared = 0, boxes
        for slot in range(1, self.n_slots + 1):
            track = self.holder[slot]
            boxes = self.boxes[track]
            undetected += (boxes - self.matches[track]) / boxes
            divided += (self.matches[track] - self.most[slot]) / boxes
            shared += (self.most[slot] - self.kept[slot]) / boxes
        self.sums[TRACKS] += repeats * self.n_slots
        self.sums[BOXES] += repeats * self.n_boxes
        self.sums[UNDETECTED] += repeats * undetected
        self.sums[DIVIDED] += repeats * divided
        self.sums[SHARED] += repeats * shared


@cython.final
cdef class Window(Scratch):
    cdef Flank gt, pred
    cdef const int32_t[::1] edge_starts, edge_pair
    cdef const uint8_t[::1] edge_matched
    cdef double[::1] sums
    cdef SparseSolver solver
    cdef DenseSolver dense
    cdef Problem problem
    cdef int32_t* pair_at  # behind each entry of the problem
    # By pair, counted in frames.
    cdef int32_t* overlaps
    cdef int32_t* matches
    cdef int32_t* together
    # The pairs with overlaps, in any order, and the place of each in that list.
    cdef int32_t* live
    cdef int32_t* place
    cdef int32_t n_live

    def __cinit__(self, Flank gt, Flank pred, edge_starts, edge_pair, edge_matched):
        cdef Py_ssize_t pairs = gt.of_pair.shape[0]
        cdef Py_ssize_t side = max(gt.watch_starts.shape[0], pred.watch_starts.shape[0])
        self.gt, self.pred, self.sums = gt, pred, np.zeros(PAIR_SUMS)
        self.edge_starts, self.edge_pair = edge_starts, edge_pair
        self.edge_matched = edge_matched.view(np.uint8)
        self.solver, self.dense = SparseSolver(side, pairs), DenseSolver(side, pairs)
        self.problem.first = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.problem.choice = <int32_t*>self.zeros(side, sizeof(int32_t))
        self.problem.col = <int32_t*>self.zeros(pairs, sizeof(int32_t))
        self.problem.weight = <double*>self.zeros(pairs, sizeof(double))
        self.pair_at = <int32_t*>self.zeros(pairs, sizeof(int32_t))
        self.overlaps = <int32_t*>self.zeros(pairs, sizeof(int32_t))
        self.matches = <int32_t*>self.zeros(pairs, sizeof(int32_t))
        self.together = <int32_t*>self.zeros(pairs, sizeof(int32_t))
        self.live = <int32_t*>self.zeros(pairs, sizeof(int32_t))
        self.place = <int32_t*>self.zeros(pairs, sizeof(int32_t))

    cdef void move(self, Py_ssize_t step, int32_t sign) noexcept nogil:
        """Take a timestep in (sign 1) or out (sign -1)."""
        cdef int32_t edge, pair, last
        self.gt.move(step, sign)
        self.pred.move(step, sign)
        self.gt.meet(self.pred, step, sign, self.together)
        self.pred.meet(self.gt, step, sign, self.together)
        self.gt.forget(step)
        self.pred.forget(step)
        for edge in range(self.edge_starts[step], self.edge_starts[step + 1]):
            pair = self.edge_pair[edge]
            if self.overlaps[pair] == 0:
                self.live[self.n_live], self.place[pair] = pair, self.n_live
                self.n_live += 1
            self.overlaps[pair] += sign
            self.matches[pair] += sign * self.edge_matched[edge]
            if self.overlaps[pair] == 0:
                self.n_live -= 1
                last = self.live[self.n_live]
                self.live[self.place[pair]] = last
                self.place[last] = self.place[pair]

    cdef void score(self, double repeats, bint official_ties) noexcept nogil:
        cdef int32_t entry
        self.lay_out()
        for entry in range(self.n_live):
            self.problem.weight[entry] = self.overlaps[self.pair_at[entry]]
        self.sums[IDTP] += repeats * self.heaviest()
        for entry in range(self.n_live):
            self.problem.weight[entry] /= self.either(self.pair_at[entry])
        self.sums[TRACK_TP] += repeats * self.heaviest()
        self.blame(repeats, official_ties)
        self.gt.settle(repeats)
        self.pred.settle(repeats)

    cdef void lay_out(self) noexcept nogil:
        """Make the live pairs the entries of the problem, by a counting sort on their rows."""
        cdef int32_t* first = self.problem.first
        cdef int32_t at, pair, row
        self.gt.seat()
        self.pred.seat()
        for row in range(self.gt.n_slots + 1):
            first[row] = 0
        for at in range(self.n_live):
            first[self.gt.slot[self.gt.of_pair[self.live[at]]] - 1] += 1
        for row in range(self.gt.n_slots):
            first[row + 1] += first[row]
        for at in range(self.n_live):
            pair = self.live[at]
            row = self.gt.note(pair, self.matches[pair])
            first[row] -= 1
            self.pair_at[first[row]] = pair
            self.problem.col[first[row]] = self.pred.note(pair, self.matches[pair])
        self.problem.n_rows, self.problem.n_cols = self.gt.n_slots, self.pred.n_slots

    cdef double heaviest(self) noexcept nogil:
        cdef double total = 0
        cdef int32_t row
        self.solver.solve(&self.problem)
        for row in range(self.problem.n_rows):
            if self.problem.choice[row] >= 0:
                total += self.problem.weight[self.problem.choice[row]]
        return total

    cdef void blame(self, double repeats, bint official_ties) noexcept nogil:
        """Pair the tracks on their frame-by-frame matches, and charge the partners."""
        cdef int32_t entry, row, pair
        cdef double accuracy
        for entry in range(self.n_live):
            self.problem.weight[entry] = self.matches[self.pair_at[entry]] / self.either(self.pair_at[entry])
        self.solver.solve(&self.problem)
        # Tied pairings can blame different causes, and localmot takes the one that SciPy gives.
        if official_ties and self.solver.has_rival(&self.problem):
            self.dense.solve(&self.problem)
        for row in range(self.problem.n_rows):
            if self.problem.choice[row] >= 0:
                pair = self.pair_at[self.problem.choice[row]]
                accuracy = repeats * (self.matches[pair] / self.either(pair))
                self.sums[MATCHED_TP] += accuracy
                self.gt.partner(self.pred, pair, self.matches[pair], self.together[pair], accuracy)
                self.pred.partner(self.gt, pair, self.matches[pair], self.together[pair], accuracy)

    cdef inline double either(self, int32_t pair) noexcept nogil:
        return self.gt.boxes_of(pair) + self.pred.boxes_of(pair) - self.together[pair]


cdef int rising(const void* first, const void* second) noexcept nogil:
    return (<const int32_t*>first)[0] - (<const int32_t*>second)[0]
