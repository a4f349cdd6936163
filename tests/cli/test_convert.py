"""`trackscore convert`: its options, its places, and what it says."""

import re
import shutil

import numpy as np
import pytest
from support.command import trackscore
from support.converting import convert, scores

import trackscore as ts
from trackscore.protocols.one_input import options_for_one_input, without_side
from trackscore.protocols.options import OPTIONS
from trackscore.wording import flag

ROWS = "1,1,0,0,10,10,0.9,2,-1,-1\n2,1,2,0,12,10,0.2,2,-1,-1\n3,2,4,0,14,10,0.8,5,-1,-1\n"
BOX = ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for name in ("a.txt", "in/a.txt", "in/b.txt"):
        (tmp_path / name).write_text(ROWS)
    return tmp_path


def written(*arguments):
    finished = trackscore("convert", *arguments, "-o", "-", "--to", "mot")
    assert finished.status == 0, finished.err
    return [line.removesuffix(",-1,-1") for line in finished.out.splitlines()]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--boxes xyxy --frames 2", ["2,1,2,0,10,10,0.2,2"]),
        ("--gt-boxes xyxy --frames 2", ["2,1,2,0,10,10,0.2,2"]),
        ("--pred-boxes xyxy --frames 2", ["2,1,2,0,10,10,0.2,2"]),
        ("--min-score 0.85 --pred-scale 2", ["1,1,0,0,20,20,0.9,2"]),
        ("--scale image --image-size 3x2 --frames 1", ["1,1,0,0,30,20,0.9,2"]),
        ("--classes 5=1 --pred-frame-offset 4", ["7,2,4,0,14,10,0.8,1"]),
        ("--gt-classes 5 --frame-scale 2", ["5,2,4,0,14,10,0.8,5"]),
        ("--frame-offset a=-1 --region 10,0,20,20", ["2,2,4,0,14,10,0.8,5"]),
        (
            "--gt-columns frame,_,left,top,width,height,_,id --gt-format mot --frames 3",
            ["3,5,4,0,14,10,1,-1"],
        ),
    ],
)
def test_reading_options_apply(options, expected):
    assert written("a.txt", *options.split()) == expected


def test_options_on_rows_without_ids_repeats_and_nodes(folder):
    (folder / "det.txt").write_text("1,-1,0,0,9,9,0.1\n1,-1,5,0,9,9,0.6\n1,4,0,0,9,9,0.7\n1,4,1,0,9,9,0.8\n")
    assert written("det.txt", "--min-score", "0.5", "--duplicates", "keep-best") == [
        "1,-1,5,0,9,9,0.6,-1",
        "1,4,1,0,9,9,0.8,-1",
    ]
    convert(
        ts.Tracks(frame=[0], id=[1], keypoints=[[[1, 2], [3, 4]]], node_scores=[[0.1, 0.9]]),
        "p.slp",
        min_node_score=0.5,
    )
    np.testing.assert_array_equal(ts.read("p.slp").keypoints, [[[np.nan, np.nan], [3, 4]]])


def test_every_option_is_offered_or_refused():
    usable, shown = options_for_one_input(), trackscore("convert", "--help").out
    for name, option in OPTIONS.items():
        if name in usable:
            assert re.search(rf"^  {flag(without_side(name))}\b", shown, re.MULTILINE)
        else:
            finished = trackscore(
                "convert", "a.txt", "-o", "a.csv", flag(name), *(["1"] if option.metavar else [])
            )
            assert (finished.status, f"{flag(name)} says how to score" in finished.err) == (2, True)
    assert "--rois" not in trackscore("convert", "--help").out
    with pytest.raises(TypeError, match="Did you mean min_score"):
        ts.convert("a.txt", "a.csv", min_scores=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.txt -o a.txt", "is one of the inputs"),
        ("in -o in --to csv", "lies in the input in"),
        ("in -o in/deep/all.csv", "lies in the input in"),
        ("in -o all.xml", "as in -o all/ --to cvat"),
        ("in -o out", "does not say which format"),
        ("a.txt -o a.json", "does not say which format"),
        ("a.txt -o a.xml --to csv", "the output is CSV"),
        ("a.txt -o a.csv --to parkuet", "Did you mean parquet?"),
        ("a.txt -o - --to parquet", "is not text"),
        ("a.txt -o a.slp", "a.txt holds boxes"),
        ("a.txt -o a.xml --frame-offset -2", "a.txt, line 1: this would be frame -1"),
        ("a.txt -o a.csv --gt-boxes xyxy --pred-boxes xyxy", "Give only one"),
        ("a.txt -o a.csv --boxes round", "--boxes must be"),
        ("a.txt -o a.csv --classes 9", "The input has 2 and 5"),
        ("a.txt -o a.csv --columns frame=t", "no table has a column 't'"),
        ("a.txt -o a.csv --frames labelled", "needs ground truth"),
        ("in -o a.csv --sequences c", "has no sequence 'c'"),
        ("a.txt -o a.xml --strict", "nothing was written"),
    ],
)
def test_refusals_write_nothing(folder, arguments, cause):
    before = contents(folder)
    finished = trackscore("convert", *arguments.split())
    assert (finished.status, cause in finished.err) == (2, True), finished.err
    assert contents(folder) == before


def test_a_bad_row_in_a_later_sequence_leaves_the_output_as_it_was(folder):
    (folder / "out").mkdir()
    (folder / "out/a.csv").write_text("old")
    (folder / "in/b.txt").write_text(ROWS + "4,1,0,x,10,10,1,2,-1,-1\n")
    before = contents(folder)
    assert (
        "b.txt, line 4: top (column 4) must be a number"
        in trackscore("convert", "in", "-o", "out", "--to", "csv").err
    )
    assert contents(folder) == before


def test_a_folder_keeps_its_other_files_and_a_zip_is_read(folder):
    (folder / "out").mkdir()
    (folder / "out/notes.md").write_text("mine")
    shutil.make_archive("run", "zip", "in")
    finished = trackscore("convert", "run.zip", "-o", "out", "--to", "parquet", "--min-score", "0.5")
    assert (
        finished.err
        == "Wrote 4 boxes in 2 sequences to 2 files in out. Left out: 2 rows under --min-score.\n"
    )
    assert sorted(path.name for path in (folder / "out").iterdir()) == ["a.parquet", "b.parquet", "notes.md"]


@pytest.mark.parametrize("name", ["../up", "/abs", "a/b", "a\\b", "..", ".hidden", "a\0", "x" * 300, "A"])
def test_a_sequence_never_leaves_the_folder(folder, name):
    before = contents(folder)
    with pytest.raises(ts.InputError, match="Pick it with --sequences"):
        ts.convert({"a": BOX, name: BOX}, "out", to="mot")
    assert contents(folder) == before
    assert ts.convert({"a": BOX, name: BOX}, "one.txt", sequences=[name])[0].read_text() == BOX.to_mot()


@pytest.mark.parametrize(
    ("source", "suffix", "shift"), [("a.txt", "xml", -1), ("a.xml", "txt", 1), ("a.xml", "csv", 1)]
)
def test_the_offsets_that_a_shift_offers_keep_the_score(source, suffix, shift):
    convert("a.txt", "a.xml")
    said = convert(source, output := f"b.{suffix}")
    assert f"Frames are shifted by {shift:+d}" in said
    as_gt, as_pred = re.search(r"offset (-?1) if this is the ground truth, or (-?1)", said).groups()
    assert scores(output, source, pred_frame_offset=as_gt) == scores(source, source)
    assert scores(source, output, pred_frame_offset=as_pred) == scores(source, source)
    assert "shifted" not in convert(source, output, frame_offset=0)
    assert ts.read(output).frame.tolist() == ts.read(source).frame.tolist()


def test_one_sequence_with_frame_0_shows_how_all_count(folder):
    (folder / "in/b.txt").write_text("0,1,0,0,10,10\n")
    assert "shifted" not in convert("in", "out", to="cvat", frames="1-")
    assert ts.read("out/a.xml").frame.tolist() == [1, 2, 3]
    assert "which begin below 1" in convert("in", "text", to="mot")


def pose(**more):
    return ts.Tracks(frame=[0, 0], keypoints=[[[0, 0], [4, 6]]] * 2, **({"id": [1, 2]} | more))


@pytest.mark.parametrize(
    ("source", "suffix", "said"),
    [
        (pose(id=["ant", "bee"]), "txt", "Ids are numbered: ant as 1 and bee as 2"),
        (pose(), "xml", "Poses are reduced to the boxes"),
        (pose(skeleton=[(0, 1)]), "csv", "edges are left out"),
        (pose(id=[1, 1], label=["a", "b"]), "slp", "Ids that restart in each class"),
        (pose(label=["a", "b"]), "slp", "Classes are left out (2 rows)"),
        (pose(attributes={"team": [1, 2]}), "txt", "These columns are left out: team"),
        (pose(ignore=[1, 0]), "slp", "Ignored objects lose their ids (1 row)"),
        (pose(), "slp", "Score it with --protocol plain"),
        (ts.Tracks(frame=[1], id=[1], masks=[np.eye(3)]), "txt", "Masks are reduced to their boxes"),
        (ts.Tracks(frame=[1, 1, 2, 2], id=[1, 2, 2, 1], xywh=[[0, 0, 4, 4]] * 4), "xml", "order of rows"),
        ({"a": BOX, "b": ts.Tracks(frame=[], id=[], xywh=[])}, "csv", "without rows is left out: b"),
    ],
)
def test_what_is_not_kept_is_named(source, suffix, said):
    assert said in convert(source, f"out.{suffix}")


@pytest.mark.parametrize(
    ("shapes", "suffix"),
    [
        ({"points": [[1, 2]]}, "txt"),
        ({"keypoints": [[[1, 2]]]}, "xml"),
        ({"keypoints": [[[1, 2, 3], [4, 5, 6]]]}, "slp"),
        ({"boxes3d": [[1] * 7]}, "txt"),
        ({"xywh": [[0, 0, 4, 4]], "label": ["a\nb"]}, "txt"),
    ],
)
def test_a_meaningless_result_is_refused(shapes, suffix):
    with pytest.raises(ts.InputError, match="Write CSV or Parquet"):
        ts.convert(ts.Tracks(frame=[1], id=[1], **shapes), f"out.{suffix}")


@pytest.mark.parametrize("suffix", ["txt", "csv", "parquet", "xml", "slp"])
def test_a_tracker_that_found_nothing_is_converted(folder, suffix):
    (folder / "empty.txt").write_text("")
    convert("empty.txt", f"out.{suffix}")
    assert len(ts.read(f"out.{suffix}")) == 0


def test_a_trackers_poses_are_taken_for_sleap_and_named_elsewhere(folder):
    (folder / "labels").mkdir()
    for frame in (1, 2):
        (folder / f"labels/clip_{frame}.txt").write_text(
            "0 0.5 0.5 0.2 0.2 0.45 0.5 0.9 0.55 0.5 0.8 0.5 0.55 0.8 7\n"
        )
    assert "--similarity oks writes them" in convert("labels", "a.csv", image_size="100x100")
    for output, similarity in (("a.csv", "oks"), ("a.slp", None)):
        convert("labels", output, image_size="100x100", similarity=similarity)
        assert ts.read(output).keypoints[0, 0].tolist() == [45, 50]


def test_allow_silences_a_warning_under_strict():
    finished = trackscore("convert", "a.txt", "-o", "a.xml", "--strict", "--allow", "frame-numbers")
    assert (finished.status, finished.err) == (0, "Wrote 3 boxes in 1 sequence to a.xml.\n")
