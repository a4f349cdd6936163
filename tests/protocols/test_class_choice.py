"""Choosing classes by option gives the score of files that were edited to the same end."""

import numpy as np
import pytest
from support.command import trackscore
from support.shared import DATA, needs_shared
from support.small import codes

import trackscore as ts


def side(*objects, frames=6, **columns):
    """Each object is (id, class, lane), and stands in every frame. Other columns have a value for each object."""
    ids, labels, lanes = zip(*objects, strict=True)
    return ts.Tracks(
        frame=np.repeat(np.arange(1, frames + 1), len(objects)),
        id=ids * frames,
        label=None if set(labels) == {None} else labels * frames,
        xywh=[[100 * lane, 0, 40, 40] for lane in lanes] * frames,
        **{name: list(values) * frames for name, values in columns.items()},
    )


def errors(result):
    return result["CLR_TP"], result["CLR_FP"], result["CLR_FN"]


def classes(result):
    return {row["class"]: row["CLR_TP"] for row in result.to_polars().to_dicts()}


GT = side((1, "person", 0), (2, "car", 1), (3, "truck", 2))
COCO = side((1, 0, 0), (2, 2, 1), (3, 7, 2), (4, 1, 3))


@pytest.mark.parametrize(
    "given", ["0,2", " 2.0, 00,", [0, 2], ("0", "2=2"), {0: 0, "2": 2}, np.array([0, 2])]
)
def test_every_spelling_is_one_choice(given):
    result = ts.evaluate(GT, COCO, pred_classes=given)
    assert (errors(result), result.set_aside) == ((12, 0, 6), {"unchosen-class": 12})
    assert result.signature.endswith("|pred-classes:0,2")


@pytest.mark.parametrize(
    "given", ["", "=car", "0=", "0=a=b", "0=a,0=b", "1.5", -1, True, {"car": [2, 7]}, [None]]
)
def test_bad_values(given):
    with pytest.raises(ts.InputError, match="--classes must be"):
        ts.evaluate(GT, COCO, classes=given)


def test_a_protocol_file_holds_a_table(tmp_path):
    (tmp_path / "p.toml").write_text(
        'schema = 1\nclasses = ["car"]\n[pred_classes]\n0 = "person"\n2 = "car"\n'
    )
    assert errors(ts.evaluate(GT, COCO, protocol=tmp_path / "p.toml")) == (6, 0, 0)


def test_numbers_meet_names_and_merge():
    result = ts.evaluate(
        GT, COCO, classes="0=person,2=vehicle,7=vehicle,Car=vehicle,truck=vehicle", by_class=True
    )
    assert classes(result) == {"person": 6, "vehicle": 12, "pooled": 18, "class-mean": 18}


def test_a_number_that_is_given_does_not_keep_its_old_bearer():
    assert errors(ts.evaluate(side((1, 1, 0)), COCO, pred_classes="0=1", by_class=True)) == (6, 0, 0)


def test_a_side_has_its_own_choice_where_the_common_one_does_not_apply():
    assert errors(ts.evaluate(GT, COCO, classes="person", pred_classes=0)) == (6, 0, 0)


@pytest.mark.parametrize("by_class", [False, True])
def test_a_side_without_classes_is_of_the_one_chosen(by_class):
    assert errors(ts.evaluate(GT, side((1, None, 1)), classes="car", by_class=by_class)) == (6, 0, 0)


@pytest.mark.parametrize("by_class", [False, True])
@pytest.mark.parametrize("given", ["car=vehicle,truck=vehicle", "truck=car"])
def test_ids_that_restart_stay_apart_when_merged(given, by_class):
    both = side((1, "car", 0), (1, "truck", 1))
    result = ts.evaluate(both, both, classes=given, by_class=by_class)
    assert (result["HOTA"], result["GT_IDs"], result["IDs"]) == (1, 2, 2)


def test_a_track_whose_class_flickers_is_whole_once_merged():
    pred = ts.Tracks(frame=range(1, 7), id=[1] * 6, label=[2, 7] * 3, xywh=[[100, 0, 40, 40]] * 6)
    assert ts.evaluate(GT, pred, classes="car", pred_classes="2=car,7=car", by_class=True)["HOTA"] == 1


def test_frames_stay_labelled_when_their_classes_go():
    gt = ts.Tracks(frame=[1, 2], id=[1, 2], label=["car", "dog"], xywh=[[0, 0, 40, 40]] * 2)
    assert errors(ts.evaluate(gt, side((1, "car", 0)), classes="car", frames="labelled")) == (1, 1, 0)


def test_dont_care_without_a_class_stays():
    gt = side((1, "car", 0), (-1, None, 1), (2, "dog", 2))
    assert errors(ts.evaluate(gt, side((1, "car", 0), (2, "car", 1)), classes="car")) == (6, 0, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"classes": "cat"},
            "no class 'cat'. The ground truth has the classes car, person and truck.*0, 1, 2 and 7",
        ),
        ({"gt_classes": "car,0"}, "--gt-classes: there is no class '0'"),
        (
            {"pred_classes": "car"},
            "--pred-classes: there is no class 'car'. The predictions have the classes 0, 1",
        ),
    ],
)
def test_a_class_that_no_input_has_is_refused(options, message):
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(GT, COCO, **options)


def test_a_tracker_need_not_have_found_every_class_of_its_map():
    listed = ts.evaluate(GT, COCO, pred_classes="0=person,2=car,5=bus,7=truck")
    assert listed.fields == ts.evaluate(GT, COCO, pred_classes="0=person,2=car,7=truck").fields
    assert errors(ts.evaluate(GT, GT, pred_classes="car,person,truck,bus")) == errors(ts.evaluate(GT, GT))


@pytest.mark.parametrize(
    ("pred", "chosen", "absent"),
    [(GT, "car,persn", "persn"), (GT, "car,0", "0"), (COCO, "0=person,car", "car")],
)
def test_a_predicted_class_that_is_misspelt_or_of_another_kind_is_refused(pred, chosen, absent):
    with pytest.raises(ts.InputError, match=f"--pred-classes: there is no class '{absent}'"):
        ts.evaluate(GT, pred, pred_classes=chosen)


def test_a_class_may_be_absent_from_some_sequences():
    dogs, cars = side((1, "dog", 0)), side((1, "car", 1))
    result = ts.evaluate({"a": GT, "b": dogs, "c": GT}, {"a": cars, "b": cars, "c": dogs}, classes="car")
    assert (errors(result), codes(result)) == ((6, 6, 6), [])


@pytest.mark.parametrize(
    "options",
    [
        {"pred_classes": 0},
        {"classes": 0},
        {"classes": "0=pedestrian"},
        {"gt_classes": 1, "pred_classes": "0=1"},
    ],
)
def test_distractors_outlive_the_choice(options):
    gt = side((1, 1, 0), (2, 7, 1), score=[1, 0])
    result = ts.evaluate(gt, side((1, 0, 0), (2, 0, 1), (3, 1, 2)), protocol="mot17", **options)
    assert (errors(result), result.set_aside["distractor"], codes(result)) == ((6, 0, 0), 6, [])


@pytest.mark.parametrize(("protocol", "given"), [("mot17", "7"), ("kitti", "truck"), ("tao", "car=vehicle")])
def test_a_benchmark_refuses_what_it_does_not_score(protocol, given):
    with pytest.raises(ts.InputError, match=f"--classes: the {protocol} protocol"):
        ts.evaluate(GT, COCO, protocol=protocol, classes=given)


def test_a_protocols_one_class_is_all_its_ground_truth():
    gt = side((1, 1, 0), (2, 2, 1), (3, 3, 2))
    assert errors(ts.evaluate(gt, COCO, protocol="uavdt", classes="2=vehicle,7=vehicle")) == (12, 0, 6)


def test_a_class_that_marks_regions_outlives_the_choice():
    gt, pred = side((1, 4, 0), (2, 0, 1), (3, 1, 2)), side((1, "car", 0), (2, "car", 1), (3, 1, 2))
    assert errors(ts.evaluate(gt, pred, protocol="visdrone", classes="4")) == (6, 0, 0)


def test_a_class_comes_with_the_benchmarks_other_names_for_it():
    assert errors(ts.evaluate(GT, side((1, "van", 1)), protocol="bdd100k", classes="car")) == (6, 0, 0)


def test_a_detectors_numbers_under_kitti():
    gt = side((1, "pedestrian", 0), (2, "car", 1), (3, "van", 2))
    pred = side((1, 0, 0), (2, 2, 1), (3, 2, 2), (4, 9, 3))
    result = ts.evaluate(gt, pred, protocol="kitti", pred_classes="0=Pedestrian,2=car")
    assert [errors(result.select(label=name)) for name in ("car", "pedestrian")] == [(6, 0, 0)] * 2


def test_merging_under_a_benchmark_leaves_no_partial_group():
    result = ts.evaluate(GT, GT, protocol="bdd100k", classes="car=vehicle,truck=vehicle")
    assert classes(result) == {"vehicle": 12}


def test_a_baseline_tracker_is_given_only_the_chosen_detections(tmp_path):
    (tmp_path / "gt.txt").write_text("".join(f"{t},1,{8 * t},0,40,40,1,1,1\n" for t in range(1, 9)))
    # Each bicycle stands where the person was, and would take over the track.
    rows = (
        f"{t},-1,{8 * t},0,40,40,.9,0,-1\n" + f"{t + 1},-1,{8 * t},0,40,40,.9,1,-1\n" for t in range(1, 9)
    )
    (tmp_path / "det.txt").write_text("".join(rows))
    flags = ("--method", "last-box", "--cutoffs", "0.5", "--pred-classes", "0", "--format", "json")
    swept = trackscore("sweep", tmp_path / "gt.txt", tmp_path / "det.txt", *flags).json()
    assert swept["results"][-1]["fields"]["HOTA"] == 1


def test_a_baseline_of_other_classes_is_not_comparable(tmp_path):
    (gt := tmp_path / "gt.txt").write_text("1,1,0,0,9,9,1,1,1\n1,2,50,0,9,9,1,2,1\n")
    trackscore("eval", gt, gt, "--classes", "1=a", "-o", tmp_path / "old.json")
    gate = ("eval", gt, gt, "--baseline", tmp_path / "old.json", "--max-drop", "HOTA=1%")
    assert "with --classes 1=a" in " ".join(trackscore(*gate).err.split())
    assert trackscore(*gate, "--classes", "1=a").status == 0


@needs_shared
@pytest.mark.parametrize(
    ("benchmark", "tracker", "name"),
    [
        ("kitti", "CIWT", "car"),
        ("bdd100k", "qdtrack", "pedestrian"),
        ("kitti-mots", "track_rcnn", "pedestrian"),
    ],
)
def test_one_class_keeps_its_official_numbers(benchmark, tracker, name):
    paths = DATA / benchmark / "gt", DATA / benchmark / "trackers" / tracker
    whole, chosen = (ts.evaluate(*paths, **options) for options in ({}, {"classes": name}))
    assert chosen.to_polars().to_dicts() == [
        row for row in whole.to_polars().to_dicts() if row["class"] == name
    ]
    assert codes(chosen) == []
