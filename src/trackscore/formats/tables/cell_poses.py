"""A column of keypoints that holds a whole pose in each cell: lists or a dict of them, or the text of either."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import Grid
from trackscore.formats.tables.nodes import node_column
from trackscore.formats.tables.positions import GEOMETRY
from trackscore.formats.tables.roles import box_roles, plain_name, usual_roles
from trackscore.formats.tables.table import KEYPOINTS, NODE_SCORES, Table
from trackscore.tracks.spare_columns import POSES, seen_nodes, spare_column
from trackscore.wording import quoted

_MOST_VISIBLE = 2  # in COCO's marks


class CellPoses(NamedTuple):
    at: int
    nodes: Floats  # (rows, nodes, 2 or 3): x, y and maybe a confidence


def poses_in_cells(grid: Grid, header: Sequence[str], options: ReadOptions) -> CellPoses | None:
    """Beside boxes that may be all that is wanted, cells of another form are passed over."""
    names = [plain_name(name) for name in header]
    if KEYPOINTS not in names:
        return None
    cells = grid.column(KEYPOINTS, at := names.index(KEYPOINTS))
    first = next((cell for cell in cells if not _is_empty(cell)), "")
    # A table with a row for each node has the node's name here.
    if first[:1] not in ("[", "{") if isinstance(first, str) else np.isscalar(first):
        return None
    poses: dict[int, Floats] = {}
    shape = None
    for row, cell in enumerate(cells):
        if _is_empty(cell):
            continue
        pose = _pose(cell)
        if pose is None or pose.shape != (shape := shape or pose.shape):
            if options.shapes != "poses" and box_roles(usual_roles(names, {})):
                return None
            raise InputError(
                f"{grid.origin.at(int(grid.source_line[row]))}: keypoints must give [x, y] or [x, y, confidence] "
                f"for each node, and as many nodes in every row; found {quoted(cell)}. For 3D poses, give each "
                "node its own columns, such as nose_x, nose_y and nose_z."
            )
        poses[row] = pose
    assert shape is not None
    nodes = np.full((len(cells), *shape), np.nan)
    nodes[list(poses)] = list(poses.values())
    return CellPoses(at, seen_nodes(nodes))


def with_poses(table: Table, poses: CellPoses) -> Table:
    """Beside boxes they are kept spare, until the other side shows which of the two to score."""
    columns = dict(table.columns)
    if box_roles(dict.fromkeys(columns, 0)):
        columns[POSES] = spare_column(poses.nodes)
    elif not GEOMETRY & columns.keys():
        columns[KEYPOINTS] = poses.nodes[..., :2]
        if poses.nodes.shape[2] > 2:
            columns[NODE_SCORES] = poses.nodes[..., 2]
    return replace(table, columns=columns)


def _is_empty(cell: Any) -> bool:
    if isinstance(cell, str):
        return cell in ("", "[]")
    return not len(cell) if hasattr(cell, "__len__") else isinstance(cell, float) or not np.isscalar(cell)


def _pose(cell: Any) -> Floats | None:
    """
    >>> _pose("{'x': [1, 4], 'y': [2, 5]}").tolist(), _pose([1, 2, 2, 4, 5, 0]).tolist()
    ([[1.0, 2.0], [4.0, 5.0]], [[1.0, 2.0, 2.0], [4.0, 5.0, 0.0]])
    """
    try:
        if isinstance(cell, str):
            # As Python prints it, which is how a data frame saves it to CSV.
            cell = json.loads(re.sub(r"\b(?:nan|None)\b", "null", cell.replace("'", '"')))
        if isinstance(cell, Mapping):
            pose = np.array(_parts(cell), dtype=np.float64).T
        else:
            pose = np.array(
                [_parts(each) if isinstance(each, Mapping) else each for each in cell], np.float64
            )
    except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
        return None
    if pose.ndim == 1:
        # COCO's flat list has threes.
        step = 3 if len(pose) % 3 == 0 and _are_confidences(pose[2::3]) else 2
        return None if len(pose) % step or not len(pose) else pose.reshape(-1, step)
    is_sound = pose.ndim == 2 and pose.shape[1] in (2, 3) and _are_confidences(pose[:, 2:])
    return pose if is_sound and len(pose) else None


def _parts(keyed: Mapping[Any, Any]) -> list[Any]:
    parts = {found[1]: held for key, held in keyed.items() if (found := node_column(f"node.{key}"))}
    if "z" in parts:
        raise KeyError("z")
    return [parts["x"], parts["y"], *[parts[part] for part in ("score", "visible") if part in parts][:1]]


def _are_confidences(numbers: Floats) -> bool:
    return not ((numbers < 0) | (numbers > _MOST_VISIBLE)).any()
