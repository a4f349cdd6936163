"""`motmetrics.utils`: from two tables of boxes to a filled accumulator."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from trackscore.arrays import Floats
from trackscore.compat.motmetrics import lap, sides
from trackscore.compat.motmetrics.distances import iou_matrix, norm2squared_matrix
from trackscore.compat.motmetrics.error_log import log_lines
from trackscore.compat.motmetrics.history import Frame
from trackscore.compat.motmetrics.mot import MOTAccumulator, add_frames, events_to_df_map, refuse_log
from trackscore.compat.motmetrics.preprocess import preprocessResult
from trackscore.errors import InputError
from trackscore.wording import quoted

_DISTANCES: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    "iou": iou_matrix,
    "euc": lambda gt, pred, limit: np.sqrt(norm2squared_matrix(gt, pred, limit**2)),
    "seuc": norm2squared_matrix,
}


def compare_to_groundtruth(
    gt: pd.DataFrame,
    dt: pd.DataFrame,
    dist: str = "iou",
    distfields: Sequence[str] | None = None,
    distth: float = 0.5,
    vflag: Any = "",
) -> MOTAccumulator:
    """Match within `distth` by 1 - IoU ("iou"), by distance ("euc") or by its square ("seuc").

    `distfields` are the columns that are compared: by default X, Y, Width and Height. `vflag` is an open text file
    that gets a line for each error, as in OC-SORT's copy of py-motmetrics.
    """
    if vflag != "" and not hasattr(vflag, "write"):
        raise InputError(f"vflag must be a file that is open for writing, not {quoted(vflag)}.")
    if dist.lower() not in _DISTANCES:
        raise InputError(f"There is no distance {quoted(dist)}. Use 'iou', 'euc' or 'seuc'.")
    distances, frame_ids = _DISTANCES[dist.lower()], sides.frames_of_both(gt, dt)
    fields = sides.BOX if distfields is None else distfields
    true, pred = (sides.TableSide.of(table, frame_ids, fields) for table in (gt, dt))
    if distances is iou_matrix and distth < 1 and all(map(sides.has_ordinary_boxes, (true, pred))):
        pairs = sides.overlapping_pairs(true, pred, distth)
    else:
        pairs = sides.near_pairs(true, pred, lambda first, second: distances(first, second, distth))
    frames = zip(frame_ids, true.by_frame(true.ids), pred.by_frame(pred.ids), pairs, strict=True)
    accumulator, solver = MOTAccumulator(), lap.solver_function()
    add_frames(accumulator, (Frame(frame, oids, hids, *near, solver) for frame, oids, hids, near in frames))
    if vflag != "":
        vflag.write("".join(log_lines(events_to_df_map(accumulator).columns)))
    return accumulator


def CLEAR_MOT_M(
    gt: pd.DataFrame,
    dt: pd.DataFrame,
    inifile: Any,
    dist: str = "iou",
    distfields: Sequence[str] | None = None,
    distth: float = 0.5,
    include_all: bool = False,
    vflag: Any = "",
) -> tuple[MOTAccumulator, dict[str, dict[int, int]]]:
    """As `compare_to_groundtruth` under MOT16's rules, with the number of rows of each id on either side.

    `include_all` scores every class, not only pedestrians. Any `dist` but "iou" is the squared distance.
    """
    refuse_log(vflag)
    dt = preprocessResult(dt, gt, inifile)
    gt = gt[(gt["Confidence"] >= 0.99) & ((gt["ClassId"] == 1) | bool(include_all))]
    accumulator = compare_to_groundtruth(
        gt, dt, "iou" if dist.lower() == "iou" else "seuc", distfields, distth
    )
    ids = {"hyp": dt.index.get_level_values(1), "obj": gt.index.get_level_values(1)}
    return accumulator, {side: dict(Counter(map(int, each))) for side, each in ids.items()}
