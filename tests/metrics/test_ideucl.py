"""IDEucl against live TrackEval, and on shapes that TrackEval does not read."""

import numpy as np
import pytest
from support.dense import labelled, scene_data, scored
from support.golden import GOLDEN_CASES, golden_scene
from support.graphs import sequence_of
from support.scenes import grid_scene, walking_scene
from support.small import tracks
from trackeval.metrics import IDEucl

import trackscore as ts
from trackscore.matching.sequence import prepare
from trackscore.metrics.ideucl import IdEucl


def close_to(fields):
    return pytest.approx(float(fields["IDEucl"]), abs=1e-9)


@pytest.mark.parametrize(("metrics", "overlap"), [("ideucl", 0.4), ("ideucl:overlap=0.5", 0.5)])
def test_sequences_and_their_combination(metrics, overlap):
    reference = IDEucl({"THRESHOLD": overlap, "PRINT_CONFIG": False})
    scenes = {case: golden_scene(case) for case in GOLDEN_CASES}
    scenes |= {f"grid{seed}": grid_scene(seed, frames=15) for seed in range(20)}
    scenes |= {f"walk{seed}": walking_scene(seed, duplicates=0.2) for seed in range(3)}
    expected = {name: reference.eval_sequence(scene_data(scene)) for name, scene in scenes.items()}
    result = scored(scenes, metrics)
    for name in scenes:
        assert result.sequences[name]["IDEucl"] == close_to(expected[name]), name
    assert result["IDEucl"] == close_to(reference.combine_sequences(expected))


def test_classes():
    reference, scenes = IDEucl({"PRINT_CONFIG": False}), [walking_scene(0), grid_scene(1)]
    expected = {label: reference.eval_sequence(scene_data(scene)) for label, scene in enumerate(scenes)}
    classes = ts.evaluate(*labelled(scenes), metrics="ideucl", by_class=True).classes
    assert classes["pooled"]["IDEucl"] == close_to(reference.combine_classes_det_averaged(expected))
    assert classes["class-mean"]["IDEucl"] == close_to(reference.combine_classes_class_averaged(expected))


def test_a_box_whose_right_edge_stays_stands_still():
    boxes = ts.Tracks(frame=[1, 2], id=[1, 1], xywh=[[0, 0, 20, 10], [5, 0, 15, 10]])
    assert ts.evaluate(boxes, boxes, metrics="ideucl")["IDEucl"] == 0


def test_no_overlap_at_all():
    assert ts.evaluate(tracks((1, 1, 0), (2, 1, 5)), tracks((1, 1, 90)), metrics="ideucl")["IDEucl"] == 0


@pytest.mark.parametrize("form", ["points", "keypoints"])
def test_other_shapes_travel_by_their_centres(form):
    path = np.array([[0.0, 0], [3, 4], [3, 5], [3, 7]])
    shapes = {form: path if form == "points" else path[:, None] + [[-5, -5], [5, 5]]}
    gt, pred = (ts.Tracks(frame=[1, 2, 3, 4], id=ids, **shapes) for ids in ([1] * 4, [1, 1, 2, 2]))
    result = ts.evaluate(gt, pred, metrics="ideucl", similarity="distance", radius=1)
    assert result["IDEucl"] == pytest.approx(5 / 8)


def test_nothing_travels_between_videos():
    gt = {"a": tracks((1, 1, 0), (2, 1, 3)), "b": tracks((1, 1, 500), (2, 1, 501))}
    pred = gt | {"b": tracks((1, 2, 500), (2, 2, 501))}
    assert ts.evaluate(gt, pred, metrics="ideucl", identities="global")["IDEucl"] == pytest.approx(3 / 4)


def test_rows_without_shapes_are_refused():
    with pytest.raises(ts.InputError, match="holds no shapes"):
        IdEucl().count(prepare(sequence_of([np.ones((1, 1))])))


@pytest.mark.parametrize("overlap", ["0", "1.5", "nan", "much"])
def test_bad_overlaps(overlap):
    with pytest.raises(ts.InputError, match="must be above 0 and at most 1"):
        ts.evaluate(tracks((1, 1, 0)), tracks(), metrics=f"ideucl:overlap={overlap}")


def test_poses_travel_by_the_nodes_that_are_compared():
    keypoints = [[[0, 0], [0, 0]], [[1, 0], [100, 0]], [[2, 0], [100, 0]]]
    gt, pred = (
        ts.Tracks(frame=[1, 2, 3], id=ids, keypoints=keypoints, nodes=["head", "tail"])
        for ids in ([1, 1, 1], [1, 2, 2])
    )
    assert ts.evaluate(gt, pred, radius=5, nodes=["head"], metrics="ideucl")["IDEucl"] == 0.5
