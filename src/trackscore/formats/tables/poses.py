"""Poses from tables: with a row for each pose, for each node, or for each frame."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.formats.tables.grid import Grid, codes_of, joint_codes
from trackscore.formats.tables.nodes import NodeColumns
from trackscore.formats.tables.positions import POINT
from trackscore.formats.tables.table import KEYPOINTS, NODE_SCORES, Table
from trackscore.tracks.columns import Columns
from trackscore.wording import quoted

_UNNAMED_SLOT = r"inst[0-9]+"


def wide_poses(table: Table, grid: Grid, header: Sequence[str], nodes: NodeColumns) -> Table:
    """`table` has all the other roles."""
    if "id" not in table.columns and all("." in name for name in nodes):
        return _of_frames(table, grid, header, nodes)
    return replace(table, columns={**table.columns, **_keypoints(grid, nodes)}, nodes=tuple(nodes))


def long_poses(table: Table) -> Table:
    """From a table of points that each name their node."""
    columns, checked = dict(table.columns), Columns(table.origin, table.source_line, copy=False)
    names = checked.names(columns.pop("node"), "node")
    checked.refuse(names.codes < 0, table.columns["node"], "the node has no name")
    node = codes_of(names.codes)
    keys = [checked.names(columns[role], role).codes for role in ("frame", "id", "class") if role in columns]
    if "sequence" in columns:
        keys.append(codes_of(columns["sequence"]))
    pose = _poses_of(joint_codes(*keys), node)
    first = np.unique(pose, return_index=True)[1]
    if len(first) == len(node) and node.max() > 0:
        # No two rows share a pose: these are the nodes of a graph, such as a lineage.
        return replace(table, columns=columns)
    nodes = tuple(names.text(row) for row in np.unique(node, return_index=True)[1])
    limits.refuse_past(limits.COLUMNS, len(nodes), "nodes", table.origin.name)
    limits.refuse_past(limits.CELLS, len(first) * len(nodes), "nodes of poses", table.origin.name)

    def by_node(values: Floats) -> Floats:
        spread = np.full((len(first), len(nodes), *values.shape[1:]), np.nan)
        spread[pose, node] = values
        return spread

    points = np.column_stack([checked.reals(columns.pop(axis), axis) for axis in POINT if axis in columns])
    if "visibility" in columns:
        points[checked.reals(columns.pop("visibility"), "visibility") == 0] = np.nan
    gathered = {KEYPOINTS: by_node(points)}
    if "node_score" in columns:
        gathered[NODE_SCORES] = by_node(checked.reals(columns.pop("node_score"), "score"))
    # What differs from node to node says nothing of the pose.
    shared = {name: each for name, each in table.attributes.items() if _is_shared(each, first[pose])}
    poses = replace(table, columns=columns, attributes=shared).take(first)
    return replace(poses, columns={**poses.columns, **gathered}, nodes=nodes)


def with_mean_score(table: Table) -> Table:
    """A pose without a score of its own has the mean of its visible nodes'."""
    if "score" in table.columns or NODE_SCORES not in table.columns:
        return table
    scores = table.columns[NODE_SCORES]
    known = ~np.isnan(scores + table.columns[KEYPOINTS][:, :, 0])
    with np.errstate(invalid="ignore"):
        mean = np.where(known, scores, 0).sum(axis=1) / known.sum(axis=1)
    return replace(table, columns={**table.columns, "score": mean})


def _keypoints(grid: Grid, nodes: NodeColumns) -> dict[str, NDArray[Any]]:
    axes = POINT if any("z" in parts for parts in nodes.values()) else POINT[:2]
    values = np.empty((len(grid.source_line), len(nodes), len(axes)))
    scores = np.full(values.shape[:2], np.nan)
    for at, (name, parts) in enumerate(nodes.items()):
        if axes[-1] not in parts:
            raise InputError(
                f"{grid.origin.name}: the node {quoted(name)} has no z, as others do. Add its column."
            )
        values[:, at] = np.column_stack([_reals(grid, "coordinate", parts[axis]) for axis in axes])
        if "visible" in parts:
            values[_reals(grid, "visibility", parts["visible"]) == 0, at] = np.nan
        if "score" in parts:
            scores[:, at] = _reals(grid, "score", parts["score"])
    has_scores = any("score" in parts for parts in nodes.values())
    return {KEYPOINTS: values, NODE_SCORES: scores} if has_scores else {KEYPOINTS: values}


def _reals(grid: Grid, role: str, at: int) -> Floats:
    return Columns(grid.origin, grid.source_line, copy=False).reals(grid.column(role, at), grid.describe(at))


def _of_frames(table: Table, grid: Grid, header: Sequence[str], nodes: NodeColumns) -> Table:
    """sleap-io's row for each frame: inst0.track, inst0.nose.x and so on, or the track's name in place of inst0."""
    places, rows = {name: at for at, name in enumerate(header)}, len(grid.source_line)
    slots: dict[str, NodeColumns] = {}
    for name, parts in nodes.items():
        # A track's name may hold a dot, and so may a node's.
        scored = [name[: dot.start()] for dot in re.finditer(r"\.", name)]
        slot = next((each for each in scored if f"{each}.track_score" in places), scored[0])
        slots.setdefault(slot, {})[name[len(slot) + 1 :]] = parts
    names = tuple(dict.fromkeys(name for slot in slots.values() for name in slot))
    limits.refuse_past(limits.CELLS, rows * len(slots) * len(names), "nodes of poses", table.origin.name)
    parts_of: list[dict[str, NDArray[Any]]] = []
    for slot, own in slots.items():
        read, where = _keypoints(grid, own), [names.index(name) for name in own]
        values = np.full((rows, len(names), read[KEYPOINTS].shape[2]), np.nan)
        scores = np.full(values.shape[:2], np.nan)
        values[:, where], scores[:, where] = read[KEYPOINTS], read.get(NODE_SCORES, np.nan)
        if (track := places.get(f"{slot}.track")) is not None:
            ids = grid.column("id", track).astype(object)
        else:
            ids = np.full(rows, None if re.fullmatch(_UNNAMED_SLOT, slot) else slot, dtype=object)
        score = places.get(f"{slot}.score")
        own_score = np.full(rows, np.nan) if score is None else _reals(grid, "score", score)
        parts_of.append({KEYPOINTS: values, NODE_SCORES: scores, "id": ids, "score": own_score})
    if len({each[KEYPOINTS].shape for each in parts_of}) > 1:
        raise InputError(
            f"{grid.origin.name}: some animals have a z, and others do not. Give all the same columns."
        )
    stacked = {key: np.stack([each[key] for each in parts_of], axis=1) for key in parts_of[0]}
    # A slot that a frame does not need is no row.
    row, slot_at = np.nonzero(~np.isnan(stacked[KEYPOINTS]).all(axis=(2, 3)))
    if np.isnan(stacked["score"]).all():
        del stacked["score"]
    own_columns = tuple(f"{slot}." for slot in slots)
    shared = {name: each for name, each in table.attributes.items() if not name.startswith(own_columns)}
    poses = replace(table, attributes=shared).take(row)
    columns = {**poses.columns, **{key: each[row, slot_at] for key, each in stacked.items()}}
    return replace(poses, columns=columns, nodes=names)


def _poses_of(group: Index, node: Index) -> Index:
    """Each row's pose. Within a group, such as a frame's rows without an id, a node that comes again starts one."""
    slots = joint_codes(group, node)
    crowded = np.flatnonzero(np.isin(group, group[np.bincount(slots)[slots] > 1]))
    turn = np.zeros(len(group), dtype=np.int64)
    state: dict[int, tuple[int, set[int]]] = {}
    for row, of_group, of_node in zip(crowded, group[crowded].tolist(), node[crowded].tolist(), strict=True):
        count, seen = state.get(of_group, (0, set()))
        if of_node in seen:
            count, seen = count + 1, set()
        seen.add(of_node)
        state[of_group], turn[row] = (count, seen), count
    return joint_codes(group, turn) if len(crowded) else group


def _is_shared(column: NDArray[Any], first_of_pose: NDArray[Any]) -> bool:
    codes = codes_of(column)
    return bool((codes == codes[first_of_pose]).all())
