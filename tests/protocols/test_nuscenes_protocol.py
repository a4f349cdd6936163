"""The nuscenes protocol with the rest of the product. Its numbers are held to the devkit's in parity/."""

import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from distributed import Client
from support.command import trackscore
from support.drives import META, MINI_VAL, START, Drives, busy, one_car, token

import trackscore as ts

SIX = tuple(f"scene-00{number}" for number in range(12, 18))


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    return busy(1, SIX).write(tmp_path_factory.mktemp("drives"))


@pytest.fixture(scope="module")
def whole(sides):
    return ts.evaluate(*sides)


def test_a_gap_is_filled_from_the_wrong_end(tmp_path):
    drives, scene = Drives(MINI_VAL[:1], frames=4), MINI_VAL[0]
    for frame, x in enumerate((0, 20, 10, 30)):
        drives.true(scene, frame, "a", x, 0)
    for frame in (0, 3):
        drives.predicted(scene, frame, "1", 10 * frame, 0)
    result = ts.evaluate(*drives.write(tmp_path), classes="car")
    assert result["TP_best"] == 4
    assert "quirks:track-mean-scores,mirrored-filling" in result.signature


def test_choosing_a_class_leaves_its_score(sides, whole):
    for label in ("car", "pedestrian"):
        assert ts.evaluate(*sides, classes=label).fields == whole.classes[label].fields


def test_height_counts_for_no_radius(tmp_path):
    drives = one_car()
    for boxes in drives.results.values():
        boxes[0]["translation"][2] = 9
    sides = drives.write(tmp_path)
    assert [
        ts.evaluate(*sides, classes="car", radius=each)["AMOTP"] for each in (None, 0.6)
    ] == pytest.approx([0.5] * 2)


def test_threads_processes_and_dask_agree(sides, whole):
    assert ts.evaluate(*sides, jobs=1).to_json() == whole.to_json()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert ts.evaluate(*sides, executor=pool).to_json() == whole.to_json()
    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        assert ts.evaluate(*sides, executor=client).to_json() == whole.to_json()
    assert pickle.loads(pickle.dumps(ts.Scorer(sides[0])))(sides[1]).to_json() == whole.to_json()


def test_shards_merge_at_the_thresholds_of_the_whole(sides, whole):
    scorer = ts.Scorer(sides[0])
    first, second, third = (
        ts.Result.from_json(scorer(sides[1], sequences=names).to_json())
        for names in (SIX[:2], SIX[1:4], SIX[4:])
    )
    assert (
        first.select(label="car", sequence=SIX[1]).fields != whole.select(label="car", sequence=SIX[1]).fields
    )
    assert json.loads(ts.merge([third, ts.merge([second, first])]).to_json()) == json.loads(whole.to_json())
    assert ts.merge([whole, whole]).to_json() == whole.to_json()


def test_a_damaged_shard_is_refused(sides):
    first, second = (ts.evaluate(*sides, sequences=name, classes="car") for name in SIX[:2])
    document = json.loads(first.to_json())
    document["results"][0]["kept_by_shard"]["amota"]["pred_rows"][0] = 10**6
    with pytest.raises(ts.InputError, match="do not hold what it takes"):
        ts.merge([ts.Result.from_json(json.dumps(document)), second])


def test_an_explanation_says_what_it_explains(sides, whole):
    why, mean = ts.explain(*sides), whole.classes["class-mean"]
    assert sum(mean[f"AMOTA{part}"] for part in ("", "_missed", "_switches", "_false")) == pytest.approx(1)
    assert (
        "CLEAR (as in py-motmetrics) and Identity on all scored predictions, not that of AMOTA"
        in (why.result.protocol["notes"][1])
    )
    printed = " ".join(trackscore("explain", *sides, "--by", "ego_distance,filled,points").out.split())
    assert "Ego_distance" in printed
    assert f"scores AMOTA {100 * mean['AMOTA']:.3f}" in " ".join(trackscore("explain", *sides).out.split())


def test_a_comparison_tests_the_class_mean(sides, whole):
    worse = json.loads(sides[1].read_text())
    worse["results"] |= {token(scene, frame): [] for scene in SIX for frame in range(8, 14)}
    [change] = ts.compare(sides[0], sides[1], worse, fields="AMOTA").changes.to_dicts()
    assert (change["before"], change["p"]) == (whole.classes["class-mean"]["AMOTA"], 2 / 64)
    assert change["low"] < change["delta"] < change["high"] < 0


def test_outputs_named_as_the_devkits_get_its_layout(tmp_path):
    gt, results = one_car().write(tmp_path)
    files = [tmp_path / f"{name}.json" for name in ("metrics_summary", "metrics_details", "ours")]
    outputs = [part for file in files for part in ("-o", file)]
    assert trackscore("eval", gt, results, *outputs).status == 0
    summary, details, ours = (json.loads(file.read_text()) for file in files)
    assert (summary["amota"], summary["amotp"], summary["gt"], summary["meta"]) == (1, 0.5, 12, META)
    assert np.isnan(summary["label_metrics"]["amota"]["bus"])
    assert (details["car"]["tp"], ours["signature"]) == ([12] * 40, summary["signature"])
    for unfit in ([results], ["--metrics", "hota"], ["--similarity", "iou3d"]):
        assert "holds the AMOTA of one tracker" in trackscore("eval", gt, results, *unfit, *outputs).err


def test_a_baseline_knows_the_vehicles_path(tmp_path):
    gt, results = one_car().write(tmp_path)
    before = ts.evaluate(gt, results)
    ts.gate(ts.evaluate(gt, results), require=["AMOTA>=99%"], baseline=before, max_drop={"AMOTP": 0})
    poses = gt / "v1.0-mini" / "ego_pose.json"
    poses.write_text(poses.read_text().replace("1600.0", "1601.0"))
    with pytest.raises(ts.InputError, match="differs in the vehicle path"):
        ts.gate(ts.evaluate(gt, results), baseline=before, max_drop={"AMOTP": 0})


@pytest.mark.parametrize(
    ("code", "change"),
    [
        (
            "vehicle-coordinates",
            lambda box: box.update(translation=np.subtract(box["translation"], (*START, 0))),
        ),
        ("constant-score", lambda box: box.pop("tracking_score")),
    ],
)
def test_mistakes_that_the_devkit_passes_over(code, change, tmp_path):
    drives = busy(0)
    gt, _ = drives.write(tmp_path)
    for box in (box for boxes in drives.results.values() for box in boxes):
        change(box)
    with pytest.warns(ts.InputWarning):
        assert [each.code for each in ts.evaluate(gt, drives.submission()).warnings] == [code]


def test_doubtful_boxes_cost_nothing_and_raise_no_warning(tmp_path):
    drives = one_car()
    for scene, frame, at in np.ndindex(2, drives.frames, 40):
        name, x, y = MINI_VAL[scene], 5 * (at % 8), -5 - 5 * (at // 8)
        drives.predicted(name, frame, f"n{at}", x, y, score=0.5 if at < 5 else 0.1)
        if at < 5:
            drives.true(name, frame, at, x, y)
    assert ts.evaluate(*drives.write(tmp_path), strict=True).classes["car"]["AMOTA"] == 1


def test_predictions_from_a_table_and_truth_that_is_none(tmp_path):
    gt, _ = one_car().write(tmp_path)
    tracks = ts.Tracks(
        frame=[0, 5, 6], id=[1] * 3, points=[[610, 1603, 0], [615, 1603, 0], [0, 0, 0]], label=[0] * 3
    )
    result = ts.evaluate(gt, {MINI_VAL[0]: tracks}, sequences=MINI_VAL[0], pred_classes="0=car", radius=4)
    assert (result.classes["car"]["TP_best"], result.classes["pooled"].set_aside) == (6, {"no-sample": 1})
    with pytest.raises(ts.InputError, match="needs the data set's tables"):
        ts.evaluate(tracks, tracks, protocol="nuscenes")
