"""DAVIS's J&F (Perazzi et al. 2016): how well each object's one track agrees with it in area and in outline."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.matching.graph import Edges, Side
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import Counts, Family, Field, Value
from trackscore.metrics.jf.contours import boundary_f
from trackscore.similarity.masks import MaskIoU, masks_of
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry import _rle
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.spans import counts_of, without
from trackscore.tracks.rows import Rows

_STATISTICS = ("J-Mean", "J-Recall", "J-Decay", "F-Mean", "F-Recall", "F-Decay")


@immutable
class JfCounts(Counts):
    sums: Floats  # over objects, of each of `_STATISTICS`
    objects: int


@immutable_value
class JAndF(Family[JfCounts]):
    name = "jf"
    averages_classes = True
    headline = ("J&F", "J-Mean", "F-Mean")
    fields = (
        Field(
            "J-Mean", "ratio", "higher", "Mask IoU of an object and its track, over all frames and objects"
        ),
        Field("J-Recall", "ratio", "higher", "Share of an object's frames in which J is over 0.5"),
        Field("J-Decay", "ratio", "lower", "J in the first quarter of the frames, less J in the last"),
        Field("F-Mean", "ratio", "higher", "F-measure of the two outlines, over all frames and objects"),
        Field("F-Recall", "ratio", "higher", "Share of an object's frames in which F is over 0.5"),
        Field("F-Decay", "ratio", "lower", "F in the first quarter of the frames, less F in the last"),
        Field("J&F", "ratio", "higher", "Mean of J-Mean and F-Mean"),
        Field("num_gt_tracks", "count", None, "Objects that J and F are averaged over"),
    )

    # TrackEval holds the quarters' ends in single bytes, so they wrap in a sequence of over 255 frames.
    wraps_quarters: bool = False

    def count(self, sequence: Prepared) -> JfCounts:
        for rows in (sequence.gt, sequence.pred):
            if not isinstance(rows.geometry, Masks):
                raise InputError(
                    f"--metrics jf needs masks, but {rows.origin.name} holds {rows.geometry.kind}."
                )
        sums, graph, length = np.zeros(len(_STATISTICS)), sequence.graph, sequence.timeline.length
        if not len(graph.gt):
            return JfCounts(sums, 0)
        places = sequence.timeline.elapsed(self.name)
        gt, pred = _Tracks.of(sequence.gt, graph.gt), _Tracks.of(outside_void(sequence.pred), graph.pred)
        edges = MaskIoU().edges(gt.rows, graph.gt.starts, pred.rows, graph.pred.starts)
        partners = _namesakes(gt, pred) if sequence.named else _partners(gt, pred, edges, length)
        paired = partners[gt.track[edges.gt_row()]] == pred.track[edges.pred_row]
        iou = np.bincount(edges.gt_row()[paired], edges.similarity[paired], len(gt.rows))
        quarters = self._outer_quarters(length)
        for track, partner in enumerate(partners.tolist()):
            true, predicted = gt.rows_by_step(track), pred.rows_by_step(partner)
            steps = sorted(true.keys() | predicted.keys())
            j = [iou[true[step]] if step in true else 0.0 for step in steps]
            f = [_outline_f(gt, true.get(step), pred, predicted.get(step)) for step in steps]
            sums += [
                value
                for each in (j, f)
                for value in _over_time(np.array(each), places[steps], length, quarters)
            ]
        return JfCounts(sums, len(partners))

    def derive(self, counts: JfCounts) -> dict[str, Value]:
        means = dict(zip(_STATISTICS, (counts.sums / (counts.objects or np.nan)).tolist(), strict=True))
        return {**means, "J&F": (means["J-Mean"] + means["F-Mean"]) / 2, "num_gt_tracks": counts.objects}

    def restore(self, fields: Mapping[str, Any]) -> JfCounts:
        objects = fields["num_gt_tracks"]
        means = np.array([fields[name] if objects else 0 for name in _STATISTICS], dtype=np.float64)
        return JfCounts(means * objects, objects)

    def _outer_quarters(self, length: int) -> list[tuple[int, int]]:
        """Where the first and the last quarter start and stop. As in DAVIS, neighbours share a frame."""
        ends = (np.round(np.linspace(1, length, 5) + 1e-10).astype(np.int64) - 1).tolist()
        quarters = [(ends[at], ends[at + 1] + 1) for at in (0, 3)]
        return [(start % 256, stop % 256) for start, stop in quarters] if self.wraps_quarters else quarters


@immutable
class _Tracks:
    """One side's tracks that have rows, numbered afresh. An empty mask counts as an absent one."""

    rows: Rows
    codes: Ints  # (tracks,)
    track: Ints  # (rows,)
    step: Ints  # (rows,)
    visible: Ints  # the rows that hold a pixel

    @classmethod
    def of(cls, rows: Rows, side: Side) -> "_Tracks":
        codes, track = np.unique(side.track.astype(np.int64), return_inverse=True)
        return cls(rows, codes, track, side.steps().astype(np.int64), np.flatnonzero(masks_of(rows).areas))

    def rows_by_step(self, track: int) -> dict[int, int]:
        rows = self.visible[self.track[self.visible] == track]
        return dict(zip(self.step[rows].tolist(), rows.tolist(), strict=True))

    def spans(self, row: int | None) -> Ints:
        return _rle.spans(b"" if row is None else masks_of(self.rows).counts[row])


def outside_void(pred: Rows) -> Rows:
    void = pred.flags.get("void")
    if void is None or not any(void):
        return pred
    masks = masks_of(pred)
    cut = (
        {"size": size, "counts": counts_of(without(_rle.spans(counts), _rle.spans(holes)), size[0] * size[1])}
        for counts, size, holes in zip(masks.counts, masks.sizes.tolist(), void, strict=True)
    )
    return replace(pred, geometry=Masks.checked(cut, "masks", Columns(pred.origin, pred.source_line)))


def _namesakes(gt: _Tracks, pred: _Tracks) -> Ints:
    names = gt.rows.ids.texts(), pred.rows.ids.texts()
    track_of = {names[1][code]: track for track, code in enumerate(pred.codes)}
    return np.array([track_of.get(names[0][code], -1) for code in gt.codes])


def _partners(gt: _Tracks, pred: _Tracks, edges: Edges, length: int) -> Ints:
    """Each object's track in the pairing of greatest mean J. Empty tracks make up for too few.

    A frame that lacks both scores 1, so even tracks that never meet have a J, and the matrix is dense.
    """
    from scipy.optimize import linear_sum_assignment  # type: ignore[import-untyped]
    from scipy.sparse import csr_array  # type: ignore[import-untyped]

    shape = max(len(pred.codes), len(gt.codes)), len(gt.codes)
    limits.refuse_past(
        limits.OVERLAPPING_PAIRS, shape[0] * shape[1], "pairs of tracks for jf", pred.rows.origin.name
    )
    steps = 1 + max(gt.step.max(), pred.step.max(initial=0))
    predicted, true = (
        csr_array(
            (np.ones(len(side.visible)), (side.track[side.visible], side.step[side.visible])), (tracks, steps)
        )
        for side, tracks in zip((pred, gt), shape, strict=True)
    )
    total = (predicted @ true.T).toarray() + length - predicted.sum(axis=1)[:, None] - true.sum(axis=1)
    np.add.at(total, (pred.track[edges.pred_row], gt.track[edges.gt_row()]), edges.similarity)
    tracks, objects = linear_sum_assignment(-total / length)
    return tracks[objects.argsort()]


def _outline_f(gt: _Tracks, gt_row: int | None, pred: _Tracks, pred_row: int | None) -> float:
    size = masks_of(pred.rows).sizes[pred_row] if gt_row is None else masks_of(gt.rows).sizes[gt_row]
    return boundary_f(gt.spans(gt_row), pred.spans(pred_row), *size.tolist())


def _over_time(
    values: Floats, places: Ints, length: int, quarters: list[tuple[int, int]]
) -> tuple[float, float, float]:
    """The mean, recall and decay of values at some places among `length`, where all the others are 1."""

    def mean(of: Floats, start: int, stop: int) -> float:
        within = of[(places >= start) & (places < stop)]
        return float(within.sum() + (stop - start - len(within))) / (stop - start) if stop > start else np.nan

    first, last = (mean(values, *quarter) for quarter in quarters)
    return mean(values, 0, length), mean((values > 0.5 + EPSILON).astype(np.float64), 0, length), first - last
