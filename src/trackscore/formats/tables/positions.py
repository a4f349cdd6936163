"""Whether a table's named columns give points or 3D boxes, and not boxes on an image."""

import re
from collections.abc import Mapping, Sequence

POINT = ("x", "y", "z")
BOX_3D = (*POINT, "length", "width", "height", "yaw")
MASK = ("rle", "image_height", "image_width")
SPATIAL = ("z", "length", "yaw")  # roles that a table of boxes on an image has no use for

SIZES = {"width", "height", "right", "bottom", "xywh", "xyxy", "cxcywh"}
GEOMETRY = {*SIZES, *SPATIAL, *MASK, "left", "top", "cx", "cy"}
# Columns that are common beside positions, and cannot be a box's size.
_NO_SIZE = re.compile(
    r"|index|level0|unnamed.*|t|time.*|date.*|speed|vel.*|[va][xyz]|angle|orientation|team.*|name|jersey.*"
    r"|period|sex|species|area|mass|likelihood|visible|.*score|own.*value"
)


def position_roles(
    names: Sequence[str], roles: Mapping[str, int], chosen: Mapping[str, int], has_box: bool
) -> dict[str, int] | None:
    """The roles of a table of points or 3D boxes, which may still lack some; None for any other table."""
    position = _position(names, roles, chosen)
    if position is None:
        return None
    kept = {role: at for role, at in roles.items() if role not in GEOMETRY} | position
    if {"z", "length", "width"} <= roles.keys() or {"z", "yaw", "width"} <= roles.keys():
        return kept | {role: roles[role] for role in BOX_3D[2:] if role in roles}
    unknown = [
        name for at, name in enumerate(names) if at not in roles.values() and not _NO_SIZE.fullmatch(name)
    ]
    # Two columns of unknown meaning may be a width and a height, and x and y then a corner.
    may_be_boxes = bool(SIZES & roles.keys()) or len(unknown) + ("length" in roles) > 1
    if has_box or (may_be_boxes and not {"cx", "cy"} <= chosen.keys()):
        return None
    return kept | ({"z": roles["z"]} if "z" in roles else {})


def _position(
    names: Sequence[str], roles: Mapping[str, int], chosen: Mapping[str, int]
) -> dict[str, int] | None:
    if {"cx", "cy"} <= roles.keys():
        return {"x": roles["cx"], "y": roles["cy"]}
    corner = {"x": "left", "y": "top"}
    if all(role in chosen or (role in roles and names[roles[role]] == axis) for axis, role in corner.items()):
        return {axis: roles[role] for axis, role in corner.items()}
    return None
