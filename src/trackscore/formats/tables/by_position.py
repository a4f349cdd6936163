"""Roles for columns that have no names: MOTChallenge's order, unless the numbers themselves speak against it."""

from itertools import combinations

import numpy as np

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.exchanged import refuse_exchanged
from trackscore.formats.tables.grid import Grid, codes_of, could_be_names, in_order, joint_codes
from trackscore.formats.tables.motion import FEWEST_STEPS, steps, usual
from trackscore.formats.tables.roles import (
    BOX,
    MOT_ORDER,
    MOT_REQUIRED,
    NO_VALUE,
    label_columns,
    roles_by_place,
)
from trackscore.formats.tables.rotated import refuse_rotated_by_position
from trackscore.wording import listed

_LARGEST_SCORE = 1.5
_MOST_CLASSES = 100


def roles_by_position(grid: Grid, options: ReadOptions) -> dict[str, int]:
    first = label_columns(grid.header) if grid.header else int(starts_with_row_labels(grid))
    roles = roles_by_place(grid.width, first)
    # Ids that are about to be replaced need not form tracks.
    has_tracks = options.duplicates != "allow"
    if "width" in roles:
        refuse_rotated_by_position(grid, first, options)
        if has_tracks:
            _refuse_third_name(grid, first, options)
        roles = with_world_positions(grid, roles)
        _refuse_signed_sizes(grid, roles, options)
    if has_tracks:
        refuse_exchanged(grid, roles, options)
    return roles


def starts_with_row_labels(grid: Grid) -> bool:
    """Whether pandas or R wrote an index, which no header names, before MOTChallenge's columns."""
    if grid.width <= MOT_REQUIRED or not is_distinct(grid.numbers(0)):
        return False
    # One box a frame also gives a first column without repeats. But then the third would not hold ids that
    # recur, never twice with the same number in the second, and the seventh would be a score, not a height.
    frame, ids, *box = (grid.numbers(at) for at in range(1, MOT_REQUIRED + 1))
    pairs = np.column_stack([frame, ids])[ids != NO_VALUE]
    return bool(
        np.array_equal(pairs, np.floor(pairs))
        and len(np.unique(frame)) > 1
        and len(np.unique(ids)) <= len(ids) / 2
        and len(np.unique(pairs, axis=0)) == len(pairs)
        and (np.median(box[-1]) > _LARGEST_SCORE or (np.max(box) <= _LARGEST_SCORE < ids.max()))
    )


def is_distinct(numbers: Floats) -> bool:
    # The span settles it for almost every file, and saves a sort.
    return bool(numbers.max() >= numbers.min() + len(numbers) - 1) and len(np.unique(numbers)) == len(numbers)


def with_world_positions(grid: Grid, roles: dict[str, int]) -> dict[str, int]:
    """MOTChallenge's 3D text fills the box with -1, and gives x, y and z after the score."""
    if "visibility" not in roles or not holds_only(grid, [roles[role] for role in BOX], NO_VALUE):
        return roles
    x = roles["class"]
    kept = {role: roles[role] for role in ("frame", "id", "score")}
    return kept | with_height({"x": x, "y": x + 1}, grid, x + 2)


def with_height(roles: dict[str, int], grid: Grid, z: int) -> dict[str, int]:
    """With z, unless that column only fills a place, as for positions in a plane."""
    is_filler = z >= grid.width or any(holds_only(grid, [z], filler) for filler in (0, NO_VALUE))
    return roles if is_filler else roles | {"z": z}


def holds_only(grid: Grid, places: list[int], value: float) -> bool:
    return all(grid.first(at) == value for at in places) and all(
        (grid.numbers(at) == value).all() for at in places
    )


def _refuse_third_name(grid: Grid, first: int, options: ReadOptions) -> None:
    """A camera or a class among the frame and the id pushes the box to the right, and its height to the score."""
    last = first + MOT_REQUIRED
    if grid.width <= last or not (grid.first(last) > _LARGEST_SCORE or _is_fractions_or_none(grid, first)):
        return
    names = [column for at in range(first, first + 3) if (column := grid.plain(at)) is not None]
    if len(names) < 3 or not all(map(could_be_names, names)):
        return
    box = np.column_stack([grid.numbers(at) for at in range(first + 3, last + 1)])
    if not _speaks_against_mot(grid, first, box):
        return
    has_box = not (box == NO_VALUE).all()
    if not has_box and grid.width < last + 4:
        return
    centres = box[:, :2] if has_box else np.column_stack([grid.numbers(last + 2), grid.numbers(last + 3)])
    roles = _frame_id_and_other(grid, first, centres)
    if roles is None:
        return
    other = next(role for role in roles if role not in ("frame", "id"))
    found = listed(f"the {role} in column {at + 1}" for role, at in sorted(roles.items(), key=lambda p: p[1]))
    roles |= (
        dict(zip(BOX, range(first + 3, last + 1), strict=True)) if has_box else {"x": last + 2, "y": last + 3}
    )
    if grid.width > last + 1 and (score := grid.numbers(last + 1)).min() >= 0 and 0 < score.max() <= 1:
        roles["score"] = last + 1
    instead = "class" if other == "sequence" else "sequence"
    raise InputError(
        f"{grid.origin.name}: the columns are not in MOTChallenge's order, frame,id,left,top,width,height. Three "
        f"stand before the box, and the tracks are smoothest with {found}. Pass {options.columns_option} "
        f"{in_order(roles)} (with {instead} in place of {other} if that is what it holds; a camera is a sequence)."
        + (_benchmark_with(roles) if options.columns_option != "--columns" else "")
    )


def _benchmark_with(roles: dict[str, int]) -> str:
    if in_order(roles).startswith("sequence,id,frame,left"):
        return (
            " For CityFlow's official scores, pass --protocol cityflow --rois FOLDER instead, with the folder of its "
            "regions of interest."
        )
    if in_order(roles).startswith("sequence,frame,id,_"):
        return " For WILDTRACK or MultiviewX, pass --protocol wildtrack or --protocol multiviewx instead."
    return ""


def _is_fractions_or_none(grid: Grid, first: int) -> bool:
    """Whether the first row has a box of -1, or of fractions of the image, one column to the right."""
    if grid.first(first + 2) % 1 > 0 or grid.first(first + 2) == NO_VALUE:
        return False
    box = [grid.first(at) for at in range(first + 3, first + MOT_REQUIRED + 1)]
    return all(cell == NO_VALUE for cell in box) or all(0 < cell < 1 for cell in box)


def _speaks_against_mot(grid: Grid, first: int, box: Floats) -> bool:
    """Whether the first two columns make no tracks, or the third is too plain to be a box's edge."""
    if not ((box[:, 2:] > 0).mean() > 0.9 or (box == NO_VALUE).all()):
        return False
    frame, ids, third = (grid.numbers(at) for at in range(first, first + 3))
    if np.isnan(frame).all() or np.isnan(third).all():
        return True
    tracked = ids != NO_VALUE
    if tracked.sum() < 2:
        return False
    tracks = codes_of(grid.column("id", first + 1))[tracked]
    rows, pairs = len(tracks), joint_codes(frame[tracked], tracks).max() + 1
    if pairs <= 0.75 * rows or (rows >= FEWEST_STEPS and tracks.max() + 1 == rows):
        return True
    # A class is a small number that seldom changes along a track, even as the box moves.
    if third.min() < 0 or third.max() >= _MOST_CLASSES:
        return False
    changes, moves = (
        steps(frame[tracked], tracks, each[tracked]) > 0 for each in (third[:, None], box[:, :2])
    )
    return len(changes) >= FEWEST_STEPS and 4 * changes.sum() < moves.sum()


def _frame_id_and_other(grid: Grid, first: int, centres: Floats) -> dict[str, int] | None:
    """Of three columns, the frame is the one along which the other two make the smoothest tracks."""
    places = range(first, first + 3)
    codes = {at: codes_of(grid.column("sequence", at)) for at in places}
    if joint_codes(*codes.values()).max() + 1 < 0.9 * len(centres):
        return None
    readings = []
    for pair in combinations(places, 2):
        frame = next(at for at in places if at not in pair)
        moves = steps(grid.numbers(frame), joint_codes(*(codes[at] for at in pair)), centres)
        if len(moves) >= len(centres) / 3 and not np.isnan(grid.numbers(frame)).any():
            readings.append((usual(moves), frame, pair))
    if not readings:
        return None
    _, frame, (other, ids) = min(readings)
    # A class goes with its id, whereas a camera sees many ids, and an id many cameras.
    goes_with = joint_codes(codes[other], codes[ids]).max() == codes[other].max()
    if codes[other].max() > codes[ids].max() and (frame == first or goes_with):
        other, ids = ids, other
    return {"frame": frame, "id": ids, "sequence" if other == first else "class": other}


def _refuse_signed_sizes(grid: Grid, roles: dict[str, int], options: ReadOptions) -> None:
    """A tracker may write a few boxes of negative size. Velocities after a position have many."""
    if "width" not in roles or grid.width - roles["frame"] >= len(MOT_ORDER):
        return
    width, height = grid.numbers(roles["width"]), grid.numbers(roles["height"])
    negative = int(np.count_nonzero((width < 0) | (height < 0)))
    if negative >= max(FEWEST_STEPS, len(width) / 3):
        points = {"frame": roles["frame"], "id": roles["id"], "x": roles["left"], "y": roles["top"]}
        raise InputError(
            f"{grid.origin.name}: columns {roles['width'] + 1} and {roles['height'] + 1} would be a box's width and "
            f"height, but {negative:,} of {len(width):,} rows have a negative number there. If the rows are points, "
            f"pass {options.columns_option} {in_order(points)}"
        )
