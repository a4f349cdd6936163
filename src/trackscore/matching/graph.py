"""The non-zero similarities of a whole sequence, as one sparse matrix of truth rows by predicted rows."""

from collections.abc import Callable, Hashable
from dataclasses import field, replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import numpy as np

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.immutable import immutable
from trackscore.matching import _graph

_P = ParamSpec("_P")
_T = TypeVar("_T")


@immutable
class Side:
    """The rows of one side, in timestep order. A track may have no rows left."""

    starts: Index  # (timesteps + 1,) the first row of each timestep
    track: Index  # (rows,)
    lengths: Ints  # (tracks,) how many rows each track has

    @classmethod
    def of(cls, starts: Index, track: Index, n_tracks: int) -> Self:
        return cls(starts, track, _graph.track_lengths(np.ascontiguousarray(track, np.int32), n_tracks))

    def __len__(self) -> int:
        return len(self.track)

    def where(self, keep: Mask) -> Self:
        return (
            self if keep.all() else self.of(offsets(keep)[self.starts], self.track[keep], len(self.lengths))
        )

    def steps(self) -> Index:
        """Each row's timestep."""
        return owners(self.starts)

    def ends(self) -> tuple[Ints, Ints]:
        """The first and the last row of each track that has any."""
        first, last = _graph.track_ends(self.track, len(self.lengths))
        return first[first >= 0], last[last >= 0]


@immutable
class Edges:
    """CSR arrays. Ground-truth row r has edges `indptr[r]:indptr[r + 1]`, in order of predicted row."""

    indptr: Index
    pred_row: Index
    similarity: Floats

    def gt_row(self) -> Index:
        return owners(self.indptr)

    def count_reaching(self, floor: float) -> int:
        return _graph.count_reaching(self.similarity, floor)

    def where(self, keep: Mask) -> "Edges":
        return (
            self
            if keep.all()
            else Edges(offsets(keep)[self.indptr], self.pred_row[keep], self.similarity[keep])
        )

    def restricted(self, keep_gt: Mask, keep_pred: Mask) -> "Edges":
        """The edges between kept rows, with the rows numbered afresh."""
        arrays = (self.indptr, self.pred_row, self.similarity)
        keep = (keep_gt.view(np.uint8), keep_pred.view(np.uint8))
        return Edges(*_graph.restrict(*arrays, *keep, offsets(keep_pred)))


@immutable
class Graph:
    gt: Side
    pred: Side
    edges: Edges
    # Whether TrackEval would hold the dense matrices column by column, for all timesteps or for each.
    # That changes how their sums round, and so how HOTA's ties fall.
    column_major: bool | Mask = False
    memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def restricted(self, keep_gt: Mask, keep_pred: Mask) -> "Graph":
        """The kept rows, numbered afresh, under the same tracks and timesteps."""
        edges = self.edges.restricted(keep_gt, keep_pred)
        return replace(self, gt=self.gt.where(keep_gt), pred=self.pred.where(keep_pred), edges=edges)

    def with_pred_tracks(self, track: Index, n_tracks: int) -> "Graph":
        """The same boxes under other predicted ids."""
        return replace(self, pred=Side.of(self.pred.starts, track, n_tracks))


@immutable
class TrackPairs:
    """The (truth, prediction) pairs of tracks that ever overlap, in order of the truth's track."""

    of_edge: Index  # (edges,)
    starts: Index  # (ground-truth tracks + 1,)
    gt: Index  # (pairs,)
    pred: Index  # (pairs,)

    def __len__(self) -> int:
        return len(self.pred)


def once_per_graph(compute: Callable[Concatenate[Graph, _P], _T]) -> Callable[Concatenate[Graph, _P], _T]:
    """Keep a result with its graph, so that metrics and explanations share the very same matches."""

    @wraps(compute)
    def remembered(graph: Graph, /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        key = (compute, *args, *kwargs.items())
        if (found := graph.memo.get(key)) is None:
            found = graph.memo[key] = compute(graph, *args, **kwargs)
        return found

    return remembered


@once_per_graph
def track_pairs(graph: Graph) -> TrackPairs:
    gt, pred, edges = graph.gt, graph.pred, graph.edges
    return TrackPairs(
        *_graph.group_by_tracks(
            edges.indptr, edges.pred_row, gt.track, pred.track, gt.lengths, len(pred.lengths)
        )
    )


@once_per_graph
def frames_in_common(graph: Graph, floor: float) -> Index:
    """For each pair of tracks, the number of frames in which their similarity reaches the floor."""
    pairs = track_pairs(graph)
    return _graph.count_at_least(pairs.of_edge, graph.edges.similarity, floor, len(pairs))


def frames_with_main_partner(graph: Graph, floor: float) -> int:
    """If every track took the one that it has most frames in common with: the lesser of the two sides' totals."""
    pairs, common = track_pairs(graph), frames_in_common(graph, floor)
    return min(
        _graph.sum_of_greatest(pairs.gt, common, len(graph.gt.lengths)),
        _graph.sum_of_greatest(pairs.pred, common, len(graph.pred.lengths)),
    )


@once_per_graph
def rows_reaching(graph: Graph, floor: float) -> tuple[int, Mask, Mask]:
    """How many edges reach the floor, and which true rows and which predicted rows have such an edge."""
    edges = graph.edges
    return _graph.rows_reaching(edges.indptr, edges.pred_row, edges.similarity, floor, len(graph.pred))


def offsets(sizes: Ints | Index | Mask) -> Index:
    """Where each of several runs starts, then where the last one ends."""
    starts = np.zeros(len(sizes) + 1, dtype=np.int32)
    sizes.cumsum(dtype=np.int32, out=starts[1:])
    return starts


def owners(starts: Index) -> Index:
    """The run that each item belongs to: the inverse of `offsets`."""
    return np.arange(len(starts) - 1, dtype=np.int32).repeat(starts[1:] - starts[:-1])


def between_namesakes(edges: Edges, gt_name: Index, pred_name: Index) -> Edges:
    """The edges whose two rows have the same name, given each row's as a code."""
    return edges.where(gt_name[edges.gt_row()] == pred_name[edges.pred_row])
