"""Ultralytics' label folders, from every kind of model."""

from functools import partial

import numpy as np
import pytest
from support.frame_files import IMAGE, SIZE, centred, mot_text, nodes, outline, pose, save_txt, scene, truth

import trackscore as ts

SHAPES = {
    "box": centred,
    **{f"pose-{count}x{numbers}": pose(count, numbers) for count in (2, 3, 4, 17, 21) for numbers in (2, 3)},
    "polygon": outline,
    **{f"polygon-{more + 4}": partial(outline, more=more) for more in (0, 1, 15)},
}


@pytest.mark.parametrize("untracked", [(), (1, 5), range(2, 11)])
@pytest.mark.parametrize("conf", [False, True])
@pytest.mark.parametrize("tracks", [(1,), (1, 2, 7)])
@pytest.mark.parametrize("shape", SHAPES)
def test_boxes_ids_and_scores(shape, tracks, conf, untracked, tmp_path):
    rows = scene(tracks=tracks)
    found = ts.read(save_txt(tmp_path, rows, SHAPES[shape], conf, untracked), **IMAGE)
    assert found.id.tolist() == [-1 if row[0] in untracked else row[1] for row in rows]
    assert found.xywh == pytest.approx(np.array(rows)[:, 2:], abs=0.01)
    assert set(found.score) == {0.75} if conf else found.score is None


@pytest.mark.parametrize("shape", ["box", "pose-17x3", "pose-4x2", "polygon"])
@pytest.mark.parametrize("conf", [False, True])
def test_predict_writes_detections(shape, conf, tmp_path):
    folder = save_txt(tmp_path, scene(), SHAPES[shape], conf, untracked=range(99))
    assert set(ts.read(folder, **IMAGE).id) == {-1}


@pytest.mark.parametrize("numbers", [2, 3])
def test_poses_against_poses(numbers, tmp_path):
    rows = scene()
    gt = truth(rows, keypoints=[nodes(row, 17) for row in rows])
    labels = save_txt(tmp_path, rows, pose(17, numbers), conf=True)
    assert ts.evaluate(gt, labels, radius=0.01, **IMAGE)["MOTA"] == 1
    assert ts.evaluate(labels, gt, radius=0.01, **IMAGE)["MOTA"] == 1
    assert ts.evaluate(labels, labels, similarity="oks", **IMAGE)["MOTA"] == 1
    assert ts.evaluate(truth(rows), labels, **IMAGE)["MOTA"] == 1
    with pytest.raises(ts.InputError, match="--image-size"):
        ts.evaluate(labels, labels, similarity="oks")


def test_polygons_against_masks(tmp_path):
    rows = scene(frames=3)
    masks = np.zeros((len(rows), *SIZE[::-1]), bool)
    for mask, (_, _, left, top, width, height) in zip(masks, rows, strict=True):
        mask[top : top + height, left : left + width] = True
    result = ts.evaluate(truth(rows, masks=masks), save_txt(tmp_path, rows, outline))
    assert (result["MOTA"], result["LocA"]) == (1, 1)


def test_boxes_of_whole_pixels_come_back_exactly(tmp_path):
    assert ts.read(save_txt(tmp_path, scene()), **IMAGE).xywh.tolist() == [list(row[2:]) for row in scene()]


def test_an_empty_mask_is_counted(tmp_path):
    labels = save_txt(tmp_path, scene(), lambda row: [] if row[:2] == (2, 7) else outline(row), conf=True)
    result = ts.evaluate(truth(scene()), labels, **IMAGE)
    assert result["CLR_FN"] == 1
    assert "fewer than three points" in " ".join(str(result).split())


@pytest.mark.parametrize("conf", [False, True])
@pytest.mark.parametrize("untracked", [(), (1,)])
def test_oriented_boxes_are_refused(conf, untracked, tmp_path):
    def turned(row):
        corners = np.array([1 + 2j, 1 - 2j, -1 - 2j, -1 + 2j]) * 20 * np.exp(0.1j * (row[0] - 1))
        return ((np.column_stack([corners.real, corners.imag]) + row[2:4]) / SIZE).ravel()

    with pytest.raises(ts.InputError, match="oriented"):
        ts.read(save_txt(tmp_path, scene(), turned, conf, untracked), **IMAGE)


def test_a_format_settles_what_the_rows_do_not(tmp_path):
    labels = save_txt(tmp_path, scene(), pose(1, 3))
    with pytest.raises(ts.InputError, match=r"--pred-format .*ultralytics-pose-xy or ultralytics-pose-xyv"):
        ts.evaluate(truth(scene()), labels, **IMAGE)
    assert ts.evaluate(truth(scene()), labels, pred_format="ultralytics-pose-xyv", **IMAGE)["HOTA"] == 1


@pytest.mark.parametrize("shape", ["box", "pose-17x3"])
def test_a_row_that_is_cut_short(shape, tmp_path):
    save_txt(tmp_path, scene(), SHAPES[shape], conf=True)
    last = tmp_path / "yard_12.txt"
    last.write_text(" ".join(last.read_text(encoding="utf-8").split(" ")[:-4]), encoding="utf-8")
    with pytest.raises(ts.InputError, match=r"yard_12\.txt line 3: expected class"):
        ts.read(tmp_path, **IMAGE)


def test_frames_in_one_file_and_runs_in_one_folder(tmp_path):
    with pytest.raises(ts.InputError, match="every frame is appended"):
        ts.read(save_txt(tmp_path / "one", scene(), name="image0.txt"), **IMAGE)
    with pytest.raises(ts.InputError, match="second run has been appended"):
        ts.read(save_txt(tmp_path / "two", scene() * 2), **IMAGE)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("yard_{}.txt", 1),
        ("{:06}.txt", None),
        ("frame_{}.txt", None),
        ("yard_{:04}_jpg.rf.a1b2.txt", None),
        ("image{}.txt", None),
    ],
)
def test_only_a_video_is_known_to_count_from_one(name, first, tmp_path):
    found = ts.read(save_txt(tmp_path, scene(), name=name), **IMAGE)
    assert (found._rows.origin.first_frame, found.frame.tolist()) == (first, [row[0] for row in scene()])


def test_labels_without_a_frame_number(write, tmp_path):
    save_txt(tmp_path, scene())
    write("classes.txt", "person\n"), write("notes2.txt", "A second try.\n")
    assert len(ts.read(tmp_path, **IMAGE)) == len(scene())
    write("bus.txt", "0 0.5 0.5 0.1 0.1 1\n")
    with pytest.raises(ts.InputError, match=r"bus\.txt.*frame's number"):
        ts.read(tmp_path, **IMAGE)


@pytest.mark.parametrize("given", ["runs", "runs/detect", "runs/detect/track", "runs/detect/track/labels"])
def test_a_run_as_it_is_left(given, write, tmp_path):
    save_txt(tmp_path / "runs/detect/track/labels", scene())
    for name in ("yard.avi", "args.yaml", "crops/person/yard_1.jpg", "yard_frames/1.jpg"):
        write(f"runs/detect/track/{name}", "x")
    gt = write("gt/yard.txt", mot_text(scene())).parent
    assert ts.evaluate(gt, tmp_path / given, **IMAGE)["HOTA"] == 1
    assert ts.evaluate(tmp_path / given, gt, **IMAGE)["HOTA"] == 1


def test_a_run_for_each_video(write, tmp_path):
    for run, video in (("track", "yard"), ("track2", "gate")):
        save_txt(tmp_path / "runs" / run / "labels", scene(), name=video + "_{}.txt")
        write(f"gt/{video}.txt", mot_text(scene()))
    assert ts.evaluate(tmp_path / "gt", tmp_path / "runs", **IMAGE)["CLR_TP"] == 2 * len(scene())
    save_txt(tmp_path / "runs/track3/labels", scene())
    with pytest.raises(ts.InputError, match="both track and track3 could be the sequence yard"):
        ts.evaluate(tmp_path / "gt", tmp_path / "runs", **IMAGE)


@pytest.mark.parametrize("gt", ["gt.txt", "gt/gt.txt"])
def test_ground_truth_beside_the_labels_is_not_the_prediction(gt, write, tmp_path):
    write(gt, mot_text(scene()))
    save_txt(tmp_path / "labels", scene()[:-3])
    assert ts.evaluate(tmp_path, tmp_path, **IMAGE)["CLR_FN"] == 3


def test_a_run_without_labels_and_a_file_without_its_run(write, tmp_path):
    with pytest.raises(ts.InputError, match="save_txt=True"):
        ts.read(write("track2/yard.avi", "x").parent)
    with pytest.raises(ts.InputError, match="give the folder"):
        ts.read(save_txt(tmp_path / "labels", scene()) / "yard_1.txt")


@pytest.mark.parametrize(
    ("folder", "side_file"), [("labels/train", "data.yaml"), ("obj_train_data", "obj.names")]
)
def test_a_data_set_of_images_from_zero_against_a_video(folder, side_file, write, tmp_path):
    from_zero = [(row[0] - 1, row[1] - 1, *row[2:]) for row in scene()]
    save_txt(tmp_path / "set" / folder, from_zero, name="frame_{:06}.txt")
    write("set/train.txt", "data/frame_000000.png\n"), write(f"set/{side_file}", "x")
    assert ts.evaluate(tmp_path / "set", save_txt(tmp_path / "labels", scene()))["HOTA"] == 1


def test_vid_stride(tmp_path):
    """Ultralytics keeps the last frame of each stride, and numbers those that it keeps."""
    labels = save_txt(tmp_path, [(row[0] // 3, *row[1:]) for row in scene(60) if row[0] % 3 == 0])
    (warning,) = ts.evaluate(truth(scene(60)), labels, **IMAGE).warnings
    assert "--pred-frame-scale 3 --pred-frame-offset 2" in warning.message
    assert (
        ts.evaluate(truth(scene(60)), labels, pred_frame_scale=3, pred_frame_offset=2, **IMAGE)["HOTA"] == 1
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_few_rows_are_read_rightly_or_not_at_all(seed, tmp_path):
    random, read = np.random.default_rng(seed), 0
    for case in range(100):
        size = random.uniform(0.03, 0.5, 2)
        box = [*random.uniform(size / 2, 1 - size / 2), *size]
        count, numbers = random.choice([1, 2, 3, 4, 6, 17]), random.choice([2, 3])
        points = box[:2] + size * random.uniform(-0.5, 0.5, (count, 2))
        cells = [*box, *np.column_stack([points, random.uniform(0.5, 1, count)])[:, :numbers].ravel()]
        labels = save_txt(tmp_path / str(case), scene(2, (2,)), lambda _, cells=cells: cells, conf=case % 2)
        try:
            found = ts.read(labels, **IMAGE)
        except ts.InputError as error:
            doubt = str(error)
        else:
            read, doubt = read + 1, "Say which"
            assert found.xywh[0, 2:] == pytest.approx(size * SIZE, abs=0.01)
            assert (found.score is not None) == case % 2
        assert "Say which" in doubt
    assert read > 60


def test_an_unseen_last_node_is_no_id(tmp_path):
    labels = save_txt(tmp_path, scene(), lambda row: [*pose(16, 2)(row), 0, 0], untracked=range(99))
    assert set(ts.read(labels, **IMAGE).id) == {-1}
