"""Each fault, alone, raises its warning; the flag that the warning names gives the score that it promises."""

import re

import numpy as np
import pytest
from support.command import trackscore
from support.scenes import BOX, FRAME, ID, SCORE, Scene, walking_scene, write_benchmark
from support.shared import DATA, TUD_SEQUENCES, needs_shared, tud_files
from support.small import codes, lanes, tracks

import trackscore as ts


def changed(rows, column, values):
    rows = rows.copy()
    rows[:, column] = values
    return rows


def shifted(rows, frames):
    return changed(rows, FRAME, rows[:, FRAME] + frames)


def corners(rows):
    return changed(rows, slice(4, 6), rows[:, 2:4] + rows[:, 4:6])


def centres(rows):
    return changed(rows, slice(2, 4), rows[:, 2:4] + rows[:, 4:6] / 2)


def resized(rows, x, y):
    return changed(rows, BOX, rows[:, BOX] / [x, y, x, y])


@pytest.fixture(scope="module")
def street():
    gt, pred = (np.loadtxt(path, delimiter=",")[:, :9] for path in tud_files("TUD-Campus"))
    return Scene(gt, pred, 71)


def scored(folder, scene, *flags):
    document = trackscore("eval", *scene.write(folder), "--format", "json", *flags).json()
    return document["results"][-1]["fields"]["HOTA"], document["warnings"]


@pytest.mark.parametrize(
    ("fault", "found", "flags"),
    [
        (lambda gt, pred: (gt, shifted(pred, -1)), ["frame-offset"], "--pred-frame-offset 1"),
        (lambda gt, pred: (shifted(gt, -1), pred), ["frame-offset"], "--pred-frame-offset -1"),
        (lambda gt, pred: (gt, shifted(pred, 300)), ["frame-offset"], "--pred-frame-offset -300"),
        (lambda gt, pred: (gt, corners(pred)), ["box-format"], "--pred-boxes xyxy"),
        (lambda gt, pred: (gt, centres(pred)), ["box-format"], "--pred-boxes cxcywh"),
        (lambda gt, pred: (corners(gt), pred), ["box-format"], "--gt-boxes xyxy"),
        (lambda gt, pred: (corners(gt), corners(pred)), ["box-format"], "--gt-boxes xyxy --pred-boxes xyxy"),
        (lambda gt, pred: (gt, resized(pred, 2, 2)), ["scale"], "--pred-scale 2"),
        (lambda gt, pred: (gt, resized(pred, 2 / 3, 2 / 3)), ["scale"], "--pred-scale 0.666667"),
        (lambda gt, pred: (gt, resized(pred, 640, 480)), ["scale"], "--pred-scale 640,480"),
        (
            lambda gt, pred: (gt, resized(centres(pred), 640, 480)),
            ["box-format", "scale"],
            "--pred-boxes cxcywh --pred-scale 640,480",
        ),
    ],
)
def test_a_misreading_is_named_with_its_remedy(tmp_path, street, fault, found, flags):
    clean, _ = scored(tmp_path, street)
    scene = Scene(*fault(street.gt, street.pred), street.length)
    hota, warnings = scored(tmp_path, scene)
    fixed, left = scored(tmp_path, scene, *flags.split())
    assert [warning["code"] for warning in warnings] == found
    assert warnings[0]["message"].endswith(
        f"With {flags}, HOTA would be {100 * fixed:.3f}, not {100 * hota:.3f}."
    )
    assert (fixed, left) == (pytest.approx(clean, abs=1e-9), [])


@pytest.mark.parametrize("scale", ["640,480", "image", "1.7", "0.37"])
def test_a_scale_that_was_not_needed_is_to_be_dropped(tmp_path, street, scale):
    clean, _ = scored(tmp_path, street)
    hota, [warning] = scored(tmp_path, street, "--image-size", "640x480", "--pred-scale", scale)
    assert warning["code"] == "scale"
    assert warning["message"].startswith("The predicted boxes seem to need no scaling")
    assert warning["message"].endswith(
        f"Without --pred-scale, HOTA would be {100 * clean:.3f}, not {100 * hota:.3f}."
    )


@pytest.mark.parametrize(
    ("fault", "given", "flags"),
    [
        (lambda rows: rows, "--pred-boxes xyxy", "--pred-boxes xywh"),
        (lambda rows: rows, "--gt-boxes xyxy", "--gt-boxes xywh"),
        (lambda rows: rows, "--gt-boxes xyxy --pred-boxes xyxy", "--gt-boxes xywh --pred-boxes xywh"),
        (corners, "--pred-boxes cxcywh", "--pred-boxes xyxy"),
        (centres, "--pred-boxes xyxy", "--pred-boxes cxcywh"),
    ],
)
def test_a_box_format_that_was_given_wrongly_is_put_right(tmp_path, street, fault, given, flags):
    clean, _ = scored(tmp_path, street)
    scene = Scene(street.gt, fault(street.pred), street.length)
    _, warnings = scored(tmp_path, scene, *given.split())
    [message] = [each["message"] for each in warnings if each["code"] == "box-format"]
    assert f"With {flags}, HOTA would be {100 * clean:.3f}" in message
    assert scored(tmp_path, scene, *given.split(), *flags.split()) == (pytest.approx(clean, abs=1e-9), [])


@pytest.mark.parametrize(("given", "other"), [("--pred-boxes", "--gt-boxes"), ("--gt-boxes", "--pred-boxes")])
def test_centres_on_one_side_may_be_a_flag_too_many_or_one_too_few(tmp_path, street, given, other):
    _, [warning] = scored(tmp_path, street, given, "cxcywh")
    assert f"leave out {given} instead. With {other} cxcywh" in warning["message"]


def test_a_warning_names_no_sequence_that_has_no_name():
    gt = ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 5, 5]])
    with pytest.warns(ts.InputWarning, match=r"^\[empty-prediction\] tracker: "):
        ts.evaluate(gt, ts.Tracks(frame=[], id=[], xywh=[]))


@pytest.mark.parametrize(
    ("fault", "code", "flags"),
    [
        (lambda gt, pred: (gt, pred[pred[:, FRAME] > 35]), "partial-coverage", "--frames 36-71"),
        (lambda gt, pred: (gt[gt[:, FRAME] % 5 == 1], pred), "sparse-ground-truth", "--frames labelled"),
        (lambda gt, pred: (gt[gt[:, FRAME] <= 30], pred), "sparse-ground-truth", "--frames labelled"),
    ],
)
def test_uneven_coverage_is_named_with_its_remedy(tmp_path, street, fault, code, flags):
    scene = Scene(*fault(street.gt, street.pred), street.length)
    (hota, [warning]), (fixed, left) = scored(tmp_path, scene), scored(tmp_path, scene, *flags.split())
    assert (warning["code"], left, fixed > hota) == (code, [], True)
    assert f"With {flags}, HOTA would be {100 * fixed:.3f}" in warning["message"]


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (lambda gt, pred: (gt, pred[pred[:, FRAME] % 2 == 1]), "partial-coverage"),
        (lambda gt, pred: (gt, changed(pred, ID, np.where(pred[:, ID] == 3, -1, pred[:, ID]))), "untracked"),
        (lambda gt, pred: (changed(gt, ID, np.where(gt[:, ID] == 3, -1, gt[:, ID])), pred), "untracked"),
        (lambda gt, pred: (changed(gt, SCORE, 0.85), pred), "flag-is-score"),
        (lambda gt, pred: (gt, pred[:0]), "empty-prediction"),
        (lambda gt, pred: (gt, changed(pred, 2, pred[:, 2] + 5000)), "nothing-matches"),
    ],
)
def test_a_fault_without_a_flag_is_named(tmp_path, street, fault, code):
    _, warnings = scored(tmp_path, Scene(*fault(street.gt, street.pred), street.length))
    assert [warning["code"] for warning in warnings] == [code]


def test_a_sequence_without_ground_truth_is_named():
    result = ts.evaluate({"a": lanes("x"), "b": tracks()}, {"a": lanes("1"), "b": lanes("1")})
    assert [(warning.code, warning.sequence) for warning in result.warnings] == [("empty-ground-truth", "b")]


@pytest.mark.parametrize(("faulty", "named"), [("abcd", [None]), ("c", ["c"])])
def test_a_fault_in_every_sequence_is_one_warning(tmp_path, faulty, named):
    scenes = {name: walking_scene(seed) for seed, name in enumerate("abcd")}
    scenes |= {name: Scene(scenes[name].gt, corners(scenes[name].pred), 40) for name in faulty}
    warnings = ts.evaluate(*write_benchmark(tmp_path, scenes)).warnings
    assert [warning.sequence for warning in warnings] == named
    assert float(re.search(r"would be ([\d.]+),", warnings[0].message)[1]) > 50


@pytest.mark.parametrize("seed", range(20))
def test_clean_generated_runs_raise_nothing(seed):
    assert codes(ts.evaluate(*walking_scene(seed, frames=10 + 5 * seed, objects=1 + seed).tracks())) == []


@pytest.mark.parametrize("sequence", TUD_SEQUENCES)
def test_clean_real_runs_raise_nothing(sequence):
    assert codes(ts.evaluate(*tud_files(sequence))) == []


@needs_shared
@pytest.mark.parametrize("benchmark", ["mot15", "mot17", "mot17-halfval", "mot20", "sportsmot"])
def test_clean_benchmark_runs_raise_nothing(benchmark):
    trackers = sorted((DATA / benchmark / "trackers").iterdir())
    assert set(codes(ts.evaluate(DATA / benchmark / "gt", trackers, missing="skip"))) <= {"skipped-sequence"}


@needs_shared
def test_trackers_count_from_one_where_cvat_counts_from_zero():
    folder = DATA / "cvat" / "aicity-s03-c010"
    result = ts.evaluate(folder / "annotations.xml", sorted((folder / "trackers").iterdir()))
    assert (codes(result), [each["offset"] for each in result.protocol["aligned"]]) == ([], [-1, -1])


def test_rows_outside_the_region_raise_no_alarm_about_coverage():
    short, long = lanes("aaaa"), lanes("aaaa", "b" * 20)
    assert [codes(ts.evaluate(*sides, region="0,0,50,50")) for sides in ((short, long), (long, short))] == [
        [],
        [],
    ]
