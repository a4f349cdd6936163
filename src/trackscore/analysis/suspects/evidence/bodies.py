"""Every geometry as a centre, a span and a shape. Distances are measured in spans, and so have no unit."""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.arrays import Floats, Mask
from trackscore.immutable import immutable
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Poses

_SPAN_OF_A_POSE = 0.7  # of its diagonal: the side of a square
_THINNEST = 0.01  # of the usual span
_STEPS_IN_A_POINT = 15  # about what walking people and flies take to move by their own width
_SAMPLED_ROWS = 300


@immutable
class Bodies:
    """In the order of `Paths`."""

    centre: Floats  # (rows, 2 or 3)
    span: Floats  # (rows, 2 or 3) along each axis; positive
    log_size: Floats  # (rows, any)
    nodes: NDArray[np.float32]  # (rows, any, 2 or 3) from the centre

    @classmethod
    def of(cls, paths: Paths) -> Self:
        shapes, order = paths.rows.geometry, paths.order
        no_nodes, no_sizes = np.empty((len(paths), 0, 2), dtype=np.float32), np.empty((len(paths), 0))
        if isinstance(shapes, Boxes | Masks):
            corners = (shapes.corners if isinstance(shapes, Boxes) else shapes.bounds).take(order, axis=0)
            span = _positive(np.abs(corners[:, 2:] - corners[:, :2]))
            return cls((corners[:, :2] + corners[:, 2:]) / 2, span, np.log(span), no_nodes)
        centre = shapes.centres.take(order, axis=0)
        if isinstance(shapes, Boxes3D):
            size = _positive(np.abs(shapes.values[order, 3:6]))
            side = np.sqrt(size[:, 0] * size[:, 1])
            return cls(centre, np.column_stack([side, side, size[:, 2]]), np.log(size), no_nodes)
        if isinstance(shapes, Poses) and (sides := _pose_sides(shapes, paths)) is not None:
            nodes = shapes.values.take(order, axis=0)
            nodes -= centre[:, None]
            span = sides[:, None].repeat(centre.shape[1], axis=1)
            return cls(centre, span, no_sizes, nodes.astype(np.float32, copy=False))
        return cls(centre, np.full(centre.shape, _point_side(centre, paths)), no_sizes, no_nodes)

    @property
    def have_shape(self) -> bool:
        """Points have none, and their span is only an estimate."""
        return bool(self.log_size.size or self.nodes.size)

    @property
    def shape(self) -> str:
        """What it is that changes, in a reason."""
        return "pose" if self.nodes.size else "size"

    @cached_property
    def visible(self) -> Mask:
        """(rows, nodes)"""
        return np.asarray(~np.isnan(self.nodes).any(axis=2))


def _positive(spans: Floats) -> Floats:
    usual = float(np.median(spans[:: len(spans) // _SAMPLED_ROWS + 1]))
    return np.maximum(spans, _THINNEST * usual or 1.0)


def _pose_sides(poses: Poses, paths: Paths) -> Floats | None:
    """One for each track, since a pose shrinks whenever a node is hidden. None for poses of one node."""
    diagonals = poses.extents()[paths.order]
    if not diagonals.any():
        return None
    of_tracks = np.add.reduceat(diagonals, paths.firsts) / paths.lengths
    least = np.median(diagonals[diagonals > 0]) / 2
    return _SPAN_OF_A_POSE * np.maximum(of_tracks, least).repeat(paths.lengths)


def _point_side(centre: Floats, paths: Paths) -> float:
    """A point has no size. Its body is taken to be no wider than the distance at which others often pass it."""
    rows = np.arange(0, len(paths), len(paths) // _SAMPLED_ROWS + 1)
    nearest = []
    for row, step in zip(rows.tolist(), paths.step[rows].tolist(), strict=True):
        present = paths.place_of[paths.starts[step] : paths.starts[step + 1]]
        distances = np.linalg.norm(centre[present] - centre[row], axis=1)
        if distances.any():
            nearest.append(distances[distances > 0].min())
    steps = np.linalg.norm(np.diff(centre, axis=0), axis=1)[~(paths.is_first | paths.is_return)[1:]]
    sides = [np.quantile(nearest, 0.25)] if nearest else []
    if len(steps) and (usual_step := np.quantile(steps, 0.75)):
        sides.append(_STEPS_IN_A_POINT * usual_step)
    return float(min(sides, default=np.ptp(centre, axis=0).max() / _STEPS_IN_A_POINT or 1.0))
