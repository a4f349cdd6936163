"""Run one program with py-motmetrics and with its stand-in, and compare all that it returns."""

from collections.abc import Mapping
from unittest import mock

import motmetrics
import numpy as np
import pandas as pd

from trackscore.compat import motmetrics as stand_in

# The others are tables, which do not fit in a summary's row.
_TABLES = ("obj_frequencies", "pred_frequencies", "track_ratios", "id_global_assignment")
NUMBERS = [name for name in motmetrics.metrics.create().names if name not in _TABLES]


def with_each(program):
    """The stand-in's result, which must equal py-motmetrics'."""
    # Its IoU calls a function that NumPy 2 removed.
    with (
        mock.patch.object(np, "asfarray", lambda given: np.asarray(given, dtype=float), create=True),
        motmetrics.lap.set_default_solver("scipy"),
    ):
        theirs = program(motmetrics)
    with stand_in.lap.set_default_solver("scipy"):
        ours = program(stand_in)
    assert_same(ours, theirs)
    return ours


def assert_same(ours, theirs):
    """To the bit, with types and order."""
    if isinstance(theirs, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True, check_index_type=True)
    elif isinstance(theirs, pd.Series):
        pd.testing.assert_series_equal(ours, theirs, check_exact=True, check_index_type=True)
    elif isinstance(theirs, Mapping):
        assert list(ours) == list(theirs)
        assert_same(list(ours.values()), list(theirs.values()))
    elif isinstance(theirs, list | tuple):
        for mine, original in zip(ours, theirs, strict=True):
            assert_same(mine, original)
    else:
        np.testing.assert_array_equal(ours, theirs, strict=True)


def everything(mm, accumulators):
    """The summary comes first, since it must not need the tables of events."""
    summary = mm.metrics.create().compute_many(accumulators, metrics=NUMBERS, generate_overall=True)
    return summary, [(each.events, each.mot_events) for each in accumulators]


def tied_frames(seed, *, repeated_ids=False, length=25):
    """Ids and distances of a few values, so that many matchings tie."""
    random = np.random.default_rng(seed)
    values = [[0.0, 0.25, 0.5], [0.1, 0.2, 0.3], [0.3], [-2.0, 1.0, 700.0, np.inf]][seed % 4]
    forbidden = random.uniform(0.1, 0.8)
    for _ in range(length):
        gt, pred = (random.choice(ids, random.integers(7), replace=repeated_ids) for ids in (7, 10))
        distances = random.choice(values, (len(gt), len(pred)))
        distances[random.random(distances.shape) < forbidden] = np.nan
        yield gt, pred, distances


def write_grid_scene(folder, seed):
    """MOT16 files of boxes on a coarse grid, with ties, distractors, empty boxes and frames that one side lacks."""
    random = np.random.default_rng(seed)
    folder.mkdir(exist_ok=True)
    for name, ids in (("gt.txt", 7), ("pred.txt", 10)):
        lines = []
        for frame in range(1, 26):
            for track in random.choice(ids, random.integers(7), replace=False):
                left, width = random.integers(1, 5) * 2, random.choice([8, 8, 8, 12, 12, 6, 0, -4])
                rest = random.choice(["1,1,1"] * 5 + ["0,7,1", "0,1,0.5", "1,3,1", "1,1,-1"])
                lines.append(
                    f"{frame},{track},{left},3.5,{width},10,{rest if ids == 7 else '0.9,-1,-1,-1'}\n"
                )
        (folder / name).write_text("".join(random.permutation(lines)))
    (folder / "seqinfo.ini").write_text("[Sequence]\nseqLength=23\n")
    return folder / "gt.txt", folder / "pred.txt", folder / "seqinfo.ini"
