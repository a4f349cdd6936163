"""Track mAP, as in TAO and YouTube-VIS: average precision over whole tracks, ranked by their scores."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Ints, Mask
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.matching.prepared import Prepared, View
from trackscore.metrics.family import Counts, Family, Field, Value, share
from trackscore.metrics.track_map.whole_tracks import TrackOverlaps, WholeTracks, whole_tracks

# Built as TrackEval builds them, since their rounding decides what lies exactly on one.
THRESHOLDS = np.arange(0.5, 0.96, 0.05)
RECALLS = np.linspace(0, 1, 101)

# Both ends belong to a range, so a track may be in two.
Ranges: TypeAlias = tuple[tuple[float, float], ...]  # small, medium and large
_RANGES = {
    "all": "all tracks",
    "area_s": "tracks of mean area up to 32 x 32",
    "area_m": "tracks of mean area from 32 x 32 to 96 x 96",
    "area_l": "tracks of mean area from 96 x 96",
    "time_s": "tracks of up to 3 frames",
    "time_m": "tracks of 3 to 10 frames",
    "time_l": "tracks of 10 frames or more",
}

_Verdicts: TypeAlias = NDArray[np.int8]  # (predicted tracks, ranges, thresholds) of the three below
_FALSE, _FOUND, _IGNORED = range(3)


@immutable
class TrackMapCounts(Counts):
    """The predicted tracks, with an array for each sequence so that adding copies none of them."""

    scores: tuple[Floats, ...]
    verdicts: tuple[_Verdicts, ...]
    true_tracks: Ints  # (ranges,)


@immutable_value
class TrackMap(Family[TrackMapCounts]):
    areas: Ranges = ((0, 32**2), (32**2, 96**2), (96**2, 1e10))
    lengths: Ranges = ((0, 3), (3, 10), (10, 1e5))

    name = "track-map"
    view = View.UNFILTERED
    averages_classes = True
    headline = ("TrackmAP", "TrackAP50", "TrackAP75", "AR_all")
    fields = (
        Field("TrackmAP", "ratio", "higher", "Average precision of whole tracks, over track IoU 0.5 to 0.95"),
        Field("TrackAP50", "ratio", "higher", "Average precision at track IoU 0.5"),
        Field("TrackAP75", "ratio", "higher", "Average precision at track IoU 0.75"),
        *(Field(f"AP_{key}", "ratio", "higher", f"Average precision of {of}") for key, of in _RANGES.items()),
        *(Field(f"AR_{key}", "ratio", "higher", f"Recall of {of}") for key, of in _RANGES.items()),
    )

    def count(self, sequence: Prepared) -> TrackMapCounts:
        gt, pred, scores, overlaps = whole_tracks(sequence)
        counted = _in_ranges(gt, self)
        verdicts = _verdicts(overlaps, counted, _in_ranges(pred, self), pred.leaves_free)
        return TrackMapCounts((scores,), (verdicts,), counted.sum(axis=0))

    def derive(self, counts: TrackMapCounts) -> dict[str, Value]:
        curves, recall = precision_and_recall(counts)
        precision = curves.mean(axis=2)
        values = [precision[0], precision[0, 0], precision[0, 5], *precision, *recall]
        return {field.name: value for field, value in zip(self.fields, values, strict=True)}

    def restore(self, fields: Mapping[str, Any]) -> TrackMapCounts:
        scores = np.array(fields["scores"], dtype=np.float64)
        digits = np.frombuffer("".join(fields["verdicts"]).encode(), dtype=np.int8) - ord("0")
        verdicts = digits.astype(np.int8).reshape(len(scores), len(_RANGES), len(THRESHOLDS))
        return TrackMapCounts((scores,), (verdicts,), np.array(fields["true_tracks"], dtype=np.int64))

    def stored(self, counts: TrackMapCounts) -> dict[str, Any]:
        """A track's verdicts are a string with a digit for each range and threshold."""
        return {
            "scores": np.concatenate(counts.scores).tolist(),
            "verdicts": [track.tobytes().decode() for track in np.concatenate(counts.verdicts) + ord("0")],
            "true_tracks": counts.true_tracks.tolist(),
        }

    def average(self, classes: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
        """Each field's mean over the classes that have a true track in its range."""
        means = {}
        for field in self.fields:
            defined = [each[field.name] for each in classes if not np.isnan(each[field.name]).any()]
            means[field.name] = np.mean(defined or [each[field.name] for each in classes[:1]], axis=0)
        return means


def precision_and_recall(counts: TrackMapCounts) -> tuple[Floats, Floats]:
    """(ranges, thresholds, recalls) and (ranges, thresholds); NaN in a range without true tracks."""
    ranked = np.concatenate(counts.verdicts)[np.argsort(-np.concatenate(counts.scores), kind="stable")]
    precision = np.full((len(_RANGES), len(THRESHOLDS), len(RECALLS)), np.nan)
    recall = np.full(precision.shape[:2], np.nan)
    for at in np.flatnonzero(counts.true_tracks):
        precision[at] = _precision(ranked[:, at], counts.true_tracks[at])
        recall[at] = (ranked[:, at] == _FOUND).sum(axis=0) / counts.true_tracks[at]
    return precision, recall


def _in_ranges(tracks: WholeTracks, family: TrackMap) -> Mask:
    """(tracks, ranges) where each track counts. An excused one counts nowhere."""
    inside = [np.ones(len(tracks.area), dtype=np.bool_)]
    for size, ranges in ((tracks.area, family.areas), (tracks.length, family.lengths)):
        inside += [(low <= size) & (size <= high) for low, high in ranges]
    return np.column_stack(inside) & ~tracks.excused[:, None]


def _verdicts(overlaps: TrackOverlaps, gt_counts: Mask, pred_counts: Mask, leaves_free: Mask) -> _Verdicts:
    """In order of rank, each prediction takes the best free true track, and one that counts before any other."""
    unmatched = np.where(pred_counts, _FALSE, _IGNORED).astype(np.int8)
    verdicts = unmatched[:, :, None].repeat(len(THRESHOLDS), axis=2)
    enough = np.flatnonzero(overlaps.iou >= THRESHOLDS[0] - EPSILON)
    # Of true tracks with equal IoU, TrackEval takes the last.
    order = enough[np.lexsort((-overlaps.gt[enough], -overlaps.iou[enough], overlaps.pred[enough]))]
    gt, pred, iou = overlaps.gt[order], overlaps.pred[order], overlaps.iou[order]
    free = np.ones((len(gt_counts), len(_RANGES), len(THRESHOLDS)), dtype=np.bool_)
    for start, stop in pairwise([*np.unique(pred, return_index=True)[1], len(pred)]):
        rivals = gt[start:stop]
        eligible = free[rivals] & (iou[start:stop, None, None] >= THRESHOLDS - EPSILON)
        preference = eligible * (1 + gt_counts[rivals, :, None])
        within, at = np.nonzero(eligible.any(axis=0))
        taken = rivals[preference.argmax(axis=0)[within, at]]
        free[taken, within, at] = leaves_free[pred[start]]
        verdicts[pred[start], within, at] = np.where(gt_counts[taken, within], _FOUND, _IGNORED)
    return verdicts


def _precision(ranked: _Verdicts, true_tracks: int) -> Floats:
    """For each threshold and each of 101 recalls, the best precision at that recall or beyond."""
    found = ranked == _FOUND
    so_far = found.cumsum(axis=0)
    precision = share(so_far, (ranked != _IGNORED).cumsum(axis=0))
    best = np.maximum.accumulate(precision[::-1], axis=0)[::-1]
    by_finds = np.zeros((len(THRESHOLDS), so_far.max(initial=true_tracks) + 1))
    by_finds[found.nonzero()[1], so_far[found]] = best[found]
    # Recall 0 has the same best precision as the first find.
    return by_finds[:, np.searchsorted(np.arange(true_tracks + 1) / true_tracks, RECALLS).clip(min=1)]
