"""An option that is needless, has a wrong value or is meant for the other side is named, with a remedy that works."""

import numpy as np
import pytest
from support.clocks import runners, written
from support.remedies import evaluated, hotas, messages, remedies
from support.scenes import BOX, ID, SCORE
from support.shared import DATA, needs_shared
from support.small import codes

import trackscore as ts

GT = runners()
VISIBILITY = 8


def changed(column, values):
    rows = GT.copy()
    rows[:, column] = values
    return rows


CENTRES = changed(slice(2, 4), GT[:, 2:4] + GT[:, 4:6] / 2)
CORNERS = changed(slice(4, 6), GT[:, 2:4] + GT[:, 4:6])
FRACTIONS = changed(BOX, GT[:, BOX] / [1280, 720, 1280, 720])


@pytest.mark.parametrize(
    ("gt", "pred", "given", "code", "flags"),
    [
        (GT, CENTRES, "--gt-boxes cxcywh", "box-format", "--gt-boxes xywh --pred-boxes cxcywh"),
        (GT, CORNERS, "--gt-boxes xyxy", "box-format", "--gt-boxes xywh --pred-boxes xyxy"),
        (CORNERS, GT, "--pred-boxes xyxy", "box-format", "--gt-boxes xyxy --pred-boxes xywh"),
        (GT, changed(BOX, GT[:, BOX] / 2), "--pred-scale 1.5", "scale", "--pred-scale 2"),
        (GT, FRACTIONS, "--pred-scale image --image-size 1920x1080", "scale", "--image-size 1280,720"),
        (GT, FRACTIONS, "--pred-scale 1920,1080 --image-size 1280x720", "scale", "--pred-scale image"),
    ],
)
def test_a_perfect_tracker_scores_perfectly_with_the_advised_flags(tmp_path, gt, pred, given, code, flags):
    arguments = [*written(tmp_path, gt, pred), *given.split()]
    [(found, message)] = messages(evaluated(*arguments))
    [remedy] = remedies(message)
    assert (found, " ".join(remedy.flags), remedy.hota) == (code, flags, 1)
    after = evaluated(*arguments, *remedy.flags)
    assert (set(hotas(after).values()), messages(after)) == ({1}, [])


@needs_shared
@pytest.mark.parametrize(
    ("option", "wrong", "right"),
    [
        ("--pred-frame-scale", "2", "1"),
        ("--pred-frame-scale", "1/2", "1"),
        ("--pred-frame-offset", "30", "0"),
    ],
)
def test_a_wrong_clock_shows_in_a_slow_scene(option, wrong, right):
    files = [DATA / "sleap/flies-clip" / name for name in ("clip.2node.slp", "clip.predictions.slp")]
    [(_, message)] = messages(evaluated(*files, option, wrong))
    [remedy] = remedies(message)
    assert remedy.flags == (option, right)
    assert remedy.hota == pytest.approx(hotas(evaluated(*files)).popitem()[1], abs=1e-5)


def test_an_option_that_is_to_go_is_traced_to_its_protocol_file(tmp_path):
    (protocol := tmp_path / "ours.toml").write_text("schema = 1\npred_scale = 2\n")
    arguments = [*written(tmp_path, GT, GT), "--protocol", protocol]
    [(_, message)] = messages(evaluated(*arguments))
    assert message.endswith("Remove pred_scale from ours.toml.")
    [(_, message)] = messages(evaluated(*arguments, "--pred-scale", "3"))
    assert "Without --pred-scale" in message
    assert "ours.toml" not in message


def test_columns_for_both_sides_that_leave_out_the_flag(tmp_path):
    files = written(tmp_path, changed(SCORE, GT[:, ID] != 1), GT[GT[:, ID] != 1])
    order = "frame,id,left,top,width,height"
    [(code, message)] = messages(evaluated(*files, "--columns", order))
    assert (code, "60 rows aside" in message, "--pred-columns" in message) == ("odd-flag", True, True)
    assert set(hotas(evaluated(*files, "--pred-columns", order)).values()) == {1}
    assert messages(evaluated(*files, "--gt-columns", order)) == []


@pytest.mark.parametrize(("column", "option"), [(SCORE, "--min-score"), (VISIBILITY, "--min-visibility")])
@pytest.mark.parametrize(("greatest", "expected"), [(100, ["in-percent"]), (9, []), (1, [])])
def test_a_fraction_as_the_minimum_of_percents(tmp_path, column, option, greatest, expected):
    rows = changed(column, greatest * np.linspace(0.6, 1, len(GT)))
    files = written(tmp_path, *((GT, rows) if column == SCORE else (rows, GT)))
    assert [code for code, _ in messages(evaluated(*files, option, "0.5"))] == expected


def test_the_filter_that_left_nothing_is_named():
    poses = {"frame": [1, 2], "id": [1, 1], "keypoints": [[[0, 0], [9, 9]]] * 2, "nodes": ["head", "tail"]}
    pred = ts.Tracks(**poses, node_scores=[[0.9, 0.9]] * 2)
    with pytest.warns(ts.InputWarning, match=r"set aside \(2 with every node under --min-node-score\)"):
        ts.evaluate(ts.Tracks(**poses), pred, min_node_score=60)


def of_classes(*labels):
    """A class for each of the four objects."""
    label = np.array(labels)[GT[:, ID].astype(int) - 1]
    return ts.Tracks(frame=GT[:, 0], id=GT[:, ID], xywh=GT[:, BOX], label=label)


@pytest.mark.filterwarnings("ignore::trackscore.InputWarning")
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"gt_classes": "car"}, ["other-classes"]),
        ({"pred_classes": "car"}, ["other-classes"]),
        ({"classes": "car"}, []),
        ({"gt_classes": "car", "pred_classes": "car"}, []),
    ],
)
def test_a_class_that_is_dropped_from_one_side(options, expected):
    both = of_classes("car", "car", "bus", "rider")
    result = ts.evaluate(both, both, protocol="bdd100k", **options)
    assert codes(result) == expected
    assert all("has lost bus and rider" in warning.message for warning in result.warnings)


def test_a_remedy_keeps_a_class_that_has_two_spellings():
    both = of_classes("car", "truck", "car", "motorcycle")
    with pytest.warns(ts.InputWarning, match="truck on car. With --pred-classes car,motorcycle,truck, HOTA"):
        ts.evaluate(both, both, protocol="bdd100k", pred_classes="car=truck,truck=car,motorcycle")


def test_a_sitting_person_does_not_hide_a_tracker_that_calls_pedestrians_persons():
    gt = of_classes("car", "car", "pedestrian", "pedestrian"), of_classes("car", "car", "car", "person")
    pred = of_classes("car", "car", "person", "person"), of_classes("car", "car", "car", "car")
    with pytest.warns(ts.InputWarning, match="With --pred-classes car,person=pedestrian"):
        ts.evaluate(*(dict(zip("ab", side, strict=True)) for side in (gt, pred)), protocol="kitti")
