"""Roles for columns that have names, and what kind of shape those give."""

from collections.abc import Mapping, Sequence

from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.by_position import holds_only, with_height
from trackscore.formats.tables.grid import Grid, could_be_names, in_order
from trackscore.formats.tables.nodes import NodeColumns, nodes_among, pairs_in, positions_among
from trackscore.formats.tables.positions import BOX_3D, GEOMETRY, MASK, POINT, SIZES, SPATIAL, position_roles
from trackscore.formats.tables.roles import (
    BOX,
    BOX_ROLES,
    FLAGS,
    MOT_REQUIRED,
    NO_VALUE,
    SPELLINGS,
    box_roles,
    chosen_roles,
    label_columns,
    plain_name,
    roles_by_place,
    usual_roles,
)
from trackscore.formats.tables.rotated import refuse_rotated_by_name
from trackscore.formats.tables.tools import tool_roles
from trackscore.wording import listed, quoted


def roles_by_name(
    grid: Grid, header: Sequence[str], options: ReadOptions, has_poses: bool = False
) -> tuple[dict[str, int], NodeColumns]:
    """Each role's column and, for a table with a row for each pose, the columns of its nodes.

    `has_poses` is whether one column holds whole poses, so that no other need give a shape.
    """
    names = [plain_name(name) for name in header]
    chosen = chosen_roles(header, options.columns)
    named = usual_roles(names, chosen)
    flag = next((names.index(name) for name in FLAGS if name in names), None)
    if options.is_truth and flag is not None and "score" not in chosen and flag not in chosen.values():
        named["score"] = flag
    only_poses = has_poses and box_roles(named) is None and not GEOMETRY & chosen.keys()
    nodes: NodeColumns = {}
    if only_poses:
        roles = {role: at for role, at in named.items() if role not in GEOMETRY}
    else:
        roles, nodes = _with_shape(grid, header, named, chosen, options)
    if has_poses or "x" not in roles or "width" in roles:
        roles.pop("node", None)
    if "node" in roles:
        roles = _with_node_scores(roles, names, chosen)
    if not (nodes or only_poses):
        _refuse_incomplete(grid, header, roles, options)
    elif "frame" not in roles:
        _refuse_incomplete(grid, header, roles | {"x": 0}, options)
    for role, at in roles.items():
        # The description of MOTChallenge text has x and y twice, and a trackpy table's index is its frame.
        may_repeat = at in chosen.values() or (names[at] in POINT and "width" in roles)
        if (
            names.count(names[at]) > 1
            and names[at]
            and not may_repeat
            and not _is_copy(grid, names, role, at)
        ):
            raise InputError(
                f"{grid.origin.name}: two columns are named {quoted(header[at])}. Rename one of them."
            )
    return roles, nodes


def _with_shape(
    grid: Grid, header: Sequence[str], named: dict[str, int], chosen: dict[str, int], options: ReadOptions
) -> tuple[dict[str, int], NodeColumns]:
    """Of all the shapes that the columns could give, only the roles of the one that is meant."""
    names, has_box = [plain_name(name) for name in header], box_roles(named) is not None
    others = {role: at for role, at in named.items() if role not in GEOMETRY}
    if "rle" in named and (not has_box or options.shapes == "masks"):
        sizes = {role: named.get(role, named.get(role.removeprefix("image_"))) for role in MASK}
        return others | {role: at for role, at in sizes.items() if at is not None}, {}
    named = {role: at for role, at in named.items() if role not in MASK}
    if not has_box and (spots := tool_roles(grid, header, others)) is not None:
        return _over_tool(spots, chosen), {}
    refuse_rotated_by_name(grid, header, _as_box(named) if not _is_solid(named) else {}, options)
    if not GEOMETRY & chosen.keys() and (not has_box or options.shapes == "poses" or "x3" in names):
        pairs = pairs_in(header)
        if nodes := _nodes_meant(nodes_among(pairs), named, has_box and options.shapes != "poses"):
            taken = {at for parts in nodes.values() for at in parts.values()}
            return {role: at for role, at in others.items() if at not in taken}, nodes
        if not (GEOMETRY - {"yaw"}) & named.keys() and len(positions := positions_among(pairs)) == 1:
            position = next(iter(positions.values()))
            return others | {axis: position[axis] for axis in POINT if axis in position}, {}
    if points := position_roles(names, named, chosen, has_box):
        return points, {}
    roles = _as_box(named)
    if not options.column_order:
        roles = _with_unnamed_columns(grid, header, roles)
    return _without_dummy_box(grid, names, roles) if box_roles(roles) else roles, {}


def _is_solid(named: Mapping[str, int]) -> bool:
    return {"z", "width"} <= named.keys() and ("length" in named or "yaw" in named)


def _as_box(named: Mapping[str, int]) -> dict[str, int]:
    """Without the parts of other shapes, which stay as attributes."""
    box = box_roles(named)
    return {
        role: at for role, at in named.items() if role not in (GEOMETRY - set(box[1]) if box else SPATIAL)
    }


def _over_tool(spots: dict[str, int], chosen: Mapping[str, int]) -> dict[str, int]:
    axes = {"cx": "x", "left": "x", "cy": "y", "top": "y"}
    return spots | {axes.get(role, role): at for role, at in chosen.items() if role not in SIZES}


def _nodes_meant(nodes: NodeColumns, named: Mapping[str, int], has_box: bool) -> NodeColumns:
    """The nodes, unless the table has another shape that they only stand beside."""
    own = {at for role, at in named.items() if role in GEOMETRY}
    beside = {name: parts for name, parts in nodes.items() if parts["x"] not in own}
    if has_box:
        # x1, y1, x2 and y2 are no box if more such pairs follow.
        return nodes if len(beside) == len(nodes) - 2 > 0 and all(map(str.isdecimal, nodes)) else {}
    is_part_of_nodes = own <= {at for parts in nodes.values() for at in parts.values()}
    if len(beside) > 1 or (beside and is_part_of_nodes):
        return nodes if is_part_of_nodes or not SIZES & named.keys() else beside
    return {}


def _with_node_scores(roles: dict[str, int], names: list[str], chosen: Mapping[str, int]) -> dict[str, int]:
    """In a row for each node, a plain score is the node's, and `visible` says whether it was seen."""
    roles = {
        role: at for role, at in roles.items() if role != "score" or names[at] in (*FLAGS, "instancescore")
    }
    free = {name: at for at, name in enumerate(names) if at not in roles.values()}
    scores = [free[name] for name in ("nodescore", *SPELLINGS["score"], "likelihood") if name in free]
    if "score" in chosen or scores:
        roles["node_score"] = chosen["score"] if "score" in chosen else scores[0]
    return ({"visibility": free["visible"]} if "visible" in free else {}) | roles


def _with_unnamed_columns(grid: Grid, header: Sequence[str], roles: dict[str, int]) -> dict[str, int]:
    """Under a header that begins as MOTChallenge's, later columns without a name of their own keep their places."""
    by_place = roles_by_place(len(header), label_columns(header))
    required, optional = list(by_place)[:MOT_REQUIRED], list(by_place)[MOT_REQUIRED:]
    if (
        not optional
        or any(by_place.get(role) != at for role, at in roles.items())
        or set(required) - set(roles)
    ):
        return roles
    # The format's description calls the class and visibility columns x and y.
    if any(
        plain_name(header[by_place[role]]) not in ("", "x", "y", "1")
        for role in optional
        if role not in roles
    ):
        return roles
    if "class" in by_place:
        # MOT15 has world coordinates there, whatever the header calls them.
        column = grid.plain(by_place["class"])
        has_no_box = "class" not in roles and holds_only(grid, [roles["width"]], NO_VALUE)
        if column is None or not could_be_names(column) or has_no_box:
            return {role: at for role, at in by_place.items() if role not in ("class", "visibility")}
    return by_place


def _without_dummy_box(grid: Grid, names: list[str], roles: dict[str, int]) -> dict[str, int]:
    """Tools that insist on a box get points with a size of -1, or beside a box that is all -1."""
    if "width" not in roles or not holds_only(grid, [roles["width"], roles["height"]], NO_VALUE):
        return roles
    position = [roles[role] for role in (BOX[:2] if "left" in roles else ("cx", "cy"))]
    others = {role: at for role, at in roles.items() if role not in GEOMETRY}
    if not holds_only(grid, position, NO_VALUE):
        return others | dict(zip(POINT, position, strict=False))
    spare = {name: at for at, name in enumerate(names) if at not in roles.values()}
    for form in ("{}", "world{}", "{}world", "w{}", "pos{}", "position{}", "ground{}"):
        x, y, z = (spare.get(form.format(axis), grid.width) for axis in POINT)
        if max(x, y) < grid.width:
            return with_height(others | {"x": x, "y": y}, grid, z)
    return roles


def _is_copy(grid: Grid, names: list[str], role: str, at: int) -> bool:
    twins = [place for place, name in enumerate(names) if name == names[at]]
    return role == "frame" and all((grid.numbers(place) == grid.numbers(at)).all() for place in twins)


def _refuse_incomplete(
    grid: Grid, header: Sequence[str], roles: dict[str, int], options: ReadOptions
) -> None:
    lacking = [] if "frame" in roles else ["frame"]
    has_shape = "x" in roles or "rle" in roles or box_roles(roles) is not None
    if "rle" in roles:
        lacking.extend(role for role in MASK if role not in roles)
    elif "x" in roles:
        lacking.extend(role for role in BOX_3D if role not in roles and "width" in roles)
    elif not has_shape:
        shortfalls = [[role for role in needs if role not in roles] for _, needs in BOX_ROLES[1::-1]]
        lacking.extend(min(shortfalls, key=lambda shortfall: len(shortfall)))
    if not lacking:
        return
    named, option = dict(options.columns), options.columns_option
    wanted = [f"{role} ({quoted(named[role])})" if role in named else role for role in lacking]
    message = f"{grid.origin.name}: no column gives {listed(wanted, last='or')}."
    if options.column_order:
        raise InputError(f"{message} Add the role to {option} {','.join(options.column_order)}")
    example = ",".join(f"{role}=NAME" for role in (lacking if "id" in roles else [*lacking, "id"]))
    message += f" The columns are {listed(map(quoted, header), most=12) or 'none'}."
    message += f" Name them with {option} {example}."
    if not has_shape:
        message += f" If the rows are points, name their position with {option} cx=NAME,cy=NAME."
    by_place = roles_by_place(min(len(header), label_columns(header) + MOT_REQUIRED), label_columns(header))
    if not has_shape and "width" in by_place and all(roles.get(r) == by_place[r] for r in ("frame", "id")):
        others = {
            role: at for role, at in roles.items() if role not in GEOMETRY and at not in by_place.values()
        }
        message += f" If they are in MOTChallenge's order, pass {option} {in_order(by_place | others)}"
    elif "frame" in lacking and {"name", "class", "confidence"} <= set(header):
        message += " Ultralytics exports one frame at a time, so add the frame's number to each row."
    raise InputError(message)
