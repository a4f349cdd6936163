"""Each fault in what the rows hold raises its own warning, and its remedy gives the right score."""

import re
import shlex

import numpy as np
import pytest
from support.scenes import FRAME, ID
from support.shared import CASES, DATA, needs_shared
from support.small import codes

import trackscore as ts

LEFT, WIDTH, CLASS = 2, 4, 6


def walkers(*labels, frames=40):
    """Frame, id, box and class of one object for each label."""
    frame, lane = np.divmod(np.arange(frames * len(labels)), len(labels))
    box = [200 * lane + 3 * frame + 20, 300 + frame, np.full(len(lane), 60), np.full(len(lane), 120)]
    return np.column_stack([frame + 1, lane + 1, *box, np.take(labels, lane)]).astype(float)


def scored(gt, pred, **options):
    def side(rows):
        if isinstance(rows, dict):
            return {name: side(each) for name, each in rows.items()}
        return ts.Tracks(frame=rows[:, FRAME], id=rows[:, ID], xywh=rows[:, 2:6], label=rows[:, CLASS])

    return ts.evaluate(side(gt), side(pred), **options)


def changed(rows, column, values, where=slice(None)):
    rows = rows.copy()
    rows[where, column] = values
    return rows


def clipped(rows, left, right):
    edges = np.clip([rows[:, LEFT], rows[:, LEFT] + rows[:, WIDTH]], left, right)
    return changed(changed(rows, LEFT, edges[0]), WIDTH, edges[1] - edges[0])[edges[1] > edges[0]]


def remedy(result):
    [warning] = result.warnings
    return shlex.split(re.search(r"With --pred-classes (.*), HOTA would be 100.000", warning.message)[1])[0]


GT = walkers(1, 1, 1, 1)


@pytest.mark.parametrize(("shift", "left", "right"), [(-100, 0, 2000), (-100, 1, 2000), (0, 0, 720)])
def test_clipped_predictions(shift, left, right):
    gt = changed(GT, LEFT, GT[:, LEFT] + shift)
    pred = clipped(gt, left, right)
    assert codes(scored(gt, pred)) == ["clipped-boxes"]
    assert codes(scored(pred, pred)) == codes(scored(gt, gt)) == []


def test_only_the_edges_that_are_crossed_are_named():
    gt = changed(changed(GT, LEFT, GT[:, LEFT] - 100), LEFT + 1, 300)
    assert "stop at its left (0), while" in scored(gt, clipped(gt, 0, 2000)).warnings[0].message


def test_a_narrow_box_that_stands_still_is_not_clipping():
    gt = changed(GT, LEFT, 200 * GT[:, ID])
    assert codes(scored(gt, changed(gt, WIDTH, 20, gt[:, ID] == 4))) == []


def test_missing_the_objects_at_the_edge_is_not_clipping():
    gt = changed(GT, LEFT, GT[:, LEFT] - 100)
    assert codes(scored(gt, gt[gt[:, LEFT] >= 0])) == []


@pytest.mark.parametrize("jitter", [0, 2])
@pytest.mark.parametrize("frames", [range(1, 41), range(18, 23)])
def test_doubled_truth(frames, jitter):
    copy = GT[np.isin(GT[:, FRAME], frames)]
    copy = changed(changed(copy, ID, copy[:, ID] + 10), LEFT, copy[:, LEFT] + jitter)
    assert codes(scored(np.vstack([GT, copy]), GT)) == ["doubled-truth"]


def test_objects_that_start_together_and_part_are_not_doubled():
    other = changed(changed(GT, ID, GT[:, ID] + 10), LEFT, GT[:, LEFT] + GT[:, FRAME] - 1)
    both = np.vstack([GT, other])
    assert codes(scored(both, both)) == []


@pytest.mark.parametrize(("detour", "expected"), [(0, "(60 such pairs"), (50, "(20 such pairs")])
def test_many_pairs_that_start_and_end_together(detour, expected):
    """Enough for the spot checks. Two thirds of the copies may be elsewhere for a while."""
    gt = walkers(*[1] * 60)
    away = (gt[:, ID] > 20) & (gt[:, FRAME] > 10) & (gt[:, FRAME] < 14)
    copy = changed(changed(gt, ID, gt[:, ID] + 100), LEFT, gt[:, LEFT] + detour * away)
    [warning] = scored(np.vstack([gt, copy]), gt).warnings
    assert expected in warning.message


def test_truth_without_area():
    absent = (GT[:, ID] == 4) & (GT[:, FRAME] < 9)
    assert codes(scored(changed(GT, slice(2, 6), 0, absent), GT[~absent])) == ["empty-boxes"]


def test_points_written_as_boxes():
    points = changed(GT, slice(4, 6), 0)
    assert "--similarity distance --radius" in scored(points, points).warnings[0].message
    result = scored(points, points, similarity="distance", radius=5)
    assert (result["HOTA"], codes(result)) == (1, [])


@pytest.mark.parametrize("is_truth", [True, False])
def test_ids_that_number_rows(is_truth):
    numbered = changed(GT, ID, np.arange(len(GT)))
    sides = (numbered, GT) if is_truth else (GT, numbered)
    [warning] = scored(*sides).warnings
    assert (warning.code, warning.tracker is None) == ("one-frame-tracks", is_truth)
    assert codes(scored(*sides, metrics="detection")) == []


@pytest.mark.parametrize(
    ("pred", "said"),
    [
        (changed(GT, LEFT, 5000, np.arange(len(GT)) % 7 > 0), "Few boxes match"),
        (changed(GT, ID, GT[:, ID] + 10 * (GT[:, FRAME] // 4)), "The ids do not agree"),
    ],
)
def test_a_poor_score_says_what_is_poor(pred, said):
    [warning] = scored(GT, pred).warnings
    assert warning.code == "poor-score"
    assert re.search(f"{said}.*trackscore explain", warning.message)


@pytest.mark.parametrize("protocol", ["plain", "mot17"])
def test_classes_that_the_truth_lacks(protocol):
    gt, pred = {"a": GT, "b": GT}, {"a": walkers(0, 0, 0, 0), "b": walkers(0, 0, 0, 0, 1, 2)}
    result = scored(gt, pred, protocol=protocol)
    assert (codes(result), remedy(result)) == (["other-classes"], "0")
    mended = scored(gt, pred, protocol=protocol, pred_classes=remedy(result))
    assert (mended["HOTA"], codes(mended)) == (1, [])


def test_a_class_that_another_sequence_has_is_no_fault():
    gt, pred = {"a": walkers(1, 1), "b": walkers(1, 2)}, {"a": walkers(1, 1, 2), "b": walkers(1, 2)}
    assert codes(scored(gt, pred)) == codes(scored(gt, pred, by_class=True)) == []


@pytest.mark.parametrize(
    ("numbers", "options", "flag"),
    [
        ((0, 1, 2), {}, "0=1,1=2,2=3"),
        ((2, 3, 1), {}, "1=3,2=1,3=2"),
        ((1, 2, 7), {}, "1,2,7=3"),
        ((0, 1, 2), {"pred_classes": "0=5,1=6,2=7"}, "0=1,1=2,2=3"),
    ],
)
def test_one_remedy_renumbers_the_classes_of_every_sequence(numbers, options, flag):
    gt, pred = ({"a": walkers(a, b), "b": walkers(a, c)} for a, b, c in ((1, 2, 3), numbers))
    result = scored(gt, pred, by_class=True, **options)
    assert (codes(result), remedy(result)) == (["class-numbers"], flag)
    assert codes(scored(gt, pred, by_class=True, pred_classes=flag)) == []


@pytest.mark.parametrize("filler", [0, 1])
@pytest.mark.parametrize(
    ("protocol", "flags"), [("visdrone", "With --classes"), ("plain", "Without --by-class")]
)
def test_one_class_throughout_is_scored_without_classes(filler, protocol, flags):
    gt = walkers(1, 4, 4, 4, 5)
    sides = gt, changed(gt, CLASS, filler)
    [warning] = scored(*sides, protocol=protocol, by_class=protocol == "plain").warnings
    offer = re.search(f"{flags} ?(.*), HOTA would be 100.000", warning.message)
    mended = scored(*sides, protocol=protocol, **({"classes": offer[1]} if offer[1] else {}))
    assert (warning.code, mended["HOTA"], codes(mended)) == ("class-numbers", 1, [])


def test_one_class_that_counts_from_zero_is_renamed():
    result = scored(walkers(1, 1), walkers(0, 0), protocol="visdrone")
    assert remedy(result) == "0=pedestrian"


def test_a_tracker_of_cars_that_takes_a_van_for_one_has_classes():
    assert codes(scored(walkers(4, 4, 4, 5), walkers(4, 4, 4, 4), protocol="visdrone")) == []


def test_proofread_poses_keep_their_scores():
    case = CASES / "field" / "sleap-analysis-csv"
    assert codes(ts.evaluate(case / "gt.csv", case / "pred.csv")) == []


@needs_shared
def test_published_results_raise_no_alarm_on_the_second_half():
    folder, names = DATA / "mot17", ["MOT17-05-FRCNN", "MOT17-05-SDP"]
    result = ts.evaluate(
        folder / "gt", folder / "trackers/MPNTrack", protocol="mot17-halfval", sequences=names
    )
    assert codes(result) == []


@needs_shared
def test_a_real_tracker_once_clipped():
    folder = DATA / "mot17-halfval"
    rows = np.loadtxt(folder / "trackers/BoostTrack/MOT17-05-FRCNN.txt", delimiter=",")
    corners = np.hstack([rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]).clip(0, [640, 480, 640, 480])
    pred = ts.Tracks(frame=rows[:, FRAME], id=rows[:, ID], xyxy=corners)
    assert codes(ts.evaluate(folder / "gt/MOT17-05-FRCNN", pred)) == ["clipped-boxes"]
