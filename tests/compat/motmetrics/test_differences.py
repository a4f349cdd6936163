"""What the docs say of py-motmetrics: the map of names, and each cause of a difference by itself."""

import motmetrics
import numpy as np
import pytest
from support.shared import TUD_SEQUENCES, tud_files

import trackscore as ts

SAME = {
    "mota": "MOTA",
    "recall": "CLR_Re",
    "precision": "CLR_Pr",
    "num_detections": "CLR_TP",
    "num_false_positives": "CLR_FP",
    "num_misses": "CLR_FN",
    "num_switches": "IDSW",
    "num_fragmentations": "Frag",
    "mostly_tracked": "MT",
    "partially_tracked": "PT",
    "mostly_lost": "ML",
    "num_objects": "GT_Dets",
    "num_predictions": "Dets",
    "num_unique_objects": "GT_IDs",
} | {name.lower(): name for name in ("IDF1", "IDP", "IDR", "IDTP", "IDFP", "IDFN")}


def summary(accumulator, names):
    return motmetrics.metrics.create().compute(accumulator, metrics=names).iloc[0].to_dict()


@pytest.mark.parametrize("sequence", TUD_SEQUENCES)
def test_on_tud_only_the_definitions_differ(monkeypatch, sequence):
    # Its IoU calls a function that NumPy 2 removed.
    monkeypatch.setattr(np, "asfarray", lambda given: np.asarray(given, dtype=float), raising=False)
    sides = [motmetrics.io.loadtxt(path) for path in tud_files(sequence)]
    theirs = summary(motmetrics.utils.compare_to_groundtruth(*sides), [*SAME, "motp", "num_matches"])
    ours = ts.evaluate(*tud_files(sequence))
    expected = {name: ours[field] for name, field in SAME.items()}
    expected |= {"motp": 1 - ours["MOTP"], "num_matches": ours["CLR_TP"] - ours["IDSW"]}
    assert theirs == pytest.approx(expected, abs=1e-9)


HIT, MISS, UNANSWERED = ([1], [7], [[0.9]]), ([1], [9], [[0.0]]), ([1], [], [[]])


@pytest.mark.parametrize(
    ("frames", "name", "theirs", "ours"),
    [
        pytest.param([HIT, MISS, ([1], [7, 8], [[0.6, 0.9]])], "num_switches", 0, 1, id="after a gap"),
        pytest.param([HIT] * 4 + [MISS], "mostly_tracked", 1, 0, id="exactly 80%"),
        pytest.param([HIT, ([2], [9], [[0.0]]), HIT], "num_fragmentations", 0, 1, id="out of the truth"),
        pytest.param([HIT, UNANSWERED, HIT], "num_fragmentations", 1, 0, id="no predictions"),
        pytest.param(
            [([1, 2, 3], [7, 8, 9], [[1, 0.5, 0], [0, 1, 0.5], [0.5, 0, 0]])],
            "num_detections",
            3,
            2,
            id="most pairs",
        ),
    ],
)
def test_each_cause(frames, name, theirs, ours):
    accumulator = motmetrics.MOTAccumulator(auto_id=True)
    for gt, pred, similarity in frames:
        accumulator.update(gt, pred, np.where(np.array(similarity) >= 0.5, 1 - np.array(similarity), np.nan))
    fields = ts.clear_metrics(ts.MOTSequence(*zip(*frames, strict=True)))
    assert (summary(accumulator, [name])[name], fields[SAME[name]]) == (theirs, ours)
