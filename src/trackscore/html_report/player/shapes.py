"""Each kind of geometry as columns of integers. scripts/shapes.js draws them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.html_report import budget
from trackscore.html_report.player.extent import Extent
from trackscore.html_report.player.rings import corners_allowed, drawn_rings
from trackscore.immutable import immutable_value
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows

_ROWS_SAMPLED = 20_000
_LEAST_COST = 4  # a row's frame, id and partner take room too


@immutable_value
class _Drawing:
    name: str  # in scripts/shapes.js
    corners: Callable[[Any], Floats]  # (rows, corners, 2 or 3) that each shape lies within; NaN for none
    cost: Callable[[Any], Ints | int]  # the coordinates sent for each row, at most
    encode: Callable[[Any, Extent], dict[str, Any]]


def encoded(geometry: Geometry, extent: Extent) -> dict[str, Any] | None:
    """None for rows that have no place."""
    if type(geometry) is Geometry:
        return None
    drawing = _drawing_of(geometry)
    return {"kind": drawing.name} | drawing.encode(geometry, extent)


def costs(rows: Rows) -> Ints:
    """What each row takes of the budget of coordinates."""
    return np.broadcast_to(np.maximum(_drawing_of(rows.geometry).cost(rows.geometry), _LEAST_COST), len(rows))


def extent_of(sides: Sequence[Rows], match_radius: float, images: Sequence[tuple[float, float]]) -> Extent:
    """`match_radius` is 0 where there is none; `images` are the sizes that the inputs give."""
    bounds, images, from_above = [np.empty((0, 4))], list(images), False
    for rows in sides:
        if not len(rows):
            continue
        # At random, since every nth row may be the same animal each time.
        sample = np.random.default_rng(0).choice(len(rows), min(len(rows), _ROWS_SAMPLED), replace=False)
        geometry = rows.geometry.take(sample)
        corners = _drawing_of(geometry).corners(geometry)[..., :2]
        bounds.append(np.hstack([np.fmin.reduce(corners, axis=1), np.fmax.reduce(corners, axis=1)]))
        from_above |= geometry.centres.shape[1] == 3
        if isinstance(geometry, Masks) and geometry.sizes.max(axis=0).all():
            height, width = geometry.sizes.max(axis=0).tolist()
            images.append((width, height))
    known = np.concatenate(bounds)
    return Extent.around(known[~np.isnan(known).any(axis=1)], match_radius, images, from_above)


def dots(positions: Floats, extent: Extent) -> dict[str, Any]:
    """Of (rows, dots, 2 or 3) positions. Dot by dot, since each moves little from one row to the next."""
    flat = positions[..., :2].transpose(1, 0, 2).reshape(-1, 2).astype(np.float64)
    seen = ~np.isnan(flat).any(axis=1)
    # A missing dot repeats the one before, which costs nothing once compressed.
    latest = np.maximum.accumulate(np.where(seen, np.arange(len(flat)), 0))
    x, y = extent.columns(np.nan_to_num(flat[latest]))
    return {"rows": len(positions), "x": x, "y": y, "seen": seen}


def _drawing_of(geometry: Geometry) -> _Drawing:
    """A geometry without a drawing of its own is drawn as points."""
    return _DRAWINGS.get(type(geometry), _CENTRES)


def _encode_boxes(boxes: Boxes, extent: Extent) -> dict[str, Any]:
    corners = boxes.corners
    (left, top), (right, bottom) = extent.columns(corners[:, :2]), extent.columns(corners[:, 2:])
    return {"left": left, "top": top, "width": right - left, "height": bottom - top}


def _encode_poses(poses: Poses, extent: Extent) -> dict[str, Any]:
    return dots(poses.values, extent) | {"edges": poses.skeleton.edges[: budget.EDGES_OF_A_SKELETON]}


def _encode_masks(masks: Masks, extent: Extent) -> dict[str, Any]:
    outlines = drawn_rings(masks)
    rings = [ring for outline in outlines for ring in outline]
    x, y = extent.columns(np.concatenate([np.empty((0, 2)), *rings]))
    return {
        "x": x,
        "y": y,
        "firstRing": np.cumsum([0, *map(len, outlines)]),
        "firstCorner": np.cumsum([0, *map(len, rings)]),
    }


def _mask_corners(masks: Masks) -> Floats:
    return np.where(masks.areas[:, None] > 0, masks.bounds, np.nan).reshape(-1, 2, 2)


_CENTRES = _Drawing(
    "points",
    lambda geometry: geometry.centres[:, None],
    lambda _: 2,
    lambda geometry, extent: dots(geometry.centres[:, None], extent),
)
_DRAWINGS: dict[type[Geometry], _Drawing] = {
    Boxes: _Drawing("boxes", lambda boxes: boxes.corners.reshape(-1, 2, 2), lambda _: 4, _encode_boxes),
    Poses: _Drawing(
        "poses", lambda poses: poses.values, lambda poses: 2 * poses.values.shape[1], _encode_poses
    ),
    Masks: _Drawing("masks", _mask_corners, lambda masks: 2 * corners_allowed(masks), _encode_masks),
    Boxes3D: _Drawing(
        "3D boxes",
        lambda boxes: boxes.footprints,
        lambda _: 8,
        lambda boxes, extent: dots(boxes.footprints, extent),
    ),
}
