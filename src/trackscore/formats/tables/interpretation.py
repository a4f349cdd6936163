"""From a table's cells to columns that have roles: by the user's choice, by their names, or else by their places."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables import tools
from trackscore.formats.tables.by_name import roles_by_name
from trackscore.formats.tables.by_position import roles_by_position
from trackscore.formats.tables.cell_poses import poses_in_cells, with_poses
from trackscore.formats.tables.grid import Grid, could_be_names, numbers_in
from trackscore.formats.tables.hints import HINTS, Hints, hints_by_name, hints_by_position
from trackscore.formats.tables.poses import long_poses, wide_poses, with_mean_score
from trackscore.formats.tables.repeats import refuse_misread_ids
from trackscore.formats.tables.roles import header_in_order, is_unnamed, label_columns, plain_name
from trackscore.formats.tables.table import Table, is_nameless
from trackscore.formats.tables.totals import refuse_sums

# DeepStream's id for an object without a track is -1 as an unsigned number. A float rounds it up.
_UNTRACKED = (str(2**64 - 1), str(float(2**64)))


def interpreted(grid: Grid, options: ReadOptions) -> tuple[Table, dict[str, int]]:
    """With the place of each role's column, and of each coordinate of a node."""
    header = grid.header
    if options.column_order:
        header = header_in_order(options, grid.width, grid.origin.name)
        grid = replace(grid, origin=replace(grid.origin, header=grid.origin.header or header))
    if header is None or is_unnamed(header, options):
        roles = roles_by_position(grid, options)
        if "class" in roles and not could_be_names(grid.column("class", roles["class"])):
            # MOT15 keeps world coordinates where later benchmarks keep class and visibility.
            roles = {role: at for role, at in roles.items() if role not in ("class", "visibility")}
        return _table(replace(grid, header=None), roles, options, hints_by_position(grid, roles)), roles
    if titles := tools.title_rows(grid, header):
        grid = _below(grid, titles)
    poses = poses_in_cells(grid, header, options)
    roles, nodes = roles_by_name(grid, header, options, has_poses=poses is not None)
    of_nodes = {f"{node} {part}": at for node, parts in nodes.items() for part, at in parts.items()}
    attributes = _attributes(
        grid, header, {*roles.values(), *of_nodes.values(), *([poses.at] if poses else ())}
    )
    table = _table(grid, roles, options, hints_by_name(grid, header, roles, list(attributes)))
    table = replace(table, attributes={header[at]: column for at, column in attributes.items()})
    if poses and not nodes:
        table = with_poses(table, poses)
    elif nodes or "node" in roles:
        table = wide_poses(table, grid, header, nodes) if nodes else long_poses(table)
        table = tools.as_sleap_means_it(table, header)
        # In ground truth a score is a flag, which the nodes' scores are not.
        table = table if options.is_truth else with_mean_score(table)
    return table, roles | {name: at for name, at in of_nodes.items() if name[-2:] in (" x", " y", " z")}


def _table(grid: Grid, roles: Mapping[str, int], options: ReadOptions, hints: Hints | None) -> Table:
    refuse_sums(grid, roles["frame"])
    columns = {role: grid.column(role, at) for role, at in roles.items()}
    if "id" in columns:
        columns["id"] = _with_untracked(columns["id"])
    if (camera := columns.pop("camera", None)) is not None:
        columns["sequence"] = _joined(columns["sequence"], camera) if "sequence" in columns else camera
    origin = replace(grid.origin, facts={HINTS: hints}) if hints else grid.origin
    return Table(origin, columns, grid.source_line, partial(refuse_misread_ids, grid, roles, options))


def _with_untracked(ids: NDArray[Any]) -> NDArray[Any]:
    if ids.ndim != 1 or not len(ids):
        return ids
    if ids.dtype.kind in "uf" and ids.itemsize == 8 and (untracked := ids == ids.dtype.type(2**64 - 1)).any():
        return np.where(untracked, -1, ids.astype(object))
    if ids.dtype.kind in "OU":
        cells = (-1 if str(cell) in _UNTRACKED else cell for cell in ids.tolist())
        return np.fromiter(cells, dtype=object, count=len(ids))
    return ids


def _joined(videos: NDArray[Any], cameras: NDArray[Any]) -> NDArray[Any]:
    """Each camera of each video is a sequence. A camera that has no name adds none."""
    pairs = zip(map(str, videos.tolist()), map(str, cameras.tolist()), strict=True)
    return np.array([v if is_nameless(v) or is_nameless(c) else f"{v}/{c}" for v, c in pairs], dtype=object)


def _attributes(grid: Grid, header: Sequence[str], used: Collection[int]) -> dict[int, NDArray[Any]]:
    """By place, the columns that have a name but no role."""
    spare = [
        at for at in range(label_columns(header), len(header)) if at not in used and plain_name(header[at])
    ]
    firsts = sorted({header[at]: at for at in reversed(spare)}.values())
    return {at: column for at in firsts if (column := grid.plain(at)) is not None}


def _below(grid: Grid, rows: int) -> Grid:
    """Without its first rows, whose words have made every column text."""

    def plain(at: int) -> NDArray[Any] | None:
        if (column := grid.plain(at)) is None:
            return None
        numbers = numbers_in(column[rows:], len(column[rows:]))
        return column[rows:] if np.isnan(numbers).all() else numbers

    return replace(
        grid,
        source_line=grid.source_line[rows:],
        column=lambda role, at: grid.column(role, at)[rows:],
        plain=plain,
        numbers=lambda at: grid.numbers(at)[rows:],
        first=lambda at: float(next(iter(grid.numbers(at)[rows:]), np.nan)),
    )
