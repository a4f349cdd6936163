import numpy as np
import pytest
from support import oracle
from support.animals import animals, dense, pose_closeness
from support.command import trackscore
from support.json_benchmarks import tao_pair, write_pair, youtube_vis_pair
from support.small import codes, lanes, tracks

import trackscore as ts

GT = {"monday": lanes("mmmm", "ffff"), "tuesday": lanes("mmmm", "ffff")}
SWAPPED_OVERNIGHT = {"monday": lanes("mmmm", "ffff"), "tuesday": lanes("ffff", "mmmm")}


@pytest.mark.parametrize(
    ("identities", "expected"),
    [("sequence", (1, 1, 1, 0)), ("global", (0.5, 1 / 3, 1, 0)), ("named", (0.5, 1, 0, 0))],
)
def test_a_swap_between_videos(identities, expected):
    result = ts.evaluate(GT, SWAPPED_OVERNIGHT, identities=identities)
    assert (result["IDF1"], result["AssA"], result["MOTA"], result["IDSW"]) == pytest.approx(expected)
    assert f"|ids:{identities}|" in result.signature


def test_names_exchanged_throughout_are_wrong_not_perfect():
    result = ts.evaluate(GT["monday"], SWAPPED_OVERNIGHT["tuesday"], identities="named")
    assert (result["HOTA"], codes(result)) == (0, ["nothing-matches"])


def test_repairs_respect_names():
    repairs = ts.explain(GT, SWAPPED_OVERNIGHT, identities="named").repairs
    assert repairs.filter(repair="snap-to-truth")["HOTA_gain"].item() == 0


def test_global_equals_one_long_sequence_with_resets():
    videos = {f"v{seed}": animals(seed, frames=12) for seed in range(3)}
    parts = [dense(*sides, "keypoints", pose_closeness(15)) for sides in videos.values()]
    joined = [
        [step for part in parts for step in getattr(part, name)]
        for name in ("gt_ids", "pred_ids", "similarity")
    ]
    gt, pred = ({name: sides[side] for name, sides in videos.items()} for side in (0, 1))
    result = ts.evaluate(gt, pred, radius=15, identities="global")
    expected = ts.mot_metrics(ts.MOTSequence(*joined, resets=[12, 24]))
    oracle.assert_same_fields({name: oracle.fields_of(result)[name] for name in expected}, expected)
    assert list(result.sequences) == ["global"]


def test_explanations_keep_each_videos_own_frames():
    pred = {"monday": lanes("mmmm", "ffff"), "tuesday": lanes("ff.m", "mmmf")}
    explanation = ts.explain(GT, pred, identities="global", window=2)
    assert explanation.checklist.select("video", "gt", "first", "kind", "previous", "pred").rows() == [
        ("tuesday", "f", 4, "switch", "m", "f"),
        ("tuesday", "m", 3, "miss", None, None),
        ("tuesday", "m", 4, "switch", "f", "m"),
    ]
    assert explanation.events.filter(kind="miss").select("video", "frame").rows() == [("tuesday", 3)]
    assert explanation.windows.filter(switches=2).select("video", "first", "last").rows() == [
        ("tuesday", 3, 4)
    ]
    assert explanation.windows["HOTA_lost"].sum() == pytest.approx(1 - explanation.result["HOTA"])
    assert explanation.pair("m", "m").filter("TPA").select("video", "frame").rows()[-2:] == [
        ("monday", 4),
        ("tuesday", 4),
    ]
    assert "tuesday, Object m: 1-2:f, 3:miss, 4:m*" in repr(explanation)


def test_comparisons_line_up_videos_whose_predictions_differ_in_span():
    longer = GT | {"monday": lanes("mmmmmmmm", "ffff")}
    comparison = ts.compare(GT, {"old": GT, "new": longer}, identities="global", window=4)
    moved = comparison.windows.filter(comparison.windows["MOTA"] != 0)
    assert moved.select("video", "first", "MOTA").rows() == [("monday", 5, -0.25)]
    assert "monday" in repr(comparison)


def test_the_frames_to_check_for_each_animal(tmp_path):
    lanes("a" * 9, "b" * 9).to_mot(tmp_path / "gt.txt")
    lanes("111222..2", "222111111").to_mot(tmp_path / "pred.txt")
    out = trackscore("explain", tmp_path / "gt.txt", tmp_path / "pred.txt", "--show", "checklist").out
    assert "Object a: switches at 4 (1 to 2); missed in 7-8.\nObject b: switches at 4 (2 to 1)." in out


@pytest.mark.parametrize("options", [{}, {"radius": 20}])
def test_poses_can_be_explained_and_compared(options):
    gt, pred = animals(0)
    explanation = ts.explain(gt, pred, **options)
    assert explanation.events.filter(kind="switch").height == explanation.result["IDSW"] > 0
    assert explanation.repairs.filter(repair="add-missed-boxes")["MOTA_gain"].item() > 0
    assert "true poses" in " ".join(repr(explanation).split())
    assert ts.compare(gt, pred, gt, **options).changes["after"].to_list() == pytest.approx([1, 1, 1])


def test_a_repeat_that_makes_ids_restart_warns_of_the_tracks_that_it_splits():
    rows = [(1, 1, 0), (2, 1, 0), (3, 1, 0), (1, 1, 300)]
    pred = tracks(*rows, label=["car", "car", "van", "dog"], score=[1, 1, 1, 0.1])
    whole, filtered = (ts.evaluate(lanes("aaa"), pred, min_score=cutoff) for cutoff in (0, 0.5))
    assert (whole["IDSW"], filtered["IDSW"], codes(whole)) == (1, 1, ["class-splits-track"])


@pytest.mark.parametrize("pair", [tao_pair, youtube_vis_pair])
def test_global_identities_keep_a_benchmarks_rules_for_track_map(tmp_path, pair):
    gt, pred = pair(np.random.default_rng(1))
    for row in pred if pair is tao_pair else ():
        row["track_id"] += 1000 * (row["image_id"] // 100)  # no id is in two videos
    files = write_pair(tmp_path, gt, pred)
    for name in ts.evaluate(*files).sequences:
        alone, joined = (
            ts.evaluate(*files, sequences=[name], identities=scope).select(label="pooled")["TrackmAP"]
            for scope in ("sequence", "global")
        )
        assert joined == alone
    alone, joined = (
        ts.evaluate(*files, identities=scope).select(label="pooled")["AR_all"]
        for scope in ("sequence", "global")
    )
    assert joined == alone


def test_seconds_are_refused_where_joined_videos_skip_frames(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name / "gt").mkdir(parents=True)
        (tmp_path / name / "seqinfo.ini").write_text("[Sequence]\nframeRate=2\nseqLength=20\n")
        (tmp_path / name / "gt" / "gt.txt").write_text("".join(f"{f},1,0,0,9,9,1,1,1\n" for f in (3, 8, 13)))
    options = {"metrics": "local:horizon=1s", "identities": "global"}
    assert ts.evaluate(tmp_path, tmp_path, **options)["ALTA@1s"] == 1
    with pytest.raises(ts.InputError, match="needs every frame to count"):
        ts.evaluate(tmp_path, tmp_path, frames="labelled", **options)


def test_a_tracker_that_skips_a_video_is_not_held_to_a_baseline_of_all(tmp_path):
    for name, videos in (("gt", "ab"), ("whole", "ab"), ("part", "a")):
        (tmp_path / f"{name}.csv").write_text(
            "video,frame,id,x,y\n" + "".join(f"{v},1,1,0,0\n" for v in videos)
        )
    gt, whole, part = (tmp_path / f"{name}.csv" for name in ("gt", "whole", "part"))
    flags = ["--radius", 1, "--identities", "global", "--missing", "skip"]
    trackscore("eval", gt, whole, *flags, "-o", tmp_path / "old.json")
    flags += ["--baseline", tmp_path / "old.json", "--max-drop", "HOTA=0"]
    assert trackscore("eval", gt, whole, gt, *flags).status == 0
    assert "not comparable" in trackscore("eval", gt, whole, part, *flags).err


def test_seconds_mean_nothing_across_videos_of_different_frame_rates(tmp_path):
    for name, rate in (("slow", 10), ("fast", 30)):
        lanes("aaa").to_mot(tmp_path / name / "gt" / "gt.txt")
        (tmp_path / name / "seqinfo.ini").write_text(f"[Sequence]\nframeRate={rate}\n")
    pred = dict.fromkeys(("slow", "fast"), lanes("111"))
    assert ts.evaluate(tmp_path, pred, metrics="local:horizon=1s")["ALTA@1s"] == 1
    with pytest.raises(ts.InputError, match="needs one frame rate"):
        ts.evaluate(tmp_path, pred, metrics="local:horizon=1s", identities="global")


def with_classes(*rows):
    """Each row is (frame, id, class, left)."""
    frame, ids, labels, lefts = zip(*rows, strict=True)
    return ts.Tracks(frame=frame, id=ids, label=labels, xywh=[[left, 0, 10, 10] for left in lefts])


TOGETHER = with_classes((1, 1, "car", 0), (1, 1, "dog", 100))
CAR_ALONE = with_classes((1, 1, "car", 0))


def test_ids_that_restart_in_one_video_restart_in_all():
    gt = {"a": TOGETHER, "b": CAR_ALONE}
    pred = {"a": with_classes((1, 7, "car", 0), (1, 8, "dog", 100)), "b": with_classes((1, 7, "car", 0))}
    for sides in ((gt, pred), (pred, gt)):
        result = ts.evaluate(*sides, identities="global")
        assert (result["IDF1"], result["GT_IDs"], result["IDs"]) == (1, 2, 2)


@pytest.mark.parametrize("sides", [(TOGETHER, CAR_ALONE), (CAR_ALONE, TOGETHER)])
def test_names_hold_the_class_on_both_sides_if_one_side_shows_that_ids_restart(sides):
    assert ts.evaluate(*sides, identities="named")["IDTP"] == 1


def test_names_that_hold_a_class_need_classes_on_both_sides():
    with pytest.raises(ts.InputError, match="has no classes"):
        ts.evaluate(TOGETHER, ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]]), identities="named")
