import numpy as np
import pytest
from support.small import lanes, tracks

import trackscore as ts


def kinds(explanation):
    return {(error, kind): count for error, kind, count in explanation.error_types.rows() if count}


@pytest.mark.parametrize(
    ("pred", "expected"),
    [
        (lanes("1.11", "2222"), {("miss", "gap"): 1}),
        (lanes("..11", "222."), {("miss", "late"): 2, ("miss", "lost"): 1}),
        (lanes("1111"), {("miss", "never"): 4}),
        (lanes("1111", "2222", "33"), {("false-positive", "ghost"): 2}),
        (lanes("1111", "222.", "...2"), {("miss", "lost"): 1, ("false-positive", "drift"): 1}),
        (lanes("1122", "2211"), {("switch", "swap"): 2}),
        (lanes("1311", "2222"), {("switch", "split"): 1, ("switch", "return"): 1}),
        (lanes("1122", "2233"), {("switch", "takeover"): 1, ("switch", "split"): 1}),
    ],
)
def test_each_kind_by_itself(pred, expected):
    assert kinds(ts.explain(lanes("aaaa", "bbbb"), pred)) == expected


def test_a_swap_says_how_long_it_lasts_and_how_far_apart_the_objects_are():
    swaps = ts.explain(lanes("aaaaaaa", "bbbbbbb"), lanes("1222112", "2111221")).swaps
    assert swaps.select("frame", "duration", "undoes", "distance").rows() == [
        (2, 3, False, 100),
        (5, 2, True, 100),
        (7, None, False, 100),
    ]


@pytest.mark.parametrize(("fps", "swaps"), [(None, 1), (3, 1), (2, 0)])
def test_the_halves_of_a_swap_lie_within_a_second(fps, swaps):
    assert ts.explain(lanes("aaaaa", "bbbbb"), lanes("12222", "2...1"), fps=fps).swaps.height == swaps


def test_an_older_switch_does_not_take_half_of_a_swap():
    explanation = ts.explain(lanes("aa..", "..bb", "..cc"), lanes("12..", "..21", "..12"))
    assert explanation.swaps.select("frame", "gt", "other_gt").rows() == [(4, "b", "c")]


@pytest.mark.parametrize("identities", ["sequence", "global"])
def test_confusion_counts_misses_that_another_class_reaches(identities):
    gt = tracks((1, 1, 0), (1, 2, 100), (2, 1, 0), (2, 2, 100), label=["car", "dog"] * 2)
    pred = tracks(
        (1, 1, 0), (1, 3, 1), (1, 2, 100), (2, 3, 0), (2, 2, 106), label=["car", "bus", "car", "bus", "car"]
    )
    explanation = ts.explain({"a": gt, "b": gt}, {"a": pred, "b": pred}, by_class=True, identities=identities)
    assert sorted(explanation.confusion.rows()) == [("car", "bus", 2), ("dog", "car", 2)]
    assert kinds(explanation)["false-positive", "wrong-class"] == 4


def test_a_wrong_name_is_a_wrong_id():
    explanation = ts.explain(lanes("aaaa", "bbbb"), lanes("aabb", "bbaa"), identities="named")
    assert kinds(explanation) == {("miss", "wrong-name"): 4, ("false-positive", "wrong-name"): 4}
    assert {cause for cause, share in explanation.causes.select("cause", "share").rows() if share} == {"ids"}


def test_nodes_are_compared_by_name():
    true = np.tile([[0.0, 0], [100, 0]], (20, 1, 1))
    predicted = true.copy()
    predicted[:, 0, 1] = np.arange(20)
    predicted[:5, 1] = true[-1, 1] = np.nan
    gt = ts.Tracks(frame=range(20), id=[1] * 20, keypoints=true, nodes=["head", "tail"])
    pred = ts.Tracks(frame=range(20), id=[1] * 20, keypoints=predicted[:, ::-1], nodes=["tail", "head"])
    head, tail = ts.explain(gt, pred, similarity="distance", radius=60).nodes.rows()
    assert head == ("head", 20, 9.5, pytest.approx(18.05), 10, 11 / 20, 0)
    assert tail == ("tail", 19, 0, 0, 10, 14 / 19, 5 / 19)


def test_the_summary_says_when_false_boxes_are_only_loose():
    explanation = ts.explain(lanes("aaaaaa"), tracks((1, 1, 0), (2, 1, 5)))
    assert "reports 1 false box (near an object, which counts as loose) and" in " ".join(
        repr(explanation).split()
    )
    assert explanation.causes.filter(cause="false")["share"].to_list() == [0, 0, 0]
