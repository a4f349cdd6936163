"""Pairing whole tracks within windows of frames: the statistics behind ATA and the local metrics."""

import numpy as np

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.immutable import immutable
from trackscore.matching.assignment import most_matches
from trackscore.matching.graph import Graph, Side, offsets, track_pairs
from trackscore.metrics.family import Counts
from trackscore.metrics.local import _windows


@immutable
class SideSums(Counts):
    """The last four add up to the tracks' loss of accuracy. The comments are for a true track."""

    tracks: float
    boxes: float
    undetected: float  # misses
    divided: float  # splits
    shared: float  # merges
    overhang: float  # false positives of its partner


@immutable
class WindowSums(Counts):
    """Each is a mean over the windows of a sequence, or a sum of such means."""

    gt: SideSums
    pred: SideSums
    track_tp: float
    idtp: float
    matched_tp: float  # track_tp, were only the frame-by-frame matches to count


@immutable
class Windows:
    """Runs of timesteps, in order. Frames whose windows hold the same timesteps share one run."""

    first: Ints
    end: Ints
    repeats: Floats

    @classmethod
    def whole(cls, graph: Graph) -> "Windows":
        return cls(np.zeros(1, np.int64), np.array([len(graph.gt.starts) - 1], np.int64), np.ones(1))

    @classmethod
    def around(cls, places: Ints, length: int, radius: int) -> "Windows":
        """A window around each of `length` frames, given the places of the timesteps among them."""
        changes = np.concatenate([[0, length], places - radius, places + radius + 1])
        bounds = np.unique(changes.clip(0, length))
        first, end = (places.searchsorted(bounds[:-1] + reach) for reach in (-radius, radius + 1))
        return cls(first.astype(np.int64), end.astype(np.int64), np.diff(bounds).astype(np.float64))


@immutable
class SideLayout:
    """One side as the kernel reads it."""

    starts: Index  # (timesteps + 1,)
    track: Index  # (rows,)
    matched: Mask  # (rows,)
    of_pair: Index  # (pairs,) our track
    # Track t looks for the other track of each pair in `watched[watch_starts[t]:watch_starts[t + 1]]`.
    watch_starts: Index
    watched: Index


def window_means(graph: Graph, threshold: float, windows: Windows, *, official_ties: bool) -> WindowSums:
    """`official_ties` settles tied pairings as localmot does, which is slower and moves only the causes of error."""
    # Neither TrackEval's VACE nor localmot allows an epsilon here.
    edges = graph.edges.where(graph.edges.similarity >= threshold)
    close = Graph(graph.gt, graph.pred, edges)
    pairs = track_pairs(close)
    chosen = most_matches(close, edges.similarity)
    matched = np.zeros(len(edges.pred_row), dtype=np.bool_)
    matched[chosen] = True
    # The shorter track of a pair watches for the longer, so that many fragments cost no more than their rows.
    gt_watches = graph.gt.lengths[pairs.gt] <= graph.pred.lengths[pairs.pred]
    sums = _windows.slide(
        _layout(graph.gt, edges.gt_row()[chosen], pairs.gt, gt_watches),
        _layout(graph.pred, edges.pred_row[chosen], pairs.pred, ~gt_watches),
        edges.indptr[graph.gt.starts],
        pairs.of_edge,
        matched,
        windows.first,
        windows.end,
        windows.repeats,
        official_ties,
    )
    gt, pred, paired = ((each / max(1, windows.repeats.sum())).tolist() for each in sums)
    return WindowSums(SideSums(*gt), SideSums(*pred), *paired)


def _layout(side: Side, matched_rows: Index, of_pair: Index, watches: Mask) -> SideLayout:
    matched = np.zeros(len(side), dtype=np.bool_)
    matched[matched_rows] = True
    watched = np.flatnonzero(watches).astype(np.int32)
    watchers = of_pair[watched]
    watch_starts = offsets(np.bincount(watchers, minlength=len(side.lengths)))
    return SideLayout(side.starts, side.track, matched, of_pair, watch_starts, watched[watchers.argsort()])
