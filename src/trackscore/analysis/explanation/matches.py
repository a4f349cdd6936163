"""One table of every match, miss and false positive, for users' own analysis."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.error_kinds.kinds import FALSE_POSITIVE, KINDS_OF, MISS, SWITCH, ErrorKinds
from trackscore.analysis.shared.match_details import NOBODY
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.row_pairs import partner_tracks
from trackscore.analysis.shared.tables import PLACE, gathered, named, own_columns, own_frames
from trackscore.arrays import Ints
from trackscore.formats.writing.tables import shape_columns
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows
from trackscore.wording import storable

MATCH = "match"


def matches(kinds: Mapping[AnalysedPart, ErrorKinds]) -> pl.DataFrame:
    return gathered(list(kinds), lambda part: _columns(part, kinds[part]))


def _columns(part: AnalysedPart, kinds: ErrorKinds) -> dict[str, Any]:
    """Frame by frame: the true rows, each with its match, and then the false positives."""
    facts, details = part.facts, part.details
    false = np.flatnonzero(facts.clear.false)
    frame = np.concatenate([facts.gt.frame, facts.pred.frame[false]])
    order = np.argsort(frame, kind="stable")
    gt_row = np.concatenate([np.arange(len(facts.gt)), np.full(len(false), NOBODY)])[order]
    pred_row = np.concatenate([facts.clear.of_gt, false])[order]
    gt, pred = _Picked(gt_row), _Picked(pred_row)
    objects, tracks = details.gt.names, details.pred.names
    kind = np.select([pred_row == NOBODY, gt_row == NOBODY], [1, 2], 0)
    miss_kind = named(KINDS_OF[MISS], gt.codes(kinds.codes[MISS]))
    false_kind = named(KINDS_OF[FALSE_POSITIVE], pred.codes(kinds.codes[FALSE_POSITIVE]))
    near_track = np.where(facts.clear.missed, partner_tracks(facts.seen.of_gt, details.pred.track), NOBODY)
    near_object = np.where(facts.clear.false, partner_tracks(facts.seen.of_pred, details.gt.track), NOBODY)
    score = np.full(len(facts.pred), np.nan) if facts.pred.score is None else facts.pred.score
    columns = {
        **own_frames(part, frame[order]),
        "kind": named([MATCH, MISS, FALSE_POSITIVE], kind.astype(np.int32)),
        "gt": named(objects, gt.codes(details.gt.track)),
        "pred": named(tracks, pred.codes(details.pred.track)),
        "similarity": gt.values(facts.clear.similarity),
        "score": pred.values(score),
        "error_kind": miss_kind.fill_null(false_kind),
        "switch_kind": named(KINDS_OF[SWITCH], gt.codes(kinds.codes[SWITCH])),
        "previous": named(tracks, gt.codes(details.switched_from)),
        "near": named(tracks, gt.codes(near_track)).fill_null(named(objects, pred.codes(near_object))),
    }
    sides = {"gt_": (facts.gt, gt), "pred_": (facts.pred, pred)}
    for prefix, (rows, picked) in sides.items():
        columns |= {prefix + storable(name): picked.values(each) for name, each in _given(rows, part).items()}
    for prefix, (rows, picked) in sides.items():
        for name, column in own_columns(rows).items() if len(rows) else ():
            title = name if rows is facts.gt else prefix + name
            while title in (*PLACE, *columns):
                title += "_column"
            columns[title] = picked.values(column)
    return columns


def _given(rows: Rows, part: AnalysedPart) -> dict[str, Any]:
    """Each row's shape; and its class, where the table's own column does not tell it."""
    if not len(rows):
        return {}
    shapes = rows.geometry
    columns: dict[str, Any] = shape_columns(
        Boxes(shapes.xywh, "xywh") if isinstance(shapes, Boxes) else shapes
    )
    if rows.labels is None or part.classes_apart:
        return columns
    return {"class": named(rows.labels.texts(), rows.labels.codes)} | columns


class _Picked:
    """Some rows of one side, with NOBODY for none."""

    def __init__(self, rows: Ints) -> None:
        self._rows, self._or_null = rows, pl.Series(rows).replace(NOBODY, None)

    def codes(self, column: Any) -> Any:
        return np.append(column, [NOBODY]).astype(np.int32)[self._rows]

    def values(self, column: Any) -> pl.Series:
        if isinstance(column, np.ndarray):
            column = pl.Series(column.tolist() if column.dtype == object else column, nan_to_null=True)
        return column.gather(self._or_null)
