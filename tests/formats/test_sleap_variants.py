"""What a SLEAP project says about its videos and frames, and SLEAP's other files."""

import h5py
import numpy as np
import pytest
import sleap_io as sio
from support.sleap_projects import project, saved, scene

import trackscore as ts
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.sleap.reader import read_project


def scored_scene(*faults):
    gt, pred = scene(*faults)
    random = np.random.default_rng(0)
    for instance in (*gt.instances, *pred.instances):
        if hasattr(instance, "score"):
            instance.points["score"] = random.random(4)
    return gt, pred


def package(folder):
    """A project of a package's second and third videos, which keep the numbers 1 and 2."""
    videos = []
    for name in "abc":
        with h5py.File(folder / f"{name}.h5", "w") as file:
            file["box"] = np.zeros((6, 8, 8, 1), np.uint8)
        videos.append(sio.load_video(str(folder / f"{name}.h5")))
    labels = project(list("abc"))
    labels.replace_videos(list(labels.videos), videos)
    labels.save(str(folder / "all.pkg.slp"), embed="user", verbose=False)
    labels = sio.load_slp(str(folder / "all.pkg.slp"))
    frames = [frame for frame in labels if labels.videos.index(frame.video) > 0][2:]
    frames[-1].instances, frames[-1].is_negative = [], True
    part = sio.Labels(frames, videos=labels.videos[1:])
    part.save(str(folder / "part.slp"), restore_original_videos=False, verbose=False)
    with h5py.File(folder / "part.slp") as file:
        assert set(file["frames"]["video"]) == {1, 2}
    return folder / "part.slp"


@pytest.mark.parametrize("kind", ["labels", "predictions", "package"])
def test_the_private_store_gives_what_the_public_objects_do(kind, tmp_path):
    gt, pred = scored_scene("videos", "missing-nodes", "same-track", "from-predicted", "untracked")
    gt.append(sio.LabeledFrame(gt.videos[1], 99, is_negative=True))
    path = (
        package(tmp_path)
        if kind == "package"
        else saved(gt if kind == "labels" else pred, tmp_path / "a.slp")
    )
    lazy = sio.load_slp(str(path), lazy=True, open_videos=False)
    assert lazy._lazy_store is not None
    fast, public = (read_project(labels, ReadOptions(), "") for labels in (lazy, sio.load_slp(str(path))))
    assert fast.keys() == public.keys()
    for one, other in zip(fast.values(), public.values(), strict=True):
        assert one.digest() == other.digest()
        np.testing.assert_equal(
            *(
                (rows.score, rows.geometry.node_scores, dict(rows.origin.facts), rows.origin.skipped)
                for rows in (one, other)
            )
        )
    assert any(rows.origin.facts for rows in fast.values()) == (kind != "predictions")


@pytest.mark.parametrize("as_file", [True, False])
def test_predictions_in_negative_frames_are_false_even_in_a_video_without_animals(as_file, tmp_path):
    gt = project(["a.mp4"], frames=range(3), idle=["b.mp4"])
    for video in gt.videos:
        gt.append(sio.LabeledFrame(video, 4, is_negative=True))
    gt.append(sio.LabeledFrame(gt.videos[0], 5))
    result = ts.evaluate(saved(gt, tmp_path / "gt.slp") if as_file else gt, project(["a.mp4", "b.mp4"]))
    assert (result["CLR_TP"], result["CLR_FP"]) == (6, 4)


def cropped(corners, tmp_path, name):
    """The project, as if tracked on each of these crops of its video."""
    frames = []
    for left, top in corners:
        labels = project(shift=np.array([-left, -top]))
        crop = {"crop": [left, top, left + 300, top + 300], "source_shape": [6, 500, 600, 1]}
        labels.video.backend_metadata = {"shape": [6, 300, 300, 1], **crop}
        frames += labels.labeled_frames
    return saved(sio.Labels(frames), tmp_path / name)


def test_poses_on_a_crop_are_put_in_the_whole_image(tmp_path):
    pred = cropped([(100, 40)], tmp_path, "pred.slp")
    for gt in (project(), cropped([(7, 90)], tmp_path, "gt.slp")):
        assert ts.evaluate(gt, pred, radius=1)["HOTA"] == 1


def test_several_crops_of_one_video_are_sequences_of_their_own(tmp_path):
    path = cropped([(0, 0), (300, 0)], tmp_path, "tiles.slp")
    assert list(ts.read(path)) == ["clip-crop-0-0-300-300", "clip-crop-300-0-600-300"]


def test_masks_on_a_crop_are_put_in_the_whole_image():
    def masked(left, **metadata):
        pixels = np.zeros(metadata["shape"][1:3], bool)
        pixels[2:5, left : left + 3] = True
        video = sio.Video("a.mp4", backend_metadata=metadata, open_backend=False)
        mask = sio.UserSegmentationMask.from_numpy(pixels, track=sio.Track("a"))
        return sio.Labels([sio.LabeledFrame(video, 0, masks=[mask])])

    pred = masked(1, shape=[1, 8, 8, 1], crop=[10, 0, 18, 8], source_shape=[1, 9, 20, 1])
    assert ts.evaluate(masked(11, shape=[1, 9, 20, 1]), pred)["HOTA"] == 1


@pytest.mark.parametrize(
    "order", [{}, {"preset": "standard"}, {"frame_dim": 1, "track_dim": 3, "node_dim": 0, "xy_dim": 2}]
)
def test_an_analysis_file_scores_as_its_project(order, tmp_path):
    gt, pred = scored_scene("missing-nodes", "lacking-frames")
    sio.save_analysis_h5(pred, str(tmp_path / "a.h5"), **order)
    for options in ({}, {"min_node_score": 0.5, "similarity": "oks", "sigma": 0.2}):
        wanted, got = (ts.evaluate(gt, each, **options) for each in (pred, tmp_path / "a.h5"))
        assert got["HOTA"] == pytest.approx(wanted["HOTA"])


@pytest.mark.parametrize("transposed", [True, False])
def test_analysis_files_without_stated_axes_or_videos(transposed, tmp_path):
    poses = project().numpy().transpose(0, 2, 3, 1)
    for number, video in enumerate(("mon", "tue")):
        with h5py.File(tmp_path / f"labels.v001.00{number}_{video}.analysis.h5", "w") as file:
            file.update(tracks=poses.T if transposed else poses, track_names=["f", "m"])
            file["node_names"] = project().skeleton.node_names
    assert ts.evaluate(project(["x/mon.mp4", "x/tue.mp4"]), tmp_path, similarity="oks")["HOTA"] == 1


def test_an_analysis_file_beside_its_project_is_passed_over(tmp_path):
    saved(project(), tmp_path / "a.slp")
    sio.save_analysis_h5(project(shift=99), str(tmp_path / "a.000_clip.analysis.h5"))
    assert ts.evaluate(project(), tmp_path)["HOTA"] == 1


def test_masks_of_renumbered_videos_are_refused_with_a_way_that_works(tmp_path):
    labels = sio.load_slp(str(package(tmp_path)))
    labels[0].masks.append(sio.UserSegmentationMask.from_numpy(np.ones((8, 8), bool)))
    labels.save(path := str(tmp_path / "masks.slp"), restore_original_videos=False, verbose=False)
    with pytest.raises(ts.InputError, match=r"give sleap_io\.load_slp"):
        ts.read(path)
    assert [len(tracks) for tracks in ts.read(sio.load_slp(path)).values()] == [8, 10]


@pytest.mark.parametrize("name", ["a.nwb", "a.h5"])
def test_nwb_is_named(name, tmp_path):
    with h5py.File(tmp_path / name, "w") as file:
        file["session_start_time"] = "2020-01-01"
    with pytest.raises(ts.InputError, match=r"an NWB file.*numpy.save"):
        ts.read(tmp_path / name)
