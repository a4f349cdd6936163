"""Tables of points and of 3D boxes, and the box tables that must not pass for them."""

import pandas as pd
import pytest

import trackscore as ts

POINTS = pd.DataFrame(
    {"frame": [1, 1, 2], "id": [1, 2, 1], "x": [1.5, 9, 2], "y": [3.0, 8, 4], "z": [5.0, 6, 7]}
)
SAVERS = {
    "a.csv": lambda table: table.to_csv(),
    "bare.txt": lambda table: table.to_csv(header=False, index=False, sep=" "),
    "numbered.csv": lambda table: pd.DataFrame(table.to_numpy()).to_csv(index=False),
    "a.parquet": lambda table: table.to_parquet(),
    "a.jsonl": lambda table: table.to_json(orient="records", lines=True),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("width", [4, 5])
def test_points(read, name, width):
    table = POINTS.iloc[:, :width]
    for tracks in (read(SAVERS[name](table), name), ts.Tracks.from_table(table)):
        assert (tracks.id.tolist(), tracks.points.tolist()) == (
            [1, 2, 1],
            table.iloc[:, 2:].to_numpy().tolist(),
        )


def test_cameras_and_absent_animals(read):
    sequences = read("camera,frame,id,x,y,speed\ntop,1,a,1,2,0\ntop,2,a,,,0\nside,1,a,3,4,0\n")
    assert {name: each.points.tolist() for name, each in sequences.items()} == {
        "side": [[3, 4]],
        "top": [[1, 2]],
    }


@pytest.mark.parametrize("names", ["x,y,breite,hoehe", "cx,cy,dx,dy", "x,y,z,height", "y,x,a,b"])
@pytest.mark.parametrize("options", [{}, {"radius": 5}])
def test_boxes_without_a_known_size_are_not_points(write, names, options):
    path = write("a.csv", f"frame,id,{names}\n1,1,10,20,30,40\n")
    with pytest.raises(ts.InputError, match=r"--gt-columns .*width=NAME.*--gt-columns cx=NAME,cy=NAME"):
        ts.evaluate(path, path, **options)


def test_points_among_unknown_columns_can_be_named(read):
    assert read("frame,id,x,y,ecc,size\n1,1,10,20,30,40\n", columns="cx=x,cy=y").points.tolist() == [[10, 20]]
    assert read("t,who,u,v\n1,1,10,20\n", columns="frame=t,id=who,x=u,y=v").points.tolist() == [[10, 20]]


@pytest.mark.parametrize("width", [4, 5])
def test_cut_off_boxes_are_loud(table, text, write, width):
    cut = write("cut.txt", table.iloc[:, :width].to_csv(header=False, index=False))
    with pytest.raises(ts.InputError, match=r"needs boxes on both sides.* holds points"):
        ts.evaluate(write("gt.txt", text), cut)
    with pytest.raises(ts.InputError, match="needs --radius"):
        ts.evaluate(cut, cut)


@pytest.mark.parametrize("text", ["1,1,10.5,20,0.9\n1,2,30,40,0.8\n", "0,1,1,10.5,20\n1,1,2,30,40\n"])
def test_five_columns_that_may_hold_a_score_or_an_index(read, text):
    with pytest.raises(ts.InputError, match="frame,id,x,y,score"):
        read(text)


@pytest.mark.parametrize("names", ["x,y,z,length,width,height,yaw", "cx,cy,cz,l,w,h,heading"])
def test_3d_boxes(read, names):
    assert read(f"frame,id,{names}\n1,1,1,2,3,4,5,6,0.5\n").boxes3d.tolist() == [[1, 2, 3, 4, 5, 6, 0.5]]


def test_3d_boxes_without_a_yaw_are_not_flat_boxes(read):
    with pytest.raises(ts.InputError, match="--columns yaw=NAME"):
        read("frame,id,x,y,z,length,width,height,theta\n1,1,1,2,3,4,5,6,0.5\n")


def test_a_depth_beside_a_box_leaves_it_a_box(read):
    assert read("frame,id,x,y,w,h,z\n1,1,1,2,3,4,5\n").xywh.tolist() == [[1, 2, 3, 4]]


def test_only_boxes_become_mot_text():
    with pytest.raises(ts.InputError, match="MOTChallenge text holds only boxes"):
        ts.Tracks.from_table(POINTS).to_mot()
