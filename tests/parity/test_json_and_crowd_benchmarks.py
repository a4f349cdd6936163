"""BDD100K, TAO, YouTube-VIS, HT21 and PersonPath22 against TrackEval's whole evaluator."""

import json

import numpy as np
import pytest
import trackeval
from support.json_benchmarks import bdd_frames, grid_box, tao_pair, write_json, write_pair, youtube_vis_pair
from support.shared import DATA, needs_shared
from support.whole_evaluator import assert_equal, official, reasons

import trackscore as ts


@needs_shared
def test_real_bdd100k():
    gt, pred = DATA / "bdd100k/gt", DATA / "bdd100k/trackers/qdtrack"
    result = ts.evaluate(gt, pred, strict=True)
    assert_equal(result, official(trackeval.datasets.BDD100K, gt, pred))


@pytest.mark.parametrize("seed", range(3))
def test_bdd100k_in_both_spellings_and_layouts(tmp_path, seed):
    rng = np.random.default_rng(seed)
    for side in ("gt", "mine"):
        videos = {name: bdd_frames(rng, name, side == "gt") for name in ("a", "b")}
        for name, frames in videos.items():
            write_json(tmp_path / side / f"{name}.json", frames)
        text = json.dumps({"frames": [*videos["a"], *videos["b"]]})
        for old, new in {"video_name": "videoName", "index": "frameIndex", "Crowd": "crowd"}.items():
            text = text.replace(old, new)
        write_json(tmp_path / "newer" / f"{side}.json", json.loads(text))
    result = ts.evaluate(tmp_path / "gt", tmp_path / "mine")
    assert "unlabelled-area" in reasons(result)
    assert_equal(result, official(trackeval.datasets.BDD100K, tmp_path / "gt", tmp_path / "mine"))
    newer = ts.evaluate(tmp_path / "newer/gt.json", tmp_path / "newer/mine.json")
    assert [row.fields for row in newer._rows] == [row.fields for row in result._rows]


@pytest.mark.parametrize("seed", range(4))
def test_tao(tmp_path, seed):
    gt, pred = write_pair(tmp_path, *tao_pair(np.random.default_rng(seed)))
    result = ts.evaluate(gt.parent, pred.parent)
    assert reasons(result) >= {"over-cap", "unverified", "unlabelled-frame", "unscored-class"}
    assert_equal(result, official(trackeval.datasets.TAO, gt.parent, pred.parent, {}))


@pytest.mark.parametrize("seed", range(4))
def test_youtube_vis(tmp_path, seed):
    gt, pred = youtube_vis_pair(np.random.default_rng(seed))
    gt = write_json(tmp_path / "gt/youtube_vis_val/labels.json", gt)
    pred = write_json(tmp_path / "runs/youtube_vis_val/mine/results.json", pred)
    folders = {"GT_FOLDER": f"{tmp_path}/gt/", "TRACKERS_FOLDER": f"{tmp_path}/runs/", "SPLIT_TO_EVAL": "val"}
    expected = official(trackeval.datasets.YouTubeVIS, gt, pred.parent, {"USE_TIME_RANGES": False}, **folders)
    assert_equal(ts.evaluate(gt, pred), expected)


def write_text(path, rows):
    path.parent.mkdir(parents=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("protocol", "dataset", "name", "classes", "reason"),
    [
        ("ht21", "HeadTrackingChallenge", "HT21-01", [2, 3, 4], "gt-hidden"),
        ("personpath22", "PersonPath22", "uid_vid_00008.mp4", [2, 3, 7, 8, 12, 13, 13], "unlabelled-area"),
    ],
)
def test_crowds(tmp_path, seed, protocol, dataset, name, classes, reason):
    rng = np.random.default_rng(seed)
    gt, pred = [], []
    for frame in range(1, 33):
        # TrackEval's HT21 fails on a frame without ground truth.
        for track in rng.permutation(20)[: rng.choice([protocol == "ht21", 2, 14, 20])]:
            label = 1 if rng.random() < 0.7 else rng.choice(classes)
            flag, visibility = rng.choice([1, 1, 1, 1, 0, -1]), rng.choice([1, 1, 0.3, 0])
            gt.append([frame, track, *grid_box(rng), flag, label, visibility])
        tracks = rng.permutation(20)[: rng.choice([0, 3, 14])]
        pred += [[frame, track, *grid_box(rng), 1, -1, -1, -1] for track in tracks]
    write_text(tmp_path / "gt" / name / "gt/gt.txt", gt)
    (tmp_path / "gt" / name / "seqinfo.ini").write_text("[Sequence]\nseqLength=32\n")
    write_text(tmp_path / "mine" / f"{name}.txt", pred)
    result = ts.evaluate(tmp_path / "gt", tmp_path / "mine")
    assert result.protocol["name"] == protocol
    assert reasons(result) >= {"distractor", reason}
    config = {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {name: 32}}
    assert_equal(
        result, official(getattr(trackeval.datasets, dataset), tmp_path / "gt", tmp_path / "mine", **config)
    )


@needs_shared
def test_real_ht21_with_a_simulated_tracker(tmp_path):
    rng, gt = np.random.default_rng(0), DATA / "ht21/gt"
    rows = np.loadtxt(gt / "HT21-01/gt/gt.txt", delimiter=",")
    rows[:, 2:6] += rng.normal(0, 2, (len(rows), 4))
    rows[:, 7] = -1
    write_text(tmp_path / "mine/HT21-01.txt", rows[rng.random(len(rows)) < 0.9].tolist())
    config = {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {"HT21-01": None}}
    expected = official(trackeval.datasets.HeadTrackingChallenge, gt, tmp_path / "mine", **config)
    assert_equal(ts.evaluate(gt, tmp_path / "mine", strict=True), expected)
