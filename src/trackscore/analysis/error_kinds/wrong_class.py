"""Misses and false positives that are one object under two classes."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.row_facts import reaching
from trackscore.analysis.shared.tables import video_numbers
from trackscore.arrays import Index, Ints
from trackscore.immutable import immutable
from trackscore.matching.joining import joined_geometry
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


@immutable
class OtherClass:
    """For each row of a part: the number of the part whose unmatched row reaches it best, or NOBODY."""

    of_gt: Index
    of_pred: Index


def other_classes(parts: Sequence[AnalysedPart], threshold: float) -> list[OtherClass]:
    """`parts` are all those of one tracker, sequence by sequence."""
    found = [
        OtherClass(*(np.full(len(rows), NOBODY, dtype=np.int32) for rows in (part.facts.gt, part.facts.pred)))
        for part in parts
    ]
    for _, group in groupby(range(len(parts)), key=lambda at: parts[at].sequence):
        if len(classes := list(group)) > 1:
            _fill_in(found, {at: parts[at] for at in classes}, threshold)
    return found


@immutable
class _Unmatched:
    """The unmatched rows of one side of one sequence, from all its classes."""

    sides: list[Rows]
    part: Ints
    row: Ints
    when: Ints  # (rows, 2) the video and its own frame, since each class joins the videos in its own way

    def in_order(self, frame: Ints) -> Rows:
        """Their `source_line` leads back to our columns."""
        geometry = joined_geometry([rows.geometry for rows in self.sides])
        numbers = np.arange(len(frame), dtype=np.int32)
        rows = Rows(frame, Names.of_integers(self.row), geometry, numbers, self.sides[0].origin)
        return rows.take(np.argsort(frame, kind="stable"))


def _fill_in(found: list[OtherClass], parts: dict[int, AnalysedPart], threshold: float) -> None:
    videos = {
        name: at for at, name in enumerate({each.name for part in parts.values() for each in part.videos})
    }
    missed, false = _unmatched(parts, videos, of_gt=True), _unmatched(parts, videos, of_gt=False)
    if not (missed and false):
        return
    when = np.vstack([missed.when, false.when])
    frame = when[:, 1] if not videos else np.unique(when, axis=0, return_inverse=True)[1].ravel()
    gt, pred = missed.in_order(frame[: len(missed.row)]), false.in_order(frame[len(missed.row) :])
    measure = next(iter(parts.values())).measure
    assert measure, "explanations are made only of shapes"
    edges = reaching(gt, pred, measure, threshold)
    best_last = np.argsort(edges.similarity, kind="stable")
    of_gt, of_pred = gt.source_line[edges.gt_row()[best_last]], pred.source_line[edges.pred_row[best_last]]
    gt_part, pred_part = missed.part[of_gt], false.part[of_pred]
    for at in np.unique(np.concatenate([gt_part, pred_part])).tolist():
        true, predicted = (gt_part == at) & (pred_part != at), (pred_part == at) & (gt_part != at)
        found[at].of_gt[missed.row[of_gt[true]]] = pred_part[true]
        found[at].of_pred[false.row[of_pred[predicted]]] = gt_part[predicted]


def _unmatched(parts: dict[int, AnalysedPart], videos: dict[str, int], of_gt: bool) -> _Unmatched | None:
    sides, columns = [], []
    for at, part in parts.items():
        facts = part.facts
        row = np.flatnonzero(facts.clear.missed if of_gt else facts.clear.false)
        if len(row):
            sides.append(rows := (facts.gt if of_gt else facts.pred).take(row))
            places = [(videos[each.name], each.shift) for each in part.videos] or [(0, 0)]
            video, shift = np.array(places)[video_numbers(part, rows.frame)].T
            columns.append(np.column_stack([np.full(len(row), at), row, video, rows.frame - shift]))
    if not sides:
        return None
    table = np.vstack(columns)
    return _Unmatched(sides, table[:, 0], table[:, 1].copy(), table[:, 2:])
