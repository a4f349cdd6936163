"""What CVAT, sleap-io and spreadsheets find in the files that are written."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
import sleap_io as sio
from support.converting import convert

import trackscore as ts

BOX = [0, 0, 10, 10]


def keyframes(path):
    """Each track's frames and whether they are outside, given that each has all that CVAT's importer asks for."""
    tracks = []
    for track in ElementTree.parse(path).getroot().iter("track"):
        assert track.attrib["label"]
        for box in track:
            assert {"frame", "outside", "occluded", "xtl", "ytl", "xbr", "ybr"} <= box.attrib.keys()
            assert box.attrib["keyframe"] == "1"
        tracks.append([(int(box.attrib["frame"]), box.attrib["outside"] == "1") for box in track])
    return tracks


def test_cvat_tracks_are_outside_in_gaps_and_after_their_end(tmp_path):
    convert(ts.Tracks(frame=[1, 2, 5, 7], id=[1, 1, 1, 2], xywh=[BOX] * 4), tmp_path / "a.xml")
    # A box past the video's last frame would be refused.
    assert keyframes(tmp_path / "a.xml") == [
        [(0, False), (1, False), (2, True), (4, False), (5, True)],
        [(6, False)],
    ]


def test_cvat_gets_a_track_for_each_class_and_each_row_without_an_id(tmp_path):
    tracks = ts.Tracks(
        frame=[0, 1, 1, 1], id=[1, 1, -1, -1], label=["car", "van", "car", "car"], xywh=[BOX] * 4
    )
    assert "An id with several classes" in convert(tracks, tmp_path / "a.xml")
    assert len(keyframes(tmp_path / "a.xml")) == 4
    assert ts.read(tmp_path / "a.xml").id.tolist() == [1, 1, -1, -1]


def test_a_cvat_job_keeps_its_range_and_step(tmp_path):
    box = '<box frame="{}" xtl="0" ytl="0" xbr="9" ybr="9" outside="0" occluded="1"/>'
    meta = "<start_frame>10</start_frame><stop_frame>30</stop_frame><frame_filter>step=5</frame_filter>"
    (tmp_path / "job.xml").write_text(
        f"<annotations><meta><job><size>5</size>{meta}</job></meta>"
        f'<track id="0" label="car">{box.format(10)}{box.format(15)}</track></annotations>'
    )
    assert convert(tmp_path / "job.xml", tmp_path / "a.xml") == ""
    assert keyframes(tmp_path / "a.xml") == [[(10, False), (15, False), (20, True)]]
    everywhere = ts.Tracks(frame=range(40), id=[1] * 40, xyxy=[[0, 0, 9, 9]] * 40)
    assert ts.evaluate(tmp_path / "a.xml", everywhere)["CLR_FP"] == 3
    assert ts.read(tmp_path / "a.xml").visibility.tolist() == [0, 0]
    assert "The list of labelled frames is left out" in convert(tmp_path / "job.xml", tmp_path / "a.csv")


def test_xml_refuses_a_control_character(tmp_path):
    with pytest.raises(ts.InputError, match="XML cannot hold the control character"):
        convert(ts.Tracks(frame=[1], id=[1], label=["a\x01b"], xywh=[BOX]), tmp_path / "a.xml")
    assert list(tmp_path.iterdir()) == []


def test_sleap_io_reads_poses(tmp_path):
    nodes = np.array([[[1.1, 2], [np.nan, np.nan]], [[3, 4], [5, 6]]])
    tracks = ts.Tracks(
        frame=[0, 4],
        id=["ant", None],
        keypoints=nodes,
        nodes=["head", "tail"],
        skeleton=[("head", "tail")],
        score=[0.5, 0.1],
        node_scores=[[0.9, 0], [0.8, 0.7]],
    )
    assert (
        convert({"arena": tracks}, tmp_path / "a.slp")
        == "[not-kept] Scores are rounded to single precision (1 row)."
    )
    labels = sio.load_slp(str(tmp_path / "a.slp"), open_videos=False)
    first, second = (frame.instances[0] for frame in labels)
    assert ([frame.frame_idx for frame in labels], labels.video.filename) == ([0, 4], "arena.mp4")
    assert (first.track.name, second.track, first.score) == ("ant", None, 0.5)
    assert labels.skeleton.edge_names == [("head", "tail")]
    assert second.points["score"].tolist() == [0.8, 0.7]
    np.testing.assert_array_equal([first.numpy(), second.numpy()], nodes)


def test_sleap_io_reads_masks(tmp_path):
    images = np.random.default_rng(0).random((3, 5, 7)) < np.array([0.5, 0, 2])[:, None, None]
    convert(ts.Tracks(frame=[0, 0, 0], id=[1, 2, 3], masks=images), tmp_path / "a.slp")
    masks = sio.load_slp(str(tmp_path / "a.slp"), open_videos=False).masks
    np.testing.assert_array_equal([mask.data for mask in masks], images)


def test_negative_frames_are_kept_or_named(tmp_path):
    video, skeleton = sio.Video("a.mp4", open_backend=False), sio.Skeleton(["a", "b"])
    animal = sio.Instance.from_numpy(np.array([[0.0, 0], [9, 9]]), skeleton, sio.Track("t"))
    labels = sio.Labels([sio.LabeledFrame(video, 2, [animal]), sio.LabeledFrame(video, 5, is_negative=True)])
    convert(labels, tmp_path / "a.slp", frame_offset=1)
    again = sio.load_slp(str(tmp_path / "a.slp"), open_videos=False)
    assert sorted((frame.frame_idx, frame.is_negative) for frame in again) == [(3, False), (6, True)]
    assert "labelled as empty are left out (1 frame)" in convert(labels, tmp_path / "a.csv")


@pytest.mark.parametrize("suffix", ["csv", "txt"])
def test_no_cell_is_a_formula(tmp_path, suffix):
    tracks = ts.Tracks(
        frame=[1], id=["@a"], label=["=1+1"], xywh=[[-1.5, 0, 4, 4]], attributes={"+b": ["-c"]}
    )
    convert({"=cmd": tracks}, tmp_path / f"a.{suffix}")
    cells = [cell for row in csv.reader((tmp_path / f"a.{suffix}").read_text().splitlines()) for cell in row]
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} <= {"-1.5", "-1"}
    assert "'=1+1" in cells
