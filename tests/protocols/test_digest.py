"""An edit of the ground truth refuses a baseline if it can move a score, and a harmless one does not."""

import numpy as np
import pytest
from support.command import trackscore
from support.json_benchmarks import tao_pair, write_pair, youtube_vis_pair

import trackscore as ts

ROWS = "1,1,0,0,9,9,1,1,1\n2,1,1,0,9,9,1,1,0.5\n3,2,50,0,9,9,1,1,1\n"


@pytest.fixture
def after(tmp_path):
    """Store a baseline, make an edit, and give the command's refusal, or "" if the baseline serves."""

    def run(sides, edit, *flags):
        assert trackscore("eval", *sides, *flags, "-o", tmp_path / "main.json").status == 0
        edit()
        gate = ("--baseline", tmp_path / "main.json", "--max-drop", "HOTA=0")
        finished = trackscore("eval", *sides, *flags, *gate)
        assert finished.status in (0, 2)
        return finished.err if finished.status else ""

    return run


@pytest.fixture
def video(tmp_path):
    (tmp_path / "a" / "gt").mkdir(parents=True)
    (tmp_path / "a" / "gt" / "gt.txt").write_text(ROWS)
    (tmp_path / "a" / "seqinfo.ini").write_text(
        "[Sequence]\nseqLength=3\nframeRate=2\nimWidth=90\nimHeight=60\n"
    )
    (tmp_path / "a.txt").write_text(ROWS)
    return tmp_path / "a", tmp_path / "a.txt"


def replacing(path, old, new):
    assert old in path.read_text()
    return lambda: path.write_text(path.read_text().replace(old, new, 1))


def assert_names(refusal, part):
    assert f"differs in the {part} of" in refusal if part else not refusal


@pytest.mark.parametrize(
    ("old", "new", "flags", "part"),
    [
        ("50,0", "51,0", (), "rows"),
        ("50,0", "5e1,-0.0", (), None),
        (ROWS, "".join(reversed(ROWS.splitlines(keepends=True))), (), None),
        (ROWS, "frame,id,x1,y1,x2,y2\n1,1,0,0,9,9\n2,1,1,0,10,9\n3,2,50,0,59,9\n", (), None),
        ("9,1,1,1", "9,0,1,1", (), "flags"),
        ("9,1,1,1", "9,1,7,1", ("--protocol", "mot17"), "classes"),
        ("9,1,1,1", "9,-1,1,1", ("--protocol", "ht21"), "negative flags"),
        ("9,1,1,1", "9,-1,1,1", (), None),
        ("9,1,1,1", "9,1,1,-1", ("--protocol", "ht21"), "visibility"),
        ("0.5", "0.2", ("--min-visibility", "0.3"), "visibility"),
        ("0.5", "0.2", (), None),
    ],
)
def test_rows(after, video, old, new, flags, part):
    assert_names(after(video, replacing(video[0] / "gt" / "gt.txt", old, new), *flags), part)


@pytest.mark.parametrize(
    ("old", "new", "flags", "part"),
    [
        ("seqLength=3", "seqLength=9", (), "frames"),
        ("seqLength=3", "seqLength=9", ("--identities", "global"), "frames"),
        ("seqLength=3", "seqLength=9", ("--frames", "labelled"), None),
        ("seqLength=3", "", (), None),
        ("frameRate=2", "frameRate=1", ("--metrics", "hota,local:horizon=1s"), "frame rate"),
        ("frameRate=2", "frameRate=1", ("--metrics", "hota,local:horizon=1"), None),
        ("imWidth=90", "imWidth=180", ("--pred-scale", "image"), "image size"),
        ("imWidth=90", "imWidth=180", ("--image-size", "90x60"), None),
        ("imWidth=90", "", (), None),
    ],
)
def test_what_is_known_of_the_video(after, video, old, new, flags, part):
    assert_names(after(video, replacing(video[0] / "seqinfo.ini", old, new), *flags), part)


def test_an_ignored_row_without_a_class_is_not_one_of_class_1(after, tmp_path):
    sides = tmp_path / "gt.csv", tmp_path / "pred.csv"
    sides[0].write_text("frame,id,left,top,width,height,class\n1,1,0,0,9,9,2\n1,-1,50,0,9,9,1\n")
    sides[1].write_text("frame,id,left,top,width,height,class\n1,1,0,0,9,9,2\n1,2,50,0,9,9,2\n")
    assert_names(after(sides, replacing(sides[0], "9,9,1\n", "9,9,\n"), "--by-class"), "rows without class")


@pytest.mark.parametrize("frame", range(8))
def test_every_row_of_kitti_shows_a_change_of_truncation(after, tmp_path, frame):
    sides = tmp_path / "gt.txt", tmp_path / "pred.txt"
    for side in sides:
        side.write_text("".join(f"{at} 1 Car 0 0 0 10 10 90 90 1 1 1 0 0 0 0\n" for at in range(8)))
    assert_names(after(sides, replacing(sides[0], f"{frame} 1 Car 0", f"{frame} 1 Car 2")), "attributes")


def each_video(key, change):
    return lambda gt: [video.update({key: change(video[key])}) for video in gt["videos"]]


def never_seen(gt):
    return next(track for track in gt["annotations"] if not any(track["segmentations"]))


def tao(rng):
    return tao_pair(rng, crowded=False)


@pytest.mark.parametrize(
    ("pair", "edit", "part"),
    [
        (tao, each_video("not_exhaustive_category_ids", lambda _: [1, 2, 3]), "not exhaustive classes"),
        (tao, each_video("neg_category_ids", lambda _: []), "negative classes"),
        (tao, each_video("neg_category_ids", lambda ids: ids[::-1]), None),
        (tao, each_video("not_exhaustive_category_ids", lambda ids: [*ids, 991]), None),
        (tao, lambda gt: gt["images"].append({"id": 9999, "video_id": 0, "frame_index": 7}), "frames"),
        (tao, lambda gt: gt["categories"].append({"id": 77, "name": "unused"}), None),
        (youtube_vis_pair, lambda gt: gt["categories"].pop(), "listed classes"),
        (youtube_vis_pair, lambda gt: gt["categories"].reverse(), None),
        (youtube_vis_pair, lambda gt: gt["annotations"].remove(never_seen(gt)), "tracks in no frame"),
        (youtube_vis_pair, lambda gt: never_seen(gt).update(iscrowd=1), "tracks in no frame"),
        (
            youtube_vis_pair,
            lambda gt: [each.update(areas=[2] * 6) for each in gt["annotations"]],
            "attributes",
        ),
    ],
)
def test_lists_in_json(after, tmp_path, pair, edit, part):
    gt, pred = pair(np.random.default_rng(0))
    refusal = after(write_pair(tmp_path, gt, pred), lambda: (edit(gt), write_pair(tmp_path, gt, pred)))
    assert f"differs in the {part}" in refusal if part else not refusal


def test_node_names_count_and_their_order_only_for_sigmas_by_position():
    def parts(nodes, order, **options):
        poses = ts.Tracks(frame=[1], id=[1], keypoints=np.array([[[0, 0], [9, 9]]])[:, order], nodes=nodes)
        return ts.evaluate(poses, poses, **options)._digest_parts

    assert parts(["a", "c"], [0, 1]) != parts(["b", "c"], [0, 1])
    assert parts(["a", "b"], [0, 1]) == parts(["b", "a"], [1, 0])
    assert parts(["a", "b"], [0, 1], sigma=[0.1, 0.2]) != parts(["b", "a"], [1, 0], sigma=[0.1, 0.2])
