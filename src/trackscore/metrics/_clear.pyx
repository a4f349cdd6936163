"""CLEAR's pass through time: each timestep's matching favours the pairs of the one before."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from trackscore.matching._matcher cimport Matcher
from trackscore.matching._scratch cimport Scratch

cdef double CONTINUITY_BONUS = 1000


def follow(graph, resets, double floor):
    """Match with continuity. A new video starts at each timestep of `resets`.

    Returns, for each ground-truth row, its edge or -1, the track it switched from or -1, and whether it
    resumes after a break; then each object's number of matches, and the matches' total similarity.
    """
    cdef Follower follower = Follower(graph, floor)
    cdef Matcher matcher = follower.matcher
    cdef Py_ssize_t n_rows = follower.gt_track.shape[0], n_steps = matcher.row_starts.shape[0] - 1, step
    results = (
        np.empty(n_rows, np.int32),
        np.empty(n_rows, np.int32),
        np.zeros(n_rows, np.bool_),
        np.zeros(len(graph.gt.lengths), np.int32),
    )
    cdef int32_t[::1] chosen = results[0], switched_from = results[1], n_matches = results[3]
    cdef uint8_t[::1] resumed = results[2]
    cdef uint8_t* starts_video = <uint8_t*>follower.zeros(n_steps, sizeof(uint8_t))
    cdef int32_t* last_track = follower.last_track
    cdef int64_t* last_tick = follower.last_tick
    cdef int64_t video_start = follower.tick
    cdef int32_t row, obj, track
    cdef double total = 0, step_total
    for step in resets:
        if not 0 <= step < n_steps:
            raise IndexError(step)
        starts_video[step] = True
    with nogil:
        for row in range(n_rows):
            chosen[row] = switched_from[row] = -1
        for step in range(n_steps):
            if starts_video[step]:
                follower.tick += 1
                video_start = follower.tick
            if not matcher.has_both_sides(step):
                continue
            if not follower.match_around_pairs(step, &chosen[matcher.row_starts[step]]):
                follower.match_with_bonus(step, &chosen[matcher.row_starts[step]])

            # Summed by timestep, as TrackEval does, so that long sequences round the same way.
            step_total = 0
            for row in range(matcher.row_starts[step], matcher.row_starts[step + 1]):
                if chosen[row] < 0:
                    continue
                obj, track = follower.gt_track[row], follower.pred_track[matcher.cols[chosen[row]]]
                if last_tick[obj] >= video_start:
                    switched_from[row] = -1 if last_track[obj] == track else last_track[obj]
                    resumed[row] = last_tick[obj] != follower.tick - 1
                last_track[obj], last_tick[obj] = track, follower.tick
                n_matches[obj] += 1
                step_total += follower.similarity[chosen[row]]
            total += step_total
            follower.tick += 1
    return (*results, total)


@cython.final
cdef class Follower(Scratch):
    """Matches one timestep, given each object's latest match."""

    cdef Matcher matcher
    cdef const double[::1] similarity
    cdef const int32_t[::1] gt_track, pred_track
    cdef double floor
    # The clock ticks only in timesteps with both sides present: the others leave continuity alone.
    # It starts at 2, so that the tick before is never 0.
    cdef int64_t tick
    cdef int64_t* last_tick  # by object; 0 if it was never matched
    cdef int32_t* last_track
    cdef int32_t* after_latest  # by predicted track, its latest row + 1
    cdef double* weight  # of one timestep's edges

    def __cinit__(self, graph, double floor):
        gt, pred, edges = graph.gt, graph.pred, graph.edges
        self.matcher = Matcher(gt.starts, pred.starts, edges.indptr, edges.pred_row)
        self.similarity, self.gt_track, self.pred_track = edges.similarity, gt.track, pred.track
        self.floor, self.tick = floor, 2
        self.last_tick = <int64_t*>self.zeros(len(gt.lengths), sizeof(int64_t))
        self.last_track = <int32_t*>self.zeros(len(gt.lengths), sizeof(int32_t))
        self.after_latest = <int32_t*>self.zeros(len(pred.lengths), sizeof(int32_t))
        self.weight = <double*>self.room(self.matcher.most_edges, sizeof(double))

    @cython.boundscheck(False)
    cdef bint match_around_pairs(self, Py_ssize_t step, int32_t* chosen) noexcept nogil:
        """Keep each pair that can go on, as the bonus always does, and match the others.

        False if that leaves a tie, which only the whole timestep settles as TrackEval does.
        """
        cdef int32_t first_row = self.matcher.row_starts[step], first_col = self.matcher.col_starts[step]
        cdef int32_t row, col, obj, edge
        for col in range(first_col, self.matcher.col_starts[step + 1]):
            if self.after_latest[self.pred_track[col]] > first_col:
                return False  # a track with two rows
            self.after_latest[self.pred_track[col]] = col + 1
        for row in range(first_row, self.matcher.row_starts[step + 1]):
            obj = self.gt_track[row]
            col = self.after_latest[self.last_track[obj]] - 1
            if self.last_tick[obj] == self.tick - 1 and col >= first_col:
                edge = self.matcher.edge_between(row, col)
                if edge >= 0 and self.can_match(edge):
                    chosen[row - first_row] = edge
        self.matcher.begin(step, &self.similarity[self.matcher.first_edge(step)], self.floor)
        return self.matcher.complete(True, chosen)

    @cython.boundscheck(False)
    cdef void match_with_bonus(self, Py_ssize_t step, int32_t* chosen) noexcept nogil:
        cdef Py_ssize_t first_edge = self.matcher.first_edge(step), row, edge
        cdef int32_t obj, track
        cdef bint continues
        for row in range(self.matcher.row_starts[step], self.matcher.row_starts[step + 1]):
            for edge in range(self.matcher.indptr[row], self.matcher.indptr[row + 1]):
                obj, track = self.gt_track[row], self.pred_track[self.matcher.cols[edge]]
                continues = self.last_tick[obj] == self.tick - 1 and self.last_track[obj] == track
                self.weight[edge - first_edge] = (
                    self.similarity[edge] + CONTINUITY_BONUS * continues if self.can_match(edge) else 0
                )
        self.matcher.begin(step, self.weight, 0)
        self.matcher.match_densely(chosen)

    cdef inline bint can_match(self, Py_ssize_t edge) noexcept nogil:
        return self.similarity[edge] >= self.floor and self.similarity[edge] > 0


def count_events(const int32_t[::1] switched_from, const uint8_t[::1] resumed):
    """The switches and the fragmentations."""
    cdef Py_ssize_t row, switches = 0, fragmentations = 0
    with nogil:
        for row in range(switched_from.shape[0]):
            switches += switched_from[row] >= 0
            fragmentations += resumed[row] != 0
    return switches, fragmentations


def count_objects(const int32_t[::1] n_matches, const int64_t[::1] lengths, double low, double high):
    """All matches; then the objects whose matched share is under `low`, under `high`, and the rest."""
    cdef Py_ssize_t obj, matches = 0
    cdef Py_ssize_t objects[3]
    cdef double share
    objects[:] = [0, 0, 0]
    for obj in range(lengths.shape[0]):
        if lengths[obj]:
            matches += n_matches[obj]
            share = n_matches[obj] / <double>lengths[obj]
            objects[(share >= low) + (share >= high)] += 1
    return matches, objects[0], objects[1], objects[2]
