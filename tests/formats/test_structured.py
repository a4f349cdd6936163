"""JSON, Parquet, CVAT's XML and Ultralytics' label folders."""

import json

import polars as pl
import pytest

import trackscore as ts

CVAT = """<?xml version="1.0" encoding="utf-8"?>
<annotations><meta><task><size>3</size></task></meta>
<track id="0" label="car">
<box frame="0" xtl="1" ytl="2" xbr="11" ybr="22" outside="0"><attribute name="visibility">0.5</attribute></box>
<box frame="1" xtl="1" ytl="2" xbr="11" ybr="22" outside="1"/>
</track></annotations>"""


@pytest.mark.parametrize("options", [{"lines": True}, {}, {"indent": 2}])
@pytest.mark.parametrize("name", ["pred.jsonl", "pred.json", "pred"])
def test_json(options, name, table, read, is_clean):
    assert is_clean(read(table.to_json(orient="records", **options), name))


def test_json_keys_may_be_absent_or_nested(read):
    box = {"x1": 0, "y1": 0, "x2": 4, "y2": 8}
    records = [{"frame": 1, "box": box}, {"frame": 2, "box": box, "track_id": "a"}, {"frame": 3, "box": box}]
    tracks = read("\n".join(map(json.dumps, records)), "pred.jsonl")
    assert (tracks.id.tolist(), tracks.xywh[0].tolist()) == ([-1, "a", -1], [0, 0, 4, 8])


def test_json_longer_than_the_parsers_window(read):
    lines = (json.dumps({"frame": f, "id": 1, "bbox": [0, 0, 4, 8], "mask": "x" * 9999}) for f in range(99))
    assert read("\n".join(lines), "pred.jsonl").frame.tolist() == list(range(99))


def test_json_that_is_cut_off(table, read):
    with pytest.raises(ts.InputError, match="line 24: expected a JSON object"):
        read(table.to_json(orient="records", lines=True)[:-9], "pred.jsonl")
    with pytest.raises(ts.InputError, match="never closed"):
        read(table.to_json(orient="records")[:-1], "pred.json")


def test_parquet(table, tmp_path, is_clean):
    path, box = tmp_path / "pred.parquet", ["left", "top", "width", "height"]
    frame = pl.from_pandas(table)
    for save in (
        table.to_parquet,
        table.set_index(["frame", "id"]).to_parquet,
        table.astype({"id": "category", "left": "float32"}).to_parquet,
        frame.select("frame", "id", "score", bbox=pl.concat_list(box)).write_parquet,
        frame.select("frame", "id", "score", box=pl.struct(box)).write_parquet,
    ):
        save(path)
        assert is_clean(ts.read(path))


def test_parquet_that_is_cut_off(table, read):
    with pytest.raises(ts.InputError, match="not a whole Parquet file"):
        read(table.to_parquet()[:-20], "pred.parquet")


def test_cvat_keeps_its_frame_numbers_and_drops_outside_boxes(read):
    tracks = read(CVAT, "a.xml")
    assert (tracks.frame.tolist(), tracks.xywh.tolist()) == ([0], [[1, 2, 10, 20]])
    assert (tracks.label.tolist(), tracks.visibility.tolist()) == (["car"], [0.5])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('xtl="1"', 'xtl="a"', "line 4: a box must be numeric"),
        ('xtl="1"', "", "line 4: the box or its track has no xtl"),
        ('xtl="1"', 'xtl="1" rotation="30"', "line 4: the box is rotated"),
        ("track", "image", "CVAT for video"),
        ("annotations", "annotation", "the root is"),
        ("</annotations>", "", "line 6: this is not well-formed"),
    ],
)
def test_cvat_refusals(old, new, cause, read):
    with pytest.raises(ts.InputError, match=cause):
        read(CVAT.replace(old, new), "a.xml")


@pytest.mark.parametrize("score", ["", " 0.75"])
def test_labels(score, write, tmp_path):
    write("track/labels/cam1_1.txt", "")
    write("track/labels/cam1_2.txt", f"0 0.5 0.5 0.25 0.5{score}\n")
    write("track/labels/cam1_10.txt", f"0 0.5 0.5 0.25 0.5{score} 1\n2 0.25 0.5 0.5 0.5{score} 7\n")
    tracks = ts.read(tmp_path / "track", image_size="200x100")
    assert (tracks.frame.tolist(), tracks.id.tolist()) == ([2, 10, 10], [-1, 1, 7])
    assert (tracks.xywh[0].tolist(), tracks.label.tolist()) == ([75, 25, 50, 50], [0, 0, 2])
    assert tracks.score.tolist() == [0.75] * 3 if score else tracks.score is None
    with pytest.raises(ts.InputError, match="--image-size"):
        ts.read(tmp_path / "track")


def test_labels_of_several_videos(write, tmp_path):
    for name in ("a.b_1", "MOT17-02_1", "MOT17-02_2"):
        write(f"labels/{name}.txt", "0 0.5 0.5 0.25 0.5 1\n")
    found = ts.read(tmp_path, image_size="200x100")
    assert {name: len(tracks) for name, tracks in found.items()} == {"MOT17-02": 2, "a.b": 1}
