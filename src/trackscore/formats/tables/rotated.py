"""Rotated boxes, which must never pass for upright ones."""

from collections.abc import Mapping, Sequence

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.grid import Grid, in_order
from trackscore.formats.tables.roles import MOT_REQUIRED, box_roles, plain_name, roles_by_place

NOT_SCORED = "rotated (oriented) boxes, whose overlap is not scored"
SAVE_UPRIGHT = "Save upright boxes or centres instead."

_WHOLE = frozenset({"xyxyxyxy", "xyxyxyxyn", "xywhr", "xywha", "cxcywha", "obb", "rbox", "rbbox"})
_ANGLES = frozenset(
    f"{before}{word}{unit}"
    for before in ("", "box", "bbox", "bb", "obb")
    for word in ("angle", "ang", "theta", "rotation", "rotationangle", "rot", "r")
    for unit in ("", "deg", "degrees", "rad", "radians")
)
# Beside a corner these are more often the way that the object faces.
_BEARINGS = frozenset({"yaw", "heading", "orientation", "phi", "a"})
_CORNERS = [f"corner{number}_{axis}" for number in range(1, 5) for axis in "xy"]
_BOX_PARTS = ("left", "top", "right", "bottom", "width", "height", "cx", "cy", "xywh", "xyxy", "cxcywh")
_SAMPLE = 200


def may_show_rotation(name: str) -> bool:
    """Whether a column of this name could get a table of boxes refused."""
    return plain_name(name) in _WHOLE | _ANGLES | _BEARINGS


def refuse_rotated_by_name(
    grid: Grid, header: Sequence[str], roles: Mapping[str, int], options: ReadOptions
) -> None:
    """`roles` may be incomplete."""
    names = {plain_name(name): at for at, name in enumerate(header)}
    box = box_roles(roles)
    others = {role: at for role, at in roles.items() if role not in _BOX_PARTS}
    for start in (0, 1):
        corners = [names.get(f"{axis}{start + number}", -1) for number in range(4) for axis in "xy"]
        if min(corners) >= 0 and not {f"x{start + 4}", f"x{start - 1}"} & names.keys():
            if box is None or set(corners) & {roles[role] for role in box[1]}:
                evidence = f"the columns x{start} to y{start + 3} are four corners"
                raise _refusal(grid, evidence, options, others | dict(zip(_CORNERS, corners, strict=True)))
            raise _refusal(grid, f"x{start} to y{start + 3} are four corners", options, upright=roles)
    for name, at in names.items():
        if at in roles.values() or (name == "r" and {"g", "b"} <= names.keys()):
            continue
        if name in _WHOLE:
            raise _refusal(
                grid,
                f"{grid.describe(at)} gives corners or an angle",
                options,
                upright=roles if box else None,
            )
        is_angle = box and (name in _ANGLES or (name in _BEARINGS and box[0] == "cxcywh"))
        if is_angle and (np.abs(grid.numbers(at)) > 0).any():
            is_centred = {"cx", "cy", "width", "height"} <= roles.keys()
            centres = others | {"cx": roles["cx"], "cy": roles["cy"]} if is_centred else None
            raise _refusal(grid, f"{grid.describe(at)} is an angle", options, centres, roles)


def refuse_rotated_by_position(grid: Grid, first: int, options: ReadOptions) -> None:
    leading = {"frame": first, "id": first + 1}
    # A class and a score may stand before the corners.
    for start in range(first + 2, min(first + 5, grid.width - 7)):
        if _are_corners(grid, start):
            corners = dict(zip(_CORNERS, range(start, start + 8), strict=True))
            raise _refusal(
                grid, f"columns {start + 1} to {start + 8} are four corners", options, leading | corners
            )
    angle = first + MOT_REQUIRED
    if grid.width > angle + 1 and _is_angle_before_score(grid, angle):
        upright = roles_by_place(angle, first) | {"score": angle + 1}
        centres = leading | {"cx": first + 2, "cy": first + 3, "score": angle + 1}
        evidence = (
            f"of the columns after the box, {angle + 1} looks like an angle and {angle + 2} like the score"
        )
        raise _refusal(grid, evidence, options, centres, upright)


def _are_corners(grid: Grid, start: int) -> bool:
    """Whether eight columns go round a shape that is nearly a parallelogram, in almost every row."""
    if grid.first(start + 7) == -1 or grid.first(start + 7) == 0 == grid.first(start + 6):
        return False
    every = len(grid.source_line) // _SAMPLE + 1
    corners = np.column_stack([grid.numbers(at)[::every] for at in range(start, start + 8)]).reshape(-1, 4, 2)
    if not (np.abs(corners) < 1e15).all() or np.isin(corners[:, 3, 1], (-1, 0, 1)).all():
        return False
    sides = np.roll(corners, -1, axis=1) - corners
    lengths = np.linalg.norm(sides, axis=2)
    area = np.abs(sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0])
    is_parallel = np.linalg.norm(sides[:, 0] + sides[:, 2], axis=1) < lengths.min(axis=1) / 2
    return bool((is_parallel & (area > lengths[:, 0] * lengths[:, 1] / 2)).mean() >= 0.8)


def _is_angle_before_score(grid: Grid, at: int) -> bool:
    if not 0 < grid.first(at + 1) < 1:
        return False
    angle, score = grid.numbers(at), grid.numbers(at + 1)
    # Whole numbers from -1 up are classes, or fill the place.
    is_classes = (angle == np.floor(angle)).all() and angle.min() >= -1
    is_score = angle.min() >= 0 and angle.max() <= 1
    return bool(score.min() >= 0 and score.max() <= 1 and np.abs(angle).max() <= 360) and not (
        is_classes or is_score
    )


def _radius(grid: Grid, centres: Mapping[str, int], upright: Mapping[str, int]) -> str:
    with np.errstate(all="ignore"):
        if "cx" in centres:
            sides = np.column_stack([grid.numbers(upright[role]) for role in ("width", "height")])
        else:
            corners = np.column_stack([grid.numbers(centres[name]) for name in _CORNERS]).reshape(-1, 4, 2)
            sides = np.linalg.norm(np.diff(corners, axis=1), axis=2)
    shorter = sides.min(axis=1)
    shorter = shorter[np.isfinite(shorter) & (shorter > 0)]
    usual = np.median(shorter) / 2 if len(shorter) else 1
    return np.format_float_positional(usual, precision=2, fractional=False, trim="-")


def _refusal(
    grid: Grid,
    evidence: str,
    options: ReadOptions,
    centres: Mapping[str, int] | None = None,
    upright: Mapping[str, int] | None = None,
) -> InputError:
    """`centres` and `upright` are the roles under which the table could be scored all the same."""
    option, remedies = options.columns_option, []
    if centres and "frame" in centres:
        # An input that is read alone is not scored, and takes no radius.
        if option == ReadOptions.columns_option:
            remedies.append(f"To read only their positions, pass {option} {in_order(centres)}")
        else:
            remedies.append(
                f"To score their centres, within half of a usual box's shorter side, pass "
                f"--radius {_radius(grid, centres, upright or {})} {option} {in_order(centres)}"
            )
    if upright and "frame" in upright:
        remedies.append(f"To score the boxes as upright all the same, pass {option} {in_order(upright)}")
    remedy = "\n".join(remedies) or SAVE_UPRIGHT
    return InputError(f"{grid.origin.name}: {evidence}, so these are {NOT_SCORED}. {remedy}")
