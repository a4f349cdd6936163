"""The local metrics against localmot's recorded values, their definition, and their limits."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support.command import trackscore
from support.dense import labelled, scene_data, scored
from support.golden import GOLDEN_CASES, golden, golden_scene
from support.scenes import FRAME, grid_scene, walking_scene, write_benchmark
from support.shared import TUD_SEQUENCES
from support.small import lanes, tracks

import trackscore as ts

CAUSES = {"det_fn": "FN", "det_fp": "FP", "ass_split": "Split", "ass_merge": "Merge"}
SCORES = {"ata": "ALTA", "atr": "ALTR", "atp": "ALTP"}
NAMES = SCORES | {"idf1": "LIDF1", "idr": "LIDR", "idp": "LIDP", "ata_approx": "ALTA_approx"}
NAMES |= {f"{score}_{cause}": f"{SCORES[score]}_{CAUSES[cause]}" for score in SCORES for cause in CAUSES}


def near(value):
    return pytest.approx(value, abs=1e-9)


def test_recorded_values(tmp_path):
    horizons = golden("local")["parameters"]["horizons_in_frames"]
    folders = write_benchmark(tmp_path, {case: golden_scene(case) for case in GOLDEN_CASES})
    options = {"protocol": "plain", "metrics": "local:horizon=" + ",".join(map(str, horizons))}
    results = dict(ts.evaluate(*folders, **options).sequences)
    results["TUD-combined"] = ts.evaluate(*folders, sequences=",".join(TUD_SEQUENCES), **options)
    for case, recorded in golden("local")["results"].items():
        for theirs, ours in NAMES.items():
            expected = (recorded["metrics"] | recorded["errors_corrected"])[theirs]
            assert [results[case][f"{ours}@{horizon}"] for horizon in horizons] == near(expected), (
                case,
                ours,
            )


def by_definition(scene, radius):
    data = scene_data(scene)
    shape = (scene.length, data["num_gt_ids"], data["num_tracker_ids"])
    gt, pred, close = np.zeros(shape[:2]), np.zeros(shape[::2]), np.zeros(shape)
    for t, (rows, columns) in enumerate(zip(data["gt_ids"], data["tracker_ids"], strict=True)):
        gt[t, rows] = pred[t, columns] = 1
        close[t][np.ix_(rows, columns)] = data["similarity_scores"][t] >= 0.5
    sums = np.zeros(4)
    for t in range(scene.length):
        window = slice(max(0, t - radius), t + radius + 1)
        n, m, overlaps = (each[window].sum(axis=0) for each in (gt, pred, close))
        either = np.maximum(1, n[:, None] + m - gt[window].T @ pred[window])
        best = [each[linear_sum_assignment(-each)].sum() for each in (overlaps / either, overlaps)]
        sums += [*best, np.count_nonzero(n) + np.count_nonzero(m), n.sum() + m.sum()]
    return (2 * sums[:2] / sums[2:]).tolist()


@pytest.mark.parametrize("seed", range(12))
def test_crowds_with_ties_and_gaps(seed):
    scene = grid_scene(seed, frames=30, objects=6)
    gt, pred = (rows[(rows[:, FRAME] < 9) | (rows[:, FRAME] > 17)] for rows in (scene.gt, scene.pred))
    scene = replace(scene, gt=gt, pred=pred)
    result = scored({"crowd": scene}, "local:horizon=0,1,3,12", frames="1-30")
    for radius in (0, 1, 3, 12):
        assert [result[f"ALTA@{radius}"], result[f"LIDF1@{radius}"]] == near(by_definition(scene, radius))
        errors = [result[f"ALTA_{cause}@{radius}"] for cause in CAUSES.values()]
        assert min(errors) >= 0
        assert 1 - sum(errors) == near(result[f"ALTA_approx@{radius}"])
        assert result[f"ALTA_approx@{radius}"] <= result[f"ALTA@{radius}"] + 1e-12


def test_long_horizons_give_ata_and_idf1():
    scenes = {"a": walking_scene(0), "b": walking_scene(1, frames=25, duplicates=0.3)}
    result = scored(scenes, f"identity,vace,local:horizon=39,{10**17},inf")
    for horizon in (39, 10**17, "inf"):
        for local, whole in {"ALTA": "ATA", "LIDF1": "IDF1", "LIDR": "IDR", "LIDP": "IDP"}.items():
            assert result[f"{local}@{horizon}"] == near(result[whole])


def test_no_horizon_gives_the_detection_f1():
    result = ts.evaluate(lanes("aaaa", "bb.."), lanes("wxy.", "zzzz"), metrics="local:horizon=0")
    assert [result["ALTA@0"], result["LIDF1@0"]] == near([2 * 5 / (6 + 7)] * 2)
    assert result["ALTA_Split@0"] == result["ALTA_Merge@0"] == 0


@pytest.mark.parametrize(
    ("cause", "gt", "pred"),
    [("FN", "aaaa", "xx.."), ("FP", "aa..", "xxxx"), ("Split", "aaaa", "xxxy"), ("Merge", "aaab", "xxxx")],
)
def test_each_cause_alone(cause, gt, pred):
    result = ts.evaluate(lanes(gt), lanes(pred), metrics="local:horizon=inf")
    errors = {each: result[f"ALTA_{each}@inf"] for each in CAUSES.values()}
    assert errors == near(dict.fromkeys(errors, 0) | {cause: 0.5})


@pytest.mark.parametrize(("lane", "false_positives"), [("xxxxyy..", 1 / 12), ("yyyyxx..", 0)])
def test_a_tie_goes_to_the_first_id(lane, false_positives):
    # Object a is worth 1/3 with its first track, which has two false boxes, and with its second, which strays to b.
    gt, pred = lanes("..aaaa..", "bbbbbbbb"), lanes(lane, "zzzzzz" + lane[4:6])
    result = ts.evaluate(gt, pred, metrics="local:horizon=inf")
    assert result["ALTR_FP@inf"] == near(false_positives)


def test_seconds_follow_each_sequences_frame_rate(tmp_path):
    folders = write_benchmark(tmp_path, {"fast": walking_scene(0), "slow": walking_scene(1)})
    for name, rate in (("fast", 100), ("slow", 14)):
        with (folders[0] / name / "seqinfo.ini").open("a") as file:
            file.write(f"frameRate={rate}\n")
    result = ts.evaluate(*folders, metrics="local:horizon=0.290s,29,4")
    assert result.sequences["fast"]["ALTA@0.29s"] == result.sequences["fast"]["ALTA@29"]
    assert result.sequences["slow"]["ALTA@0.29s"] == result.sequences["slow"]["ALTA@4"]
    assert "local:horizon=0.29s,horizon=29,horizon=4" in result.signature


def test_seconds_are_refused_where_frames_are_skipped(tmp_path):
    scene = walking_scene(0)
    folders = write_benchmark(tmp_path, {"a": replace(scene, gt=scene.gt[scene.gt[:, FRAME] % 2 == 0])})
    (folders[0] / "a" / "seqinfo.ini").write_text("[Sequence]\nframeRate=30\n")
    with pytest.raises(ts.InputError, match="--frames skips some"):
        ts.evaluate(*folders, metrics="local:horizon=1s", frames="labelled")


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ("local", "needs horizon"),
        ("local:horizon=1s", "needs one frame rate.*--fps.*local:horizon=10"),
        *((f"local:horizon={bad}", "whole number of frames") for bad in ("-1", "1.5", "infs", "", "9" * 30)),
    ],
)
def test_bad_horizons(metrics, message):
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(lanes("aa"), lanes("xx"), metrics=metrics)


def test_timestamps_suit_only_the_infinite_horizon():
    stamped = tracks(*((10**9 * second, 1, 0) for second in range(1, 5)))
    assert ts.evaluate(stamped, stamped, metrics="local:horizon=inf")["ALTA@inf"] == 1
    with pytest.raises(ts.InputError, match="look like timestamps"):
        ts.evaluate(stamped, stamped, metrics="local:horizon=10")


def test_the_class_mean_passes_over_undefined_scores():
    scene = walking_scene(0)
    sides = labelled([scene, replace(scene, pred=scene.pred[:0])])
    classes = ts.evaluate(*sides, metrics="local:horizon=5", by_class=True).classes
    assert classes["1"]["ALTP@5"] is None
    assert classes["class-mean"]["ALTP@5"] == classes["0"]["ALTP@5"]
    assert classes["class-mean"]["ALTR@5"] == classes["0"]["ALTR@5"] / 2


def test_points():
    gt, pred = (ts.Tracks(frame=[1, 2, 3], id=ids, points=[[0, 0]] * 3) for ids in ([1, 1, 1], [1, 1, 2]))
    result = ts.evaluate(gt, pred, metrics="vace,local:horizon=inf", radius=1)
    assert [result["ATA"], result["ALTA@inf"]] == near([4 / 9] * 2)


@pytest.mark.parametrize("form", ["table", "json", "csv", "markdown", "latex"])
def test_every_format_with_undefined_scores(tmp_path, form):
    folders = write_benchmark(tmp_path, {case: golden_scene(case) for case in ("mixed", "no_pred", "no_gt")})
    metrics = "local:horizon=1,inf,vace,ideucl,hota-paper"
    finished = trackscore("eval", *folders, "--metrics", metrics, "--fields", "all", "--format", form)
    assert finished.status == 0, finished.err
    assert all(name in finished.out for name in ("ALTP@1", "LIDF1@inf", "SFDA", "IDEucl", "paper"))
    assert "nan" not in finished.out.lower()
