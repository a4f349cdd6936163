from functools import partial

import numpy as np
import pytest
from support.small import lanes, tracks

import trackscore as ts


def test_frames_crop_both_sides_and_include_both_ends():
    result = ts.evaluate(lanes("aaaaaa"), lanes("112233"), frames="3-4")
    assert (result["GT_Dets"], result["IDSW"], result["CLR_Frames"], result["HOTA"]) == (2, 0, 2, 1)
    assert result.set_aside == {"gt-frames": 4, "frames": 4}


@pytest.mark.parametrize("frames", ["3-4", " 3 - 4 ", "3:4", "3..4", (3, 4), [3, 4], range(3, 5)])
def test_ways_to_write_a_range(frames):
    assert "|frames:3-4|" in ts.evaluate(lanes("aaaaaa"), lanes("112233"), frames=frames).signature


def test_labelled_frames_are_those_with_ground_truth():
    result = ts.evaluate(lanes("a..a..a"), lanes("1111111"), frames="labelled")
    assert (result["CLR_FP"], result["CLR_Frames"], result.set_aside) == (0, 3, {"frames": 4})


def test_min_score_keeps_a_score_at_the_cutoff():
    pred = tracks((1, 1, 0), (2, 1, 0), (3, 1, 0), score=[0.4, 0.5, 0.6])
    result = ts.evaluate(lanes("aaa"), pred, min_score=0.5)
    assert (result["Dets"], result.set_aside) == (2, {"min-score": 1})


def test_threshold_moves_clear_and_identity_but_not_hota():
    gt, pred = tracks((1, 1, 0)), tracks((1, 1, 2))
    loose, tight = (ts.evaluate(gt, pred, threshold=each) for each in (0.5, 0.7))
    assert (loose["MOTA"], loose["IDF1"], tight["MOTA"], tight["IDF1"]) == (1, 1, -1, 0)
    assert loose["HOTA"] == tight["HOTA"] == pytest.approx(13 / 19)


@pytest.mark.parametrize(
    "region",
    ["0,0,50,10", (0, 0, 50, 10), [(0, 0), (50, 0), (50, 10), (0, 10)], np.array([[0, 0], [90, 0], [0, 20]])],
)
def test_a_region_keeps_bottom_centres_inside_it_or_on_its_edge(region):
    gt, pred = lanes("aa", "bb"), lanes("11", "..", "33")
    inside, outside = ts.evaluate(gt, pred, region=region), ts.evaluate(gt, pred, ignore_region=region)
    assert (inside["MOTA"], inside.set_aside) == (1, {"gt-region": 2, "region": 2})
    assert (outside["MOTA"], outside.set_aside) == (-1, {"gt-ignore-region": 2, "ignore-region": 2})


def test_a_concave_region_leaves_out_its_notch():
    notched = "-50,0, 50,0, 105,15, 150,0, 250,0, 250,20, -50,20"
    assert ts.evaluate(lanes("a", "b", "c"), lanes("1"), region=notched).set_aside == {"gt-region": 1}


def test_several_regions_unite():
    assert ts.evaluate(lanes("a", "b", "c"), lanes("1"), region=["0,0,20,20", "200,0,220,20"])["GT_Dets"] == 2


@pytest.mark.parametrize(
    ("columns", "options", "reason"),
    [
        ({"ignore": [0, 1, 1]}, {}, "gt-ignore"),
        ({"visibility": [0.5, 0.49, 0]}, {"min_visibility": 0.5}, "gt-min-visibility"),
    ],
)
def test_dont_care_may_be_reported_or_missed(columns, options, reason):
    gt = tracks((1, 1, 0), (1, 2, 100), (1, 3, 200), **columns)
    result = ts.evaluate(gt, lanes("1", "2"), **options)
    assert (result["MOTA"], result["Dets"], result.set_aside) == (1, 1, {"dont-care": 1, reason: 2})


def test_dont_care_does_not_take_a_prediction_from_real_ground_truth():
    gt = tracks((1, 1, 0), (1, 2, 1), ignore=[0, 1])
    assert ts.evaluate(gt, tracks((1, 7, 0)))["CLR_TP"] == 1


def test_reading_options_move_the_predictions():
    pred = ts.Tracks(frame=[0, 1], id=[1, 1], xywh=[[50, 0, 55, 2.5]] * 2)
    options = {"pred_boxes": "xyxy", "pred_scale": (2, 4), "pred_frame_offset": 1}
    assert ts.evaluate(lanes("..", "aa"), pred, **options)["HOTA"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 50}, "--threshold must be above 0 and at most 1"),
        ({"threshold": "nan"}, "--threshold must be a number"),
        ({"frames": "9-3"}, "--frames must be FIRST-LAST"),
        ({"frames": "50-60"}, "no ground truth is left.*1 outside the frames scored"),
        ({"metrics": "hoat"}, "no family 'hoat'"),
        ({"protocol": "mot71"}, "neither a protocol nor"),
        ({"region": "0,0,5"}, "--region must be a box"),
        ({"region": "0,0,1,1,2,2"}, "with some area"),
        ({"pred_scale": "0"}, "--pred-scale must be a positive"),
        ({"pred_scale": "image"}, "--image-size"),
        ({"pred_frame_offset": 1.5}, "whole number"),
        ({"min_score": 0.5}, "--min-score needs a score"),
        ({"min_visibility": 0.5}, "needs a visibility"),
        ({"by_class": True}, "--by-class needs a class"),
        ({"jobs": 0}, "--jobs"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(lanes("a"), lanes("1"), **options)


def test_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="Did you mean threshold"):
        ts.evaluate(lanes("a"), lanes("1"), treshold=0.5)


def test_a_single_precision_score_on_the_cutoff_is_kept():
    assert ts.evaluate(lanes("a"), tracks((1, 1, 0), score=np.float32([0.7])), min_score=0.7)["Dets"] == 1


def labels_folder(folder, box):
    """Ultralytics' labels: one box, in fractions of the image."""
    folder.mkdir()
    (folder / "v_1.txt").write_text(f"0 {' '.join(map(str, box))} 1\n")
    return folder


def test_a_scale_applies_to_predictions_in_fractions(tmp_path):
    whole, half = labels_folder(tmp_path / "a", [0.4] * 4), labels_folder(tmp_path / "b", [0.2] * 4)
    in_pixels = ts.Tracks(frame=[1], id=[1], cxcywh=[[80, 40, 80, 40]])
    assert ts.evaluate(whole, half, pred_scale=2)["HOTA"] == 1
    assert ts.evaluate(whole, half, pred_scale=2, image_size="200x100")["HOTA"] == 1
    assert ts.evaluate(in_pixels, half, pred_scale=2, image_size="200x100")["HOTA"] == 1
    assert ts.evaluate(in_pixels, whole, pred_scale="image", image_size="200x100")["HOTA"] == 1
    assert ts.evaluate(in_pixels, whole, pred_scale="200,100")["HOTA"] == 1


def test_a_missing_sequence_has_no_boxes_to_read_anew():
    gt = ts.Tracks(frame=[1], id=[1], xyxy=[[0, 0, 10, 10]])
    pred = ts.Tracks(frame=[1], id=[1], xywh=[[5, 5, 10, 10]])
    assert ts.evaluate({"a": gt, "b": gt}, {"a": pred}, missing="empty", pred_boxes="cxcywh")["MOTA"] == 0.5


def test_a_column_that_no_table_has_is_refused(tmp_path):
    table = {"frame": [1], "id": [1], "raw": [5], "x1": [0], "y1": [0], "x2": [10], "y2": [10]}
    (path := tmp_path / "run.csv").write_text("frame,id,raw,x1,y1,x2,y2\n1,1,5,0,0,10,10\n")
    for call in (
        partial(ts.evaluate, lanes("a"), table),
        partial(ts.Tracks.from_table, table),
        partial(ts.read, path),
    ):
        with pytest.raises(ts.InputError, match=r"no table has a column 'rwa'.*raw"):
            call(columns="id=rwa")
        call(columns="id=raw")
    with pytest.raises(ts.InputError, match="No input has named columns"):
        ts.evaluate(lanes("a"), lanes("1"), columns="id=raw")


@pytest.mark.parametrize("option", [{"radius": 5}, {"sigma": 0.1}, {"nodes": "a"}])
def test_a_function_takes_no_parameters(option):
    with pytest.raises(ts.InputError, match="not a function"):
        ts.evaluate(lanes("a"), lanes("1"), similarity=lambda a, b: [[1]], **option)


def test_a_benchmark_of_one_class_refuses_by_class():
    gt = tracks((1, 1, 0), (1, 2, 100), label=[1, 2])
    with pytest.raises(ts.InputError, match=r"dancetrack protocol scores one class.*--protocol plain"):
        ts.evaluate(gt, gt, protocol="dancetrack", by_class=True)


def test_a_protocol_file_may_ask_for_classes_of_a_benchmark_that_has_one(tmp_path):
    (protocol := tmp_path / "ours.toml").write_text('schema = 1\nextends = "dancetrack"\nby_class = true\n')
    gt = tracks((1, 1, 0), (1, 2, 100), label=[1, 1])
    ours, theirs = (ts.evaluate(gt, gt, protocol=each) for each in (protocol, "dancetrack"))
    assert (ours.fields, ours.signature) == (theirs.fields, theirs.signature)


def test_all_frames_can_be_asked_of_a_protocol_that_scores_the_labelled():
    gt, pred = lanes("a.a"), lanes("111")
    assert [ts.evaluate(gt, pred, protocol="sleap", frames=frames)["CLR_FP"] for frames in (None, "all")] == [
        0,
        1,
    ]


def test_tracking_options_need_a_method():
    with pytest.raises(ts.InputError, match="need a --method"):
        ts.sweep(lanes("a"), tracks((1, 1, 0), score=[1]), max_misses=9)
