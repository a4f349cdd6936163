"""What the numbers in Ultralytics' labels mean. No row says so, so the whole folder's rows decide.

After the class comes a box, a box and nodes of 2 or 3 numbers, a polygon, or the four corners of an oriented box.
Then comes a confidence if `save_conf` was set, and an id unless the frame has no confirmed track.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from trackscore.arrays import Floats, Ints, Mask
from trackscore.errors import InputError
from trackscore.formats.frame_files import FrameRows
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tools.ultralytics import POSE_XY, POSE_XYV, SEGMENT
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import MASKS, POSES, seen_nodes, spare_column
from trackscore.wording import listed

_NO_OUTLINE = reason("no-outline", "with an outline of fewer than three points")
_BOX, _TRIANGLE, _CORNERS = 4, 6, 8  # numbers in each
_COCO_NODES = 17
_FEW_POINTS = 5  # a line through so few often does not cross itself, even if they are nodes
_FEW_ROWS, _SAMPLE = 3, 200
_WIDEST_MARGIN = (
    12  # by which a polygon must be smaller than its reading as a box, if nothing else speaks for it
)
_ROUNDING = 1e-4
_REACH = 0.6  # how far a node may lie from its box's centre, in the box's sides
_DECISIVE = 0.5  # a lead in `_evidence`
_NAMED = {0: SEGMENT, 2: POSE_XY, 3: POSE_XYV}  # by the numbers for each node


class _Layout(NamedTuple):
    shape: int | None  # how many numbers it takes; None for a polygon
    scored: bool
    node: int = 0  # how many numbers each node takes

    @property
    def described(self) -> str:
        shape = (
            "x and y for each corner of a polygon"
            if self.shape is None
            else "centre x, centre y, width, height"
        )
        nodes = f", {self.shape - _BOX} numbers of nodes" if self.shape and self.node else ""
        return f"class, {shape}{nodes}{', confidence' if self.scored else ''} and id"


def label_rows(text: FrameRows, options: ReadOptions) -> Rows:
    labels, lasts, rows = [], [], []
    for at, cells in enumerate(text.cells()):
        labels.append(cells[0])
        lasts.append(cells[-1])
        rows.append(np.array(text.numbers(at, cells[1:], "only numbers after the class")))
        if not np.isfinite(rows[-1]).all():
            raise text.error(at, "only finite numbers after the class")
    layout = _layout(text, rows, options)
    ids, scores, shapes = [], [], []
    for at, row in enumerate(rows):
        left = len(row) - layout.scored
        size = left - left % 2 if layout.shape is None else layout.shape
        if left < 0 or left - size not in (0, 1) or (layout.scored and row[size] > 1):
            raise text.error(at, f"{layout.described}, as in the folder's other rows")
        ids.append(lasts[at] if left > size else "")
        scores.append(row[size] if layout.scored else np.nan)
        shapes.append(row[:size])
    score = np.array(scores) if layout.scored else None
    if layout.shape is None:
        return _with_polygons(text, options, ids, labels, score, shapes)
    table = np.array(shapes).reshape(-1, layout.shape)
    flags = {}
    if layout.node:
        flags[POSES] = spare_column(seen_nodes(table[:, _BOX:].reshape(len(table), -1, layout.node)))
    return text.built(options, ids, labels, shapes=table[:, :_BOX], form="cxcywh", score=score, flags=flags)


def _with_polygons(
    text: FrameRows,
    options: ReadOptions,
    ids: list[str],
    labels: list[str],
    score: Floats | None,
    shapes: list[Floats],
) -> Rows:
    """Older versions write a row even for a mask that came out empty."""
    kept = [at for at, shape in enumerate(shapes) if len(shape) >= _TRIANGLE]
    if len(kept) < len(shapes):
        text = text.described(skipped=((_NO_OUTLINE, len(shapes) - len(kept)),)).take(kept)
    polygons = [shapes[at].reshape(-1, 2) for at in kept]
    return text.built(
        options,
        [ids[at] for at in kept],
        [labels[at] for at in kept],
        shapes=np.array([(*polygon.min(axis=0), *polygon.max(axis=0)) for polygon in polygons]).reshape(
            -1, 4
        ),
        form="xyxy",
        score=None if score is None else score[kept],
        flags={MASKS: spare_column(polygons)},
    )


def _layout(text: FrameRows, rows: list[Floats], options: ReadOptions) -> _Layout:
    bodies = _without_ids(rows)
    sizes = Counter(map(len, bodies))
    size, count = sizes.most_common(1)[0] if sizes else (_BOX, 0)
    polygon, poses = _Layout(None, scored=bool(size % 2)), _pose_layouts(size)
    if options.format in _NAMED.values() and count:
        return _as_named(text, [polygon, *poses] if max(sizes) >= _TRIANGLE else [], options)
    if count < len(bodies) / 2:
        return polygon
    if size <= _BOX + 1:
        return _Layout(_BOX, scored=size > _BOX)
    usual = [body for body in bodies if len(body) == size]
    table = np.array(usual[:: 1 + len(usual) // _SAMPLE])
    points = table[:, : size - size % 2].reshape(len(table), -1, 2)
    if size - size % 2 == _CORNERS and len(sizes) == 1 and _are_parallelograms(points):
        _refuse_rotated(text, [body[:_CORNERS] for body in bodies])
        return polygon
    fitting = _likeliest(table, poses)
    if _could_be_outlines(points):
        fitting = _polygon_or(fitting, polygon, table, points, one_width=len(sizes) == 1)
    if len(fitting) > 1:
        names = (_NAMED[each.node] for each in fitting)
        kinds = (
            f"poses with {each.node} numbers for each node" if each.node else "polygons" for each in fitting
        )
        raise InputError(
            f"{text.origin.name}: these labels could be {listed(kinds, last='or')}. Say which with "
            f"{options.format_option} {listed(names, last='or')}."
        )
    return fitting[0]


def _pose_layouts(size: int) -> list[_Layout]:
    """The ways in which this many numbers could be a box, nodes and maybe a confidence."""
    left_over = {node: (size - _BOX) % node for node in (2, 3) if size - _BOX >= node}
    return [_Layout(size - left, bool(left), node) for node, left in left_over.items() if left < 2]


def _as_named(text: FrameRows, possible: list[_Layout], options: ReadOptions) -> _Layout:
    for layout in possible:
        if _NAMED[layout.node] == options.format:
            return layout
    raise InputError(f"{text.origin.name}: the rows have the wrong number of cells. Leave the format out.")


def _without_ids(rows: list[Floats]) -> list[Floats]:
    """Rows of which it is sure whether they end in an id, without it."""
    rows = [row for row in rows if len(row)]
    # A fraction may be exactly 0 or 1, but no more.
    if tracked := [
        row for row in rows if row[-1] > 1 and row[-1].is_integer() and not _ends_in_visibility(row)
    ]:
        return [row[:-1] for row in tracked]
    ends_whole = [
        len(row) > _BOX and row[-1] in (0, 1) and not (_ends_in_visibility(row) or _ends_in_unseen_node(row))
        for row in rows
    ]
    if sum(ends_whole) >= len(rows) / 2:
        return [row[:-1] for row, whole in zip(rows, ends_whole, strict=True) if whole]
    return [row for row, whole in zip(rows, ends_whole, strict=True) if not whole]


def _ends_in_visibility(row: Floats) -> bool:
    """Training labels have no ids, and give each node a visibility of 0, 1 or 2."""
    thirds = row[_BOX + 2 :: 3]
    return len(thirds) > 1 and (len(row) - _BOX) % 3 == 0 and set(thirds) <= {0, 1, 2} and 2 in thirds[:-1]


def _ends_in_unseen_node(row: Floats) -> bool:
    return len(row) > _BOX + 1 and len(row) % 2 == 0 and not row[-2:].any()


def _are_parallelograms(corners: Floats) -> bool:
    """In fractions of an image that is not square, that is all that is left of a rotated rectangle."""
    return bool(np.abs(corners[:, 0] + corners[:, 2] - corners[:, 1] - corners[:, 3]).max() < _ROUNDING)


def _refuse_rotated(text: FrameRows, shapes: list[Floats]) -> None:
    sides = np.diff(np.reshape(shapes, (-1, 4, 2)), axis=1)
    if (np.abs(sides).min(axis=2) > _ROUNDING).any():
        raise InputError(
            f"{text.origin.name}: these are the four corners of oriented (rotated) boxes, and only upright boxes can "
            "be scored. Track with a model that is not an OBB model."
        )


def _polygon_or(
    poses: list[_Layout], polygon: _Layout, table: Floats, points: Floats, one_width: bool
) -> list[_Layout]:
    """Those that the rows leave possible. A few rows of a few points often fit both."""
    share_near = _is_second_point_near(points).mean()
    if not one_width:
        # A pose model's rows are all of one width, unless one is cut short.
        return [polygon] if share_near >= 0.5 else poses
    if points.shape[1] * 2 == _TRIANGLE:
        # A box with one node is a triangle too, whatever its numbers.
        return [polygon, *poses]
    if max(_share_inside(table, pose) for pose in poses) <= 0.5:
        return [polygon] if share_near > 0.5 else [polygon, *poses]
    # The wrong reading makes each object far larger than it is.
    outline_area = np.median(np.ptp(points, axis=1).prod(axis=1))
    box_area = np.median(table[:, 2] * table[:, 3])
    margin = 4 if points.shape[1] <= _FEW_POINTS else 1
    # A polygon's second point moves with its first, whereas a box's size does not follow its centre.
    moves_along = (points[:, 1] - points[:, 0]).var(axis=0).sum() < points[:, 0].var(axis=0).sum() / 4
    if not moves_along and points.shape[1] <= 2 * _FEW_POINTS:
        margin = _WIDEST_MARGIN
    # An outline is traced from its outermost point, whereas a box's centre lies among its nodes.
    starts_outside = ((points[:, 0] == points.min(axis=1)) | (points[:, 0] == points.max(axis=1))).any(axis=1)
    if not starts_outside.all():
        return poses if share_near <= 0.9 or outline_area > 2 * box_area else [polygon, *poses]
    return [polygon] if share_near > 0.9 and margin * outline_area < box_area else [polygon, *poses]


def _likeliest(table: Floats, poses: list[_Layout]) -> list[_Layout]:
    """Read with the wrong step, most nodes fall outside their box. Those that are too close to call are all kept."""
    evidence = [_evidence(table, pose) for pose in poses]
    shares = [_share_inside(table, pose) for pose in poses]
    first = int(np.argmax(evidence))
    # In a few rows, confidences that are read as coordinates may all fall inside by chance.
    tie = _ROUNDING if len(table) < _FEW_ROWS else 0
    best = [
        pose
        for pose, each, share in zip(poses, evidence, shares, strict=True)
        if each > evidence[first] - _DECISIVE or share > shares[first] - tie
    ]
    return [pose for pose in best if pose.shape == _BOX + _COCO_NODES * pose.node] or best


def _evidence(table: Floats, pose: _Layout) -> float:
    """The log of how much likelier a row is with nine nodes in ten inside its box than with nodes anywhere."""
    seen, inside = _count_nodes(table, pose)
    area = np.clip(table[:, 2] * table[:, 3] * (2 * _REACH) ** 2, _ROUNDING, 1)
    return float(np.mean(inside * np.log(0.9 / area + 0.1) + (seen - inside) * np.log(0.1)))


def _share_inside(table: Floats, pose: _Layout) -> float:
    seen, inside = _count_nodes(table, pose)
    return float(inside.sum() / max(seen.sum(), 1))


def _count_nodes(table: Floats, pose: _Layout) -> tuple[Ints, Ints]:
    """For each row, those that are seen and those that lie in its box."""
    nodes = seen_nodes(table[:, _BOX : pose.shape].reshape(len(table), -1, pose.node))[..., :2]
    inside = np.abs(nodes - table[:, None, :2]) <= _REACH * table[:, None, 2:_BOX]
    return np.isfinite(nodes).all(axis=2).sum(axis=1), inside.all(axis=2).sum(axis=1)


def _could_be_outlines(points: Floats) -> bool:
    """A line through nodes crosses itself, and those that are unseen all lie at (0, 0)."""
    distinct = np.array([len(np.unique(ring, axis=0)) > 0.7 * len(ring) for ring in points])
    # An outline that reaches that corner starts on the image's edge.
    has_unseen = (points[:, 2:] == 0).all(axis=2).any(axis=1) & (points[:, :2] != 0).all(axis=(1, 2))
    return bool((distinct & ~has_unseen & ~_cross_themselves(points[:, :64])).mean() > 0.9)


def _is_second_point_near(points: Floats) -> Mask:
    """A box's size, read as the second point, lies far from the rest."""
    others = np.delete(points, 1, axis=1)
    low, high = others.min(axis=1), others.max(axis=1)
    slack = (high - low).max(axis=1, keepdims=True)
    return np.asarray(((low - slack <= points[:, 1]) & (points[:, 1] <= high + slack)).all(axis=1))


def _cross_themselves(points: Floats) -> Mask:
    start, step = points[:, :-1, None], np.diff(points, axis=1)[:, :, None]
    offsets = points[:, None] - start
    turns = step[..., 0] * offsets[..., 1] - step[..., 1] * offsets[..., 0]
    straddles = turns[..., :-1] * turns[..., 1:] < -(_ROUNDING**4)
    return np.asarray((straddles & straddles.transpose(0, 2, 1)).any(axis=(1, 2)))
