"""CLEAR under py-motmetrics' rules: its numbers, its signature, and explanations that add up to it."""

import numpy as np
import pytest
from support.both_motmetrics import with_each
from support.shared import DATA, needs_shared

import trackscore as ts

METRICS = "clear:matching=motmetrics"
FIELDS = {
    "mota": "MOTA",
    "num_detections": "CLR_TP",
    "num_false_positives": "CLR_FP",
    "num_misses": "CLR_FN",
    "num_switches": "IDSW",
    "num_fragmentations": "Frag",
    "mostly_tracked": "MT",
    "partially_tracked": "PT",
    "mostly_lost": "ML",
}


def write_crowd(folder, seed):
    """Boxes on a coarse grid, so that matchings tie and IoU is often exactly 0.5."""
    random = np.random.default_rng(seed)
    for name in ("gt.txt", "pred.txt"):
        rows = [
            f"{frame},{track + 1},{2 * random.integers(1, 6)},5,{random.choice([8, 12])},10,1,-1,-1,-1\n"
            for frame in range(1, 16)
            for track in random.choice(7, random.integers(1, 8), replace=False)
        ]
        (folder / name).write_text("".join(rows))
    return folder / "gt.txt", folder / "pred.txt"


def assert_as_motmetrics(gt, pred, threshold=0.5):
    def program(mm):
        sides = mm.io.loadtxt(gt, min_confidence=1), mm.io.loadtxt(pred)
        accumulator = mm.utils.compare_to_groundtruth(*sides, distth=1 - threshold)
        return mm.metrics.create().compute(accumulator, metrics=[*FIELDS, "motp"], return_dataframe=False)

    ours = ts.evaluate(gt, pred, metrics=METRICS, protocol="plain", threshold=threshold)
    expected = {name: ours[field] for name, field in FIELDS.items()} | {"motp": 1 - ours["MOTP"]}
    assert dict(with_each(program)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_scenes_with_ties(tmp_path, seed):
    assert_as_motmetrics(*write_crowd(tmp_path, seed), threshold=(0.5, 0.25)[seed % 2])


@needs_shared
def test_a_crowded_sequence():
    assert_as_motmetrics(
        DATA / "mot17/gt/MOT17-02-DPM/gt/gt.txt", DATA / "mot17/trackers/BoT-SORT/MOT17-02-DPM.txt"
    )


def test_only_the_other_matching_is_signed(tmp_path):
    files = write_crowd(tmp_path, 0)
    usual, named, other = (
        ts.evaluate(*files, metrics=each) for each in ("clear", "clear:matching=trackeval", METRICS)
    )
    assert (usual.signature, usual.fields) == (named.signature, named.fields)
    assert other.signature.replace("|clear:matching=motmetrics", "") == usual.signature != other.signature
    with pytest.raises(ts.InputError, match="must be trackeval or motmetrics"):
        ts.evaluate(*files, metrics="clear:matching=greedy")


def test_a_baseline_under_the_other_matching_is_refused(tmp_path):
    files = write_crowd(tmp_path, 0)
    usual, other = ts.evaluate(*files), ts.evaluate(*files, metrics=METRICS)
    for result, baseline in ((usual, other), (other, usual)):
        with pytest.raises(ts.InputError, match=r"not comparable.*--metrics"):
            ts.gate(result, baseline=baseline, max_drop={"MOTA": "1%"})


@pytest.mark.parametrize("seed", range(3))
def test_explanations_follow_the_matching(tmp_path, seed):
    files = write_crowd(tmp_path, seed)
    result, why = ts.evaluate(*files, metrics=METRICS), ts.explain(*files, metrics=METRICS)
    assert result["MOTA"] != ts.evaluate(*files)["MOTA"]
    counts = {"miss": result["CLR_FN"], "false-positive": result["CLR_FP"], "switch": result["IDSW"]}
    assert dict(why.error_types.select("error", "count").group_by("error").sum().rows()) == counts
    assert dict(why.events["kind"].value_counts().rows()) == counts | {"fragment": result["Frag"]}
    assert why.causes.filter(field="MOTA")["share"].sum() == pytest.approx(1 - result["MOTA"])
