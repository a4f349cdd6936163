import pickle
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import supervision as sv
from support.animals import animals
from support.results import EVERY_BOX_FAMILY, classed_sides, fed, frames_of
from support.scenes import grid_scene, write_benchmark

import trackscore as ts

BOX = [[0, 0, 10, 10]]
ONE = {"id": [1], "xywh": BOX}


class Tensor:
    """Like one on a GPU with gradients, it is no array until it has been detached and moved."""

    def __init__(self, values, steps=("detach", "cpu")):
        self.values, self.steps = values, steps

    def detach(self):
        return Tensor(self.values, tuple(step for step in self.steps if step != "detach"))

    def cpu(self):
        return Tensor(self.values, tuple(step for step in self.steps if step != "cpu"))

    def __array__(self, dtype=None, copy=None):
        if self.steps:
            raise RuntimeError(f"call {self.steps[0]} first")
        return np.asarray(self.values)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by_class": True, "metrics": EVERY_BOX_FAMILY},
        {"identities": "global", "threshold": 0.3},
        {"min_score": 0.5, "frames": "3-9", "classes": ["car"], "pred_frame_offset": 1},
        {"metrics": "local:horizon=0.5s", "fps": 10, "sequences": "gate"},
        {"radius": 20},
    ],
)
def test_it_equals_evaluate(options):
    gt, pred = classed_sides()
    found, expected = fed(ts.Accumulator(**options), gt, pred).compute(), ts.evaluate(gt, pred, **options)
    assert found.to_json() == expected.to_json()


def test_it_equals_a_benchmark_on_files(tmp_path):
    scene = grid_scene(3, distractors=True)
    meter = ts.Accumulator()
    for number in range(1, scene.length + 1):
        gt, pred = (rows[rows[:, 0] == number] for rows in (scene.gt, scene.pred))
        meter.update(
            {
                "id": gt[:, 1],
                "xywh": gt[:, 2:6],
                "score": gt[:, 6],
                "label": gt[:, 7],
                "visibility": gt[:, 8],
            },
            {"id": pred[:, 1], "xywh": pred[:, 2:6]},
            sequence="MOT17-02",
        )
    found, expected = meter.compute(), ts.evaluate(*write_benchmark(tmp_path, {"MOT17-02": scene}))
    assert (found.protocol["name"], found.fields, found.set_aside) == (
        "mot17",
        expected.fields,
        expected.set_aside,
    )


def shaped(form, seed):
    gt, pred = animals(seed, frames=8)
    if form == "keypoints":
        # Without the count of the poses that had no node.
        return (ts.Tracks(frame=s.frame, id=s.id, keypoints=s.keypoints, nodes=s.nodes) for s in (gt, pred))

    def shapes(centres):
        if form == "masks":
            y, x = np.mgrid[:60, :60]
            return [np.hypot(x - cx / 3, y - cy / 3) < 9 for cx, cy in centres]
        return (
            centres
            if form == "points"
            else np.hstack([centres, np.tile([0, 20, 20, 20, 0.3], (len(centres), 1))])
        )

    return (ts.Tracks(frame=side.frame, id=side.id, **{form: shapes(side.points)}) for side in (gt, pred))


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("keypoints", {}),
        ("keypoints", {"sigma": 0.1, "nodes": "head,thorax,abdomen"}),
        ("points", {"radius": 9}),
        ("masks", {"metrics": "hota,jf"}),
        ("boxes3d", {}),
    ],
)
def test_any_geometry(form, options):
    gt, pred = shaped(form, 1)
    expected = ts.evaluate({"a": gt}, {"a": pred}, **options)
    assert expected["HOTA"] > 0.1
    assert fed(ts.Accumulator(**options), {"a": gt}, {"a": pred}, form).compute() == expected
    sides = (ts.Tracks.from_frames(frames_of(side, form)) for side in (gt, pred))
    assert ts.evaluate(*sides, **options).fields == expected.fields


@pytest.mark.parametrize(
    "empty",
    [
        None,
        {},
        [],
        {"id": [], "xyxy": []},
        {"id": np.empty(0), "points": np.empty((0, 2))},
        sv.Detections.empty(),
    ],
)
def test_empty_frames_count(empty):
    meter = ts.Accumulator()
    for gt, pred in ((empty, empty), (ONE, ONE), (empty, ONE), (empty, empty)):
        meter.update(gt, pred)
    assert (meter.compute()["CLR_Frames"], meter.compute()["FP_per_frame"]) == (4, 0.25)


def test_given_numbers_may_start_anywhere_and_come_in_any_order():
    meter = ts.Accumulator()
    for number, track in ((Tensor([103]), 7), (np.int64(101), 7), (None, 8)):
        meter.update(ONE, {"id": [track], "xywh": BOX}, frame=number)
    meter.update(None, None, frame=100)
    assert (meter.compute()["IDSW"], meter.compute()["CLR_Frames"]) == (2, 4)
    with pytest.raises(ts.InputError, match="frame 102: this frame was given before"):
        meter.update(ONE, ONE, frame=102)
    with pytest.raises(ts.InputError, match="whole number"):
        meter.update(ONE, ONE, frame=0.5)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda ids, boxes: {"id": ids, "xyxy": boxes},
        lambda ids, boxes: {"track_ids": Tensor(ids), "xyxy": Tensor(boxes), "scores": Tensor([0.5])},
        lambda ids, boxes: sv.Detections(boxes, tracker_id=ids),
        lambda ids, boxes: [SimpleNamespace(boxes=SimpleNamespace(xyxy=Tensor(boxes), id=Tensor(ids)))],
    ],
)
def test_buffers_may_be_reused(wrap):
    meter, ids, boxes = ts.Accumulator(), np.zeros(1, int), np.zeros((1, 4))
    for step in range(3):
        ids[:], boxes[:] = step // 2, [50 * step, 0, 50 * step + 10, 10]
        meter.update({"id": [1], "xywh": [[50 * step, 0, 10, 10]]}, wrap(ids, boxes))
    boxes[:] = np.nan
    assert (meter.compute()["CLR_TP"], meter.compute()["IDSW"]) == (3, 1)


def test_frames_may_differ_in_layout_and_columns():
    big = 2**60 + 1
    tracks = ts.Tracks.from_frames(
        [
            {"id": [big], "xywh": [[5, 5, 10, 10]], "attributes": {"team": ["red"]}},
            {"id": np.float32([3]), "xyxy": [[5, 5, 15, 15]], "score": [0.5], "ignore": [True]},
            {"cxcywh": [[10, 10, 10, 10]], "label": ["car"]},
        ]
    )
    assert (tracks.xywh.tolist(), tracks.id.tolist()) == ([[5, 5, 10, 10]] * 3, [big, 3, -1])
    assert (tracks.ignore.tolist(), tracks.attributes["team"].tolist()) == (
        [False, True, False],
        ["red", None, None],
    )


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"id": [1], "xywh": np.array([[0, 0, np.nan, 1]])}, "must be finite"),
        ({"id": [1], "xywh": [[0, 0, 1e300, 1]]}, "must lie within"),
        ({"id": [1, 1], "xywh": BOX * 2}, "is on two boxes in frame 2"),
        ({"id": [1, 2], "xywh": BOX}, "one value for each"),
        ({"id": [1.5], "xywh": BOX}, "whole number"),
        ({"id": [1], "xywh": BOX, "score": [np.inf]}, "must be finite"),
        ({"id": [1], "xywh": BOX, "ignore": [3]}, "true or false"),
        ({"id": [1], "xywh": BOX[0]}, "a row for each object"),
        ({"id": [1], "xywh": 3}, "a row for each object"),
        ({"id": [1], "xywh": [[0, 0, 1]]}, "must have shape"),
        ({"id": [1], "xywh": []}, "no shapes for the values of id"),
        ({"id": [1], "boxes": BOX}, "Call it xyxy, xywh or cxcywh"),
        ({"id": [1], "xywh": BOX, "xyxy": BOX}, "both give the shapes"),
        ({"id": [1], "xywh": BOX, "scroe": [1]}, "Did you mean .*score"),
        ({"id": [1], "points": [[0, 0]]}, "differ in their shapes"),
        ({"id": [1], "masks": [{"size": [2, 2], "counts": [9]}]}, "add up"),
        (np.zeros((1, 6)), "found ndarray"),
    ],
)
def test_a_bad_frame_is_named_and_changes_nothing(bad, cause):
    meter = ts.Accumulator()
    meter.update(ONE, ONE, sequence="yard")
    before = meter.compute()
    with pytest.raises(ts.InputError, match=f"sequence yard, frame 2, prediction.*{cause}"):
        meter.update(ONE, bad, sequence="yard")
    assert meter.compute() == before
    meter.update(ONE, ONE, sequence="yard")
    assert meter.compute()["CLR_Frames"] == 2


def test_a_fault_that_needs_the_protocol_names_its_frame_too():
    meter = ts.Accumulator(min_score=0.5)
    meter.update(ONE, ONE | {"score": [1]}, sequence="yard")
    meter.update(ONE, ONE, sequence="yard")
    with pytest.raises(ts.InputError, match="prediction yard, frame 2: --min-score needs a score"):
        meter.compute()


def test_duplicates_may_be_settled():
    meter = ts.Accumulator(duplicates="keep-best")
    meter.update(ONE, {"id": [1, 1], "xywh": [[50, 50, 9, 9], *BOX], "score": [0.2, 0.9]})
    assert (meter.compute()["MOTA"], meter.compute().set_aside) == (1, {"duplicate": 1})


def test_it_pickles_continues_and_resets():
    with ThreadPoolExecutor(1) as executor:
        meter = ts.Accumulator(threshold=0.7, executor=executor)
        meter.update(ONE, ONE, sequence=np.array([4]))
        copy = pickle.loads(pickle.dumps(meter))
        copy.update(ONE, None, sequence=4)
        assert (meter.compute()["MOTA"], copy.compute().sequences["4"]["MOTA"]) == (1, 0.5)
    copy.reset()
    with pytest.raises(ts.InputError, match="no frames"):
        copy.compute()
    copy.update(ONE, ONE)
    assert (copy.compute()["GT_Dets"], copy.compute().protocol["threshold"]) == (1, 0.7)


@pytest.mark.parametrize("options", [{"metrics": "hotta"}, {"threshold": 7}, {"gt_format": "cvat"}])
def test_a_bad_option_is_refused_at_once(options):
    with pytest.raises(ts.InputError):
        ts.Accumulator(**options)
