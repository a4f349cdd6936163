"""Which part of the picture each frame shows: all of it, or a close-up that follows the subject."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from trackscore.arrays import Floats
from trackscore.render.figures.film.excerpt import Excerpt
from trackscore.render.figures.film.recording import Recording
from trackscore.render.figures.film.shapes import shape_of
from trackscore.similarity.distance import Distance

_MARGIN = 0.06
_FRAMES_SAMPLED = 24
_ROOM, _ROOM_IN_THE_WORLD = 1.9, 4.0  # the view's size, in sizes of the subject
_LEAST_SHARE = 1 / 14  # of a picture's longer side, so that a small object has surroundings
_STILL_CAMERA = 1.35  # how much larger a view may grow so that it need not move
_CLEAR_OF_THE_EDGE = 0.35  # of a view, shared between its two sides
_STEADYING_FRAMES = 12  # on either side; a filmstrip has no more than this in all


def areas(
    excerpt: Excerpt, frames: list[int], image_size: tuple[float, float] | None, aspects: tuple[float, float]
) -> Floats:
    """(frames, 2, 2) the least x and y, then the greatest. All have one size; a close-up's is within `aspects`."""
    recording = excerpt.recording
    is_image = image_size is not None and not recording.from_above
    whole = np.array([(0, 0), image_size], dtype=float) if is_image else _around_all(recording, frames)
    if not excerpt.subject or excerpt.choice.whole:
        return np.broadcast_to(whole, (len(frames), 2, 2))
    bounds = _subject_bounds(excerpt, frames)
    whole_size, centres = whole[1] - whole[0], bounds.mean(axis=1)
    size = np.maximum((bounds[:, 1] - bounds[:, 0]).max(axis=0), 2 * match_radius(recording))
    is_point = not (bounds[:, 1] - bounds[:, 0]).any()
    size = size * (_ROOM_IN_THE_WORLD if recording.from_above or is_point else _ROOM)
    if is_image or not size.any():
        size = np.maximum(size, _LEAST_SHARE * whole_size.max())
    size = _widened(size, aspects)
    low, high = bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)
    if (growth := max(1, ((high - low) / size).max() + _CLEAR_OF_THE_EDGE)) <= _STILL_CAMERA:
        size, centres = size * growth, np.broadcast_to((low + high) / 2, centres.shape)
    elif len(frames) > _STEADYING_FRAMES:
        steady = _smoothed(centres)
        centres = steady.clip(centres - size / 5, centres + size / 5)
    if is_image:
        size = np.minimum(size, whole_size)
        centres = np.minimum(np.maximum(centres, size / 2), whole_size - size / 2)
    return np.stack([centres - size / 2, centres + size / 2], axis=1)


def match_radius(recording: Recording) -> float:
    """Under a distance, its radius; else 0."""
    measure = recording.first_run.part.measure
    return measure.radius if isinstance(measure, Distance) else 0


def _smoothed(centres: Floats) -> Floats:
    weights = np.hanning(2 * _STEADYING_FRAMES + 1)
    padded = np.pad(centres, [(_STEADYING_FRAMES, _STEADYING_FRAMES), (0, 0)], mode="edge")
    return sliding_window_view(padded, len(weights), axis=0) @ weights / weights.sum()


def _widened(size: Floats, aspects: tuple[float, float]) -> Floats:
    width, height = size
    return np.array([max(width, aspects[0] * height), max(height, width / aspects[1])])


def _around_all(recording: Recording, frames: list[int]) -> Floats:
    sample = {*frames[:: -(-len(frames) // _FRAMES_SAMPLED)], frames[-1]}
    bounds = [
        shape_of(side.geometry, row).bounds
        for run, side in recording.sides()
        for frame in sample
        for row in run.between(side, frame, frame)
    ]
    points = np.concatenate([np.empty((0, 2)), *bounds])
    if not len(points := points[~np.isnan(points).any(axis=1)]):
        return np.array([(0.0, 0.0), (16.0, 9.0)])
    low, high = points.min(axis=0), points.max(axis=0)
    margin = max(_MARGIN * (high - low).max(), match_radius(recording)) or 1.0
    size = _widened(high - low + 2 * margin, (0.75, 3))
    return (low + high) / 2 + np.array([-size, size]) / 2


def _subject_bounds(excerpt: Excerpt, frames: list[int]) -> Floats:
    """(frames, 2, 2). While the subject is absent, they move from where it left to where it returns."""
    assert excerpt.subject
    known: dict[int, Floats] = {}
    for run in excerpt.recording.all_runs():
        if run.part.label == excerpt.subject.label:
            gt, rows = run.part.facts.gt, run.rows_of_object(excerpt.subject.name)
            own = run.frames(gt, rows)
            after = np.searchsorted(own, frames)
            for at in np.intersect1d([after - 1, after], np.arange(len(own))).tolist():
                if (
                    own[at] not in known
                    and not np.isnan(bounds := shape_of(gt.geometry, rows[at]).bounds).any()
                ):
                    known[int(own[at])] = bounds
    if not known:
        return np.broadcast_to(_around_all(excerpt.recording, frames), (len(frames), 2, 2))
    # Timestamps may be too large for floats.
    times, wanted = (np.array(each) - frames[0] for each in (sorted(known), frames))
    columns = np.array([known[frame].ravel() for frame in sorted(known)]).T
    return np.column_stack([np.interp(wanted, times, column) for column in columns]).reshape(-1, 2, 2)
