"""IDEucl (Sundararaman et al. 2021): the share of the distance travelled that is tracked under one id."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np

from trackscore.arrays import Floats, Index, Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import match_tracks
from trackscore.matching.graph import track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import Counts, Family, Field, Value
from trackscore.metrics.parameters import share
from trackscore.similarity.nodes import node_places
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.poses import Poses


@immutable
class IdEuclCounts(Counts):
    """TrackEval takes the plain mean over sequences, however far their objects travel."""

    scores: float
    sequences: int


@immutable_value
class IdEucl(Family[IdEuclCounts]):
    # Not `threshold`, since this metric has a default of its own.
    overlap: float = 0.4

    name = "ideucl"
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"overlap": share}
    example = "ideucl:overlap=0.4"
    headline = ("IDEucl",)
    fields = (Field("IDEucl", "ratio", "higher", "Share of the objects' paths that their own tracks cover"),)

    def count(self, sequence: Prepared) -> IdEuclCounts:
        graph = sequence.graph
        if not len(graph.gt):
            return IdEuclCounts(0.0, 1)
        positions, pairs = _positions(sequence), track_pairs(graph)
        video = np.searchsorted(sequence.timeline.resets, graph.gt.steps(), side="right")
        travelled = _path_lengths(graph.gt.track, len(graph.gt.lengths), positions, video).sum()
        close = graph.edges.similarity >= self.overlap
        rows = graph.edges.gt_row()[close]
        covered = _path_lengths(pairs.of_edge[close], len(pairs), positions[rows], video[rows])
        tracked = covered[match_tracks(graph, covered)].sum()
        return IdEuclCounts(float(tracked / travelled) if travelled else 0.0, 1)

    def derive(self, counts: IdEuclCounts) -> dict[str, Value]:
        return {"IDEucl": counts.scores / counts.sequences}

    def restore(self, fields: Mapping[str, Any]) -> IdEuclCounts:
        return IdEuclCounts(fields["IDEucl"], 1)


def _positions(sequence: Prepared) -> Floats:
    gt = sequence.gt
    if isinstance(gt.geometry, Poses) and (nodes := getattr(sequence.measure, "nodes", None)):
        return gt.geometry.centres_of(node_places(gt, sequence.pred, nodes))
    if isinstance(gt.geometry, Boxes):
        # TrackEval takes left, top, width and height for two corners. Published scores rest on that.
        boxes = gt.geometry.xywh
        return (boxes[:, :2] + boxes[:, 2:]) / 2
    if not gt.geometry.forms:
        raise InputError(
            f"--metrics ideucl measures how far objects travel, but {gt.origin.name} holds "
            f"{gt.geometry.kind}. Give it boxes, points, poses or masks, or score --metrics identity."
        )
    return gt.geometry.centres


def _path_lengths(path: Index, n_paths: int, positions: Floats, video: Ints) -> Floats:
    """The length of each path, given (points, 2 or 3) positions in order of time and the path of each."""
    # An empty mask has no position, and is passed over like a frame without the object.
    placed = np.flatnonzero(~np.isnan(positions[:, 0]))
    order = placed[path[placed].argsort(kind="stable")]
    # Between two videos an object does not travel, wherever it reappears.
    joined = (np.diff(path[order]) == 0) & (np.diff(video[order]) == 0)
    strides = np.linalg.norm(np.diff(positions[order], axis=0), axis=1)
    return np.bincount(path[order[1:]], strides * joined, n_paths).astype(np.float64)
