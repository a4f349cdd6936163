import numpy as np
import pytest
import trackeval
from support.scenes import walking_scene
from support.small import codes, tracks

import trackscore as ts

GT = tracks((1, 1, 0), (1, 1, 100), (2, 1, 0), (2, 1, 100), label=["car", "dog", "car", "dog"])


def test_classes_are_not_told_apart_by_default_and_ids_may_restart_in_each():
    result = ts.evaluate(GT, tracks((1, 5, 0), (1, 6, 100), (2, 5, 0), (2, 6, 100), label=["x"] * 4))
    assert (result["HOTA"], result["GT_IDs"], list(result.classes)) == (1, 2, ["all"])


def test_by_class_a_prediction_matches_only_its_own_class():
    result = ts.evaluate(GT, tracks((1, 5, 0), (2, 5, 0), (2, 6, 100), label=["car"] * 3), by_class=True)
    mota = {label: part["MOTA"] for label, part in result.classes.items()}
    assert mota == {"car": 0.5, "dog": 0, "pooled": 0.25, "class-mean": 0.25}
    with pytest.raises(ts.InputError, match="'car', 'dog', 'pooled' or 'class-mean'"):
        result["HOTA"]


def test_a_class_may_be_called_pooled():
    gt = tracks((1, 1, 0), (1, 2, 100), label=["pooled", "b"])
    result = ts.evaluate(gt, gt, by_class=True)
    assert [result.select(label="pooled", class_kind=kind)["Dets"] for kind in ("class", "pooled")] == [1, 2]


def test_classes_named_differently_on_the_two_sides_are_reported():
    result = ts.evaluate(GT, tracks((1, 5, 0), (2, 5, 0), label=[2, 2]), by_class=True)
    assert codes(result) == ["nothing-matches"]
    assert "each on one side only" in result.warnings[0].message


@pytest.mark.parametrize("metric", ["HOTA", "CLEAR", "Identity", "Count"])
def test_classes_combine_as_in_trackeval(metric):
    gt, pred = {}, {}
    for seed, name in enumerate("abc"):
        for side, rows in zip((gt, pred), vars(walking_scene(seed)).values(), strict=False):
            label = (rows[:, 1] - 1) % 8 % (2 + seed)
            side[name] = ts.Tracks(frame=rows[:, 0], id=rows[:, 1], xywh=rows[:, 2:6], label=label)
    classes = ts.evaluate(gt, pred, by_class=True).classes
    values = {label: part.fields | part.curves for label, part in classes.items()}
    oracle = getattr(trackeval.metrics, metric)(
        *([{"PRINT_CONFIG": False}] * (metric in ("CLEAR", "Identity")))
    )
    each = {label: values[label] for label in "0123"}
    for label, combine in {
        "pooled": oracle.combine_classes_det_averaged,
        "class-mean": oracle.combine_classes_class_averaged,
    }.items():
        for field, expected in combine(each).items():
            np.testing.assert_allclose(values[label][field], expected, rtol=0, atol=1e-9, err_msg=field)


def test_a_class_with_nothing_scored_is_not_averaged():
    pred = tracks((1, 1, 0), (1, 2, 100), label=["car", "kite"], score=[0.9, 0.1])
    result = ts.evaluate(tracks((1, 1, 0), label=["car"]), pred, by_class=True, min_score=0.5)
    assert result.classes["class-mean"]["HOTA"] == 1


def test_a_benchmarks_empty_class_neither_flatters_a_distance_nor_voids_ata(tmp_path):
    for name, right in (("gt.txt", 100), ("pred.txt", 80)):
        (tmp_path / name).write_text(f"0 1 Car 0 0 0 0 0 {right} 100 1 1 1 0 0 0 0\n")
    metrics = "hota,vace,ospa:c=1:p=1,gospa:c=1:p=1,ospa2,tgospa:c=1:p=1:gamma=1"
    result = ts.evaluate(tmp_path / "gt.txt", tmp_path / "pred.txt", protocol="kitti", metrics=metrics)
    mean = result.select(label="class-mean")
    assert [mean[name] for name in ("OSPA", "GOSPA", "OSPA2", "TGOSPA")] == pytest.approx([0.2] * 4)
    assert (mean["ATA"], mean["HOTA"]) == (1, result.select(label="car")["HOTA"] / 2)
