"""Reading KITTI's text, MOTS's text and folders of PNGs: layouts, side files and bad input."""

import shutil

import numpy as np
import pytest
from PIL import Image
from support.benchmark_files import (
    davis_folders,
    kitti_folders,
    kitti_row,
    mots_folders,
    mots_row,
    write,
    write_images,
)
from support.command import trackscore

import trackscore as ts
from trackscore import limits

BOX = (10, 10, 60, 60)
CAR = kitti_row(0, 1, "Car", BOX)
SQUARE = np.pad(np.ones((20, 20), dtype=np.uint8), 30)
MASK = mots_row(1, 2001, 2, SQUARE)
MAKERS = {
    "kitti": lambda root: kitti_folders(root, 0, frames=10),
    "kitti-mots": lambda root: mots_folders(root, "kitti-mots", 0, frames=4),
    "mots": lambda root: mots_folders(root, "mots", 0, frames=4),
    "davis": lambda root: davis_folders(root, 0, frames=4),
}


def score(root, gt, pred, **options):
    return ts.evaluate(write(root / "gt.txt", gt), write(root / "pred.txt", pred), **options)


def rows_of(result):
    return result.to_polars().drop("tracker").to_dicts()


@pytest.mark.parametrize("protocol", MAKERS)
def test_zips_score_as_their_folders(tmp_path, protocol):
    folders = MAKERS[protocol](tmp_path)
    zips = [shutil.make_archive(str(folder), "zip", folder) for folder in folders]
    assert rows_of(ts.evaluate(*zips)) == rows_of(ts.evaluate(*folders))


@pytest.mark.parametrize("protocol", MAKERS)
def test_the_other_commands(tmp_path, protocol):
    gt, pred = MAKERS[protocol](tmp_path)
    for command in (["explain"], ["compare", gt], ["report", "-o", tmp_path / "report.html"]):
        finished = trackscore(command[0], gt, pred, *command[1:])
        assert finished.status == 0, finished.err


@pytest.mark.parametrize("row", [CAR, MASK])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "# a remark\n\n" + text.replace("\n", " \n\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "  ").rstrip(),
        lambda text: text.replace("\n", " 0.5\n"),
    ],
)
def test_other_ways_to_save_a_row(tmp_path, row, change):
    result = score(tmp_path, row, change(row))
    assert result.select(label="car" if row == CAR else "pedestrian")["HOTA"] == 1


@pytest.mark.parametrize(
    ("row", "bad", "cause"),
    [
        (CAR, kitti_row(1, 1, "Car", (10, "ten", 60, 60)), r"line 2: top \(column 8\) must be a number"),
        (CAR, kitti_row(1, 1, "Car", (10, "nan", 60, 60)), "line 2: a box must be finite"),
        (CAR, kitti_row(1.5, 1, "Car", BOX), "line 2: frame must be a whole number"),
        (CAR, kitti_row(1, 1, "Bus", BOX), "line 2: the kitti protocol needs one of KITTI's classes"),
        (CAR, "1 1 Car 0 0\n", "line 2: the row has 5 columns"),
        (CAR, CAR, "lines 1 and 2: id '1' is on two boxes"),
        (MASK, MASK.replace("1 2001", "2 2001")[:-5] + "\n", "line 2: a mask's counts"),
        (MASK, MASK.replace("2001 2 80", "2002 2 80.5"), "line 2: the image height must be a whole number"),
        (MASK, MASK.replace("2001 2 80", "2002 2 8000000"), "line 2: a mask's sides must be"),
        (MASK, MASK.replace("2001 2", "2002 person"), "line 2: the class .* must be a number"),
        (
            MASK,
            mots_row(1, 7, 1, np.roll(SQUARE, 19, axis=0)),
            "lines 1 and 2: two masks of frame 1 share 20 pixels",
        ),
    ],
)
def test_bad_rows(tmp_path, row, bad, cause):
    with pytest.raises(ts.InputError, match=f"pred.txt, {cause}"):
        score(tmp_path, row, row + bad)


@pytest.mark.parametrize("row", [CAR, MASK])
def test_rows_run_together(tmp_path, row):
    with pytest.raises(ts.InputError, match=r"pred\.txt, line 1"):
        score(tmp_path, row, row.replace("\n", " ") * 3)


@pytest.mark.parametrize("row", [CAR, MASK])
def test_too_many_rows(tmp_path, monkeypatch, row):
    monkeypatch.setattr(limits, "ROWS", 2)
    with pytest.raises(ts.InputError, match="3 rows is past the limit"):
        score(tmp_path, row, row * 3)


def test_a_sequence_of_nothing_but_regions(tmp_path):
    gt = {
        "a": write(tmp_path / "a.txt", CAR),
        "b": write(tmp_path / "b.txt", kitti_row(0, -1, "DontCare", BOX)),
    }
    result = ts.evaluate(gt, dict.fromkeys(gt, gt["a"])).select(label="car")
    assert (result["MOTA"], result.set_aside) == (1, {"unlabelled-area": 1})


def test_kitti_seqmaps(tmp_path):
    gt, pred = MAKERS["kitti"](tmp_path)
    seqmap = write(gt / "evaluate_tracking.seqmap.val", "0001 empty 000000 000010\n")
    for labels in (gt, gt / "label_02"):
        result = ts.evaluate(labels, pred, sequences=seqmap).select(label="car")
        assert (list(result.sequences), result["CLR_Frames"]) == (["0001"], 10)
    for text, cause in (
        ("0001 empty 000000 000011", "the seqmaps differ"),
        ("0001 empty", "line 1: expected"),
    ):
        seqmap.write_text(text)
        with pytest.raises(ts.InputError, match=cause):
            ts.evaluate(gt, pred)


def test_3d_boxes_stand_on_their_position_and_turn_about_the_vertical(tmp_path):
    turn = 0.6
    gt = kitti_row(0, 1, "Car", BOX, solid=(2, 2, 4, 0, 2, 10, turn))
    # Half as high on the same ground, and a quarter of its length ahead.
    pred = kitti_row(0, 1, "Car", BOX, solid=(1, 2, 4, np.cos(turn), 2, 10 - np.sin(turn), turn))
    result = score(tmp_path, gt, pred, similarity="iou3d", threshold=0.25)
    assert result.select(label="car")["MOTP"] == pytest.approx(6 / 18)
    assert "not the official protocol" in result.protocol["match"]
    assert "official" not in score(tmp_path, gt, pred).protocol["match"]


def test_3d_scoring_keeps_the_rules_of_the_image(tmp_path):
    far = (2, 2, 4, 50, 2, 10, 0)
    gt = CAR + kitti_row(0, -1, "DontCare", (100, 0, 200, 100))
    pred = (
        CAR
        + kitti_row(0, 2, "Car", (110, 0, 190, 90), solid=far)
        + kitti_row(0, 3, "Car", (0, 0, 9, 9), solid=far)
    )
    result = score(tmp_path, gt, pred, similarity="iou3d").select(label="car")
    assert result.set_aside == {"unlabelled-area": 1, "too-short": 1}
    with pytest.raises(ts.InputError, match="line 1: --similarity iou3d needs 3D boxes"):
        score(tmp_path, gt, kitti_row(0, 1, "Car", BOX, solid=(-1,) * 7), similarity="iou3d")


def test_mots_labels_in_instances_txt(tmp_path):
    gt, pred = MAKERS["mots"](tmp_path)
    for name in ("0002", "0006"):
        write(tmp_path / "flat/instances_txt" / f"{name}.txt", (gt / name / "gt/gt.txt").read_text())
        write_images(tmp_path / "flat/instances" / name, [SQUARE])
    flat = ts.evaluate(tmp_path / "flat", pred)
    assert (flat.protocol["name"], flat["HOTA"]) == ("mots", ts.evaluate(gt, pred)["HOTA"])


def test_images_beside_tracks_are_not_masks(tmp_path):
    write(write_images(tmp_path / "out/run", [SQUARE]) / "video.txt", "1,1,0,0,5,5\n")
    assert ts.evaluate(tmp_path / "out", tmp_path / "out").protocol["similarity"] == "iou"


def test_davis_own_results_are_passed_over(tmp_path):
    gt, pred = MAKERS["davis"](tmp_path)
    write(pred / "global_results-val.csv", "J&F-Mean,J-Mean\n0.5,0.5\n")
    assert ts.evaluate(gt, pred).sequences["more"]["J&F"] == ts.evaluate(gt / "more", pred / "more")["J&F"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.unlink(), "has 1 image, but .* has 2"),
        (lambda file: file.write_bytes(file.read_bytes()[:-40]), "00001.png: this cannot be read as a PNG"),
        (lambda file: file.write_text("words"), "00001.png: this cannot be read as a PNG"),
        (lambda file: Image.new("RGB", (80, 80)).save(file), "00001.png: .* mode is RGB"),
        (lambda file: Image.new("L", (8, 8)).save(file), "00001.png: the height and width are"),
        (lambda file: Image.new("1", (70_000, 1)).save(file), "00001.png: 70,000 pixels on a side"),
    ],
)
def test_bad_images(tmp_path, spoil, cause):
    gt, pred = (write_images(tmp_path / side, [SQUARE] * 2) for side in ("truth", "run"))
    spoil(pred / "00001.png")
    with pytest.raises(ts.InputError, match=cause):
        ts.evaluate(gt, pred)


def test_black_and_white_truth_is_all_void(tmp_path):
    folder = write_images(tmp_path / "truth", [255 * SQUARE])
    with pytest.raises(ts.InputError, match="255, which marks void"):
        ts.evaluate(folder, folder)
