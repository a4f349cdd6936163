"""TAO's open world, BURST and RobMOTS against TrackEval's whole evaluator."""

import numpy as np
import pytest
from support.json_benchmarks import write_pair
from support.open_world import burst_pair, open_world_pair, write_robmots
from support.whole_evaluator import assert_equal, evaluated, official, reasons
from trackeval import datasets

import trackscore as ts

EVERY_FAMILY = "hota,clear,identity,track-map"


def assert_subsets_equal(result, dataset, gt, pred, subsets):
    assert list(result.classes) == ["object", *subsets]
    for subset in ("all", *subsets):
        label = "object" if subset == "all" else subset
        expected = official(dataset, gt.parent, pred.parent, track_map={}, SUBSET=subset)
        assert_equal(
            result.classes[label], {name: {label: each["object"]} for name, each in expected.items()}
        )


@pytest.mark.parametrize("seed", range(3))
def test_tao_open_world(tmp_path, seed):
    gt, pred = write_pair(tmp_path, *open_world_pair(np.random.default_rng(seed)))
    result = ts.evaluate(gt, pred, protocol="tao-ow", metrics=EVERY_FAMILY)
    assert {"over-cap", "unlabelled-frame", "not-exhaustive"} <= reasons(result)
    assert_subsets_equal(result, datasets.TAO_OW, gt, pred, ["known", "unknown", "distractor"])
    assert result["OWTA"] == result.classes["object"]["OWTA"] != result.classes["known"]["OWTA"]


@pytest.mark.parametrize("exemplar", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_burst(tmp_path, seed, exemplar):
    gt, pred = write_pair(tmp_path, *burst_pair(np.random.default_rng(seed), exemplar))
    protocol = "burst-exemplar" if exemplar else "auto"
    result = ts.evaluate(gt, pred, protocol=protocol, metrics=EVERY_FAMILY)
    expected = official(datasets.BURST, gt.parent, pred.parent, track_map={}, EXEMPLAR_GUIDED=exemplar)
    classes = {name: each for name, each in expected["COMBINED_SEQ"].items() if "cls_comb" not in name}
    for group, members in (("common", {"baby", "cup"}), ("uncommon", {"acorn", "hat"})):
        scores = [
            (each["HOTA"]["HOTA"], each["TrackMAP"]["AP_all"])
            for name, each in classes.items()
            if name in members
        ]
        for field, values in zip(("HOTA", "TrackmAP"), zip(*scores, strict=True), strict=True):
            assert result.classes[group][field] == pytest.approx(np.mean(values), abs=1e-12)
    assert_equal(result, expected, further=("common", "uncommon"))


@pytest.mark.parametrize("seed", range(2))
def test_burst_open_world(tmp_path, seed):
    gt, pred = write_pair(tmp_path, *burst_pair(np.random.default_rng(seed)))
    result = ts.evaluate(gt, pred, protocol="burst-ow", metrics=EVERY_FAMILY)
    assert_subsets_equal(result, datasets.BURST_OW, gt, pred, ["known", "unknown"])


def test_burst_can_match_by_masks(tmp_path):
    files = write_pair(tmp_path, *burst_pair(np.random.default_rng(0), whole=True))
    by_bounds, by_masks = (ts.evaluate(*files, **more) for more in ({}, {"similarity": "mask-iou"}))
    assert ("sim:bounds-iou" in by_bounds.signature, "sim:mask-iou" in by_masks.signature) == (True, True)
    assert by_masks.classes["pooled"]["HOTA"] < by_bounds.classes["pooled"]["HOTA"]
    assert by_masks.classes["pooled"]["TrackmAP"] == by_bounds.classes["pooled"]["TrackmAP"]


@pytest.mark.parametrize("benchmark", ["ovis", "tao", "waymo"])
@pytest.mark.parametrize("seed", range(3))
def test_robmots(tmp_path, seed, benchmark):
    result = ts.evaluate(*write_robmots(tmp_path, np.random.default_rng(seed), benchmark))
    assert {"too-small", "unlabelled-area", "not-exhaustive", "unscored-class"} <= reasons(result)
    config = {
        "GT_FOLDER": str(tmp_path / "gt"),
        "TRACKERS_FOLDER": str(tmp_path / "trackers"),
        "PRINT_CONFIG": False,
    }
    expected = evaluated(datasets.RobMOTS(config | {"SUB_BENCHMARK": benchmark}), "mine")
    for field in ("HOTA", "DetA", "AssA", "LocA"):
        both = [expected["COMBINED_SEQ"][row]["HOTA"][field].mean() for row in ("cls_comb_cls_av", "all")]
        assert result.classes["final"][field] == pytest.approx(np.sqrt(np.prod(both)), abs=1e-12)
    assert_equal(result, expected, further=("final",))


@pytest.mark.parametrize("protocol", ["tao-ow", "burst", "robmots"])
def test_shards_merge_with_their_further_rows(tmp_path, protocol):
    rng = np.random.default_rng(0)
    if protocol == "robmots":
        sides = write_robmots(tmp_path, rng, "ovis")
    else:
        sides = write_pair(
            tmp_path, *(burst_pair(rng, whole=True) if protocol == "burst" else open_world_pair(rng))
        )
    whole = ts.evaluate(*sides, protocol=protocol)
    names = list(whole.sequences)
    shards = [
        ts.evaluate(*sides, protocol=protocol, sequences=each).to_json() for each in (names[:1], names[1:])
    ]
    merged = ts.merge(map(ts.Result.from_json, shards))
    assert list(merged.classes) == list(whole.classes)
    for label, row in whole.classes.items():
        assert merged.classes[label].fields == pytest.approx(row.fields, abs=1e-12)
