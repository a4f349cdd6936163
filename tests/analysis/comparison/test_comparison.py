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
        before = comparison.result.trackers[comparison.baseline]
        assert changed.is_in(["introduced", "newly-tracked", "kept"]).sum() == scores["IDSW"]
        assert changed.is_in(["fixed", "untracked", "kept"]).sum() == before["IDSW"]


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
    # Five long videos gain a box, and a short one loses one. Averaged scores would reach below -0.3.
    gt, old, new = ({f"long{at}": lanes(ids) for at in range(5)} for ids in ("a" * 10, "1" * 9, "1" * 10))
    gt["short"], old["short"], new["short"] = lanes("aa"), lanes("11"), lanes("1")
    first, again = (ts.compare(gt, old, new).changes for _ in range(2))
    short_one_drawn_four_times = (2 - 4) / (2 * 10 + 4 * 2)
    assert first.filter(field="MOTA").select("delta", "low", "high").row(0) == pytest.approx(
        (4 / 52, short_one_drawn_four_times, 0.1)
    )
    assert first.equals(again)


def test_five_videos_give_no_interval_and_say_why():
    comparison = ts.compare(*runs(5))
    assert {each["interval"] for each in json.loads(comparison.to_json())["comparisons"]} == {None}
    assert "no intervals (5 videos)" in " ".join(repr(comparison).split())


def test_runs_that_differ_in_five_of_many_videos_are_too_few_to_tell():
    gt = {f"s{at}": lanes("aaaa") for at in range(20)}
    old = gt | {f"s{at}": lanes("1122") for at in range(5)}
    comparison = ts.compare(gt, {"old": old, "new": gt})
    assert set(comparison.changes.select("videos_differing", "too_few", "low").rows()) == {(5, True, None)}
    assert "differ in only 5 of the videos (20 videos): too few to tell" in comparison.verdicts["new"]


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


def test_the_least_p_does_not_grow_with_the_rivals():
    changes = ts.compare(*runs(7, keep=(1, 0.7, 0.6, 0.5, 0.3, 0))).changes.filter(field="HOTA")
    assert changes.select("p_uncorrected", "p").rows() == [(2 / 128, 2 / 128)] * 5


def test_a_gain_everywhere_that_the_correction_hides_is_too_few_to_tell():
    def run(missed):
        return {f"s{at}": lanes("1" * (40 - count)) for at, count in enumerate(missed)}

    erratic = {f"erratic{at}": run(np.roll([0, 0, 0, 30, 30, 30], at)) for at in range(2)}
    comparison = ts.compare(run([0] * 6), {"old": run([15] * 6), "steady": run([14] * 6)} | erratic)
    said = "6 videos are too few to tell whether that is noise (p = 0.094 allowing for 3 comparisons, 0.031 without)"
    assert said in comparison.verdicts["steady"]
    assert "could be noise" in comparison.verdicts["erratic0"]


def test_a_lost_class_is_named_beside_the_pooled_gain():
    def scene(car, walker):
        rows = [(frame, name, 0) for frame, name in enumerate(car, start=1)]
        rows += [(frame, name, 100) for frame, name in enumerate(walker, start=1)]
        return tracks(*rows, label=["car"] * len(car) + ["walker"] * len(walker))

    gt, old, new = scene("a" * 8, "bb"), scene("11223344", "56"), scene("1" * 8, "")
    comparison = ts.compare(gt, {"old": old, "new": new}, by_class=True)
    verdict = comparison.verdicts["new"]
    assert verdict.startswith("With the classes pooled, new is 34.670 HOTA points above old")
    assert (
        "worse on walker (-70.711), but better on car (+50.000); the class mean changes by -10.355" in verdict
    )
    assert "no match at all for walker" in verdict
    assert "fixes 3 switches and introduces 0 (4 to 0 in all). It avoids 1 switch only by not" in verdict
    assert "walker 70.711 0.000 -70.711 -50.000 -50.000" in " ".join(repr(comparison).split())
    assert repr(comparison).startswith("Classes pooled")
    hota = json.loads(comparison.to_json())["comparisons"][0]
    assert (hota["pooled"], hota["by_class"]["car"]) == (True, {"before": 0.5, "after": 1, "delta": 0.5})
    assert hota["class_mean"]["delta"] == pytest.approx((0.5 - 0.5**0.5) / 2)


@pytest.mark.filterwarnings("ignore")
def test_a_verdict_names_the_warnings_of_its_own_two_runs():
    gt = {"a": lanes("aa"), "b": lanes("aa")}
    blank = gt | {"b": tracks()}
    verdicts = ts.compare(gt, {"base": gt, "sound": gt, "blank": blank}).verdicts
    assert "warning" not in verdicts["sound"]
    assert "warnings about blank (empty-prediction)" in verdicts["blank"]
    assert "warnings about blank (" in ts.compare(gt, {"blank": blank, "sound": gt}).verdicts["sound"]
    nameless, pred = tracks((1, 1, 0), (2, -1, 0)), tracks((1, 1, 0))
    verdicts = ts.compare(nameless, {"old": pred, "new": pred}).verdicts
    assert "warnings about the ground truth (untracked)" in verdicts["new"]


@pytest.mark.parametrize(
    ("other", "change", "mirrored"),
    [
        ("11111111111111111111", "fixed", "introduced"),
        ("11111.......11111111", "fixed", "introduced"),
        ("....................", "untracked", "newly-tracked"),
        ("1111111111..........", "untracked", "newly-tracked"),
        ("..........1111111111", "untracked", "newly-tracked"),
        ("11................11", "untracked", "newly-tracked"),
        ("xx................yy", "kept", "kept"),
    ],
)
def test_a_switch_is_fixed_only_where_the_object_is_still_tracked(other, change, mirrored):
    gt, switching = lanes("a" * 20), lanes("1" * 10 + "2" * 10)
    assert ts.compare(gt, switching, lanes(other)).switches["change"].to_list() == [change]
    assert ts.compare(gt, lanes(other), switching).switches["change"].to_list() == [mirrored]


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
    comparison = ts.compare(*runs(6))
    hota, mota, _ = json.loads(comparison.to_json())["comparisons"]
    assert (hota["baseline"], hota["tracker"], hota["field"]) == ("t0", "t1", "HOTA")
    assert hota["interval"][0] <= hota["delta"] <= hota["interval"][1]
    assert sum(hota["by_sequence"].values()) == pytest.approx(hota["detection"] + hota["association"])
    assert "detection" not in mota
    assert repr(pickle.loads(pickle.dumps(comparison))) == repr(comparison)
