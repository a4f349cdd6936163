"""What is converted reads back the same, and scores the same."""

import json

import numpy as np
import pytest
from support.converting import convert, scores
from support.shaped import scene
from support.shared import CASES, DATA, needs_shared

import trackscore as ts


def _masks(rng, at):
    images = np.zeros((len(at), 40, 50), dtype=bool)
    for image, (x, y) in zip(images, at.clip(0, 30).astype(int), strict=True):
        image[y : y + rng.integers(4, 9), x : x + rng.integers(4, 9)] = True
    return images


def _poses(dimensions):
    def draw(rng, at):
        nodes = (
            rng.normal(0, 2, (len(at), 3, dimensions)) + np.pad(at, ((0, 0), (0, dimensions - 2)))[:, None]
        )
        nodes[rng.random(len(at)) < 0.2, 1] = np.nan
        return nodes.astype(np.float32)

    return draw


TABLES = ["csv", "parquet"]
SHAPES = {
    "xywh": ("xywh", lambda rng, at: np.hstack([at, rng.uniform(5, 7, at.shape)]), [*TABLES, "txt", "xml"]),
    "xyxy": ("xyxy", lambda rng, at: np.hstack([at, at + rng.uniform(5, 7, at.shape)]), [*TABLES, "xml"]),
    "cxcywh": (
        "cxcywh",
        lambda rng, at: np.hstack([at, rng.uniform(5, 7, at.shape)]),
        [*TABLES, "txt", "xml"],
    ),
    "points": ("points", lambda rng, at: at + rng.normal(0, 0.5, at.shape), [*TABLES, "slp"]),
    "3D points": ("points", lambda rng, at: np.hstack([at, rng.normal(9, 0.5, (len(at), 1))]), TABLES),
    "poses": ("keypoints", _poses(2), [*TABLES, "slp"]),
    "3D poses": ("keypoints", _poses(3), TABLES),
    "masks": ("masks", _masks, [*TABLES, "slp"]),
    "3D boxes": ("boxes3d", lambda rng, at: np.hstack([at, rng.uniform(3, 4, (len(at), 5))]), TABLES),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("shape", "suffix"), [(name, each) for name in SHAPES for each in SHAPES[name][2]])
def test_a_scene_keeps_its_bits_and_its_score(tmp_path, shape, suffix, seed):
    form, draw, _ = SHAPES[shape]
    sides = scene(seed, form, draw)
    paths = [tmp_path / side / f"video.{suffix}" for side in ("truth", "tracker")]
    for tracks, path in zip(sides, paths, strict=True):
        convert(tracks, path)
    options = {"protocol": "plain", "radius": 5 if form in ("points", "keypoints") else None}
    assert scores(*paths, **options) == scores(*sides, **options)
    before, after = sides[0], ts.read(paths[0])
    held = {"keypoints": "keypoints", "points": "points", "masks": "masks", "boxes3d": "boxes3d"}.get(
        form, "xyxy"
    )
    for column in ("frame", "id", held):
        np.testing.assert_equal(getattr(after, column), getattr(before, column))


def _like_mot17(seed):
    rng = np.random.default_rng(seed)
    gt, pred = scene(seed, "xywh", SHAPES["xywh"][1])
    classes = np.array([1, 1, 1, 7, 1])[gt.id]
    columns = {"score": np.array([1, 1, 0, 0, 1])[gt.id], "label": classes, "visibility": rng.random(len(gt))}
    return (
        ts.Tracks(frame=gt.frame + 1, id=gt.id, xywh=gt.xywh, **columns),
        ts.Tracks(frame=pred.frame + 1, id=pred.id, xywh=pred.xywh, score=rng.random(len(pred))),
    )


@pytest.mark.parametrize("suffix", [*TABLES, "txt", "xml"])
@pytest.mark.parametrize("back", ["txt", "csv"])
def test_flags_classes_visibility_and_scores_come_back(tmp_path, suffix, back):
    gt, pred = _like_mot17(0)
    for name, tracks in (("truth", gt), ("tracker", pred)):
        convert(tracks, tmp_path / f"{name}.{suffix}")
        convert(tmp_path / f"{name}.{suffix}", tmp_path / f"{name}-back.{back}")
    options = {"protocol": "mot17", "min_score": 0.3, "min_visibility": 0.2}
    expected = scores(gt, pred, **options)
    assert scores(tmp_path / f"truth.{suffix}", pred, **options) == expected
    assert scores(gt, tmp_path / f"tracker-back.{back}", **options) == expected
    again = ts.read(tmp_path / f"truth-back.{back}")
    for column in ("frame", "id", "xyxy", "score", "label", "visibility"):
        np.testing.assert_array_equal(getattr(again, column), getattr(gt, column))


@pytest.mark.parametrize("suffix", [*TABLES, "txt", "xml"])
def test_ties_and_ignored_objects_keep_the_score(tmp_path, suffix):
    box, far = [0, 0, 10, 10], [50, 0, 10, 10]
    gt = ts.Tracks(frame=[1, 1, 2, 2], id=[1, 2, 1, 2], xywh=[box, far, box, far], ignore=[0, 1, 0, 1])
    pred = ts.Tracks(frame=[1, 1, 1, 2], id=[9, 3, 5, 3], xywh=[box, box, far, box])
    convert(gt, tmp_path / f"truth.{suffix}")
    convert(pred, tmp_path / f"tracker.{suffix}")
    assert ts.read(tmp_path / f"tracker.{suffix}").id.tolist() == [9, 3, 5, 3]
    assert scores(tmp_path / f"truth.{suffix}", tmp_path / f"tracker.{suffix}") == scores(gt, pred)


def test_corners_come_back_from_sizes(tmp_path):
    near = np.random.default_rng(0).uniform(0, 900, (500, 2)).round(2)
    corners = np.hstack([near, (near + np.random.default_rng(1).uniform(1, 300, (500, 2))).round(2)])
    said = convert(ts.Tracks(frame=np.arange(1, 501), id=[1] * 500, xyxy=corners), tmp_path / "a.txt")
    moved = (ts.read(tmp_path / "a.txt").xyxy != corners).any(axis=1).sum()
    assert 0 < moved < 25
    assert f"as it becomes a size ({moved} rows)" in said


WORDS = ["=1+1", "@a", "-x", "'=b", "'tis", "NA", "#REF!", 'a,"b"', "<b>&amp;", "é;ü", "a b"]


@pytest.mark.parametrize("suffix", [*TABLES, "xml"])
def test_users_text_comes_back(tmp_path, suffix):
    rows = len(WORDS)
    tracks = ts.Tracks(
        frame=[0] * rows, id=WORDS, label=WORDS, xywh=[[0, 0, 4, 4]] * rows, attributes={"=own": WORDS}
    )
    convert(tracks, tmp_path / f"a.{suffix}")
    again = ts.read(tmp_path / f"a.{suffix}")
    assert again.label.tolist() == again.attributes["=own"].tolist() == WORDS
    assert suffix == "xml" or again.id.tolist() == WORDS


@pytest.mark.parametrize("suffix", [*TABLES, "slp"])
def test_one_file_holds_several_sequences(tmp_path, suffix):
    names = ["0007", "=cmd", "a.b c"]
    poses = {name: scene(seed, "keypoints", _poses(2))[0] for seed, name in enumerate(names)}
    convert(poses, tmp_path / f"all.{suffix}")
    again = ts.read(tmp_path / f"all.{suffix}")
    assert sorted(again) == names
    for name in names:
        np.testing.assert_array_equal(again[name].keypoints, poses[name].keypoints)


@pytest.mark.parametrize("suffix", TABLES)
def test_an_attribute_is_not_read_as_part_of_the_row(tmp_path, suffix):
    own = {"conf": [0], "x": [3], "nose_x": [1], "nose_y": [1], "rule:region": [1], "team": ["red"]}
    tracks = ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 4, 4]], attributes=own)
    convert(tracks, tmp_path / f"a.{suffix}")
    assert len(ts.read(tmp_path / f"a.{suffix}").attributes) == len(own)
    assert ts.evaluate(tmp_path / f"a.{suffix}", tracks)["HOTA"] == 1


REAL = {
    "mot17": ("mot17/gt", "mot17/trackers/MPNTrack", "MOT17-09-DPM,MOT17-05-DPM", None),
    "sportsmot": ("sportsmot/gt", "sportsmot/trackers/POSE-TRACK", "v_00HRwkvvjtQ_c001", None),
    "kitti": ("kitti/gt", "kitti/trackers/CIWT", "0000,0003", "kitti"),
    "mots": ("mots/gt", "mots/trackers/track_rcnn", None, "mots"),
    "flies": ("sleap/flies-clip/clip.slp", "sleap/flies-clip/clip.predictions.slp", None, "sleap"),
    "cvat": (
        "cvat/aicity-s03-c010/annotations.xml",
        "cvat/aicity-s03-c010/trackers/mtsc_deepsort_mask_rcnn.txt",
        None,
        None,
    ),
}


@needs_shared
@pytest.mark.parametrize(
    ("name", "to"),
    [
        *((name, to) for name in REAL for to in TABLES),
        *((name, to) for name in ("mot17", "sportsmot") for to in ("mot", "cvat")),
        ("kitti", "cvat"),
        ("cvat", "cvat"),
        ("flies", "sleap"),
    ],
)
def test_real_runs_keep_their_score(tmp_path, name, to):
    gt, pred, sequences, protocol = DATA / REAL[name][0], DATA / REAL[name][1], *REAL[name][2:]
    outputs = [f"{tmp_path}/{side}/" for side in ("truth", "tracker")]
    said = convert(gt, outputs[0], to=to, sequences=sequences)
    convert(pred, outputs[1], to=to, sequences=sequences)
    assert (f"Score it with --protocol {protocol}." in said) == bool(protocol and to != "sleap")
    if name == "cvat":
        outputs = [next((tmp_path / side).iterdir()) for side in ("truth", "tracker")]
    expected = scores(gt, pred, sequences=sequences, pred_frame_offset=-1 if name == "cvat" else None)
    assert scores(*outputs, protocol=protocol) == expected
    if name != "cvat":
        assert scores(gt, outputs[1], sequences=sequences) == expected


@needs_shared
@pytest.mark.parametrize("to", ["parquet", "cvat"])
def test_either_side_of_bdd100k_keeps_its_score(tmp_path, to):
    gt, pred = (DATA / "bdd100k" / side / "b1c9c847-3bda4659.json" for side in ("gt", "trackers/qdtrack"))
    for side, source in (("truth", gt), ("tracker", pred)):
        assert "grow by 1" in convert(source, f"{tmp_path}/{side}/", to=to)
    # Adding a pixel and taking it off again may move a corner's last bit.
    expected = pytest.approx(np.array(scores(gt, pred), dtype=float), abs=1e-12, nan_ok=True)
    assert np.array(scores(gt, tmp_path / "tracker"), dtype=float) == expected
    for tracker in (pred, tmp_path / "tracker"):
        assert np.array(scores(tmp_path / "truth", tracker, protocol="bdd100k"), dtype=float) == expected


@pytest.mark.parametrize("protocol", ["bdd100k", "plain"])
@pytest.mark.parametrize("suffix", [*TABLES, "xml"])
def test_inclusive_corners_keep_the_score_through_two_conversions(tmp_path, suffix, protocol):
    for side, right in (("truth", 10), ("tracker", 6)):
        label = {"id": "1", "category": "car", "box2d": {"x1": 0, "y1": 0, "x2": right, "y2": 10}}
        (tmp_path / f"{side}.json").write_text(
            json.dumps([{"videoName": "v", "frameIndex": 0, "labels": [label]}])
        )
        assert "are inclusive" in convert(tmp_path / f"{side}.json", tmp_path / f"{side}.{suffix}")
        convert(tmp_path / f"{side}.{suffix}", tmp_path / f"{side}-again.csv")
    for end in (".json", f".{suffix}", "-again.csv"):
        result = ts.evaluate(tmp_path / f"truth{end}", tmp_path / f"tracker{end}", protocol=protocol)
        assert result.to_polars()["MOTP"].max() == pytest.approx(0.6)
    assert ",0,0,11,11," in (tmp_path / "truth-again.csv").read_text()
    assert "score changes if both sides are MOT" in convert(tmp_path / "truth.json", tmp_path / "a.txt")


REGIONS = {
    "uavdt": ("uavdt-folder/GT", "uavdt-folder/results/M0900.txt"),
    "detrac": ("detrac-xml/MVI_90001.xml", "detrac-xml/pred.txt"),
    "visdrone": (
        "visdrone-ignored-region/annotations",
        "visdrone-ignored-region/results/uav0000900_00000_v.txt",
    ),
}


@pytest.mark.parametrize("protocol", REGIONS)
@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_a_protocol_is_advised_only_where_it_keeps_the_score(tmp_path, protocol, suffix):
    gt, pred = (CASES / "field" / each for each in REGIONS[protocol])
    said = convert(gt, output := tmp_path / f"a.{suffix}")
    if suffix == "csv" or protocol == "visdrone":
        assert f"Score it with --protocol {protocol}." in said
        assert scores(output, pred, protocol=protocol) == scores(gt, pred)
    else:
        assert "lacks the ignored regions, so no protocol gives the input's score" in said


def test_distractors_that_are_left_out_are_named(tmp_path):
    truth = {"MOT17-02": _like_mot17(0)[0]}
    assert "leaves out 7, on which the protocol mot17" in convert(truth, tmp_path / "a.csv", classes="1")
    assert "leaves out" not in convert(truth, tmp_path / "a.csv", classes="1,7")


@needs_shared
@pytest.mark.parametrize("suffix", [*TABLES, "slp"])
@pytest.mark.parametrize("file", ["deeplabcut-h5/montblanc_tracks.h5", "montblanc/CollectedData_Daniel.csv"])
def test_deeplabcut_comes_back(tmp_path, file, suffix):
    convert(DATA / "dlc" / file, tmp_path / f"a.{suffix}")
    before, after = ts.read(DATA / "dlc" / file), ts.read(tmp_path / f"a.{suffix}")
    for column in ("frame", "id", "nodes", "keypoints"):
        np.testing.assert_equal(getattr(after, column), getattr(before, column))
    np.testing.assert_equal(after._rows.geometry.node_scores, before._rows.geometry.node_scores)


@pytest.mark.parametrize("suffix", TABLES)
@pytest.mark.parametrize(
    ("gt", "pred", "options"),
    [
        ("trackmate-spots/gt.slp", "trackmate-spots/spots.csv", {"radius": 10}),
        ("supervision-class-names/annotations.xml", "supervision-class-names/pred.csv", {"by_class": True}),
    ],
)
def test_a_tools_further_columns_keep_their_meaning(tmp_path, suffix, gt, pred, options):
    gt, pred = CASES / "field" / gt, CASES / "field" / pred
    convert(pred, tmp_path / f"a.{suffix}")
    assert scores(gt, tmp_path / f"a.{suffix}", **options) == scores(gt, pred, **options)


def test_an_angle_of_the_users_own_does_not_turn_the_boxes(tmp_path):
    convert(ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 4, 4]], attributes={"angle": [30]}), tmp_path / "a.csv")
    assert ts.read(tmp_path / "a.csv").attributes["angle_attribute"].tolist() == [30]


@pytest.mark.parametrize(
    ("source", "suffix", "said", "remedy"),
    [
        ("coco-polygon-stray-part/gt.json", "csv", "--similarity mask-iou", {"similarity": "mask-iou"}),
        ("kitti-3d-minus-one/label_02", "csv", "--similarity iou3d", {"similarity": "iou3d"}),
        ("supervision-class-names/pred.csv", "xml", "written as numbers", {"classes": "person"}),
        ("coco-crowd-region/pred.json", "csv", "Frames are the results' image_id", None),
    ],
)
def test_what_is_not_read_is_named(tmp_path, source, suffix, said, remedy):
    assert said in convert(CASES / "field" / source, tmp_path / f"a.{suffix}")
    if remedy:
        assert said not in convert(CASES / "field" / source, tmp_path / f"a.{suffix}", **remedy)
