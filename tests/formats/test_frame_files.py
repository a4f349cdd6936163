"""DeepStream's folders and labels_with_ids."""

import pytest
from support.frame_files import IMAGE, centred, mot_text, scene, truth, write_frames

import trackscore as ts

SEQINFO = "[Sequence]\nimWidth=1280\nimHeight=800\nseqLength=12\n"


def deepstream(folder, rows, start="person {}", end=" 0.900000", stream=0):
    def line(row):
        left, top, width, height = row[2:]
        box = f"{left:f} {top:f} {left + width:f} {top + height:f}"
        return f"{start.format(row[1])} 0.0 0 0.0 {box}{' 0.0' * 7}{end}"

    return write_frames(folder, [(row[0] - 1, *row[1:]) for row in rows], line, f"00_{stream:03}_{{:06}}.txt")


def with_ids(folder, rows, first_id=0):
    def line(row):
        return f"0 {row[1] + first_id} " + " ".join(f"{cell:.6f}" for cell in centred(row))

    return write_frames(folder, rows, line, "{:06}.txt")


@pytest.mark.parametrize("end", ["", " 0.900000", " 0.900000 1.000000 120.000000 300.000000"])
@pytest.mark.parametrize("label", ["person", "traffic light", "", "2"])
def test_deepstream(label, end, tmp_path):
    found = ts.read(deepstream(tmp_path, scene(tracks=(0, 2**63 + 1)), label + " {}", end))
    assert found.xywh.tolist() == [list(row[2:]) for row in scene(tracks=(0, 1))]
    assert (list(map(int, found.id[:2])), found.frame[0]) == ([0, 2**63 + 1], 0)
    assert set(map(str, found.label)) == {label} if label else found.label is None
    assert set(found.score) == {0.9} if end else found.score is None


def test_deepstream_without_ids(tmp_path):
    assert ts.read(deepstream(tmp_path / "a", scene(1, (3, 2**64 - 1, 2**64 - 1)))).id.tolist() == [3, -1, -1]
    detector = deepstream(tmp_path / "b", scene(), "person")
    assert set(ts.read(detector).id) == {-1}
    with pytest.raises(ts.InputError, match="detections"):
        ts.evaluate(truth(scene()), detector, pred_frame_offset=1)
    with pytest.raises(ts.InputError, match="give the folder"):
        ts.read(detector / "00_000_000000.txt")


def test_deepstream_streams(write, tmp_path):
    for stream, name in enumerate(("yard", "gate")):
        write(f"gt/{name}.txt", mot_text(scene()))
        deepstream(tmp_path / "all", scene(), stream=stream)
        deepstream(tmp_path / "apart" / name, scene(), stream=stream)
    assert list(ts.read(tmp_path / "all")) == ["00_000", "00_001"]
    with pytest.raises(ts.InputError, match="in a folder of their own, named as in the ground truth"):
        ts.evaluate(tmp_path / "gt", tmp_path / "all")
    assert ts.evaluate(tmp_path / "gt", tmp_path / "apart", pred_frame_offset=1)["HOTA"] == 1


@pytest.mark.parametrize(
    ("place", "given"),
    [
        ("labels_with_ids/train/{}/img1", ""),
        ("labels_with_ids/train/{}/img1", "labels_with_ids/train"),
        ("labels_with_ids/{}", "labels_with_ids"),
        ("{}/labels_with_ids", ""),
        ("{}/labels_with_ids/img1", ""),
        ("{}", ""),
    ],
)
def test_a_tree_of_labels_with_ids(place, given, write, tmp_path):
    for at, name in enumerate(("yard", "gate")):
        with_ids(tmp_path / "set" / place.format(name), scene(), first_id=100 * at)
        write(f"out/{name}.txt", mot_text(scene()))
    result = ts.evaluate(tmp_path / "set" / given, tmp_path / "out", **IMAGE)
    assert (result["HOTA"], result["CLR_TP"], list(result.warnings)) == (1, 2 * len(scene()), [])


def test_the_image_size_comes_from_the_tree_of_images(write, tmp_path):
    labels = with_ids(tmp_path / "labels_with_ids/train/yard/img1", scene())
    write("images/train/yard/seqinfo.ini", SEQINFO)
    assert ts.read(labels).xywh.tolist() == [list(row[2:]) for row in scene()]
    assert ts.evaluate(tmp_path / "labels_with_ids", truth(scene()))["HOTA"] == 1
    with pytest.raises(ts.InputError, match="give the folder"):
        ts.read(labels / "000001.txt")


def test_numbered_sequences_in_fractions_are_not_frames(write, tmp_path):
    for name in ("0001", "0002"):
        write(f"{name}.txt", "".join(f"{frame} 1 0.1 0.2 0.3 0.4\n" for frame in (1, 2, 3)))
    assert {name: len(tracks) for name, tracks in ts.read(tmp_path).items()} == {"0001": 3, "0002": 3}


def test_two_files_for_one_frame(write, tmp_path):
    with_ids(tmp_path, scene())
    write("1.txt", "0 9 0.1 0.2 0.3 0.4\n")
    with pytest.raises(ts.InputError, match="are frame 1"):
        ts.read(tmp_path, **IMAGE)
