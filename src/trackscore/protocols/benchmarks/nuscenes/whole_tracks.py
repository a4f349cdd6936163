"""The devkit's two changes to whole tracks. Both are in every published number."""

from dataclasses import replace

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.formats.nuscenes.facts import POINTS
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.declaration import Coordinates
from trackscore.tracks.rows import Rows

FILLED = "filled"  # an attribute of rows


def with_mean_scores(rows: Rows) -> Rows:
    if rows.score is None:
        return rows
    order = _track_by_track(rows)
    lengths = np.bincount(rows.ids.codes[order])
    starts, score = lengths.cumsum() - lengths, rows.score.copy()
    # The last bit decides what a threshold keeps, and only tracks of one length are summed in NumPy's own order.
    for length in np.unique(lengths[lengths > 0]).tolist():
        tracks = order[starts[lengths == length, None] + np.arange(length)]
        score[tracks] = rows.score[tracks].mean(axis=1, keepdims=True)
    return replace(rows, score=score)


def with_gaps_filled(rows: Rows, timestamps: Ints) -> Rows:
    """A new row has the class of the row after the gap, and follows the real rows of its frame."""
    order = _track_by_track(rows)
    track, frame = rows.ids.codes[order], rows.frame[order]
    lacking = np.where(track[1:] == track[:-1], np.diff(frame) - 1, 0)
    gap = np.arange(len(lacking)).repeat(lacking)
    new_frame = frame[gap] + 1 + np.arange(len(gap)) - (lacking.cumsum() - lacking)[gap]
    before, after = order[gap], order[gap + 1]
    start, end = timestamps[rows.frame[before]], timestamps[rows.frame[after]]
    # The devkit's weights are the wrong way round: a box just after the gap's start is put near its end.
    weight = (end - timestamps[new_frame]) / (end - start)

    first_seen = order[track.searchsorted(track[gap])]
    frames = np.concatenate([rows.frame, new_frame])
    merged = np.lexsort((np.concatenate([np.arange(len(rows)), len(rows) + first_seen]), frames))
    filled = rows.take(np.concatenate([np.arange(len(rows)), after])[merged])

    def with_new(old: Floats, new: Floats) -> Floats:
        return np.concatenate([old, new])[merged]

    assert isinstance(rows.geometry, Coordinates)
    values, is_new = rows.geometry.values, merged >= len(rows)
    between = _between(values[before], values[after], weight[:, None])
    if isinstance(rows.geometry, Boxes3D):
        turn = (values[after, 6] - values[before, 6] + np.pi) % (2 * np.pi) - np.pi
        between[:, 6] = values[before, 6] + weight * turn
    score = rows.score
    attributes = {**filled.attributes, FILLED: np.where(is_new, "yes", "no")}
    if POINTS in rows.flags and rows.score is None:
        attributes[POINTS] = np.where(is_new, np.nan, filled.flags[POINTS])
    return replace(
        filled,
        frame=frames[merged],
        geometry=type(rows.geometry)(with_new(values, between)),
        # This may round to just under the track's score, and a threshold at that score then drops the new row.
        score=None if score is None else with_new(score, _between(score[before], score[after], weight)),
        attributes=attributes,
    )


def _between(before: Floats, after: Floats, weight: Floats) -> Floats:
    return (1.0 - weight) * before + weight * after


def _track_by_track(rows: Rows) -> Ints:
    """The rows that have an id."""
    order = np.argsort(rows.ids.codes, kind="stable")
    return order[rows.ids.codes[order] >= 0]
