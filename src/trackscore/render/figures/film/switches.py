"""Which ID switch costs most."""

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.immutable import immutable_value
from trackscore.render.figures.film.recording import ClassRun


@immutable_value
class Switch:
    object: str
    previous: str
    track: str
    last_seen: int  # the object's last frame on the previous track
    frame: int
    cost: int


def costliest_switch(run: ClassRun, only: str | None = None) -> Switch | None:
    """Of one object's switches, or of all. A switch from one video to another cannot be shown, and is left out.

    The cost is how many of the object's matches, on the two tracks that meet there, have the wrong identity for IDF1.
    It is at most the number of its matches on either side: a switch in the last frame spoils only one.
    """
    details = run.part.details
    gt, side = details.gt, run.part.facts.gt
    rows = run.own(side) if only is None else run.rows_of_object(only)
    rows = rows[gt.clear[rows] != NOBODY]
    rows = rows[np.argsort(gt.track[rows], kind="stable")]
    new_object = np.diff(gt.track[rows], prepend=NOBODY) != 0
    switched = (details.switched_from[rows] != NOBODY) & ~new_object
    if not switched.any():
        return None
    at, stretch = np.flatnonzero(switched), (new_object | switched).cumsum() - 1
    wrong = np.bincount(stretch, ~gt.right[rows])
    object_starts = np.append(np.flatnonzero(new_object), [len(rows)])
    following = np.searchsorted(object_starts, at)
    shorter_side = np.minimum(at - object_starts[following - 1], object_starts[following] - at)
    costs = np.minimum(wrong[stretch[at] - 1] + wrong[stretch[at]], shorter_side)
    # Of equals, the earliest.
    best = np.lexsort((rows[at], -costs))[0]
    before, row = pair = rows[at[best] - 1 : at[best] + 1]
    last_seen, frame = run.frames(side, pair).tolist()
    tracks = details.pred.names
    return Switch(
        gt.names[gt.track[row]],
        tracks[gt.clear[before]],
        tracks[gt.clear[row]],
        last_seen,
        frame,
        int(costs[best]),
    )
