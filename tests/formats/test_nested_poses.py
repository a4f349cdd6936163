"""Tables that nest a pose in a cell, or points in objects."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import trackscore as ts

POSES = np.array([[[11, 22], [15, 30], [19, 41]], [[12, 23], [16, 31], [20, 42]]], dtype=float)
TRUTH = ts.Tracks(frame=[1, 2], id=[1, 1], keypoints=POSES)
BOX = {"x1": 0, "y1": 20, "x2": 90, "y2": 60}
FORMS = {
    "ultralytics": lambda pose: {"x": pose[:, 0].tolist(), "y": pose[:, 1].tolist(), "visible": [0.9] * 3},
    "pairs": lambda pose: pose.tolist(),
    "coco": lambda pose: np.column_stack([pose, [2, 1, 2]]).ravel().tolist(),
    "objects": lambda pose: [{"x": x, "y": y, "score": 0.5} for x, y in pose.tolist()],
}


@pytest.fixture(params=["json", "csv", "parquet", "pandas", "polars", "records"])
def saved(request, write, tmp_path):
    def parquet(records):
        pl.DataFrame(records).write_parquet(tmp_path / "a.parquet")
        return tmp_path / "a.parquet"

    return {
        "json": lambda records: write("a.json", json.dumps(records)),
        "csv": lambda records: write("a.csv", pd.DataFrame(records).to_csv(index=False)),
        "parquet": parquet,
        "pandas": pd.DataFrame,
        "polars": pl.DataFrame,
        "records": list,
    }[request.param]


def records(cells, **more):
    return [{"frame": at + 1, "track_id": 1, **more, "keypoints": cell} for at, cell in enumerate(cells)]


@pytest.mark.parametrize("form", FORMS)
def test_keypoints_alone_or_beside_boxes(saved, form):
    cells = list(map(FORMS[form], POSES))
    assert ts.read(saved(records(cells))).keypoints.tolist() == POSES.tolist()
    both = saved(records(cells, box=BOX))
    assert ts.evaluate(TRUTH, both)["LocA"] == 1
    assert ts.evaluate(ts.Tracks(frame=[1, 2], id=[1, 1], xyxy=[[0, 20, 90, 60]] * 2), both)["LocA"] == 1


def test_a_row_without_a_pose(saved):
    assert ts.read(saved(records([None, POSES[1].tolist()]))).frame.tolist() == [2]


@pytest.mark.parametrize("second", [[[1.0, 2.0]], [[1.0, 2.0, 30.0]] * 3])
def test_poses_of_another_form_are_refused_unless_boxes_will_do(saved, second):
    cells = [POSES[0].tolist(), second]
    with pytest.raises(ts.InputError, match="keypoints must give"):
        ts.read(saved(records(cells)))
    assert len(ts.read(saved(records(cells, box=BOX)))) == 2
    with pytest.raises(ts.InputError, match="keypoints must give"):
        ts.evaluate(TRUTH, saved(records(cells, box=BOX)), similarity="oks")


@pytest.mark.parametrize("make", [list, pl.DataFrame])
def test_several_points_keep_their_names(make):
    first, second = {"x": 1, "y": 2}, {"x": 4, "y": 5}

    def read(**fields):
        return ts.read(make([{"frame": 1, "id": 1, **fields}]))

    assert read(nose=first, tail=second).keypoints.tolist() == [[[1, 2], [4, 5]]]
    assert read(velocity=first, position=second).points.tolist() == [[4, 5]]
    assert read(center=first, box=second | {"w": 6, "h": 7}).xywh.tolist() == [[4, 5, 6, 7]]


def test_keypoints_by_name():
    tracks = ts.read(records([{"nose": {"x": 1, "y": 2}, "tail": {"x": 4, "y": 5}}]))
    assert (list(tracks.nodes), tracks.keypoints.tolist()) == (["nose", "tail"], [[[1, 2], [4, 5]]])
