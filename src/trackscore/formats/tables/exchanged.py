"""Refusing a table without names whose columns of frame and id are exchanged."""

import numpy as np

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import Grid, in_order
from trackscore.formats.tables.motion import FEWEST_STEPS, steps, usual
from trackscore.formats.tables.roles import BOX, NO_VALUE

_FIRST_ROWS = 4_000


def refuse_exchanged(grid: Grid, roles: dict[str, int], options: ReadOptions) -> None:
    """With id and frame exchanged, a track leaps from object to object, and a frame holds one object's path."""
    if len(grid.source_line) <= FEWEST_STEPS:
        return
    is_box = "width" in roles
    frame, ids = grid.numbers(roles["frame"]), grid.numbers(roles["id"])
    x, y = (grid.numbers(roles[role]) for role in (BOX[:2] if is_box else "xy"))
    if is_box and _neighbours_look_right(frame, ids, x, y, grid.numbers(roles["width"])):
        return
    if np.isnan(frame + ids).any() or (ids == NO_VALUE).any():
        return
    if is_box and _first_tracks_look_right(
        frame, ids, x, y, *(grid.numbers(roles[role]) for role in BOX[2:])
    ):
        return
    centres = np.column_stack([x, y])
    exchanged = steps(ids, frame, centres)
    if len(exchanged) < max(FEWEST_STEPS, len(frame) / 2):
        return
    step, as_read = usual(exchanged), usual(steps(frame, ids, centres))
    if is_box:
        size = float(np.median(np.minimum(grid.numbers(roles["width"]), grid.numbers(roles["height"]))))
        is_exchanged = step < size / 2 < as_read and 4 * step < as_read
    else:
        # A flock that is labelled in few frames also moves far between them, but those are not consecutive.
        is_exchanged = 10 * step < as_read < np.inf and usual(np.diff(np.unique(frame))) == 1
    # Shapes in a single frame may stand in a row, but one object's path has a row for every frame.
    is_one_path = step > 0 and not np.ptp(frame) and np.ptp(ids) + 1 == len(ids)
    if is_exchanged and (as_read < np.inf or is_one_path):
        order = in_order(roles | {"frame": roles["id"], "id": roles["frame"]})
        raise InputError(
            f"{grid.origin.name}: the columns of id and frame seem to be exchanged: the rows move smoothly only "
            f"if column {roles['frame'] + 1} is the id and column {roles['id'] + 1} the frame. If they are not, "
            f"give the roles in their true order; if they are, pass {options.columns_option} {order}"
        )


def _neighbours_look_right(frame: Floats, ids: Floats, x: Floats, y: Floats, width: Floats) -> bool:
    """A glance at five pairs of rows: within a frame boxes are apart, and within a track they are near."""
    votes = 0
    for row in range(0, len(frame) - 1, len(frame) // 5):
        is_near = abs(x[row + 1] - x[row]) + abs(y[row + 1] - y[row]) < width[row] / 2
        if frame[row] == frame[row + 1]:
            votes += -1 if is_near else 1
        elif ids[row] == ids[row + 1]:
            votes += 1 if is_near else -1
    return votes > 0


def _first_tracks_look_right(
    frame: Floats, ids: Floats, x: Floats, y: Floats, width: Floats, height: Floats
) -> bool:
    """In a throng, neighbours say nothing. Do most of the first rows of a long file keep close to their track?"""
    if len(frame) <= _FIRST_ROWS:
        return False
    top = slice(_FIRST_ROWS)
    moves = steps(frame[top], ids[top], np.column_stack([x[top], y[top]]))
    # `np.median` would import `numpy.ma`, which takes longer than reading the file.
    size = np.sort(np.minimum(width[top], height[top]))[_FIRST_ROWS // 2]
    return bool(np.count_nonzero(moves < size / 4) > 0.75 * _FIRST_ROWS)
