"""Ids that repeat so often that a column must have been misread. Keeping the best rows would hide that."""

import shlex
from collections.abc import Mapping

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import Grid, codes_of, could_be_names, in_order, joint_codes
from trackscore.formats.tables.motion import steps, usual
from trackscore.tracks.duplicates import refuse_second_run
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows

_FEWEST_REPEATS, _LEAST_SHARE = 4, 0.2
_MOST_RUNS = 3


def refuse_misread_ids(grid: Grid, roles: Mapping[str, int], options: ReadOptions, rows: Rows) -> None:
    """`rows` are one sequence of the grid, and have some id twice in a frame."""
    rows = rows.where(rows.ids.codes >= 0)
    identities = rows.ids if rows.labels is None else rows.ids.within(rows.labels)
    keys = joint_codes(rows.frame, identities.codes)
    repeats = len(rows) - int(keys.max()) - 1
    if repeats < max(_FEWEST_REPEATS, _LEAST_SHARE * len(rows)):
        return
    gap = usual(steps(rows.source_line, keys, rows.geometry.centres))
    size = np.median(rows.geometry.xywh[:, 2:].min(axis=1)) if isinstance(rows.geometry, Boxes) else 0
    # Rows that lie on each other are true duplicates.
    if not gap > size / 2:
        return
    by_name = grid.header is not None and not options.column_order
    start = (
        f"{grid.origin.name}: {repeats:,} of {len(rows):,} rows repeat an id in a frame, far from each other."
    )
    if found := _column_that_parts(grid, roles, rows, gap):
        role, at = found
        others = {each: place for each, place in roles.items() if place != at}
        choice = f"{role}={grid.header[at]}" if grid.header and by_name else in_order(others | {role: at})
        if by_name:
            choice = ",".join([*(f"{each}={name}" for each, name in options.columns if each != role), choice])
        kinds = "the id" if role == "id" else "a camera or a video (or else write class or node for it)"
        raise InputError(
            f"{start} Of the other columns, {grid.describe(at)} tells them apart. If it is {kinds}, pass "
            f"{options.columns_option} {shlex.quote(choice)}"
        )
    # A class gathers more rows in a frame than a few runs of a tracker could.
    if np.bincount(keys).max() <= max(_MOST_RUNS, len(rows.ids.used())):
        refuse_second_run(rows, identities)
    if not by_name or len(rows.ids.used()) == 1:
        raise InputError(
            f"{start} So {grid.describe(roles['id'])} holds something other than track ids, such as classes, and "
            f"none of the other columns looks like them. Write the track id there, or if the table has it, give the "
            f"roles in their true order with {options.columns_option}."
        )


def _column_that_parts(
    grid: Grid, roles: Mapping[str, int], rows: Rows, gap: float
) -> tuple[str, int] | None:
    """The role and the place of a column with which the rows form smooth tracks."""
    in_grid = grid.source_line.searchsorted(rows.source_line)
    taken = {at for role, at in roles.items() if role not in ("score", "class", "visibility")}
    readings = []
    for at in range(grid.width):
        column = None if at in taken else grid.plain(at)
        if column is None or not could_be_names(column):
            continue
        codes = codes_of(column[in_grid])
        beside = "camera" if "sequence" in roles else "sequence"
        for role, track in (("id", codes), (beside, joint_codes(rows.ids.codes, codes))):
            moves = steps(rows.frame, track, rows.geometry.centres)
            is_unique = joint_codes(rows.frame, track).max() + 1 >= 0.95 * len(rows)
            if is_unique and len(moves) >= len(rows) / 2 and usual(moves) < gap / 2:
                readings.append((-len(moves), at, role))
                break
    return (min(readings)[2], min(readings)[1]) if readings else None
