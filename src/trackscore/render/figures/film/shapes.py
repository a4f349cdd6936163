"""Each kind of geometry as lines and dots."""

from collections.abc import Callable
from dataclasses import field
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.path import Path

from trackscore.arrays import Floats
from trackscore.immutable import immutable
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.outlines import simplified
from trackscore.tracks.geometry.poses import Poses

_MASK_TOLERANCE = 1.0  # in pixels


@immutable
class Shape:
    """Each array is (points, 2), in the input's own units."""

    rings: list[Any] = field(default_factory=list)  # around an area; a hole runs the other way round
    lines: list[Any] = field(default_factory=list)
    dots: Floats = field(default_factory=lambda: np.empty((0, 2)))
    is_point: bool = False

    @cached_property
    def bounds(self) -> Floats:
        """(2, 2) the least x and y, then the greatest. NaN for a shape with nothing to draw."""
        points = np.concatenate([*self.rings, self.dots])
        return np.array([points.min(axis=0), points.max(axis=0)]) if len(points) else np.full((2, 2), np.nan)

    def path(self) -> Path:
        rings = (Path(np.concatenate([ring, ring[:1]]), closed=True) for ring in self.rings)
        return Path.make_compound_path(*rings, *map(Path, self.lines))


def shape_of(geometry: Geometry, row: int) -> Shape:
    """A geometry without a drawing of its own is drawn as a point at its centre."""
    return _DRAWINGS.get(type(geometry), _centre)(geometry.take(np.array([row])))


def _box(boxes: Boxes) -> Shape:
    left, top, right, bottom = boxes.corners[0]
    return Shape([np.array([(left, top), (right, top), (right, bottom), (left, bottom)])])


def _footprint(boxes: Boxes3D) -> Shape:
    """With a line from the centre to the front."""
    corners = boxes.footprints[0]
    return Shape([corners], [np.array([corners.mean(axis=0), corners[[0, 3]].mean(axis=0)])])


def _mask(masks: Masks) -> Shape:
    return Shape(list(simplified(masks.outline(0), _MASK_TOLERANCE)))


def _pose(poses: Poses) -> Shape:
    nodes = poses.values[0, :, :2].astype(np.float64)
    seen = ~np.isnan(nodes.sum(axis=1))
    edges = [list(edge) for edge in poses.skeleton.edges]
    return Shape(
        lines=[nodes[edge] for edge in edges if seen[edge].all()], dots=nodes[seen], is_point=len(nodes) == 1
    )


def _centre(geometry: Geometry) -> Shape:
    centre = geometry.centres[:, :2]
    return Shape(dots=centre[~np.isnan(centre).any(axis=1)], is_point=True)


_DRAWINGS: dict[type[Geometry], Callable[[Any], Shape]] = {
    Boxes: _box,
    Boxes3D: _footprint,
    Masks: _mask,
    Poses: _pose,
}
