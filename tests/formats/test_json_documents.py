"""BDD100K's and the COCO family's JSON: what is read, what is refused, and every command on them."""

import json
from copy import deepcopy

import numpy as np
import pytest
from support.command import trackscore
from support.json_benchmarks import SIDE, bdd_frames, rle, tao_pair, write_pair, youtube_vis_pair
from support.shared import DATA, needs_shared

import trackscore as ts
from trackscore import limits

BOX = [10, 10, 20, 20]
JUNK = [
    None,
    True,
    -1,
    0,
    1.5,
    2**70,
    10**400,
    float("nan"),
    "",
    "x",
    "\ud800",
    [],
    [None],
    [[1]],
    {},
    {"id": []},
]


def coco_pair(videos=3):
    square = [[10, 10, 30, 10, 30, 30, 10, 30]]
    gt = {"categories": [{"id": 1, "name": "ant"}], "images": [], "annotations": []}
    gt["videos"] = [{"id": v, "name": f"v{v}", "width": SIDE + 8, "height": SIDE} for v in range(videos)]
    pred = []
    for image in range(2 * videos):
        gt["images"].append({"id": image, "video_id": image // 2, "frame_id": image % 2})
        shared = {"image_id": image, "category_id": 1, "bbox": BOX}
        gt["annotations"].append({**shared, "instance_id": 4, "segmentation": square})
        pred.append({**shared, "track_id": 7, "score": 0.9, "segmentation": rle([10, 10, 20, 15])})
    return gt, pred


def mmtracking_pair():
    return coco_pair()[0], {"track_bboxes": [[[[3, 10, 10, 30, 30, 0.9]]] for _ in range(6)]}


PAIRS = {
    "bdd100k": lambda rng: [bdd_frames(rng, "a", is_truth, frames=4) for is_truth in (True, False)],
    "tao": lambda rng: tao_pair(rng, videos=2, classes=2, crowded=False),
    "youtube-vis": lambda rng: youtube_vis_pair(rng, videos=2, frames=2),
    "coco": lambda rng: coco_pair(),
    "mmtracking": lambda rng: mmtracking_pair(),
}


def test_coco_video_is_scored_by_boxes_or_by_masks(tmp_path):
    files = write_pair(tmp_path, *coco_pair())
    boxes, masks = (ts.evaluate(*files, similarity=name, strict=True) for name in (None, "mask-iou"))
    assert (boxes.protocol["name"], boxes["MOTP"], masks["MOTP"]) == ("plain", 1, 0.75)


def test_frames_may_be_written_with_a_point(tmp_path):
    gt, pred = coco_pair()
    gt["images"] = [image | {"frame_id": float(image["frame_id"])} for image in gt["images"]]
    assert ts.evaluate(*write_pair(tmp_path, gt, pred))["HOTA"] == 1


def test_mmtracking_results_follow_the_order_of_the_images(tmp_path):
    result = ts.evaluate(*write_pair(tmp_path, *mmtracking_pair()), by_class=True, strict=True)
    assert (list(result.classes), result["HOTA"]) == (["ant"], 1)


@pytest.mark.parametrize(("kept", "codes"), [(4, []), (2, ["empty-prediction"]), (0, ["empty-prediction"])])
def test_videos_without_results_are_missed_and_warned_of_once_if_most(tmp_path, kept, codes):
    gt, pred = coco_pair()
    result = ts.evaluate(*write_pair(tmp_path, gt, pred[:kept]))
    assert (result["CLR_FN"], [warning.code for warning in result.warnings]) == (6 - kept, codes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"image_id": 99}, '"image_id" is 99, which is not among the ground truth\'s images'),
        ({"video_id": 0}, "its image is of another video, v1"),
        ({"bbox": [1, 2, 3]}, "expected a box"),
        ({"score": "high"}, '"score" must be a number'),
    ],
)
def test_a_bad_result_is_named(tmp_path, change, message):
    gt, pred = coco_pair()
    pred[2] |= change
    with pytest.raises(ts.InputError, match=f"results.json, result number 3: .*{message}"):
        ts.evaluate(*write_pair(tmp_path, gt, pred))


def test_a_file_that_is_cut_off_or_too_large_is_refused(tmp_path, monkeypatch):
    gt, pred = write_pair(tmp_path, *coco_pair())
    pred.write_text(pred.read_text()[:-1])
    with pytest.raises(ts.InputError, match=r"line 1, column \d+: .* cut off"):
        ts.evaluate(gt, pred)
    monkeypatch.setattr(limits, "LOOSE_ROWS", 5)
    with pytest.raises(ts.InputError, match="past the limit"):
        ts.read(gt)


def damage(document, rng):
    holder = document
    while True:
        key = list(holder if isinstance(holder, dict) else range(len(holder)))[rng.integers(len(holder))]
        if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.85):
            break
        holder = holder[key]
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = JUNK[rng.integers(len(JUNK))]


@pytest.mark.parametrize("name", PAIRS)
def test_damaged_files_are_scored_or_refused_by_name(tmp_path, name):
    rng = np.random.default_rng(1)
    pair, refusals = PAIRS[name](rng), []
    for trial in range(40):
        sides = deepcopy(pair)
        damage(sides[trial % 2], rng)
        masks = name == "coco" and trial % 4 < 2
        try:
            ts.evaluate(*write_pair(tmp_path, *sides), similarity="mask-iou" if masks else None, jobs=1)
        except ts.InputError as error:
            refusals.append(str(error))
    assert refusals
    assert [message for message in refusals if ".json" not in message] == []


@pytest.mark.parametrize("name", ["bdd100k", "tao", "youtube-vis"])
def test_every_command_works(tmp_path, name):
    gt, pred = write_pair(tmp_path, *PAIRS[name](np.random.default_rng(1)))
    other = tmp_path / "other.json"
    other.write_text(json.dumps(json.loads(pred.read_text())[1:]))
    assert f"protocol:{name}" in trackscore("explain", gt, pred).out
    assert f"protocol:{name}" in trackscore("compare", gt, pred, other).out
    assert trackscore("report", gt, pred, other, "-o", tmp_path / "report.html").status == 0


def test_a_table_of_many_classes_lists_them_only_when_asked(tmp_path):
    files = write_pair(tmp_path, *tao_pair(np.random.default_rng(0), videos=9, classes=300, crowded=False))
    short, long = (
        trackscore("eval", *files, "--metrics", "hota", *more).out for more in ([], ["--by-class"])
    )
    assert ("class-mean" in short, "thing" in short, "thing" in long) == (True, False, True)


@needs_shared
@pytest.mark.parametrize(("name", "protocol"), [("cocovid", "plain"), ("tao", "tao"), ("vis", "plain")])
def test_other_programs_files(name, protocol):
    file = DATA / f"format-fixtures/mmtracking-{name}/ann.json"
    pred, similarity = (file.with_stem("results"), "mask-iou") if name == "vis" else (file, None)
    result = ts.evaluate(file, pred, metrics="identity", similarity=similarity)
    assert result.protocol["name"] == protocol
    assert result.select(label="pooled" if name == "tao" else "all")["IDTP"] > 0


def test_a_flag_that_passed_through_floats(read):
    label = {
        "id": 1,
        "category": "car",
        "box2d": {"x1": 0, "y1": 0, "x2": 9, "y2": 9},
        "attributes": {"crowd": 0.0},
    }
    assert len(read(json.dumps([{"videoName": "v", "frameIndex": 0, "labels": [label]}]), "a.json")) == 1


def test_one_bdd_image_without_its_videos_name(write):
    images = [{"videoName": name, "frameIndex": at, "labels": []} for at, name in enumerate(["a", None, "a"])]
    with pytest.raises(ts.InputError, match='image number 2: "videoName" is missing'):
        ts.read(write("a.json", json.dumps(images)))
