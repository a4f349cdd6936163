"""What is not honoured raises, bad input names its place, and warnings arrive."""

import re
from pathlib import Path

import pytest
from support.drop_in import GENERATED, USUAL, mot_folders, script

from trackscore.compat import trackeval
from trackscore.compat.trackeval.utils import TrackEvalException


@pytest.mark.parametrize(
    ("dataset", "options", "message"),
    [
        ("MotChallenge2DBox", {"GT_FOLDR": "x"}, "no option 'GT_FOLDR'.*GT_FOLDER"),
        ("MotChallenge2DBox", {"DO_PREPROC": "False"}, "DO_PREPROC must be True or False"),
        ("MotChallenge2DBox", {"TRACKERS_TO_EVAL": "tracker"}, "must be a list"),
        ("MotChallenge2DBox", {"TRACKERS_TO_EVAL": ["other"]}, "Tracker file not found: .*walk.txt"),
        ("MotChallenge2DBox", {"TRACKER_DISPLAY_NAMES": ["a", "b"]}, "one name for each"),
        ("MotChallenge2DBox", {"CLASSES_TO_EVAL": ["car"]}, "'car' is an invalid class"),
        ("MotChallenge2DBox", {"SEQ_INFO": None}, "Seqmap not found: .*MOT17-train.txt"),
        ("MotChallenge2DBox", {"SEQ_INFO": {"other": 5}}, "GT file not found"),
        ("MotChallenge2DBox", {"SEQ_INFO": {"walk": "long"}}, "needs a length"),
        ("MotChallenge2DBox", {"SEQ_INFO": {"walk": 39}}, r"gt.txt, line 313: frame 40 is outside"),
        ("MotChallenge2DBox", {"GT_LOC_FORMAT": "{video}"}, "may name only"),
        ("MotChallenge2DBox", {"INPUT_AS_ZIP": True}, "GT file not found: .*data.zip"),
        ("MotChallenge2DBox", {"SEQMAP_FILE": ["map.txt"]}, "must be one path"),
        ("PersonPath22", {"DO_PREPROC": False}, "does not honour DO_PREPROC"),
        ("Kitti2DBox", {"SEQ_INFO": {"0000": 5}}, "no option 'SEQ_INFO'"),
        ("BDD100K", {"INPUT_AS_ZIP": True}, "does not honour INPUT_AS_ZIP"),
        ("DAVIS", {"MAX_DETECTIONS": 3}, "objects, but MAX_DETECTIONS is 3"),
        ("DAVIS", {"SEQ_INFO": {"more": 7}}, "holds 6 images"),
        ("TAO", {"MAX_DETECTIONS": 50}, "does not honour MAX_DETECTIONS"),
        ("TAO", {"TRACKERS_TO_EVAL": [""]}, "exactly one .json"),
    ],
)
def test_data_sets(tmp_path, dataset, options, message):
    with pytest.raises(TrackEvalException, match=message):
        script(trackeval, dataset, GENERATED[dataset](tmp_path) | options, USUAL, "out")
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ({"CLEAR": {"THRESHOLD": 50}}, "THRESHOLD must be above 0"),
        ({"HOTA": {"ALPHAS": [0.5]}}, "no option 'ALPHAS'"),
        ({"Count": None}, "Count twice"),
        ({"JAndF": None}, "needs masks"),
        ({"TrackMAP": {"IOU_THRESHOLDS": [0.5]}}, "does not honour IOU_THRESHOLDS"),
        ({"TrackMAP": {"AREA_RANGES": [[0, 1]]}}, "AREA_RANGE_LABELS for each"),
    ],
)
def test_metrics(tmp_path, metrics, message):
    with pytest.raises(TrackEvalException, match=message):
        script(trackeval, "MotChallenge2DBox", mot_folders(tmp_path), metrics, "out")


def test_foreign_classes_point_to_trackevals_own_remedy(tmp_path):
    with pytest.raises(TrackEvalException, match=r"gt\.txt, line .* set DO_PREPROC to False"):
        script(trackeval, "MotChallenge2DBox", mot_folders(tmp_path, classes=[1, 40]), USUAL, "out")


def test_a_subclass_with_its_own_reader():
    with pytest.raises(TrackEvalException, match="overrides _load_raw_file"):
        type("Mine", (trackeval.datasets.Kitti2DBox,), {"_load_raw_file": print})


@pytest.mark.parametrize(("returns", "scored"), [(False, ["bad", "tracker"]), (True, ["bad"])])
def test_carrying_on_after_a_bad_tracker(tmp_path, capsys, returns, scored):
    config = mot_folders(tmp_path) | {"TRACKERS_TO_EVAL": ["bad", "tracker"], "SEQ_INFO": {"walk": None}}
    Path("bad").mkdir()
    Path("bad/walk.txt").write_text("1,1,0,0,9,9,1,-1\n1,2,0,0,9,9,1,3\n")
    evaluation = {"BREAK_ON_ERROR": False, "RETURN_ON_ERROR": returns, "LOG_ON_ERROR": "log.txt"}
    results, messages = (
        each["MotChallenge2DBox"]
        for each in script(trackeval, "MotChallenge2DBox", config, USUAL, "out", **evaluation)
    )
    assert (list(results), results["bad"], messages.get("tracker", "Success")) == (scored, None, "Success")
    for text in (messages["bad"], capsys.readouterr().err, Path("log.txt").read_text()):
        assert "walk.txt, line 2: column 8 holds class 3" in text


@pytest.mark.parametrize(
    ("row", "edited", "warning"),
    [
        (r"(?m)^(\d+,\d+,.*?,.*?),.*?,.*?,", r"\1,0.01,0.01,", r"warning: \[[a-z-]+\] tracker"),
        (r"\A1,\d+,", "1,-1,", "1 row with id -1 went unscored"),
    ],
)
def test_warnings_reach_standard_error(tmp_path, capsys, row, edited, warning):
    config, file = mot_folders(tmp_path) | {"SEQ_INFO": {"walk": None}}, Path("tracker/walk.txt")
    file.write_text(re.sub(row, edited, file.read_text()))
    script(trackeval, "MotChallenge2DBox", config, USUAL, "out")
    assert re.search(warning, capsys.readouterr().err)


def test_a_class_cannot_choose_where_its_files_go(tmp_path):
    config, labels = GENERATED["YouTubeVIS"](tmp_path), Path("gt/youtube_vis_val/labels.json")
    labels.write_text(labels.read_text().replace("animal1", "../cat"))
    script(trackeval, "YouTubeVIS", config, ["CLEAR"], "out")
    assert [path.parent for path in Path("out").rglob("*cat_summary.txt")] == [Path("out/mine")]
