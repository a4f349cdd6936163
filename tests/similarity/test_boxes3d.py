import numpy as np
import pytest
import shapely
from shapely import affinity
from support.shaped import assert_every_verb_works, assert_scores_as_trackeval, measured, scene

import trackscore as ts
from trackscore.similarity.boxes3d import Box3DIoU

UTM = np.array([500_000, 9_000_000, 3_000, 0, 0, 0, 0])


def vehicles(rng, positions):
    rest = rng.normal([0, 9, 5, 2, 0.6], [0.2, 1, 0.5, 0.2, 0.2], (len(positions), 5))
    return np.hstack([positions, rest])


def crowd(seed):
    return np.random.default_rng(seed).uniform(
        [-4, -4, -1, 0.1, 0.1, 0.1, -9], [4, 4, 1, 7, 4, 3, 9], (60, 7)
    )


def iou(*sides):
    return measured(Box3DIoU(), *(ts.Tracks(frame=[1] * len(boxes), boxes3d=boxes) for boxes in sides))


def footprint(box):
    x, y, _, length, width, _, yaw = box
    upright = shapely.box(x - length / 2, y - width / 2, x + length / 2, y + width / 2)
    return affinity.rotate(upright, yaw, use_radians=True)


def by_shapely(a, b):
    first, second = (np.array([footprint(box) for box in boxes]) for boxes in (a, b))
    a = a[:, None]
    top = np.minimum(a[..., 2] + a[..., 5] / 2, b[:, 2] + b[:, 5] / 2)
    bottom = np.maximum(a[..., 2] - a[..., 5] / 2, b[:, 2] - b[:, 5] / 2)
    shared = shapely.area(shapely.intersection(first[:, None], second)) * np.maximum(top - bottom, 0)
    return shared / (a[..., 3:6].prod(axis=2) + b[:, 3:6].prod(axis=1) - shared)


@pytest.mark.parametrize("seed", range(4))
def test_iou_equals_shapelys(seed):
    a, b = crowd(seed), crowd(seed + 100)
    ours, expected = iou(a, b), by_shapely(a, b)
    assert np.abs(ours - expected).max() < 1e-12
    assert np.array_equal(ours > 0, expected > 0)


@pytest.mark.parametrize("seed", range(10))
def test_scores_equal_trackevals(seed):
    gt, pred = scene(seed, "boxes3d", vehicles)
    assert_scores_as_trackeval(gt, pred, by_shapely(gt.boxes3d, pred.boxes3d))


def test_every_verb_works():
    assert_every_verb_works(*scene(0, "boxes3d", vehicles), "boxes3d")


@pytest.mark.parametrize("scale", [1e-10, 1, 1e12])
@pytest.mark.parametrize("offset", [0, UTM])
def test_identical_boxes_give_exactly_one(scale, offset):
    boxes = crowd(0) * ([scale] * 6 + [1]) + offset
    matrix = iou(boxes, boxes)
    assert (matrix.diagonal() == 1).all()
    assert 0 <= matrix.min() <= matrix.max() <= 1


def test_far_off_coordinates_cost_no_precision():
    # Rounded so that the move itself is exact.
    a, b = ((crowd(seed) * 1024).round() / 1024 for seed in (0, 1))
    assert np.array_equal(iou(a + UTM, b + UTM), iou(a, b))


@pytest.mark.parametrize("quarters", [-2, 1, 2, 3, 4])
def test_the_same_box_under_another_yaw(quarters):
    boxes = crowd(0)
    turned = boxes[:, [0, 1, 2, 4, 3, 5, 6]] if quarters % 2 else boxes.copy()
    turned[:, 6] += quarters * np.pi / 2
    same = iou(boxes, turned).diagonal()
    assert 1 - 1e-12 < same.min() <= same.max() <= 1


def test_touching_boxes_share_nothing():
    boxes = crowd(0)
    ahead, above = boxes.copy(), boxes.copy()
    ahead[:, :2] += boxes[:, 3:4] * np.column_stack([np.cos(boxes[:, 6]), np.sin(boxes[:, 6])])
    above[:, 2] += boxes[:, 5]
    assert not iou(boxes, ahead).diagonal().any()
    assert not iou(boxes, above).diagonal().any()


def test_a_contained_box_gives_the_ratio_of_volumes():
    boxes = np.array([[0, 0, 0, 10, 10, 10, 0.3], [1, 1, 1, 2, 2, 2, 1.1]])
    assert np.abs(iou(boxes, boxes) - [[1, 0.008], [0.008, 1]]).max() < 1e-15


@pytest.mark.parametrize("size", [(0, 2, 2), (2, 0, 2), (2, 2, 0), (-2, 2, 2), (-2, -2, 2), (-2, -2, -2)])
def test_a_box_without_volume_overlaps_nothing(size):
    boxes = [[0, 0, 0, *size, 0.4], [0, 0, 0, 2, 2, 2, 0]]
    assert iou(boxes, boxes).tolist() == [[0, 0], [0, 1]]
