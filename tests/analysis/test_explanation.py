import json
import pickle

import polars as pl
import pytest
from support.scenes import TWO_PLAYERS, grid_scene, walking_scene
from support.shared import DATA, needs_shared, tud_files
from support.small import lanes, tracks

import trackscore as ts


def assert_adds_up(explanation):
    result = explanation.result
    scores = result.select(class_kind="pooled") if len(result.classes) > 1 else result
    kinds = {"switch": "IDSW", "miss": "CLR_FN", "false-positive": "CLR_FP", "fragment": "Frag"}
    assert {field: explanation.events.filter(kind=kind).height for kind, field in kinds.items()} == {
        field: scores[field] for field in kinds.values()
    }
    assert explanation.pairing.filter("chosen")["matches"].sum() == scores["IDTP"]
    assert explanation.track_timeline.filter(state="right-id")["boxes"].sum() == scores["IDTP"]
    assert explanation.track_timeline["boxes"].sum() == scores["Dets"]
    assert explanation.timeline.filter(pl.col("pred").is_null())["boxes"].sum() == scores["CLR_FN"]
    assert explanation.timeline["switch"].sum() == explanation.windows["switches"].sum() == scores["IDSW"]
    assert explanation.tracks.select("boxes", "misses", "switches", "fragments", "IDTP").sum().row(
        0
    ) == tuple(scores[field] for field in ("GT_Dets", "CLR_FN", "IDSW", "Frag", "IDTP"))
    pairs, at = explanation.associations, round(explanation.alpha * 20) - 1
    assert pairs["TPA"].sum() == scores.curves["HOTA_TP"][at]
    mean = (pairs["TPA"] * pairs["score"]).sum() / max(1, pairs["TPA"].sum())
    assert mean == pytest.approx(scores.curves["AssA"][at], abs=1e-9)
    for field in ("HOTA", "MOTA", "IDF1"):
        assert explanation.windows[f"{field}_lost"].sum() == pytest.approx(1 - scores[field], abs=1e-9)


@pytest.mark.parametrize("seed", range(25))
def test_tables_add_up_on_tied_scenes(seed):
    scenes = {name: grid_scene(seed + 100 * at, distractors=True).tracks() for at, name in enumerate("ab")}
    gt, pred = ({name: sides[side] for name, sides in scenes.items()} for side in (0, 1))
    assert_adds_up(ts.explain(gt, pred, protocol="mot17", alpha=[0.15, 0.35, 0.5, 0.6][seed % 4], window=3))


@pytest.mark.parametrize(
    "sides", [tud_files("TUD-Campus"), walking_scene(0).tracks(), (lanes("aa"), tracks())]
)
def test_tables_add_up(sides):
    assert_adds_up(ts.explain(*sides, threshold=0.6))


def test_tables_add_up_over_classes():
    gt = tracks((1, 1, 0), (1, 1, 100), (2, 1, 0), (2, 1, 100), label=["car", "dog", "car", "dog"])
    pred = tracks((1, 1, 0), (2, 2, 0), (2, 1, 100), label=["car", "car", "cat"])
    explanation = ts.explain(gt, pred, by_class=True)
    assert_adds_up(explanation)
    assert explanation.events.filter(kind="false-positive")["class"].to_list() == ["cat"]


@needs_shared
@pytest.mark.parametrize("run", ["mot17/trackers/MPNTrack", "sportsmot/trackers/POSE-TRACK"])
def test_tables_add_up_on_benchmarks(run):
    assert_adds_up(ts.explain(DATA / run.partition("/")[0] / "gt", DATA / run))


def test_the_two_player_example():
    explanation = ts.explain(*TWO_PLAYERS)
    assert explanation.pairing.drop("sequence", "class").rows() == [
        ("1", "1", 5, True),
        ("1", "2", 2, False),
        ("2", "1", 2, False),
        ("2", "2", 5, True),
    ]
    assert explanation.associations.drop("sequence", "class").rows() == [
        ("1", "1", 5, 3, 2, 1 / 2),
        ("1", "2", 2, 6, 6, 1 / 7),
        ("2", "1", 2, 6, 5, 2 / 13),
        ("2", "2", 5, 3, 3, 5 / 11),
    ]
    frames = explanation.pair(1, 2)
    assert [frames.filter(name)["frame"].to_list() for name in ("TPA", "FNA", "FPA")] == [
        [2, 7],
        [1, 3, 4, 5, 6, 8],
        [1, 3, 4, 5, 6, 8],
    ]


def test_timelines_compress_runs_and_keep_the_users_ids_and_frames():
    first = 1_700_000_000_000
    gt = tracks(*((first + 40 * at, "ann", 0) for at in range(6)))
    pred = tracks(
        *((first + 40 * at, name, 0) for at, name in enumerate([2**60 + 1] * 3 + [None, 7, 7]) if name)
    )
    explanation = ts.explain(gt, pred)
    assert explanation.timeline.select("gt", pl.col("first", "last") - first, "pred", "switch").rows() == [
        ("ann", 0, 80, str(2**60 + 1), False),
        ("ann", 120, 120, None, False),
        ("ann", 160, 200, "7", True),
    ]
    assert explanation.track_timeline["state"].to_list() == ["wrong-id", "right-id"]


def test_objects_come_worst_first_and_their_losses_fill_the_gap():
    explanation = ts.explain(lanes("aaaa", "bbbb", "cccc"), lanes("1111", "2...", "3344"))
    assert explanation.tracks["gt"].to_list() == ["b", "c", "a"]
    assert explanation.tracks["HOTA_lost"].sum() == pytest.approx(1 - explanation.result["HOTA"])


@pytest.mark.parametrize(
    ("repair", "gt", "pred"),
    [
        ("delete-false-boxes", lanes("aaaa.."), lanes("111111", "..22..")),
        ("add-missed-boxes", lanes("aaaaaa", "bbbbbb"), lanes(".11..1")),
        ("join-split-tracks", lanes("aaaaaa"), lanes("112233")),
        ("separate-merged-tracks", lanes("aaa...", "...bbb"), lanes("111...", "...111")),
        ("snap-to-truth", lanes("aa"), tracks((1, 1, 1), (2, 1, 2))),
    ],
)
def test_each_repair_cures_its_own_error_and_no_other(repair, gt, pred):
    explanation = ts.explain(gt, pred)
    cured, others = (
        explanation.repairs.filter((pl.col("repair") == repair) == wanted) for wanted in (True, False)
    )
    assert explanation.result["HOTA"] < 0.9
    assert cured.select("HOTA", "MOTA", "IDF1").rows() == [(1, 1, 1)]
    assert set(others.select("HOTA_gain", "MOTA_gain", "IDF1_gain").rows()) == {(0, 0, 0)}


def test_a_repair_that_does_harm_shows_it():
    repairs = ts.explain(*tud_files("TUD-Stadtmitte")).repairs
    scenes = [ts.explain(*grid_scene(seed).tracks()).repairs for seed in range(5)]
    assert pl.concat([repairs, *scenes])["HOTA_gain"].min() < 0


def test_an_ambiguous_or_unknown_pair_is_refused():
    both = {"a": lanes("xx"), "b": lanes("xx")}
    explanation = ts.explain(both, both)
    assert explanation.pair("x", "x", sequence="b").height == 2
    with pytest.raises(ts.InputError, match="in a and b"):
        explanation.pair("x", "x")
    with pytest.raises(ts.InputError, match="No sequence has object 'x' and track 'y'"):
        explanation.pair("x", "y")


def test_json_pickle_and_display():
    explanation = ts.explain(lanes("aa"), tracks((1, "<b>", 0), (2, "c", 0)))
    [sequence] = json.loads(explanation.to_json())["sequences"]
    assert sequence["events"] == [{"frame": 2, "kind": "switch", "gt": "a", "pred": "c", "previous": "<b>"}]
    assert sequence["detection"].items() >= {"TP": 2, "FP": 0, "FN": 0, "precision": 1, "recall": 1}.items()
    assert repr(pickle.loads(pickle.dumps(explanation))) == repr(explanation)
    assert "&lt;b&gt;" in explanation._repr_html_()


@pytest.mark.parametrize(
    ("gt", "pred", "said"),
    [
        (lanes("aa"), lanes("11", "22", "33"), "MOTA is negative"),
        (lanes("aaaa", "bbbb"), lanes("1122", "3333"), "Wrong ids cost all of the 13.4 HOTA points lost"),
    ],
)
def test_the_summary(gt, pred, said):
    assert said in " ".join(repr(ts.explain(gt, pred)).split())


def test_a_negative_share_is_explained():
    said = " ".join(
        str(ts.explain(lanes("a" * 10), lanes("1" * 9 + "2" * 30), allow="sparse-ground-truth")).split()
    )
    assert (
        "False boxes cost most of the 54.4 HOTA points lost (59.6); the share of wrong ids (-5.3) is negative"
        in said
    )
