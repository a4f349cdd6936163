"""Reading SLEAP projects."""

import shutil
import sys

import imageio.v3 as imageio
import numpy as np
import pytest
import sleap_io as sio
from support.sleap_projects import BODY, NODES, pose, project, saved, scene, skeleton, video

import trackscore as ts


@pytest.fixture(params=["objects", "file"])
def given(request, tmp_path):
    """Objects and files are read by different code."""
    return lambda labels: labels if request.param == "objects" else saved(labels, tmp_path / "labels.slp")


def test_invisible_nodes_and_the_skeleton(given):
    labels = project()
    labels[0].instances[0].points["visible"][1] = False
    tracks = ts.read(given(labels))
    assert (tracks.nodes, tracks._rows.geometry.skeleton.edges) == (NODES, ((0, 1), (0, 2), (0, 3)))
    np.testing.assert_array_equal(tracks.keypoints[0], [BODY[0], [np.nan] * 2, *BODY[2:]])


def test_several_skeletons_unite_by_name(given):
    labels, other = project(frames=[0]), skeleton(("nose", "head"))
    labels[0].instances.append(pose([[1.0, 2], [3, 4]], other, None))
    labels.skeletons.append(other)
    tracks = ts.read(given(labels))
    assert tracks.nodes == (*NODES, "nose")
    np.testing.assert_array_equal(tracks.keypoints[2], [[3, 4], *[[np.nan] * 2] * 3, [1, 2]])


def test_superseded_predictions_are_counted_on_either_side(given):
    labels = scene("same-track", "from-predicted")[0]
    stale = sum(len(frame.predicted_instances) for frame in labels)
    result = ts.evaluate(given(labels), given(labels))
    assert result["HOTA"] == 1
    assert result.set_aside == {"superseded": stale, "gt-superseded": stale}


def test_tracks_of_one_name_are_one_animal_unless_they_meet(given):
    labels = project(names=("fly", "fly"), frames=[7, 8])
    with pytest.raises(ts.InputError, match="video clip, frame 7: two tracks are named 'fly'"):
        ts.read(given(labels))
    del labels[0].instances[0], labels[1].instances[1]
    assert ts.read(given(labels)).id.tolist() == ["fly", "fly"]


def test_unnamed_tracks_stay_apart(given):
    assert ts.read(given(project(names=("", ""), frames=[0]))).id.tolist() == ["unnamed-1", "unnamed-2"]


def test_a_track_twice_in_a_frame(given):
    labels = project()
    labels[3].instances[1].track = labels.tracks[0]
    with pytest.raises(ts.InputError, match="video clip, frame 3: the track 'female' has two instances"):
        ts.read(given(labels))
    assert len(ts.read(given(labels), duplicates="keep-best")) == 11


def test_an_empty_prediction_is_all_misses(given):
    assert ts.evaluate(project(), given(project(frames=[])))["CLR_FN"] == 12


def test_labels_as_several_trackers():
    gt, good, bad = (
        project(["a.mp4", "b.mp4"]),
        project(["a.mp4", "b.mp4"]),
        project(["a.mp4", "b.mp4"], shift=1),
    )
    assert ts.evaluate(gt, [good, bad]).select(tracker="tracker-1")["HOTA"] == 1
    assert ts.Scorer(gt)({"good": good, "bad": bad}).select(tracker="bad")["LocA"] < 1
    assert ts.evaluate(gt, {"a": project(), "b": project()})["HOTA"] == 1
    assert "bad" in ts.compare(gt, {"good": good, "bad": bad}).to_json()
    assert "female" in ts.explain(gt, bad).to_json()


def test_folders_and_zips(tmp_path):
    saved(project(["a.mp4", "b.mp4"]), tmp_path / "out" / "first.slp")
    saved(project(["c.mp4"]), tmp_path / "out" / "c.mp4.predictions.slp")
    gt = project(["a.mp4", "b.mp4", "c.mp4"])
    for pred in (tmp_path / "out", shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "out")):
        assert ts.evaluate(gt, pred)["HOTA"] == 1
    saved(project(["c.mp4"]), tmp_path / "out" / "again.slp")
    with pytest.raises(ts.InputError, match=r"again\.slp.* are of the video c"):
        ts.evaluate(gt, tmp_path / "out")


def test_a_package_is_named_after_its_source_videos(tmp_path):
    labels = project(["a.mp4", "b.mp4"], frames=[2])
    for each in labels.videos:
        folder = tmp_path / each.filename[0]
        folder.mkdir()
        images = [folder / f"{at}.png" for at in range(3)]
        for image in images:
            imageio.imwrite(image, np.zeros((4, 4), np.uint8))
        each.replace_filename(list(map(str, images)))
    sio.save_slp(labels, str(tmp_path / "labels.pkg.slp"), embed=True, verbose=False)
    read = ts.read(tmp_path / "labels.pkg.slp")
    assert {name: tracks.frame.tolist() for name, tracks in read.items()} == {"a": [2, 2], "b": [2, 2]}


def masked(mask, with_poses):
    labels = project(frames=[0], names=["fly"])
    labels.videos[0].backend_metadata["shape"] = (1, 20, 30, 1)
    mask.instance, mask.track = (labels[0].instances[0], None) if with_poses else (None, labels.tracks[0])
    labels[0].masks.append(mask)
    labels[0].instances = labels[0].instances[:with_poses]
    return labels


@pytest.mark.parametrize("with_poses", [False, True])
def test_masks_are_put_on_the_image(given, with_poses):
    whole = np.zeros((20, 30), dtype=bool)
    whole[4:10, 6:22] = True
    crop = sio.PredictedSegmentationMask.from_numpy(np.ones((3, 6), bool), stride=2, offset=(6, 4), score=0.5)
    gt, pred = masked(sio.UserSegmentationMask.from_numpy(whole), with_poses), given(masked(crop, with_poses))
    assert ts.evaluate(gt, pred, similarity="mask-iou")["MOTP"] == 0.75
    assert ts.evaluate(gt, pred)["MOTP"] == (1 if with_poses else 0.75)


def test_one_path_for_two_videos():
    labels = project()
    labels.labeled_frames.append(sio.LabeledFrame(video("clip.mp4"), 9, labels[0].instances))
    with pytest.raises(ts.InputError, match="two videos have the path clip"):
        ts.read(labels)


def test_a_damaged_file(tmp_path):
    path = saved(project(), tmp_path / "cut.slp")
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(ts.InputError, match=r"cut\.slp: this cannot be read as a SLEAP project"):
        ts.read(path)


def test_without_the_extra(tmp_path, monkeypatch):
    path = saved(project(), tmp_path / "labels.slp")
    monkeypatch.setitem(sys.modules, "sleap_io", None)
    with pytest.raises(ts.InputError, match=r'trackscore\[poses\], run: pip install "sleap-io'):
        ts.read(path)
