"""Poses, masks and spare columns in tables, and the tables that tools write."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sleap_io as sio

import trackscore as ts

NODES = ("left_ear", "center", "tail")
SAVERS = {
    "a.csv": lambda table: table.to_csv(),
    "a.tsv": lambda table: table.to_csv(sep=";", decimal=",", index=False),
    "a.parquet": lambda table: table.to_parquet(),
    "a.jsonl": lambda table: table.to_json(orient="records", lines=True),
}


@pytest.fixture(params=[*SAVERS, "memory"])
def reread(request, read):
    name = request.param
    return ts.Tracks.from_table if name == "memory" else lambda table: read(SAVERS[name](table), name)


def poses(axes):
    values = np.arange(4 * 3 * axes).reshape(4, 3, axes) + 0.5
    values[1, 0] = np.nan
    return values


@pytest.mark.parametrize("form", ["{0}_{1}", "{0}.{1}", "{1}_{0}", "{0} {1}"])
@pytest.mark.parametrize("axes", [2, 3])
def test_a_row_for_each_pose(reread, form, axes):
    table = pd.DataFrame({"frame": [1, 1, 2, 2], "id": ["a", "b"] * 2, "sex": ["f", "m"] * 2})
    for at, node in enumerate(NODES):
        table[[form.format(node, axis) for axis in "xyz"[:axes]]] = poses(axes)[:, at]
        table[form.format(node, "likelihood")] = 0.25 * (at + 1)
    tracks = reread(table)
    assert (tracks.nodes, list(tracks.attributes)) == (NODES, ["sex"])
    np.testing.assert_array_equal(tracks.keypoints, poses(axes))
    assert tracks.score.tolist() == [0.5, 0.625, 0.5, 0.5]


@pytest.mark.parametrize("by", ["frame", "bodypart"])
@pytest.mark.parametrize("axes", [2, 3])
def test_a_row_for_each_node(reread, by, axes):
    table = pd.DataFrame(poses(axes).reshape(12, axes), columns=list("xyz"[:axes]))
    table = table.assign(frame=np.repeat([1, 2], 6), id=np.tile(np.repeat(["a", "b"], 3), 2))
    table = table.assign(bodypart=pd.Categorical(NODES * 4, NODES), likelihood=0.5).dropna()
    tracks = reread(table.sort_values(by, kind="stable"))
    rows = np.lexsort((tracks.id, tracks.frame))
    assert tracks.nodes == NODES
    np.testing.assert_array_equal(tracks.keypoints[rows], poses(axes))


def test_nodes_that_are_unseen_or_unsure(read):
    wide = read("frame,id,a_x,a_y,a_v,b_x,b_y,b_v\n1,1,0,0,0,5,6,2\n")
    np.testing.assert_array_equal(wide.keypoints, [[[np.nan, np.nan], [5, 6]]])
    long = {"frame": [1, 1], "id": [1, 1], "node": ["a", "b"], "x": [90, 5], "y": [0, 6], "score": [0.1, 0.9]}
    assert ts.evaluate(wide, long, radius=1, min_node_score=0.5)["HOTA"] == 1


def test_a_node_twice_is_an_id_twice(read):
    with pytest.raises(ts.InputError, match="lines 2 and 4: id '1' is on two poses"):
        read("frame,id,node,x,y\n1,1,a,0,0\n1,1,b,1,1\n1,1,a,2,2\n")


def test_the_nodes_of_a_lineage_are_points(read):
    assert read("frame,id,node,x,y\n1,1,7,0,0\n2,1,8,1,1\n").points.tolist() == [[0, 0], [1, 1]]


def test_numbered_nodes_are_no_box(read):
    assert read("frame,id,x1,y1,x2,y2,x3,y3\n1,1,1,2,3,4,5,6\n").nodes == ("1", "2", "3")


def sleap_project(videos):
    skeleton, tracks, frames = sio.Skeleton(list(NODES)), [sio.Track("a"), sio.Track("b")], []
    for video in (sio.Video(name, open_backend=False) for name in videos):
        for frame in (0, 1):
            found = [
                sio.PredictedInstance.from_numpy(pose, skeleton, np.full(3, 0.5), score=0.75, track=track)
                for pose, track in zip(poses(2)[2 * frame :], tracks, strict=False)
            ]
            if frame:
                found.append(sio.Instance.from_numpy(poses(2)[3] + 50, skeleton, track=tracks[1]))
            frames.append(sio.LabeledFrame(video, frame, found))
    return sio.Labels(frames)


@pytest.mark.filterwarnings("ignore:.*flag-is-score")
@pytest.mark.parametrize("layout", ["sleap", "points", "instances", "frames"])
def test_sleap_ios_layouts(tmp_path, layout):
    labels = sleap_project(["clips/one.mp4"])
    sio.save_csv(labels, tmp_path / "a.csv", format=layout)
    result = ts.evaluate(labels, tmp_path / "a.csv", radius=0.1, allow="flag-is-score")
    assert (result["HOTA"], result["CLR_TP"]) == (1, 4)


@pytest.mark.parametrize("layout", ["points", "instances", "frames"])
def test_sleap_ios_videos(tmp_path, layout):
    sio.save_csv(sleap_project(["clips/one.mp4", "clips/two.mp4"]), tmp_path / "a.csv", format=layout)
    assert {name: len(each) for name, each in ts.read(tmp_path / "a.csv").items()} == {"one": 4, "two": 4}


SPOTS = """LABEL,ID,TRACK_ID,QUALITY,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME,RADIUS,VISIBILITY,ELLIPSE_X0
Label,Spot ID,Track ID,Quality,X,Y,Z,T,Frame,Radius,Visibility,Ellipse center x0
Label,Spot ID,Track ID,Quality,X,Y,Z,T,Frame,R,Visibility,El. x0
,,,(quality),(micron),(micron),(micron),(sec),,(micron),,(micron)
ID7,7,0,3.5,1.5,2.5,0.0,0.0,0,2.0,1,0.1
ID8,8,,3.5,9.5,9.5,{z},0.0,0,2.0,1,0.1
ID9,9,0,3.5,2.5,2.5,0.0,0.5,1,2.0,1,0.1
"""


@pytest.mark.parametrize("z", [0, 4])
def test_trackmate(read, z):
    text = SPOTS.format(z=z)
    one_header = "".join(line for line in text.splitlines(True) if line.startswith(("LABEL", "ID")))
    by_title = read(text, columns="cx=X,cy=Y")
    for tracks in (
        read(text),
        read(one_header),
        by_title,
        ts.Tracks.from_table(pd.read_csv(io.StringIO(text))),
    ):
        assert (tracks.id.tolist(), tracks.label, tracks.visibility) == ([0, -1, 0], None, None)
        assert tracks.points[1].tolist() == ([9.5, 9.5, 4] if z else [9.5, 9.5])


def test_spots_survive_conversion(write, tmp_path):
    ts.convert(write("spots.csv", SPOTS.format(z=4)), tmp_path / "out.csv")
    assert ts.read(tmp_path / "out.csv").points.tolist() == ts.read(tmp_path / "spots.csv").points.tolist()


def test_trackpy(reread, read):
    table = pd.DataFrame({"z": [3.0], "y": 2.0, "x": 1.0, "size_x": 2, "size_y": 2, "ecc": 0, "mass": 9})
    table = table.assign(frame=0, particle=5)
    for tracks in (reread(table), read(table.set_index("frame", drop=False).to_csv())):
        assert (tracks.id.tolist(), tracks.points.tolist()) == ([5], [[1, 2, 3]])


ULTRALYTICS = [
    {
        "name": "traffic light",
        "class": 9,
        "confidence": 0.5,
        "box": {"x1": 1.0, "y1": 2.0, "x2": 4.0, "y2": 8.5},
        "track_id": 3,
        "keypoints": {"x": [1.0, 2.0, 3.0], "y": [2.0, 3.0, 4.0], "visible": [0.5, 0.5, 0.5]},
        "frame": frame,
    }
    for frame in (1, 2)
]


def test_ultralytics(reread):
    frame = pl.DataFrame(ULTRALYTICS)
    for tracks in (reread(pd.DataFrame(ULTRALYTICS)), *map(ts.Tracks.from_table, (frame, frame.to_arrow()))):
        assert (tracks.id.tolist(), tracks.xyxy.tolist()) == ([3, 3], [[1, 2, 4, 8.5]] * 2)


@pytest.mark.parametrize(
    ("label", "options"),
    [
        ("traffic light", {}),
        (9, {}),
        ("traffic light", {"classes": "traffic light"}),
        ("lamp", {"pred_classes": "9=lamp"}),
        ("lamp", {"pred_classes": "traffic light=lamp"}),
    ],
)
def test_classes_by_number_or_by_name_as_the_truth_has_them(label, options):
    gt = ts.Tracks(frame=[1, 2], id=[1, 1], xyxy=[[1, 2, 4, 8.5]] * 2, label=[label] * 2)
    assert ts.evaluate(gt, ULTRALYTICS, by_class=True, **options)["HOTA"] == 1


def test_masks(reread):
    table = pd.DataFrame(
        {"frame": [1, 2], "id": 1, "rle": ["141", "06"], "image_height": 2, "image_width": 3}
    )
    assert reread(table).masks == [{"size": [2, 3], "counts": counts} for counts in (b"141", b"06")]


def test_spare_columns_become_attributes(reread, table):
    spare = {"team": ["red", "blue", "red"] * 8, "jersey": [7, 8, 9] * 8, "speed": [0.5, 1, 2] * 8}
    tracks = reread(table.assign(**spare).iloc[::-1])
    order = np.lexsort((tracks.id, tracks.frame))
    assert {name: column[order].tolist() for name, column in tracks.attributes.items()} == spare
    assert tracks.attributes["jersey"].dtype == np.int64


def test_embeddings_are_no_attributes(table):
    table = table.assign(embedding=[[1.0, 2.0]] * 24)
    for given in (table, table.to_dict("records"), pl.from_pandas(table)):
        assert not ts.Tracks.from_table(given).attributes
