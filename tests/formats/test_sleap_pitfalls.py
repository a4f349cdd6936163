"""Cases in which sleap-nn crashes or misleads."""

import pytest
import sleap_io as sio
from support.command import trackscore
from support.shared import DATA, needs_shared
from support.sleap_projects import NODES, project, saved

import trackscore as ts

FLIES = DATA / "sleap" / "flies-clip"
FULL, TWO_NODES, PREDICTED = (FLIES / f"clip{kind}.slp" for kind in ("", ".2node", ".predictions"))


def messages(result):
    return {warning.code: warning.message for warning in result.warnings}


def test_nodes_in_another_order_match_by_name():
    assert ts.evaluate(project(), project(nodes=NODES[::-1]))["HOTA"] == 1


def test_shared_nodes_are_scored_and_named(tmp_path):
    files = (
        saved(project(), tmp_path / "gt.slp"),
        saved(project(nodes=("tail", "head")), tmp_path / "pred.slp"),
    )
    assert ts.evaluate(*files)["HOTA"] == 1
    assert "head and tail" in " ".join(trackscore("eval", *files).out.split())


@needs_shared
def test_flies_with_more_nodes_score_on_the_shared_ones():
    assert (
        ts.evaluate(FULL, PREDICTED, sigma=0.25).fields
        == ts.evaluate(TWO_NODES, PREDICTED, sigma=0.25).fields
    )


def test_too_strict_an_oks_names_the_remedies():
    message = messages(ts.evaluate(project(), project(shift=12), similarity="oks"))["nothing-matches"]
    assert "--similarity distance" in message
    assert "--sigma" in message


@needs_shared
def test_flies_match_by_distance_but_not_by_oks():
    result = ts.evaluate(TWO_NODES.with_name("clip.slp"), PREDICTED)
    assert (round(result["HOTA"], 3), "radius 61" in result.protocol["match"]) == (0.803, True)
    by_oks = ts.evaluate(TWO_NODES, PREDICTED, similarity="oks")
    assert "--similarity distance" in messages(by_oks)["nothing-matches"]
    assert round(ts.evaluate(TWO_NODES, PREDICTED, radius=50)["HOTA"], 3) == 0.767


def emptied(labels, but_every):
    for frame in labels:
        if frame.frame_idx % but_every:
            frame.instances = []
    return labels


def test_emptied_frames_are_not_labelled():
    result = ts.evaluate(emptied(project(frames=range(50)), 10), project(frames=range(50)))
    assert (result["MOTA"], result["CLR_Frames"]) == (1, 5)
    assert "hide switches" in messages(result)["sparse-ground-truth"]


@needs_shared
def test_sparse_flies():
    result = ts.evaluate(emptied(sio.load_slp(TWO_NODES, open_videos=False), 50), PREDICTED, radius=50)
    assert result["CLR_Frames"] == 30
    assert result["MOTA"] > 0.5
    assert "sparse-ground-truth" in messages(result)


@pytest.mark.parametrize(
    ("gt", "pred", "names"),
    [
        (["/lab/a.mp4", "/lab/b.mp4"], ["D:\\data\\b.avi", "D:\\data\\a.avi"], ["a", "b"]),
        (["/x/mon/cam.mp4", "/x/tue/cam.mp4"], ["y/tue/cam.mp4", "y/mon/cam.mp4"], ["mon/cam", "tue/cam"]),
        (["a.mp4", "a.avi"], ["/y/a.avi", "/y/a.mp4"], ["a.avi", "a.mp4"]),
        ([["/x/a/0.png", "/x/a/1.png"], ["/x/b/0.png"]], ["a.mp4", "b.mp4"], ["a", "b"]),
        (["one.mp4"], ["another.mp4"], ["one"]),
    ],
)
def test_videos_pair_by_name(gt, pred, names):
    result = ts.evaluate(project(gt), project(pred))
    assert (list(result.sequences), result["HOTA"]) == (names, 1)


@pytest.mark.parametrize("pred", [["p/cam.mp4", "q/cam.mp4"], ["cam.mp4"]])
@pytest.mark.parametrize("missing", ["error", "empty", "skip"])
def test_ambiguous_videos_are_refused(pred, missing):
    with pytest.raises(ts.InputError, match="ambiguous"):
        ts.evaluate(project(["mon/cam.mp4", "tue/cam.mp4"]), project(pred), missing=missing)


def test_a_path_picks_one_of_two_namesakes():
    result = ts.evaluate(project(["mon/cam.mp4", "tue/cam.mp4"]), project(["/y/tue/cam.mp4"]), missing="skip")
    assert list(result.sequences) == ["tue/cam"]


@pytest.mark.parametrize("idle", [(), ("b.mp4",)])
def test_a_video_without_predictions_follows_missing(idle):
    gt, pred = project(["a.mp4", "b.mp4"]), project(["a.mp4"], idle=idle)
    with pytest.raises(ts.InputError, match="no predictions for 1 sequence of 2: b"):
        ts.evaluate(gt, pred)
    assert ts.evaluate(gt, pred, missing="empty")["MOTA"] == 0.5
    assert ts.evaluate(gt, pred, missing="skip")["MOTA"] == 1


def test_a_listed_video_without_labels_is_no_sequence():
    gt = project(["a.mp4"], idle=["b.mp4"])
    assert list(ts.evaluate(gt, project(["a.mp4", "b.mp4"])).sequences) == ["a"]
    with pytest.raises(ts.InputError, match="Nothing pairs"):
        ts.evaluate(gt, project(["b.mp4"]))


def switches(gt, pred, *options):
    events = trackscore("explain", gt, pred, "--format", "json", *options).json()["sequences"][0]["events"]
    return [(event["frame"], event["gt"]) for event in events if event["kind"] == "switch"]


def test_explain_names_the_frame_and_animal_of_a_switch(tmp_path):
    pred = project()
    for first, second in (frame.instances for frame in pred[4:]):
        first.track, second.track = second.track, first.track
    files = saved(project(), tmp_path / "gt.slp"), saved(pred, tmp_path / "pred.slp")
    assert sorted(switches(*files)) == [(4, "female"), (4, "male")]


@needs_shared
def test_explain_lists_each_switch_of_the_flies():
    found = switches(TWO_NODES, PREDICTED, "--radius", 50)
    assert len(found) == ts.evaluate(TWO_NODES, PREDICTED, radius=50)["IDSW"] > 0
