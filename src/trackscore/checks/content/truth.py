"""Ground truth that no tracker can match: objects that are labelled twice, and boxes without area."""

from collections.abc import Iterator, Sequence

import numpy as np

from trackscore.arrays import Index, Ints, Mask
from trackscore.checks.content.overlaps import Overlaps
from trackscore.checks.finding import Finding
from trackscore.checks.sample import spread
from trackscore.matching.prepared import Prepared
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

_SAME_AREA = 0.75  # the IoU of two careful drawings of one object
_SAME_PLACE = 0.98  # under other similarities, which animals that touch come close to
_FEWEST_FRAMES, _FEWEST_ROWS = 3, 10
_SHARE_OF_ROWS, _SHARE_OF_TRACKS = 0.02, 0.2
_SPOT_CHECKS = 48  # frames


def empty_boxes(classes: Sequence[Overlaps]) -> Iterator[Finding]:
    count, first = 0, ""
    for each in classes:
        empty, row = each.scored.gt.boxes.without_area()
        if empty:
            count, first = count + empty, first or each.scored.gt.at(row)
    if not count:
        return
    true = sum(len(each.found) for each in classes)
    remedy = "If such rows stand for an object that is out of view, delete them."
    if count == true:
        remedy = "If they are points, match them with --similarity distance --radius R."
    evidence = (
        f"{first}: the true box has no area, since its width or height is zero or less ({count:,} of "
        f"{counted(true, 'row')}). Nothing can match such a box, so each is a miss. {remedy}"
    )
    yield Finding("empty-boxes", evidence, about_gt=True, symptom=count == true)


def doubled_truth(classes: Sequence[Overlaps], measure: Measure) -> Iterator[Finding]:
    """One object may pass before another, but two do not coincide in every frame that they share."""
    # A prediction on a doubled object is close to two true rows.
    suspects = [each.scored for each in classes if each.close - each.n_right >= _FEWEST_FRAMES]
    if not suspects:
        return
    floor = _SAME_AREA if "iou" in measure.name else _SAME_PLACE
    doubles = [(each.gt, *double) for each in suspects for double in _doubles(each, measure, floor)]
    graphs = [each.scored.graph.gt for each in classes]
    true, tracks = sum(map(len, graphs)), sum(int(np.count_nonzero(side.lengths)) for side in graphs)
    rows = sum(frames for *_, frames in doubles)
    if rows >= _FEWEST_ROWS and (
        rows >= _SHARE_OF_ROWS * true or 2 * len(doubles) >= _SHARE_OF_TRACKS * tracks
    ):
        gt, one, other, frames = doubles[0]
        evidence = (
            f"{gt.at(one, other)}: the true ids {gt.ids.text(one)} and {gt.ids.text(other)} coincide in all "
            f"{frames:,} frames that they share, so one object seems to be labelled twice "
            f"({counted(len(doubles), 'such pair')}, {counted(rows, 'row')} too many). Give each object one id and "
            "one row in a frame: join the tracks of annotation jobs that overlap, or delete the copies."
        )
        yield Finding("doubled-truth", evidence, about_gt=True)


def _doubles(scored: Prepared, measure: Measure, floor: float) -> Iterator[tuple[int, int, int]]:
    """For each pair of tracks that coincide: their rows in the first frame that they share, and how many they do."""
    gt, side = scored.gt, scored.graph.gt
    # Two tracks meet first where the later one starts, and mostly last where one ends. Few coincide at both.
    first_rows, last_rows = side.ends()
    if not (at_start := _coinciding(scored, first_rows, measure, floor)):
        return
    is_suspect = np.zeros(len(side.lengths), dtype=np.bool_)
    is_suspect[side.track[np.array(list(at_start.values()))]] = True
    at_end = _coinciding(scored, last_rows[is_suspect[side.track[last_rows]]], measure, floor)
    pairs = [rows for tracks, rows in at_start.items() if tracks in at_end]
    if len(pairs) > _SPOT_CHECKS:
        pairs = _after_spot_checks(scored, pairs, measure, floor)
    if not pairs:
        return
    by_track = np.split(np.argsort(side.track, kind="stable"), side.lengths.cumsum()[:-1])
    for one, other in pairs:
        rows, others = _in_shared_frames(gt.frame, by_track[side.track[one]], by_track[side.track[other]])
        if len(rows) >= _FEWEST_FRAMES and _coincide(gt, rows, others, measure, floor).all():
            yield one, other, len(rows)


def _after_spot_checks(
    scored: Prepared, pairs: list[tuple[int, int]], measure: Measure, floor: float
) -> list[tuple[int, int]]:
    """Without the pairs of rows whose tracks are apart in one of a few frames. A throng has thousands of them."""
    side = scored.graph.gt
    tracks, remain = side.track[np.array(pairs)], np.arange(len(pairs))
    for step in spread(np.arange(len(side.starts) - 1), rows=1, most=_SPOT_CHECKS):
        rows, row_of = np.arange(side.starts[step], side.starts[step + 1]), np.full(len(side.lengths), -1)
        row_of[side.track[rows]] = rows
        ours, theirs = row_of[tracks[remain]].T
        if len(both := np.flatnonzero((ours >= 0) & (theirs >= 0))):
            remain = np.delete(remain, both[~_coincide(scored.gt, ours[both], theirs[both], measure, floor)])
    return [pairs[at] for at in remain]


def _coincide(gt: Rows, rows: Ints, others: Ints, measure: Measure, floor: float) -> Mask:
    """Whether each of these rows coincides with its counterpart among the others."""
    each_alone: Index = np.arange(len(rows) + 1, dtype=np.int32)
    edges = measure.edges(gt.take(rows), each_alone, gt.take(others), each_alone)
    same = np.zeros(len(rows), dtype=np.bool_)
    same[edges.pred_row] = edges.similarity >= floor
    return same


def _coinciding(scored: Prepared, rows: Ints, measure: Measure, floor: float) -> dict[int, tuple[int, int]]:
    """These true rows with the others that they coincide with, by a number for their two tracks."""
    gt, side, rows = scored.gt, scored.graph.gt, np.sort(rows)
    edges = measure.edges(gt.take(rows), rows.searchsorted(side.starts).astype(np.int32), gt, side.starts)
    ours, theirs = rows[edges.gt_row()], edges.pred_row
    same = (edges.similarity >= floor) & (ours != theirs)
    if not np.count_nonzero(same):
        return {}
    one, other = np.sort([ours[same], theirs[same]], axis=0)
    low, high = np.sort([side.track[one], side.track[other]], axis=0).astype(np.int64)
    keys = low * len(side.lengths) + high
    return dict(zip(keys.tolist(), zip(one.tolist(), other.tolist(), strict=True), strict=True))


def _in_shared_frames(frame: Ints, rows: Ints, others: Ints) -> tuple[Ints, Ints]:
    _, ours, theirs = np.intersect1d(frame[rows], frame[others], assume_unique=True, return_indices=True)
    return rows[ours], others[theirs]
