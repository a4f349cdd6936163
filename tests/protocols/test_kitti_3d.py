import json
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import pytest
from distributed import Client, LocalCluster
from support.ab3dmot_oracle import Label, Oracle, iou_2d, sequence, write
from support.command import trackscore
from support.results import assert_same_result
from support.shared import DATA, needs_shared

import trackscore as ts
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.similarity.boxes3d import Box3DIoU

pytestmark = pytest.mark.filterwarnings("ignore::trackscore.InputWarning")
CLASSES, TALL = ("car", "pedestrian", "cyclist"), (100, 100, 200, 200)
SCENES = {f"s{seed}": sequence(seed) for seed in range(3)}
REAL, GENERATED = DATA / "kitti", "generated-ab3dmot-pointrcnn"


def scored(gt, pred, **options):
    return ts.evaluate(gt, pred, protocol="kitti-3d", **options)


def row(result, label, sequence=None):
    rows = json.loads(result.to_json())["results"]
    return next(each for each in rows if (each["class"], each["sequence"]) == (label, sequence))


def parked(frames=50, **changes):
    """One car, and a track that is exactly on it."""
    gt = [Label(frame, 1, "Car", TALL) for frame in range(frames)]
    return gt, [replace(each, **({"score": 0.5 + each.frame % 2 / 4} | changes)) for each in gt]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write(tmp_path_factory.mktemp("kitti"), SCENES)


@pytest.mark.parametrize(
    ("first", "options", "rule"),
    [
        (0, {}, ()),
        (3, {}, ()),
        (6, {"threshold": 0.5}, (None, 0.5)),
        (9, {"similarity": "iou"}, (iou_2d, 0.5)),
    ],
)
def test_equals_the_oracle(tmp_path, first, options, rule):
    scenes = {f"s{seed}": sequence(seed) for seed in range(first, first + 3)}
    result = scored(*write(tmp_path, scenes), **options)
    rule = {name: value for name, value in zip(("iou", "least"), rule, strict=False) if value}
    for label in CLASSES:
        expected = Oracle(scenes, label, **rule).fields()
        assert {name: row(result, label)["fields"][name] for name in expected} == pytest.approx(
            expected, abs=1e-11
        )
    assert "not the official" not in result.protocol["match"]


def test_a_sequence_is_shown_as_if_scored_alone(files):
    assert (
        row(scored(*files), "car", "s1")["fields"]
        == row(scored(*files, sequences="s1"), "car", "s1")["fields"]
    )


def test_each_quirk_acts_and_is_signed(files):
    usual = scored(*files)
    for quirk in ("drift", "sticky"):
        without = scored(*files, metrics=f"samota:{quirk}=off")
        assert (f"{quirk}=on" in usual.signature, f"{quirk}=off" in without.signature) == (True, True)
        assert row(without, "class-mean")["fields"]["AMOTA"] > row(usual, "class-mean")["fields"]["AMOTA"]


@pytest.mark.parametrize(("frames", "expected"), [(50, 1), (21, 0.5), (1, 0)])
def test_a_perfect_track_reaches_one_recall_for_each_match_but_the_first(tmp_path, frames, expected):
    result = scored(*write(tmp_path, {"a": parked(frames, score=1)}))
    car = row(result, "car")["fields"]
    assert (car["sAMOTA"], car["sAMOTA_unreached"], car["MOTA_best"]) == pytest.approx(
        (expected, 1 - expected, 1)
    )


def test_a_class_without_predictions_has_no_score_and_is_not_averaged(tmp_path):
    gt, pred = parked()
    result = scored(*write(tmp_path, {"a": ([*gt, Label(49, 2, "Cyclist", TALL)], pred)}))
    assert [row(result, label)["fields"]["sAMOTA"] for label in ("cyclist", "class-mean")] == [
        None,
        pytest.approx(1),
    ]


def test_predictions_without_image_boxes_are_warned_of(tmp_path):
    gt, pred = parked(box=(-1, -1, -1, -1))
    false = [replace(each, id=2, position=(0, 1.5, 50), score=0.9) for each in pred[:10]]
    sides = write(tmp_path, {"a": (gt, sorted(pred + false, key=lambda each: each.frame))})
    official, counted = scored(*sides), scored(*sides, metrics="samota:boxless=counted")
    assert [row(each, "car")["fields"]["FP_best"] for each in (official, counted)] == [0, 10]
    [warning] = official.warnings
    assert (warning.code, counted.warnings) == ("no-image-boxes", type(counted.warnings)())
    assert "a.txt, line 1:" in warning.message
    with pytest.raises(ts.InputError, match="--protocol kitti-3d"):
        ts.evaluate(*sides)


def test_boxes_in_memory():
    shared = {
        "frame": range(50),
        "id": [1] * 50,
        "label": ["Car"] * 50,
        "boxes3d": [[0, 9, 1, 4, 2, 1.5, 0]] * 50,
    }
    result = scored(ts.Tracks(**shared), ts.Tracks(**shared, score=[0.5] * 50))
    assert row(result, "car")["fields"]["sAMOTA"] == pytest.approx(1)
    assert "no-image-boxes" in [each.code for each in result.warnings]


def test_a_van_may_not_share_an_id_with_a_car(tmp_path):
    gt, pred = parked(3)
    sides = write(tmp_path, {"a": (gt, [*pred, replace(pred[-1], kind="Van")])})
    with pytest.raises(ts.InputError, match=r"a\.txt, lines 3 and 4: id '1' .* an id of its own"):
        scored(*sides)


@pytest.mark.parametrize("label", CLASSES)
def test_choosing_a_class_changes_none_of_its_scores(files, label):
    assert row(scored(*files, classes=label), label)["fields"] == row(scored(*files), label)["fields"]


def test_the_validation_split_is_the_default(tmp_path):
    split = BENCHMARKS["kitti-3d"].split
    sides = write(tmp_path, {f"{number:04}": parked(6) for number in range(21)})
    whole = scored(*sides)
    assert (tuple(whole.sequences), list(whole.warnings)) == (split, [])
    assert list(scored(*sides, sequences="0000,0001").sequences) == ["0000", "0001"]
    assert_same_result(ts.merge([scored(*sides, sequences=split[at::2]) for at in (0, 1)]), whole)
    (sides[1] / "0006.txt").unlink()
    with pytest.raises(ts.InputError, match="no predictions for 1 sequence of 11: 0006"):
        scored(*sides)


def test_stored_shards_merge(files):
    shards = [ts.Result.from_json(scored(*files, sequences=name).to_json()) for name in SCENES]
    assert_same_result(ts.merge([ts.merge(shards[:2]), shards[2]]), scored(*files))


def test_executors_agree(files):
    expected = scored(*files, jobs=1).to_json()
    assert scored(*files, jobs=3).to_json() == expected
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert scored(*files, executor=pool).to_json() == expected
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        assert scored(*files, executor=client).to_json() == expected


def test_overlaps_are_not_computed_for_each_threshold(files, monkeypatch):
    calls, edges = [], Box3DIoU.edges
    monkeypatch.setattr(Box3DIoU, "edges", lambda *given: calls.append(1) or edges(*given))
    scored(*files, sequences="s0", classes="cyclist", jobs=1)
    assert 0 < len(calls) < 10


def test_other_families_see_what_kitti_leaves(files):
    ours, theirs = scored(*files, metrics="hota,samota"), ts.evaluate(*files, similarity="iou3d")
    assert [row(ours, each)["curves"]["HOTA"] for each in CLASSES[:2]] == [
        row(theirs, each)["curves"]["HOTA"] for each in CLASSES[:2]
    ]


def test_the_two_amotas_never_meet(files):
    with pytest.raises(ts.InputError, match="AMOTA"):
        scored(*files, metrics="amota,samota")


def test_amotp_is_shown_as_an_overlap_of_which_more_is_better(tmp_path):
    gt, near = write(tmp_path / "near", {f"s{at}": parked(score=1) for at in range(8)})
    _, far = write(tmp_path / "far", {f"s{at}": parked(score=1, position=(1, 1.5, 20)) for at in range(8)})
    given = ("--protocol", "kitti-3d", "--classes", "car")
    assert trackscore("eval", gt, far, *given).out.splitlines()[1].split()[3] == "60.000"
    compared = " ".join(trackscore("compare", gt, far, near, *given, "--fields", "AMOTP").out.split())
    assert re.search(r"is better than \S+ by more than noise in AMOTP \(\+40.000 points", compared)
    assert "AMOTP 60.000 100.000" in compared
    assert trackscore("eval", gt, far, *given, "--require", "AMOTA>=0").status == 0


def test_commands(files, tmp_path):
    given = (*files, "--protocol", "kitti-3d")
    mean = row(scored(*files), "class-mean")["fields"]
    assert f"scores sAMOTA {100 * mean['sAMOTA']:.3f}" in trackscore("explain", *given).out
    assert trackscore("compare", files[0], files[1], *given[1:], "--fields", "sAMOTA").status == 0
    assert trackscore("report", *given, "-o", tmp_path / "report.html").status == 0
    gates = [f"class-mean:AMOTP>={100 * mean['AMOTP'] + margin}%" for margin in (-1, 1)]
    assert [trackscore("eval", *given, "--require", gate).status for gate in gates] == [0, 1]


THEIRS = {
    "MOTA": "MOTA",
    "MOTP": "MOTP",
    "Recall": "recall",
    "Precision": "precision",
    "MTR": "MT",
    "MLR": "ML",
}
THEIRS |= {
    "TP": "tp",
    "FP": "fp",
    "FN": "fn",
    "IDS": "id_switches",
    "Frag": "fragments",
    "Threshold": "threshold",
}


@needs_shared
@pytest.mark.parametrize(
    ("run", "variant", "options"),
    [
        ("trackers/3D-MOT-hailanyi", "", {}),
        (f"samota/{GENERATED}", "", {}),
        (f"samota/{GENERATED}", ".3d-0.5", {"threshold": 0.5}),
        (f"samota/{GENERATED}", ".2d-0.5", {"similarity": "iou"}),
    ],
)
def test_official_values(run, variant, options):
    result = scored(REAL / "gt", REAL / run, **options)
    official = json.loads((REAL / "samota/expected" / f"{run.split('/')[1]}{variant}.json").read_text())
    assert list(result.sequences) == official["sequences"]
    for label, expected in official["classes"].items():
        fields, curves = (row(result, label)[key] for key in ("fields", "curves"))
        for name in ("sAMOTA", "AMOTA", "AMOTP"):
            assert fields[name] == pytest.approx(expected[name], abs=1e-12)
        for ours, theirs in THEIRS.items():
            assert fields[f"{ours}_best"] == pytest.approx(expected["best"][theirs], abs=1e-12)
            curve = [each for each in curves[f"{ours}_by_recall"] if each is not None]
            assert curve == pytest.approx([each[theirs] for each in expected["curve"]], abs=1e-12)


@needs_shared
@pytest.mark.parametrize(
    ("name", "off"),
    [("no_sticky", "sticky=off"), ("no_drift", "drift=off"), ("neither", "drift=off:sticky=off")],
)
def test_real_values_without_quirks(name, off):
    result = scored(REAL / "gt", REAL / "samota" / GENERATED, metrics=f"samota:{off}")
    for label, expected in json.loads(
        (REAL / f"samota/expected/{GENERATED}.quirks-off.json").read_text()
    ).items():
        fields, wanted = row(result, label)["fields"], expected[name]
        assert [fields[each] for each in ("sAMOTA", "AMOTA", "AMOTP", "FP_best")] == pytest.approx(
            [wanted["sAMOTA"], wanted["AMOTA"], wanted["AMOTP"], wanted["best"]["fp"]], abs=1e-12
        )
