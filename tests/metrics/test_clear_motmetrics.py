"""CLEAR under py-motmetrics' rules: its numbers, its signature, and explanations that add up to it."""

from collections import Counter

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


@pytest.fixture
def crowd(tmp_path):
    """Files on which the two matchings differ, and their result under py-motmetrics'."""
    files = write_crowd(tmp_path, 0)
    result = ts.evaluate(*files, metrics=METRICS)
    assert result["IDSW"] != ts.evaluate(*files)["IDSW"]
    return files, result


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
    assert_explained(result, why)


def assert_explained(result, why):
    counts = {"miss": result["CLR_FN"], "false-positive": result["CLR_FP"], "switch": result["IDSW"]}
    assert dict(why.error_types.select("error", "count").group_by("error").sum().rows()) == counts
    assert Counter(why.events["kind"]) == Counter(counts | {"fragment": result["Frag"]})
    assert why.causes.filter(field="MOTA")["share"].sum() == pytest.approx(1 - result["MOTA"])


def test_comparisons_and_reports(crowd, tmp_path):
    (gt, pred), result = crowd
    comparison = ts.compare(gt, {"exact": gt, "mine": pred}, metrics=METRICS)
    shown = ts.report(gt, pred, tmp_path / "report.html", metrics=METRICS)
    for fields in (comparison.result.select(tracker="mine").fields, shown.fields):
        assert {name: fields[name] for name in result.fields} == result.fields
    assert len(comparison.switches) >= result["IDSW"]
    assert METRICS in (tmp_path / "report.html").read_text()


def test_gates(crowd, tmp_path):
    _, result = crowd
    (tmp_path / "baseline.json").write_text(result.to_json())
    ts.gate(
        result,
        require=f"IDSW<={result['IDSW']}",
        baseline=tmp_path / "baseline.json",
        max_drop={"MOTA": "0%"},
    )
    with pytest.raises(ts.GateFailed):
        ts.gate(result, require=f"IDSW<{result['IDSW']}")


def test_a_sweep_equals_a_run_at_each_cutoff(crowd):
    (gt, pred), _ = crowd
    rows = np.loadtxt(pred, delimiter=",")
    rows[:, 6] = np.random.default_rng(0).random(len(rows))
    np.savetxt(pred, rows, fmt="%g", delimiter=",")
    for row in ts.sweep(gt, pred, cutoffs=[0.1, 0.4], metrics=METRICS).table.iter_rows(named=True):
        alone = ts.evaluate(gt, pred, min_score=row["cutoff"], metrics=METRICS)
        assert [row[name] for name in FIELDS.values()] == [alone[name] for name in FIELDS.values()]


def test_the_accumulator(crowd):
    files, result = crowd
    sides, meter = [np.loadtxt(path, delimiter=",") for path in files], ts.Accumulator(metrics=METRICS)
    for frame in range(1, 16):
        rows = (side[side[:, 0] == frame] for side in sides)
        meter.update(*({"id": each[:, 1].astype(int), "xywh": each[:, 2:6]} for each in rows))
    assert (meter.compute().fields, meter.compute().signature) == (result.fields, result.signature)


def two_videos(folder):
    for name in "ab":
        (folder / name).mkdir()
    pairs = [write_crowd(folder / name, seed) for seed, name in enumerate("ab")]
    return [dict(zip("ab", side, strict=True)) for side in zip(*pairs, strict=True)]


def test_shards_merge_only_with_their_like(tmp_path):
    gt, pred = two_videos(tmp_path)
    first, second = (ts.evaluate({name: gt[name]}, {name: pred[name]}, metrics=METRICS) for name in gt)
    (tmp_path / "second.json").write_text(second.to_json())
    merged, whole = ts.merge([first, tmp_path / "second.json"]), ts.evaluate(gt, pred, metrics=METRICS)
    assert (merged.fields, merged.signature) == (whole.fields, whole.signature)
    with pytest.raises(ts.InputError, match="matching=motmetrics"):
        ts.merge([first, ts.evaluate({"b": gt["b"]}, {"b": pred["b"]}, metrics="clear")])


@pytest.mark.parametrize("identities", ["global", "named"])
def test_explanations_of_joined_videos(tmp_path, identities):
    sides, options = two_videos(tmp_path), {"metrics": METRICS, "identities": identities}
    assert_explained(ts.evaluate(*sides, **options), ts.explain(*sides, **options))


def test_a_partner_is_remembered_across_joined_videos():
    gt, pred = (
        {
            name: ts.Tracks(frame=[1], id=[track], xywh=[[0, 0, 9, 9]])
            for name, track in zip("ab", ids, strict=True)
        }
        for ids in ((1, 1), (7, 8))
    )
    switches = [
        ts.evaluate(gt, pred, identities="global", metrics=each)["IDSW"] for each in ("clear", METRICS)
    ]
    assert switches == [0, 1]
