"""`motmetrics.preprocess`: MOT16's rule for distractors, as py-motmetrics applies it."""

from configparser import ConfigParser
from typing import Any

import numpy as np
import pandas as pd

from trackscore.compat.motmetrics.distances import iou_matrix
from trackscore.compat.motmetrics.lap import linear_sum_assignment
from trackscore.compat.motmetrics.sides import BOX, TableSide
from trackscore.errors import InputError

_CLASSES = np.arange(1, 14)
_DISTRACTORS = (2, 7, 8, 12)  # person on a vehicle, static person, distractor and reflection


def preprocessResult(res: pd.DataFrame, gt: pd.DataFrame, inifile: Any) -> pd.DataFrame:
    """The predictions without those that match a distractor, or a box of negative visibility."""
    frame_ids = pd.RangeIndex(1, _length(inifile) + 1)
    true, pred = (
        TableSide.of(gt, frame_ids, [*BOX, "ClassId", "Visibility"]),
        TableSide.of(res, frame_ids, BOX),
    )
    dropped = []
    for frame, rows, boxes, ids in zip(
        frame_ids,
        true.by_frame(true.values),
        pred.by_frame(pred.values),
        pred.by_frame(pred.ids),
        strict=True,
    ):
        if not len(ids):
            continue
        classes, visibility = rows[:, 4], rows[:, 5]
        if len(unknown := classes[~np.isin(classes, _CLASSES)]):
            raise InputError(
                f"Frame {frame} of the ground truth has the class {unknown[0]:g}, but MOT16's are 1 to 13. "
                "For ground truth without classes, use compare_to_groundtruth."
            )
        distances = iou_matrix(rows[:, :4], boxes, max_iou=0.5)
        row, col = linear_sum_assignment(distances)
        distracts = np.isin(classes[row], _DISTRACTORS) | (visibility[row] < 0)
        dropped += [(frame, each) for each in ids[col[distracts & np.isfinite(distances[row, col])]]]
    return res.drop(index=dropped)


def _length(inifile: Any) -> int:
    seqinfo = ConfigParser()
    seqinfo.read(inifile, encoding="utf-8-sig")
    if not seqinfo.has_option("Sequence", "seqLength"):
        raise InputError(f"{inifile} is absent, or lacks seqLength under [Sequence]. Give the seqinfo.ini.")
    return seqinfo.getint("Sequence", "seqLength")
