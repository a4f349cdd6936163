import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support.command import trackscore
from support.oracle import box_iou
from support.scenes import walking_scene
from support.shared import DATA, EXAMPLES, needs_shared
from support.small import tracks

import trackscore as ts

COURT = "240,300,1040,300,1240,680,40,680"


def found(*rows, **columns):
    """Each row is a frame and a left edge."""
    return tracks(*((frame, -1, left) for frame, left in rows), **columns)


def plainly(detections, method):
    """The same tracker, written the slow and obvious way."""
    seen, ids = {}, []
    for frame in np.unique(detections.frame):
        boxes = detections.xywh[detections.frame == frame]
        active = [track for track, rows in seen.items() if frame - rows[-1][0] - 1 < 3]
        expected = []
        for rows in map(seen.get, active):
            (at, box), shift = rows[-1], np.zeros(2)
            if method == "motion" and len(rows) > 1:
                before, old = rows[-2]
                shift = (box[:2] + box[2:] / 2 - old[:2] - old[2:] / 2) / (at - before) * (frame - at)
            expected.append([*(box[:2] + shift), *box[2:]])
        iou = box_iou(np.reshape(expected, (-1, 4)), boxes)
        chosen = {
            column: active[row]
            for row, column in zip(*linear_sum_assignment(-iou), strict=True)
            if iou[row, column] >= 0.3
        }
        for column, box in enumerate(boxes):
            ids.append(chosen.get(column, len(seen) + 1))
            seen.setdefault(ids[-1], []).append((frame, box))
    return ids


@pytest.mark.parametrize("method", ["last-box", "motion"])
@pytest.mark.parametrize("seed", range(4))
def test_it_equals_a_plain_implementation(method, seed):
    rows = walking_scene(seed, frames=60).pred
    rows = rows[np.random.default_rng(seed).random(len(rows)) < 0.7]
    detections = ts.Tracks(frame=rows[:, 0], xywh=rows[:, 2:6])
    assert ts.track(detections, method).id.tolist() == plainly(detections, method)


@needs_shared
@pytest.mark.parametrize("method", ["last-box", "motion"])
def test_it_equals_a_plain_implementation_on_real_detections(method):
    path = DATA / "mot15" / "det-sort-frcnn" / "PETS09-S2L1" / "det" / "det.txt"
    assert ts.track(path, method).id.tolist() == plainly(ts.read(path), method)


@pytest.mark.parametrize(
    ("back", "options", "ids"), [(4, {}, [1, 1]), (5, {}, [1, 2]), (5, {"max_misses": 4}, [1, 1])]
)
def test_a_track_ends_after_three_misses_even_in_empty_frames(back, options, ids):
    assert ts.track(found((1, 0), (back, 0)), **options).id.tolist() == ids


def test_motion_bridges_a_gap_that_last_box_cannot():
    running = found((1, 0), (2, 5), (5, 20), (6, 25))
    assert [ts.track(running, method).id.tolist() for method in ("last-box", "motion")] == [
        [1, 1, 2, 2],
        [1, 1, 1, 1],
    ]


def test_the_iou_threshold():
    assert [ts.track(found((1, 0), (2, 5)), iou_threshold=each).id.max() for each in (1 / 3, 0.34)] == [1, 2]


def test_filters_apply_before_tracking_and_boxes_pass_unchanged():
    detections = found((1, 0.1), (2, 0.2), (2, 50), (3, 0.3), (4, 0.4), score=[0.9, 0.5, 0.9, 0.4, 0.9])
    tracked = ts.track(detections, min_score=0.5, region="0,0,20,20", frames="2-4")
    assert tracked.to_mot() == "2,1,0.2,0,10,10,0.5,-1,-1,-1\n4,1,0.4,0,10,10,0.9,-1,-1,-1\n"


def test_ids_in_a_detections_file_are_ignored(tmp_path):
    (tmp_path / "det.txt").write_text("1,0,0,0,9,9,0.9\n1,0,50,0,9,9,0.9\n")
    assert ts.track(tmp_path / "det.txt").id.tolist() == [1, 2]


@pytest.mark.parametrize("method", ["last-box", "motion"])
def test_the_command_gives_the_example_files(method):
    clip = EXAMPLES / "basketball"
    out = trackscore(
        "track", clip / "detections.txt", "--method", method, "--region", COURT, "--min-score", "0.4"
    ).out
    assert out == (clip / f"{method}.txt").read_text()


def test_a_folder_gives_a_folder_and_never_replaces_its_input(tmp_path):
    for name in "ab":
        found((1, 0)).to_mot(tmp_path / "in" / f"{name}.txt")
    assert trackscore("track", tmp_path / "in", "-o", tmp_path / "out").status == 0
    assert {name: each.id.tolist() for name, each in ts.read(tmp_path / "out").items()} == {
        "a": [1],
        "b": [1],
    }
    assert "one of the inputs" in trackscore("track", tmp_path / "in", "-o", tmp_path / "in").err
    assert "name a folder" in trackscore("track", tmp_path / "in").err


@pytest.mark.parametrize(
    "options",
    [
        {"method": "sort"},
        {"max_misses": 0},
        {"iou_threshold": 30},
        {"frames": "labelled"},
        {"min_score": 0.5},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ts.InputError, match="--" + next(iter(options)).replace("_", "-")):
        ts.track(found((1, 0)), **options)
