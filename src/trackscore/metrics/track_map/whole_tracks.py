"""Tracks as the single objects that Track mAP ranks: their sizes, their scores and their IoU over all frames."""

import numpy as np

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.matching.graph import Side, offsets, track_pairs
from trackscore.matching.prepared import Prepared
from trackscore.similarity.boxes import BoundsIoU, BoxIoU
from trackscore.similarity.masks import MaskIoU, intersections
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.rows import Rows


@immutable
class WholeTracks:
    """The tracks of one side that have rows."""

    length: Ints
    area: Floats  # the mean over its rows
    excused: Mask  # a true track that need not be found, or a predicted one that is never false
    leaves_free: Mask  # a predicted track whose match may be matched again, by a quirk of TrackEval


@immutable
class TrackOverlaps:
    """The pairs of `WholeTracks` that ever overlap."""

    gt: Ints
    pred: Ints
    iou: Floats  # the sum of their intersections over the sum of their unions


def whole_tracks(sequence: Prepared) -> tuple[WholeTracks, WholeTracks, Floats, TrackOverlaps]:
    """The true tracks in the input's order; the predicted ones, best first, and their scores; and the overlaps."""
    _refuse_unfit(sequence)
    graph, pairs = sequence.graph, track_pairs(sequence.graph)
    scores = _scores(sequence.pred, graph.pred)
    gt_order, pred_order = _as_given(sequence.gt, graph.gt), _as_given(sequence.pred, graph.pred)
    pred_order = pred_order[np.argsort(-scores[pred_order], kind="stable")]
    gt, gt_volume, gt_rank = _summary(sequence.gt, graph.gt, gt_order, "crowd")
    pred, pred_volume, pred_rank = _summary(sequence.pred, graph.pred, pred_order, "not-exhaustive")
    shared = np.bincount(pairs.of_edge, _intersections(sequence), len(pairs))
    iou = shared / (gt_volume[pairs.gt] + pred_volume[pairs.pred] - shared)
    return gt, pred, scores[pred_order], TrackOverlaps(gt_rank[pairs.gt], pred_rank[pairs.pred], iou)


def _refuse_unfit(sequence: Prepared) -> None:
    gt, pred = sequence.gt, sequence.pred
    if gt.geometry.kind not in ("boxes", "masks"):
        raise InputError(
            f"--metrics track-map adds up areas, so it needs boxes or masks, but {gt.origin.name} holds "
            f"{gt.geometry.kind}. For a score of whole tracks, use ospa2 or vace."
        )
    if not isinstance(sequence.measure, BoxIoU | MaskIoU | BoundsIoU):
        raise InputError(
            "--metrics track-map compares tracks by IoU. Leave out --similarity and --radius, "
            "or do without it, by --metrics hota,clear,identity."
        )
    if gt.geometry.kind != pred.geometry.kind:
        raise InputError(
            f"--metrics track-map needs one kind of shape, but {gt.origin.name} holds {gt.geometry.kind} and "
            f"{pred.origin.name} holds {pred.geometry.kind}. Use vace or ospa2."
        )
    unknown = np.ones(len(pred), dtype=np.bool_) if pred.score is None else np.isnan(pred.score)
    if unknown.any():
        raise InputError(
            f"{pred.at(int(unknown.argmax()))}: --metrics track-map ranks tracks by their scores, but the row has "
            "none. Give every row a confidence (in a table, see --columns), or use vace or ospa2, which "
            "need none."
        )


def _as_given(rows: Rows, side: Side) -> Ints:
    """The tracks that have rows, by their first place in the input, which settles ties in TrackEval."""
    first = np.full(len(side.lengths), np.iinfo(np.int32).max, dtype=rows.source_line.dtype)
    np.minimum.at(first, side.track, rows.source_line)
    used = np.flatnonzero(side.lengths)
    return used[np.argsort(first[used], kind="stable")]


def _scores(pred: Rows, side: Side) -> Floats:
    """Each track's mean score, rounded as TrackEval rounds it, since that orders tracks of equal scores."""
    means = np.zeros(len(side.lengths))
    if pred.score is None:
        return means
    by_track, starts = pred.score[np.argsort(side.track, kind="stable")], offsets(side.lengths)
    for length in np.unique(side.lengths[side.lengths > 0]):
        tracks = np.flatnonzero(side.lengths == length)
        scores = by_track[starts[tracks, None] + np.arange(length)]
        # YouTube-VIS gives a track one score, which TrackEval uses as it is. TAO's are always averaged.
        single = _as_in_youtube_vis(pred) & (scores == scores[:, :1]).all(axis=1)
        means[tracks] = np.where(single, scores[:, 0], scores.mean(axis=1))
    return means


def _summary(rows: Rows, side: Side, order: Ints, excuse: str) -> tuple[WholeTracks, Floats, Ints]:
    """The tracks in this order; and by track code, the sum of each one's areas and its place in the order."""

    def summed(column: Floats | Ints | Mask) -> Floats:
        return np.bincount(side.track, column, len(side.lengths)).astype(np.float64, copy=False)

    shapes = rows.geometry
    own = shapes.areas if isinstance(shapes, Masks) else rows.boxes.xywh[:, 2:].prod(axis=1)
    stated = rows.flags.get("area", own)
    stated = np.where(np.isnan(stated), own, stated)
    # YouTube-VIS leaves empty masks out of the mean, but TAO keeps empty boxes in it.
    averaged = summed(stated > 0) if _as_in_youtube_vis(rows) else side.lengths
    area = summed(stated) / np.maximum(1, averaged)
    excused = summed(rows.flags.get(excuse, np.zeros(len(rows)))) > 0
    leaves_free = summed(rows.flags.get("leaves-free", np.zeros(len(rows)))) > 0
    rank = np.zeros(len(side.lengths), dtype=np.int64)
    rank[order] = np.arange(len(order))
    return (
        WholeTracks(side.lengths[order], area[order], excused[order], leaves_free[order]),
        summed(own),
        rank,
    )


def _as_in_youtube_vis(rows: Rows) -> bool:
    """BURST's masks follow the conventions of TAO's boxes."""
    return isinstance(rows.geometry, Masks) and rows.origin.format != "burst"


def _intersections(sequence: Prepared) -> Floats | Ints:
    """The area that the two rows of each edge share."""
    gt, pred, edges = sequence.gt, sequence.pred, sequence.graph.edges
    gt_row: Index = edges.gt_row()
    if isinstance(gt.geometry, Masks):
        return intersections(gt, gt_row, pred, edges.pred_row)
    true, predicted, area = gt.boxes.corners, pred.boxes.corners, np.ones(len(gt_row))
    for low, high in ((0, 2), (1, 3)):
        start = np.maximum(true[gt_row, low], predicted[edges.pred_row, low])
        area *= np.minimum(true[gt_row, high], predicted[edges.pred_row, high]) - start
    return area
