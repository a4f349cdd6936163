"""Poses: a position for each node of a skeleton, with NaN for a node that is not visible."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable, immutable_value
from trackscore.tracks.columns import Columns, as_array
from trackscore.tracks.geometry import _poses
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.points import per_axis
from trackscore.wording import quoted

_SURELY_PIXELS = 10  # as the size of a pose


@immutable_value
class Skeleton:
    nodes: tuple[str, ...] | None = None  # None where they are known only by position
    edges: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, nodes: Sequence[Any] | None, edges: Iterable[Sequence[Any]], where: str) -> Self:
        """`edges` are pairs of names or of positions."""
        names = None if nodes is None else (nodes,) if isinstance(nodes, str) else tuple(map(str, nodes))
        if names and len(set(names)) < len(names):
            twice = next(name for at, name in enumerate(names) if name in names[:at])
            raise InputError(f"{where}: two nodes are named {quoted(twice)}.")
        places = {name: at for at, name in enumerate(names or ())}
        try:
            pairs = [[places[end] if isinstance(end, str) else int(end) for end in edge] for edge in edges]
            return cls(names, tuple((first, second) for first, second in pairs))
        except (KeyError, TypeError, ValueError):
            raise InputError(
                f"{where}: the skeleton must be pairs of nodes, by name or by position."
            ) from None


@immutable
class Poses(Geometry):
    values: NDArray[Any]  # (rows, nodes, 2 or 3), float32 or float64
    skeleton: Skeleton
    node_scores: Floats | None = None  # (rows, nodes), NaN where unknown

    kind, noun, similarity = "poses", "pose", "distance"
    extent = "diagonal"
    forms = ("keypoints",)

    @classmethod
    def checked(cls, given: Any, form: str, columns: Columns, **details: Any) -> Self:
        skeleton, rows = details.get("skeleton") or Skeleton(), len(columns.source_line)
        array = as_array(given, "keypoints", columns.origin)
        if not rows and not array.size and array.ndim != 3:
            array = array.reshape(0, len(skeleton.nodes or "?"), 2)
        if array.ndim != 3 or len(array) != rows or not array.shape[1] or array.shape[2] not in (2, 3):
            raise InputError(
                f"{columns.origin.name}: keypoints must have shape ({rows}, nodes, 2 or 3), but has {array.shape}."
            )
        if skeleton.nodes is not None and len(skeleton.nodes) != array.shape[1]:
            raise InputError(
                f"{columns.origin.name}: there are {array.shape[1]} nodes, but {len(skeleton.nodes)} names."
            )
        if any(not 0 <= end < array.shape[1] for edge in skeleton.edges for end in edge):
            raise InputError(f"{columns.origin.name}: the skeleton joins a node that the keypoints lack.")
        if array.dtype in (np.float32, np.float64):
            values = columns.held(array, array.dtype)
        else:
            values = columns.floats(array, "a keypoint")
        if (row := _poses.first_beyond(values, limits.COORDINATE)) >= 0:
            raise columns.error(row, values, f"a keypoint must be NaN, or lie within ±{limits.COORDINATE:g}")
        scores = details.get("node_scores")
        return cls(values, skeleton, None if scores is None else _checked_scores(scores, values, columns))

    @property
    def names(self) -> tuple[str, ...]:
        return self.skeleton.nodes or tuple(map(str, range(self.values.shape[1])))

    def take(self, rows: Ints) -> Self:
        scores = None if self.node_scores is None else self.node_scores.take(rows, axis=0)
        return replace(self, values=self.values.take(rows, axis=0), node_scores=scores)

    def joined(self, other: Self) -> Self:
        """The other's poses are put on our skeleton."""
        both = (self, other.on(self.skeleton.nodes))
        scores = None
        if any(each.node_scores is not None for each in both):
            scores = np.concatenate([each.node_scores_or_nan() for each in both])
        return replace(self, values=np.concatenate([each.values for each in both]), node_scores=scores)

    def node_scores_or_nan(self) -> Floats:
        return np.full(self.values.shape[:2], np.nan) if self.node_scores is None else self.node_scores

    def hiding(self, nodes: Mask) -> Self:
        """`nodes` is (rows, nodes), and true for those to be made invisible."""
        values = self.values.copy()
        values[nodes] = np.nan
        return replace(self, values=values)

    def on(self, nodes: Sequence[str] | None) -> Self:
        """With just these nodes, in this order; one that we lack is missing. Unnamed nodes stay as they are."""
        if nodes is None or self.skeleton.nodes in (None, tuple(nodes)):
            return self
        places = {name: at for at, name in enumerate(self.names)}

        def arranged(by_node: NDArray[Any]) -> NDArray[Any]:
            taken = by_node.take([places.get(name, 0) for name in nodes], axis=1)
            taken[:, [name not in places for name in nodes]] = np.nan
            return taken

        edges = [[self.names[end] for end in edge] for edge in self.skeleton.edges]
        skeleton = Skeleton.of(nodes, [edge for edge in edges if set(edge) <= set(nodes)], "")
        scores = None if self.node_scores is None else arranged(self.node_scores)
        return type(self)(arranged(self.values), skeleton, scores)

    def numbers(self) -> Iterator[Floats]:
        order = sorted(range(len(self.names)), key=self.names.__getitem__)
        yield _poses.checksums(self.values, np.array(order, dtype=np.int32))

    def absent(self) -> Mask:
        return np.isnan(self.centres[:, 0])

    def scaled(self, factors: tuple[float, float]) -> Self:
        return replace(self, values=self.values * per_axis(factors, self.values.shape[2]))

    def given(self) -> NDArray[Any]:
        return self.values

    @property
    def centres(self) -> Floats:
        return self.centres_of(np.arange(self.values.shape[1], dtype=np.int32))

    def centres_of(self, nodes: Index) -> Floats:
        """The mean of those of these nodes that are visible, or NaN."""
        return _poses.centres(self.values, nodes)

    def bounds(self) -> Floats:
        """(rows, 2, 2 or 3) the least and the greatest corner of the box around each pose's visible nodes."""
        return _poses.bounds(self.values)

    def extents(self) -> Floats:
        """The diagonal of each pose's bounds."""
        bounds = self.bounds()
        return np.linalg.norm(bounds[:, 1] - bounds[:, 0], axis=1)

    def sizes_for_radius(self) -> Floats:
        sizes = self.extents()
        if self.values.shape[2] == 3 and len(sizes):
            bounds = self.bounds()
            # A confidence or COCO's visibility lies in 0 to 2. So may a height in metres, but not beside pixels.
            low, high = bounds[:, 0, 2].min(), bounds[:, 1, 2].max()
            if 0 <= low <= high <= 2 and high > 0 and np.median(sizes) > _SURELY_PIXELS:
                raise InputError(
                    "The third number of each true keypoint lies between 0 and 2, like a confidence or a visibility. "
                    "If it is one, leave it out and make unseen nodes NaN. If it is z, give --radius."
                )
        return sizes


def _checked_scores(given: Any, values: NDArray[Any], columns: Columns) -> Floats | None:
    scores = as_array(given, "node_scores", columns.origin)
    if scores.shape != values.shape[:2] and (scores.size or len(values)):
        raise InputError(
            f"{columns.origin.name}: node_scores must have shape {values.shape[:2]}, but has {scores.shape}."
        )
    scores = columns.floats(scores, "a node's score")
    return None if np.isnan(scores).all() else scores
