import itertools
import json
import pickle

import numpy as np
import polars as pl
import pytest
from support.scenes import Scene, grid_scene, walking_scene
from support.shared import DATA, needs_shared
from support.small import lanes, tracks

import trackscore as ts


def runs(count, make=walking_scene, keep=(1, 0.8)):
    """Ground truth, then a tracker for each share of the predicted rows that it keeps."""
    gt, trackers = {}, {f"t{at}": {} for at in range(len(keep))}
    for seed in range(count):
        scene, rng = make(seed), np.random.default_rng(seed)
        for share, tracker in zip(keep, trackers.values(), strict=True):
            pred = scene.pred[rng.random(len(scene.pred)) < share]
            gt[f"s{seed}"], tracker[f"s{seed}"] = Scene(scene.gt, pred, scene.length).tracks()
    return gt, trackers


def assert_splits_are_exact(comparison):
    for row in comparison.changes.to_dicts():
        for table in (comparison.sequences, comparison.objects, comparison.windows):
            assert table.filter(tracker=row["tracker"])[row["field"]].sum() == pytest.approx(
                row["delta"], abs=1e-9
            )
        if row["field"] == "HOTA":
            assert row["detection"] + row["association"] == pytest.approx(row["delta"], abs=1e-9)
    for tracker, scores in list(comparison.result.trackers.items())[1:]:
        changed = comparison.switches.filter(tracker=tracker)["change"]
        assert (changed != "fixed").sum() == scores["IDSW"]
        assert (changed != "introduced").sum() == comparison.result.trackers[comparison.baseline]["IDSW"]


@pytest.mark.parametrize("make", [walking_scene, grid_scene])
@pytest.mark.parametrize("keep", [(1, 0.8, 0.5), (0, 1), (0, 0), (0.5, 0)])
def test_every_split_sums_to_the_difference(make, keep):
    assert_splits_are_exact(ts.compare(*runs(4, make, keep), window=3))


@needs_shared
def test_a_real_drop():
    folder = DATA / "mot17-halfval"
    comparison = ts.compare(
        folder / "gt", *(folder / "trackers" / name for name in ("BoostTrack_post_gbi", "BoostTrack"))
    )
    assert_splits_are_exact(comparison)
    assert comparison.changes.select((100 * pl.col("delta")).round(3), "p").row(0) == (-3.099, 2 / 2**7)


def test_identical_runs_give_p_of_one():
    gt, trackers = runs(16, grid_scene, keep=(1, 1))
    comparison = ts.compare(gt, trackers)
    assert set(comparison.changes.select("delta", "low", "high", "p").rows()) == {(0, 0, 0, 1)}
    assert comparison.same_boxes == {"t1": True}
    assert "has the same HOTA" in comparison.verdicts["t1"]


def test_an_unchanged_unit_gets_nothing():
    gt = {"same": lanes("aaaa"), "changed": lanes("aaaa", "bbbb")}
    old, new = ({"same": lanes("1122"), "changed": lanes("1112", second)} for second in ("3333", "33.."))
    comparison = ts.compare(gt, old, new)
    assert comparison.sequences.filter(sequence="same").select("HOTA", "MOTA", "IDF1").row(0) == (0, 0, 0)
    assert comparison.objects.filter(pl.col("HOTA") != 0).select("sequence", "gt").rows() == [
        ("changed", "b")
    ]


def test_the_exact_p_is_that_of_scoring_every_exchange():
    gt, trackers = runs(5, grid_scene, keep=(0.9, 0.8))
    sizes = []
    for exchanged in itertools.product((0, 1), repeat=5):
        mixed = [
            {name: trackers[f"t{side ^ e}"][name] for name, e in zip(gt, exchanged, strict=True)}
            for side in (0, 1)
        ]
        first, second = (ts.evaluate(gt, each) for each in mixed)
        sizes.append([abs(second[field] - first[field]) for field in ("HOTA", "MOTA", "IDF1")])
    expected = (np.array(sizes) >= np.array(sizes[0]) - 1e-12).mean(axis=0)
    assert ts.compare(gt, trackers).changes["p"].to_list() == expected.tolist()
    assert len(set(expected)) > 1


def test_the_interval_pools_counts_and_is_repeatable():
    # One long sequence gains and one short one loses. The extremes are each of them drawn twice.
    gt = {"long": lanes("a" * 10), "short": lanes("aa")}
    old, new = {"long": lanes("1" * 9), "short": lanes("11")}, {"long": lanes("1" * 10), "short": lanes("1")}
    first, again = (ts.compare(gt, old, new).changes for _ in range(2))
    assert first.filter(field="MOTA").select("delta", "low", "high").row(0) == pytest.approx((0, -0.5, 0.1))
    assert first.equals(again)


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (1, "One video is too few"),
        (5, "too few to tell"),
        (6, "worse by more than noise"),
        (20, "p = 0.0001"),
    ],
)
def test_the_verdict_depends_on_the_number_of_videos(count, said):
    assert said in ts.compare(*runs(count, keep=(1, 0.5))).verdicts["t1"]


def test_holm_corrects_for_several_trackers():
    changes = ts.compare(*runs(6, keep=(1, 0.5, 0.4))).changes
    assert set(changes.select("p_uncorrected", "p").rows()) == {(2 / 64, 4 / 64)}


def test_detector_copies_of_a_video_are_one_unit():
    names = [f"MOT17-{video}-{detector}" for video in ("02", "04") for detector in ("DPM", "FRCNN", "SDP")]
    gt, old = dict.fromkeys(names, lanes("aa")), dict.fromkeys(names, lanes("12"))
    assert ts.compare(gt, old, gt).changes.select("videos", "p").row(0) == (2, 0.5)


def test_switches_fixed_introduced_and_kept():
    gt = lanes("a" * 20, "b" * 20, "c" * 20, "d" * 20)
    old = lanes("1" * 2 + "2" * 18, "3" * 20, "5" * 4 + "6" * 16, "7" * 2 + "8" * 18)
    new = lanes("1" * 20, "3" * 9 + "4" * 11, "x" * 6 + "y" * 14, "7" * 19 + "8")
    assert ts.compare(gt, old, new).switches.select("change", "gt", "frame").rows() == [
        ("fixed", "a", 3),
        ("introduced", "b", 10),
        ("kept", "c", 7),
        ("kept", "d", 20),
    ]


def test_removing_a_switch_can_leave_idf1_as_it_was():
    comparison = ts.compare(lanes("aaaaaa"), {"old": lanes("111123"), "new": lanes("111122")})
    assert comparison.same_boxes == {"new": True}
    assert "IDF1 has not moved" in comparison.verdicts["new"]
    assert "precision and recall are equal" in comparison.verdicts["new"]
    assert comparison.object("a").select("tracker", "pred", "matches", "chosen").rows() == [
        ("old", "1", 4, True),
        ("old", "2", 1, False),
        ("old", "3", 1, False),
        ("new", "1", 4, True),
        ("new", "2", 2, False),
    ]


def test_deta_can_move_when_only_ids_change():
    gt = lanes("aaaa")
    old, new = (
        tracks((1, 1, 0), (2, 1, 0), (3, 1, 0), (4, near, 0), (4, far, 3)) for near, far in ((1, 2), (2, 1))
    )
    assert "DetA moves nonetheless" in ts.compare(gt, {"old": old, "new": new}).verdicts["new"]


def test_skipped_sequences_are_left_out_for_all():
    gt, trackers = runs(3)
    del trackers["t1"]["s0"]
    assert ts.compare(gt, trackers, missing="skip").sequences["sequence"].sort().to_list() == ["s1", "s2"]


def test_one_tracker_is_refused():
    with pytest.raises(ts.InputError, match="at least two"):
        ts.compare(lanes("a"), lanes("1"))


def test_json_and_pickle():
    comparison = ts.compare(*runs(3))
    hota, mota, _ = json.loads(comparison.to_json())["comparisons"]
    assert (hota["baseline"], hota["tracker"], hota["field"]) == ("t0", "t1", "HOTA")
    assert hota["interval"][0] <= hota["delta"] <= hota["interval"][1]
    assert sum(hota["by_sequence"].values()) == pytest.approx(hota["detection"] + hota["association"])
    assert "detection" not in mota
    assert repr(pickle.loads(pickle.dumps(comparison))) == repr(comparison)
