"""Folders, zips, pipes, seqmaps and seqinfo.ini as people have them."""

import os
import zipfile

import pytest

import trackscore as ts

A, B = "cam 1.v2", "café"
GT, PRED = "1,1,0,0,10,10,1,1,1\n2,1,0,0,10,10,1,1,1\n", "1,5,0,0,10,10,0.9,-1,-1,-1\n"
DETECTIONS = "1,-1,0,0,10,10,0.9\n2,-1,0,0,10,10,0.9\n"

# Ground truth's file and the prediction's, for each sequence; then what is given as each side.
LAYOUTS = {
    "flat": ("truth/{}.txt", "out/{}.csv", "truth", "out"),
    "MOT17": ("MOT17/train/{}/gt/gt.txt", "out/{}.txt", "MOT17/train", "out"),
    "MOT17's top": ("MOT17/train/{}/gt/gt.txt", "out/data/{}.txt", "MOT17", "out"),
    "TrackEval": (
        "data/gt/mot/X-train/{}/gt/gt.txt",
        "data/trackers/mot/X-train/t/data/{}.txt",
        "data",
        "data",
    ),
    "a folder each": ("truth/{}/GT.CSV", "out/{0}/{0}.txt", "truth", "out"),
    "beside the gt folder": ("all/gt/{}.txt", "all/{}.txt", "all", "all"),
    "beside the sequences": ("all/{}/gt/gt.txt", "all/{}.txt", "all", "all"),
    "within the sequences": ("all/{}/gt.txt", "all/{}/sort.txt", "all", "all"),
}


def counts(*sides, **options):
    result = ts.evaluate(*sides, **options)
    return {name: (row["GT_Dets"], row["Dets"]) for name, row in result.sequences.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout, write, tmp_path):
    gt_file, pred_file, *sides = LAYOUTS[layout]
    write("MOT17/test/c/det/det.txt", DETECTIONS)
    write("data/gt/mot/seqmaps/X-train.txt", "name\nc\n")
    for name in (A, B):
        for file in (write(gt_file.format(name), GT), write(pred_file.format(name), PRED)):
            for stray in (
                "README.txt",
                "pedestrian_summary.txt",
                "val_log.txt",
                "run.log",
                "._a.txt",
                "a.json",
            ):
                write(file.parent / stray, "HOTA 61.9\n")
    assert counts(*(tmp_path / side for side in sides)) == {A: (2, 1), B: (2, 1)}


def test_ground_truth_never_stands_in_for_a_missing_prediction(write, tmp_path):
    write("a/gt/gt.txt", GT), write("b/gt/gt.txt", GT), write("a.txt", PRED)
    with pytest.raises(ts.InputError, match="no predictions for 1 sequence"):
        ts.evaluate(tmp_path, tmp_path)


def test_one_sequence_in_one_folder(write, tmp_path):
    write("gt.txt", GT), write("sort.txt", PRED)
    assert counts(tmp_path, tmp_path) == {tmp_path.name: (2, 1)}
    write("byte.txt", PRED)
    with pytest.raises(ts.InputError, match=r"could be byte\.txt or sort\.txt"):
        ts.evaluate(tmp_path, tmp_path)


def test_folders_that_divide_the_sequences_are_not_a_tracker(write, tmp_path):
    write("runs/x/b.txt", PRED), write("runs/y/c.txt", PRED)
    with pytest.raises(ts.InputError, match="several sets of sequences: x and y"):
        ts.evaluate(write("a.txt", GT), tmp_path / "runs")


def test_two_files_for_one_sequence(write, tmp_path):
    write("a.txt", PRED), write("a.csv", PRED)
    with pytest.raises(ts.InputError, match=r"both a\.csv and a\.txt"):
        ts.read(tmp_path)


@pytest.mark.parametrize("given", ["a/det/det.txt", "a", "."])
def test_raw_detections_are_refused(given, write, tmp_path):
    write("dets/a/det/det.txt", DETECTIONS)
    with pytest.raises(ts.InputError, match="detections"):
        ts.evaluate(write("a.txt", GT), tmp_path / "dets" / given)


@pytest.mark.parametrize("member", ["{}.txt", "./out/{}.txt", "out\\data\\{}.txt"])
def test_zip(member, write, tmp_path):
    path = tmp_path / "out.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in (A, "cafe??"):
            archive.writestr(member.format(name), PRED)
            archive.writestr(f"__MACOSX/out/._{name}.txt", b"\0\5\x16\7")
    # As Finder writes an accent: apart from its letter, in UTF-8 that is not declared.
    path.write_bytes(path.read_bytes().replace(b"cafe??", "cafe\u0301".encode()))
    write(f"gt/{A}.txt", GT), write(f"gt/{B}.txt", GT)
    assert counts(tmp_path / "gt", path) == {A: (2, 1), B: (2, 1)}


def test_a_replaced_zip_is_read_afresh(tmp_path):
    for content in (PRED, GT):
        with zipfile.ZipFile(tmp_path / "out.zip", "w") as archive:
            archive.writestr("a.txt", content)
        assert len(ts.read(tmp_path / "out.zip")["a"]) == content.count("\n")


@pytest.mark.parametrize(
    ("name", "cause"), [("a.zip", "not a zip"), ("a.xlsx", "save it as CSV"), ("a.pkl", "binary format")]
)
def test_files_that_are_not_read(name, cause, read):
    with pytest.raises(ts.InputError, match=cause):
        read("PK", name)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="no named descriptors")
@pytest.mark.parametrize("save", ["to_csv", "to_parquet"])
def test_pipe(save, table, is_clean):
    content, (reader, writer) = getattr(table, save)(), os.pipe()
    with os.fdopen(writer, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    with os.fdopen(reader, "rb"):
        assert is_clean(ts.read(f"/dev/fd/{reader}"))


@pytest.mark.parametrize("seqmap", [f"name\n{A}\n", A, f"\ufeffName\r\n\r\n{A} \r\n", f'# val\n"{A}",\n'])
def test_seqmap(seqmap, write, tmp_path):
    write(f"gt/{A}.txt", GT), write(f"gt/{B}.txt", GT), write(f"out/{A}.txt", PRED)
    assert counts(tmp_path / "gt", tmp_path / "out", sequences=write("val.txt", seqmap)) == {A: (2, 1)}


def test_seqinfo_gives_the_image_size_to_labels(write, tmp_path):
    write("a/gt/gt.txt", GT), write("labels/a_1.txt", "0 0.05 0.1 0.1 0.2 1\n")
    write("a/seqinfo.ini", "\ufeff[Sequence]\r\n imWidth = 100 ; pixels\r\nimheight=50\r\n")
    assert ts.evaluate(tmp_path / "a", tmp_path / "labels")["CLR_TP"] == 1
    write("a/seqinfo.ini", "[Sequence]\nimWidth=wide\n")
    with pytest.raises(ts.InputError, match=r"seqinfo\.ini: imWidth must be a number"):
        ts.read(tmp_path / "a")


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("xml", "<annotation><filename>a.jpg</filename></annotation>", "this is Pascal VOC"),
        ("json", '{"flags": {}, "shapes": [], "imagePath": "a.jpg"}', "this is LabelMe"),
        ("xlsx", "PK", "is a spreadsheet; save it as CSV"),
    ],
)
def test_a_folder_of_files_that_are_only_recognised(write, text, suffix, content, cause):
    for number in (1, 2):
        folder = write(f"export/image{number}.{suffix}", content).parent
    other = write("run/clip.txt", text)
    for sides in ((folder, other.parent), (folder, other), (other, folder)):
        with pytest.raises(ts.InputError, match=cause):
            ts.evaluate(*sides)


@pytest.mark.parametrize("name", ["gt_val_half.txt", "gt_half-val.txt"])
@pytest.mark.parametrize("given", ["train", "train/clip", "train/clip/gt"])
def test_a_sequence_that_has_only_its_halves(write, text, tmp_path, name, given):
    write(f"train/clip/gt/{name}", text)
    write(f"train/clip/gt/{name.replace('val', 'train')}", "1,1,0,0,5,5\n")
    assert ts.evaluate(tmp_path / given, write("run/clip.txt", text).parent)["HOTA"] == 1
