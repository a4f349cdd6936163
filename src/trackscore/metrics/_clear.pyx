"""CLEAR's pass through time: each timestep's matching favours the pairs of the one before."""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from trackscore.matching._matcher cimport Matcher
from trackscore.matching._problem cimport Problem

cdef double CONTINUITY_BONUS = 1000


def follow(graph, resets, double floor):
    """Match with continuity. A new video starts at each timestep of `resets`.

    Returns, for each ground-truth row, its edge or -1, the track it switched from or -1, and whether it
    resumes after a break; then each object's number of matches, and the matches' total similarity.
    """
    edges = graph.edges
    cdef Matcher matcher = Matcher(graph.gt.starts, graph.pred.starts, edges.indptr, edges.pred_row)
    cdef Problem* problem = &matcher.problem
    cdef const double[::1] similarity = edges.similarity
    cdef const int32_t[::1] gt_track = graph.gt.track, pred_track = graph.pred.track
    cdef Py_ssize_t n_rows = gt_track.shape[0], n_objects = len(graph.gt.lengths)
    cdef Py_ssize_t n_steps = matcher.row_starts.shape[0] - 1
    results = (
        np.empty(n_rows, np.int32),
        np.empty(n_rows, np.int32),
        np.zeros(n_rows, np.bool_),
        np.zeros(n_objects, np.int32),
    )
    cdef int32_t[::1] chosen = results[0], switched_from = results[1], n_matches = results[3]
    cdef uint8_t[::1] resumed = results[2]
    cdef uint8_t* starts_video = <uint8_t*>matcher.zeros(n_steps, sizeof(uint8_t))
    cdef int32_t* last_track = <int32_t*>matcher.zeros(n_objects, sizeof(int32_t))
    # The clock ticks only in timesteps with both sides present: the others leave continuity alone.
    # An object that was never matched has the tick 0, which is never the one before.
    cdef int64_t* last_tick = <int64_t*>matcher.zeros(n_objects, sizeof(int64_t))
    cdef int64_t tick = 2, video_start = 2
    cdef Py_ssize_t step
    cdef int32_t first_row, first_col, row, entry, obj, track
    cdef int continues, n_continuing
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
                tick += 1
                video_start = tick
            # The start of an empty range is never read, but is out of bounds.
            with cython.boundscheck(False):
                matcher.load(step, &similarity[matcher.first_edge(step)], floor)
            if problem.n_rows == 0 or problem.n_cols == 0:
                continue
            first_row, first_col = matcher.row_starts[step], matcher.col_starts[step]
            n_continuing = 0
            for entry in range(problem.first[problem.n_rows]):
                obj = gt_track[first_row + problem.row[entry]]
                track = pred_track[first_col + problem.col[entry]]
                continues = (last_tick[obj] == tick - 1) & (last_track[obj] == track)
                problem.weight[entry] += CONTINUITY_BONUS * continues
                n_continuing += continues
            matcher.has_favourites = 2 * n_continuing > problem.n_rows
            matcher.solve(True, &chosen[first_row])

            # Summed by timestep, as TrackEval does, so that long sequences round the same way.
            step_total = 0
            for entry in range(problem.first[problem.n_rows]):
                if problem.choice[problem.row[entry]] != entry:
                    continue
                row = first_row + problem.row[entry]
                obj, track = gt_track[row], pred_track[first_col + problem.col[entry]]
                if last_tick[obj] >= video_start:
                    switched_from[row] = -1 if last_track[obj] == track else last_track[obj]
                    resumed[row] = last_tick[obj] != tick - 1
                last_track[obj], last_tick[obj] = track, tick
                n_matches[obj] += 1
                step_total += similarity[chosen[row]]
            total += step_total
            tick += 1
    return (*results, total)


def count_events(const int32_t[::1] switched_from, const uint8_t[::1] resumed):
    """The switches and the fragmentations."""
    cdef Py_ssize_t row, switches = 0, fragmentations = 0
    with nogil:
        for row in range(switched_from.shape[0]):
            switches += switched_from[row] >= 0
            fragmentations += resumed[row] != 0
    return switches, fragmentations


def count_objects(const int32_t[::1] n_matches, const int64_t[::1] lengths, double lost, double tracked):
    """All matches; then the objects whose matched share is under `lost`, between the two, and from `tracked` up."""
    cdef Py_ssize_t obj, matches = 0
    cdef Py_ssize_t objects[3]
    cdef double share
    objects[:] = [0, 0, 0]
    for obj in range(lengths.shape[0]):
        if lengths[obj]:
            matches += n_matches[obj]
            share = n_matches[obj] / <double>lengths[obj]
            objects[(share >= lost) + (share >= tracked)] += 1
    return matches, objects[0], objects[1], objects[2]
