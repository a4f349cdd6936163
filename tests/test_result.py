import json
import pickle

import pytest
from support.scenes import TWO_PLAYERS
from support.small import lanes

import trackscore as ts


@pytest.fixture(scope="module")
def result():
    gt = {"a": lanes("xx"), "b": lanes("xx")}
    return ts.evaluate(gt, {"old": {"a": lanes("12"), "b": lanes("..")}, "new": gt})


def test_look_ups(result):
    old = result.select(tracker="old")
    assert (old["IDSW"], old["FN"], old["mota"], old.sequences["b"]["CLR_FN"]) == (1, 2, 0.25, 2)
    assert result.sequences["a"].trackers["new"]["HOTA"] == 1
    assert old.curves["HOTA"].shape == (19,)
    assert old["HOTA"] == pytest.approx(old.curves["HOTA"].mean())
    assert dict(old) == old.fields


@pytest.mark.parametrize(
    ("look_up", "message"),
    [
        (lambda result: result["HOTA"], r"select\(tracker=\.\.\.\): 'old' or 'new'"),
        (lambda result: result.sequences["c"], "Choose from 'a' or 'b'"),
        (lambda result: result.select(tracker="old")["HOTAA"], "Did you mean HOTA"),
        (lambda result: result.select(tracker="old")["Frames"], "only for single sequences"),
    ],
)
def test_a_bad_look_up_names_the_choices(result, look_up, message):
    with pytest.raises(KeyError, match=message):
        look_up(result)


def test_a_field_of_a_family_not_computed_says_so():
    with pytest.raises(KeyError, match="needs hota"):
        ts.evaluate(*TWO_PLAYERS, metrics="clear")["HOTA"]


def test_json_and_pickle_round_trips(result):
    assert ts.Result.from_json(result.to_json()) == result == pickle.loads(pickle.dumps(result))


def test_the_json_form(result):
    document = json.loads(result.to_json())
    assert (document["schema"], document["protocol"]["name"]) == (1, "plain")
    assert [(each["code"], each["tracker"], each["sequence"]) for each in document["warnings"]] == [
        ("empty-prediction", "old", "b")
    ]
    rows = [(row["tracker"], row["class"], row["sequence"]) for row in document["results"]]
    assert rows[:3] == [("old", "all", "a"), ("old", "all", "b"), ("old", "all", None)]


def test_keys_from_a_later_version_survive(result):
    document = json.loads(result.to_json()) | {"later": 1}
    document["results"][0]["later"] = 2
    assert json.loads(ts.Result.from_json(json.dumps(document)).to_json()) == document


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"schema": 2}', '{"schema": 1, "results": [3]}', b"\xff"])
def test_other_json_is_refused(text):
    with pytest.raises(ts.InputError, match="result"):
        ts.Result.from_json(text)


def test_to_polars(result):
    table = result.to_polars()
    assert table.filter(tracker="old")["sequence", "CLR_FN"].rows() == [("a", 0), ("b", 2), (None, 2)]
