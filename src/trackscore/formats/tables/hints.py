"""What a table's spare columns seem to hold. Checks offer it to the user where it would change a score."""

import shlex
from collections.abc import Mapping, Sequence

import numpy as np

from trackscore.formats.tables.by_position import with_height
from trackscore.formats.tables.grid import Grid, in_order
from trackscore.formats.tables.nodes import pairs_in
from trackscore.formats.tables.roles import (
    BOX,
    CLASS_NAMES,
    FLAGS,
    MOT_ORDER,
    MOT_REQUIRED,
    NO_VALUE,
    SKIP,
    box_roles,
    plain_name,
)
from trackscore.immutable import immutable_value

HINTS = "table-hints"  # among `Origin.facts`

_SAMPLE = 256


@immutable_value
class Hints:
    roles: Mapping[str, int]  # as they were read
    score_column: str = ""  # the one that was read as the score, in words
    other_score: tuple[str, str] | None = (
        None  # a column like a score, and the choice of columns that reads it
    )
    world: tuple[str, str] | None = None  # likewise, positions in the world beside the boxes
    class_names: str | None = None  # the attribute that names the classes, where they were read as numbers
    spare_flag: str | None = None  # the attribute that is a flag, where a score was read in its place
    unread_zeros: int = 0  # in what looks like MOTChallenge's flag, where that column has no role


def hints_by_position(grid: Grid, roles: Mapping[str, int]) -> Hints | None:
    if "score" not in roles:
        return None
    after = roles["score"] + 1
    spare = [at for at in range(after, min(grid.width, after + 3)) if at != roles.get("class")]
    score = next((at for at in spare if "width" in roles and _is_like_a_score(grid, at)), None)
    other_score = world = None
    if score is not None:
        others = {role: at for role, at in roles.items() if at != score}
        other_score = grid.describe(score), in_order(others | {"score": score})
    if "width" in roles and spare[:2] == [after, after + 1] and score != after and _varies(grid, after + 1):
        points = {role: at for role, at in roles.items() if role not in BOX} | {"x": after, "y": after + 1}
        world = f"columns {after + 1} and {after + 2}", in_order(with_height(points, grid, after + 2))
    return Hints(roles, grid.describe(roles["score"]), other_score, world)


def hints_by_name(grid: Grid, header: Sequence[str], roles: Mapping[str, int], spare: Sequence[int]) -> Hints:
    """`spare` are the columns that have become attributes."""
    names = {plain_name(header[at]): at for at in reversed(spare)}
    score = next((at for at in spare if "score" in roles and _is_like_a_score(grid, at)), None)
    named = [
        header[names[name]] for name in CLASS_NAMES if name in names and np.isnan(grid.first(names[name]))
    ]
    return Hints(
        roles,
        grid.describe(roles["score"]) if "score" in roles else "",
        None if score is None else (grid.describe(score), shlex.quote(f"score={header[score]}")),
        _world_beside_boxes(grid, header, roles, names),
        named[0] if named and "class" in roles else None,
        next((header[names[name]] for name in FLAGS if name in names), None),
        _unread_zeros(grid, header, roles),
    )


def _unread_zeros(grid: Grid, header: Sequence[str], roles: Mapping[str, int]) -> int:
    is_skipped = header[MOT_REQUIRED : MOT_REQUIRED + 1] == (SKIP,) and "score" not in roles
    if not is_skipped or any(roles.get(role) != at for at, role in enumerate(MOT_ORDER[:MOT_REQUIRED])):
        return 0
    flags = grid.numbers(MOT_REQUIRED)
    zeros, ones = (int(np.count_nonzero(flags == each)) for each in (0, 1))
    return zeros if ones and zeros + ones == len(flags) else 0


def _world_beside_boxes(
    grid: Grid, header: Sequence[str], roles: Mapping[str, int], spare: Mapping[str, int]
) -> tuple[str, str] | None:
    if not spare or (box := box_roles(roles)) is None:
        return None
    pairs = [parts for name, parts in pairs_in(header).items() if name.lower() in ("world", "ground", "pos")]
    pairs += [{axis: spare[f"{w}{axis}"] for axis in "xyz" if f"{w}{axis}" in spare} for w in ("", "w")]
    for parts in pairs:
        if "x" in parts and "y" in parts and _varies(grid, parts["x"]):
            points = {role: at for role, at in roles.items() if role not in box[1]}
            points = with_height(
                points | {"x": parts["x"], "y": parts["y"]}, grid, parts.get("z", grid.width)
            )
            return f"the columns {header[parts['x']]} and {header[parts['y']]}", in_order(points)
    return None


def _is_like_a_score(grid: Grid, at: int) -> bool:
    if not 0 < grid.first(at) <= 1:
        return False
    sample = grid.numbers(at)[:: len(grid.source_line) // _SAMPLE + 1]
    return bool(sample.min() >= 0 and sample.max() <= 1 and (sample % 1).any())


def _varies(grid: Grid, at: int) -> bool:
    numbers = grid.numbers(at)
    return bool(((numbers != NO_VALUE) & (np.abs(numbers) > 0)).any())
