import pytest
from support.small import codes, lanes, tracks

import trackscore as ts


def street(label, flag=0):
    """A pedestrian, and something else."""
    return tracks((1, 1, 0), (1, 2, 100), label=[1, label], score=[1, flag])


@pytest.mark.parametrize(
    ("name", "gt", "picked"),
    [
        ("MOT17-02-DPM", street(1), "mot17"),
        ("MOT16-02", street(1), "mot17"),
        ("MOT20-01", street(7), "mot20"),
        ("yard", street(7), "mot17"),
        ("yard", street(1), "plain"),
        ("yard", street(2), "plain"),
        ("trained-on-MOT17-half", street(2, flag=1), "plain"),
        ("yard", street(7, flag=1), "plain"),
        ("yard", street(20), "plain"),
        ("MOT17-02", lanes("a"), "plain"),
    ],
)
def test_what_auto_picks(name, gt, picked):
    assert ts.evaluate({name: gt}, {name: lanes("1")}).protocol["name"] == picked


@pytest.mark.parametrize("labels", [[1, 2, 2], [1, 7, 7], [1, 2, 7]])
def test_one_flag_0_row_does_not_make_a_users_classes_mot17s(labels):
    rows = (1, 1, 0), (1, 2, 100), (1, 3, 200)
    result = ts.evaluate(tracks(*rows, label=labels, score=[1, 1, 0]), tracks(*rows[:2]))
    assert (result.protocol["name"], result["HOTA"], codes(result)) == ("plain", 1, [])


def test_auto_refuses_a_mix_of_benchmarks():
    with pytest.raises(ts.InputError, match="rules differ"):
        ts.evaluate(
            {"MOT17-02": street(7), "MOT20-01": street(7)}, {"MOT17-02": lanes("1"), "MOT20-01": lanes("1")}
        )


@pytest.mark.parametrize(
    ("protocol", "label", "false_positives"),
    [
        ("mot17", 7, 0),
        ("mot16", 12, 0),
        ("mot17", 6, 1),
        ("mot20", 6, 0),
        ("plain", 7, 1),
        ("mot15", 7, 1),
        ("dancetrack", 7, 1),
        ("sportsmot", 7, 1),
    ],
)
def test_which_classes_are_distractors(protocol, label, false_positives):
    result = ts.evaluate(street(label), lanes("1", "2"), protocol=protocol)
    assert result["CLR_FP"] == false_positives
    assert result.set_aside == {"gt-flag-0": 1} | ({} if false_positives else {"distractor": 1})


@pytest.mark.parametrize("gt", [lanes("a"), street(0), street("car")])
def test_a_protocol_refuses_ground_truth_that_it_does_not_fit(gt):
    with pytest.raises(ts.InputError, match="mot17 protocol needs MOTChallenge's classes"):
        ts.evaluate(gt, lanes("1"), protocol="mot17")


def test_a_pedestrian_benchmark_says_when_it_meets_other_classes():
    assert codes(ts.evaluate(street(3, flag=1), lanes("1"), protocol="mot17")) == ["other-classes"]
    assert codes(ts.evaluate(street(7), street(3, flag=1), protocol="mot17")) == ["other-classes"]


def test_all_flags_zero_leaves_no_ground_truth():
    with pytest.raises(ts.InputError, match=r"no ground truth is left.*Column 7"):
        ts.evaluate(tracks((1, 1, 0), score=[0]), lanes("1"))


def test_raw_detections_are_refused():
    with pytest.raises(ts.InputError, match="raw detections"):
        ts.evaluate(lanes("a"), tracks((1, -1, 0), (1, -1, 100)))


def test_boxes_under_the_rules_of_mots_are_refused_with_the_way_out():
    boxes = lanes("1")
    with pytest.raises(ts.InputError, match=r"rules of MOTS need masks.*--protocol plain"):
        ts.evaluate(boxes, boxes, protocol="mots", radius=20)
