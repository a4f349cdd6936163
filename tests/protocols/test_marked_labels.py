"""What Scalabel, COCO and KITTI files mark or leave out, and how it is scored."""

import pytest
from support.labelled_scenes import as_json, errors, refusal, scored

import trackscore as ts
from trackscore.formats.coco.polygons import filled


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def label(name, left, size=40, category="car", **others):
    corners = {"x1": left, "y1": 0, "x2": left + size - 1, "y2": size - 1}
    return {"id": name, "category": category, "box2d": corners, **others}


def scalabel(*labels):
    return as_json([{"videoName": "v", "frameIndex": 0, "labels": labels}])


@pytest.mark.parametrize("protocol", ["bdd100k", "plain"])
@pytest.mark.parametrize("mark", ["ignored", "crowd"])
def test_scalabels_marks_excuse_what_lies_inside(protocol, mark, write):
    gt = write("gt.json", scalabel(label("a", 0), label("b", 100, 200, attributes={mark: True})))
    pred = write("pred.json", scalabel(label("a", 0), label("b", 110), label("c", 200), label("d", 500)))
    assert errors(gt, pred, "--protocol", protocol) == (1, 0, 1)


@pytest.mark.parametrize("protocol", ["bdd100k", "plain"])
def test_scalabels_corners_are_inclusive_on_either_side(protocol, write):
    sides = (
        write("a.json", scalabel(label("a", 10, 3))),
        write("b.csv", "frame,id,x,y,w,h,class\n0,1,10,0,3,3,car"),
    )
    for pair in (sides, sides[::-1]):
        fields, _ = scored(*pair, "--protocol", protocol)
        assert (fields["CLR_TP"], fields["MOTP"]) == (1, 1)


def test_bdds_aliases_are_its_classes(write):
    pairs = {"person": "pedestrian", "bike": "bicycle", "motor": "motorcycle", "van": "car", "caravan": "car"}
    a, b = (
        write(file, scalabel(*(label(n, 50 * n, category=name) for n, name in enumerate(names))))
        for file, names in (("a.json", pairs), ("b.json", pairs.values()))
    )
    assert errors(a, b) == errors(b, a) == (5, 0, 0)


def test_labels_without_boxes_are_counted_and_left_out(write):
    lane = {"id": "l", "category": "lane", "box2d": None, "poly2d": []}
    gt, pred = write("gt.json", scalabel(lane, label("a", 0))), write("pred.json", scalabel(label("a", 0)))
    result = ts.evaluate(gt, pred)
    assert errors(gt, pred) == (1, 0, 0)
    assert "of other shapes" in str(result)
    assert 'no label has a "box2d"' in refusal(write("gt.json", scalabel(lane)), pred)


def test_scalabel_is_known_by_a_long_config_before_its_frames(write):
    config = {"categories": [{"name": f"class {n}"} for n in range(300)]}
    frames = [{"videoName": "v", "frameIndex": 0, "labels": [label("a", 0)]}]
    gt = write("gt.json", as_json({"config": config, "frames": frames}))
    assert errors(gt, gt) == (1, 0, 0)


def coco_object(track, left, size=40, category=1, **others):
    outline = [left, 0, left + size, 0, left + size, size, left, size]
    shapes = {"bbox": [left, 0, size, size], "segmentation": [outline]}
    return {"image_id": 1, "track_id": track, "category_id": category, **shapes, **others}


@pytest.mark.parametrize("similarity", ["iou", "mask-iou"])
def test_a_coco_crowd_excuses_unmatched_predictions_that_it_half_covers(similarity, write):
    document = {
        "videos": [{"id": 1, "name": "v"}],
        "images": [{"id": 1, "video_id": 1, "frame_id": 0, "width": 640, "height": 480}],
        "categories": [{"id": 1, "name": "person"}, {"id": 2, "name": "dog"}],
        "annotations": [coco_object(1, 0), coco_object(2, 0, 200, iscrowd=1)],
    }
    results = [coco_object(n, left) for n, left in enumerate((0, 100, 180, 181))] + [
        coco_object(9, 50, category=2)
    ]
    sides = (
        write("gt.json", as_json(document)),
        write("pred.json", as_json(results)),
        "--similarity",
        similarity,
    )
    assert errors(*sides) == (1, 0, 1)
    assert errors(*sides, "--by-class") == (1, 0, 2)


@pytest.mark.parametrize("stray", [[], [30, 30], [30, 30, 38, 33]])
def test_degenerate_parts_are_filled_as_pycocotools_does_in_any_order(stray):
    from pycocotools import mask

    square = [1, 1, 9, 1, 9, 9, 1, 9]
    expected = mask.merge(mask.frPyObjects([square, stray] if stray else [square], 50, 50))
    assert filled([square, stray], (50, 50), "") == filled([stray, square], (50, 50), "") == expected


CAR = "0 1 Car 0 0 -1.5 100 150 260 250 1.5 1.6 4 0 1.6 15 0\n"


@pytest.mark.parametrize("tail", ["", " 0.9", " -1 -1 -1 0.9"])
def test_kitti_rows_may_stop_after_the_box(tail, write):
    gt, pred = write("gt.txt", CAR), write("pred.txt", f"0 4 car -1 -1 -10 100 150 260 250{tail}\n")
    assert errors(gt, pred) == (1, 0, 0)
    assert "needs 3D boxes (columns 11 to 17)" in refusal(gt, pred, "--similarity", "iou3d")


def test_a_kitti_row_that_lacks_an_early_column_is_refused(write):
    assert "are not a box's" in refusal(write("gt.txt", CAR), write("pred.txt", CAR.replace(" -1.5", "")))


@pytest.mark.parametrize("edge", ["-1", "0"])
def test_a_missing_image_box_does_not_excuse_a_ghost(edge, write):
    def unboxed(track, x, z):
        return f"0 {track} Car 0 0 0 {' '.join([edge] * 4)} 1.5 1.6 4 {x} 1.6 {z} 0\n"

    gt, in_3d = write("gt.txt", CAR), ("--similarity", "iou3d")
    pred = write("pred.txt", unboxed(1, 0, 15) + unboxed(2, 6, 15))
    assert "--similarity iou3d" in refusal(gt, pred)
    assert errors(gt, pred, *in_3d) == (1, 0, 1)
    # Where the tracker does give boxes, one behind the camera rightly has none.
    assert errors(gt, write("pred.txt", CAR + unboxed(2, 6, 15) + unboxed(3, 0, -15)), *in_3d) == (1, 0, 1)
