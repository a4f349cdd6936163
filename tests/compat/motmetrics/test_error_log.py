"""The log that OC-SORT's scripts ask for with `vflag`."""

import io
from collections import Counter

import motmetrics
import numpy as np
import pytest
from support.both_motmetrics import tied_frames

from trackscore.compat import motmetrics as mm
from trackscore.compat.motmetrics.error_log import log_lines
from trackscore.compat.motmetrics.mot import events_to_df_map


def boxes(*rows):
    return mm.io.loadtxt(io.StringIO("".join(f"{frame},{name},{x},0,9,9,1\n" for frame, name, x in rows)))


def test_each_kind_of_line():
    gt = boxes((1, 1, 0), (2, 1, 0), (3, 1, 0), (3, 2, 50), (4, 1, 0), (5, 1, 0))
    pred = boxes((1, 7, 0), (2, 8, 0), (3, 7, 50), (4, 7, 0), (4, 9, 99))
    log = io.StringIO()
    mm.utils.compare_to_groundtruth(gt, pred, "iou", distth=0.5, vflag=log)
    assert log.getvalue().splitlines() == [
        "ASCEND 1 1 7 2 8",
        "MIGRATE 7 1 1 3 2",
        "FN 3 1",
        "SWITCH 1 2 8 4 7",
        "TRANSFER 7 3 2 4 1",
        "FP 4 9",
        "FN 5 1",
    ]


@pytest.mark.parametrize("seed", range(8))
def test_lines_agree_with_the_state_of_py_motmetrics(seed):
    ours, theirs, expected = (
        mm.MOTAccumulator(auto_id=True),
        motmetrics.MOTAccumulator(auto_id=True),
        Counter(),
    )
    for gt, pred, distances in tied_frames(seed):
        when, whom = dict(theirs.last_match), dict(theirs.m)
        track_when, track_whom = dict(theirs.hypHistory), dict(theirs.res_m)
        with motmetrics.lap.set_default_solver("scipy"), mm.lap.set_default_solver("scipy"):
            frame = theirs.update(gt, pred, distances)
            ours.update(gt, pred, distances)
        for kind, o, h, _ in theirs.events.loc[frame].itertuples(index=False):
            if kind == "SWITCH":
                expected["SWITCH" if h in track_when else "ASCEND", o, when[o], whom[o], frame, h] += 1
            elif kind == "TRANSFER":
                expected[
                    "TRANSFER" if o in when else "MIGRATE", h, track_when[h], track_whom[h], frame, o
                ] += 1
            elif kind in ("MISS", "FP"):
                expected["FN" if kind == "MISS" else "FP", frame, np.fmax(o, h)] += 1
    lines = (line.split() for line in log_lines(events_to_df_map(ours).columns))
    assert Counter((word, *map(int, numbers)) for word, *numbers in lines) == expected
