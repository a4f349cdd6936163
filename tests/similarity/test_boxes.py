"""Sparse box IoU must equal TrackEval's dense matrix to the bit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.linalg import block_diag
from support import oracle

from trackscore import InputError, limits
from trackscore.similarity import strips
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.measure import box_overlaps
from trackscore.tracks.building import build_rows
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.origin import Origin


def uniform(corner, size):
    return lambda rng, n: np.hstack([rng.uniform(*corner, (n, 2)), rng.uniform(*size, (n, 2))])


LAYOUTS = {
    "crowd": uniform((0, 500), (20, 120)),
    "all overlapping": uniform((0, 5), (50, 60)),
    "negative corners": uniform((-300, 20), (20, 120)),
    "negative sizes": uniform((0, 50), (-40, 40)),
    "areas around epsilon": uniform((0, 2e-8), (0, 3e-8)),
    "huge": uniform((-4e14, 4e14), (0, 4e14)),
    "small and far out": uniform((1e14, 1e14 + 1), (0, 1)),
    "touching or flat": lambda rng, n: rng.integers(0, 4, (n, 4)) * 1.0,
    "touching but for rounding": lambda rng, n: rng.integers(0, 8, (n, 4)) * 0.1,
    "one row": lambda rng, n: uniform((0, 900), (20, 40))(rng, n) * [1, 0, 1, 1],
    "one column": lambda rng, n: uniform((0, 900), (20, 40))(rng, n) * [0, 1, 1, 1],
    "every scale": lambda rng, n: 10 ** rng.uniform(-9, 12, (n, 4)),
    "identical": lambda rng, n: np.tile([0.1, 0.2, 0.3, 0.7], (n, 1)),
}


def edges_of(gt_frames, pred_frames):
    sides = []
    for name, frames in (("gt", gt_frames), ("pred", pred_frames)):
        frame = np.repeat(np.arange(len(frames)), [len(boxes) for boxes in frames])
        boxes = np.concatenate(frames)
        rows = build_rows(Origin(name), frame=frame, ids=np.arange(len(frame)), shapes=boxes)
        sides += [rows, rows.starts(np.arange(len(frames)))]
    return BoxIoU().edges(*sides)


def assert_equals_trackeval(gt_frames, pred_frames):
    edges, expected = (
        edges_of(gt_frames, pred_frames),
        block_diag(*map(oracle.box_iou, gt_frames, pred_frames)),
    )
    assert_array_equal((edges.gt_row(), edges.pred_row), np.nonzero(expected))
    assert_array_equal(edges.similarity, expected[expected > 0])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_iou_equals_trackeval(layout, seed):
    rng = np.random.default_rng(seed)
    sizes = [0, 1, 2, 5, 20, 63, 64, 65, 200]
    assert_equals_trackeval(*([LAYOUTS[layout](rng, n) for n in rng.permutation(sizes)] for _ in range(2)))


@pytest.mark.parametrize("layout", ["crowd", "touching or flat"])
def test_one_true_box_may_have_more_candidates_than_a_batch(layout):
    rng = np.random.default_rng(0)
    assert_equals_trackeval(*([LAYOUTS[layout](rng, n) for n in sizes] for sizes in ([3, 5], [40_000, 2])))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_wide_frames_are_searched_in_strips(layout, monkeypatch):
    monkeypatch.setattr(strips, "WIDEST", 30)
    monkeypatch.setattr(strips, "_STRIP", 7)
    rng = np.random.default_rng(0)
    sizes = [90, 0, 5, 40, 70, 3, 50, 31], [60, 4, 0, 80, 31, 50, 2, 45]
    assert_equals_trackeval(*([LAYOUTS[layout](rng, n) for n in side] for side in sizes))


def test_boxes_that_only_touch_do_not_count_towards_the_limit(monkeypatch):
    gt = [np.tile([0, 0, 10, 10], (30, 1))]
    pred = [np.repeat([[0, 0, 10, 10], [10, 0, 10, 10]], 20, axis=0)]
    monkeypatch.setattr(limits, "OVERLAPPING_PAIRS", 600)
    assert_equals_trackeval(gt, pred)


def test_layouts_may_mix_within_a_frame():
    rng = np.random.default_rng(0)
    pool = np.vstack([layout(rng, 30) for layout in LAYOUTS.values()])
    assert_equals_trackeval(*([rng.choice(pool, 12) for _ in range(100)] for _ in range(2)))


coordinates = st.one_of(st.integers(-3, 6).map(float), st.floats(-10, 10), st.floats(-1e14, 1e14))
frames = st.lists(st.tuples(*[coordinates] * 4), max_size=6).map(lambda boxes: np.reshape(boxes, (-1, 4)))


@given(frames, frames)
def test_any_finite_boxes(gt, pred):
    assert_equals_trackeval([gt], [np.vstack([pred, gt])])


@pytest.mark.parametrize(
    "box",
    [(10, 0, 10, 10), (10, 10, 5, 5), (2, 2, 0, 5), (2, 2, 5, 0), (8, 2, -5, 5), (8, 8, -5, -5)],
    ids=["shared side", "shared corner", "no width", "no height", "negative width", "both negative"],
)
def test_boxes_that_overlap_nothing(box):
    square = [[(0, 0, 10, 10)]]
    assert len(edges_of(square, [[box]]).similarity) == len(edges_of([[box]], square).similarity) == 0


def test_areas_come_from_the_corners():
    """The true IoU is 1/2, but this pair misses the threshold."""
    edges = edges_of([[(100.1, 0, 20.2, 10)]], [[(100.1, 0, 10.1, 10)]])
    assert edges.similarity.tolist() == [0.49999999999999956]


@pytest.mark.parametrize("widest", [10, strips.WIDEST])
def test_too_many_overlaps_are_refused(widest, monkeypatch):
    monkeypatch.setattr(strips, "WIDEST", widest)
    frames = [np.tile([0, 0, 10, 10], (20, 1))] * 2
    monkeypatch.setattr(limits, "OVERLAPPING_PAIRS", 800)
    assert len(edges_of(frames, frames).similarity) == 800
    monkeypatch.setattr(limits, "OVERLAPPING_PAIRS", 799)
    with pytest.raises(InputError, match="limit of 799"):
        edges_of(frames, frames)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_corners_on_one_side_and_sizes_on_the_other(layout):
    """The kernels work out corners as they go, which must round as an array of them does."""
    rng, starts = np.random.default_rng(0), np.array([0, 70], dtype=np.int32)
    sized = Boxes(LAYOUTS[layout](rng, 70), "xywh")
    corners = np.hstack([sized.values[:, :2], sized.values[:, :2] + sized.values[:, 2:]])
    forms = sized, Boxes(corners, "xyxy")
    first, *others = (box_overlaps(gt, starts, pred, starts, "") for gt in forms for pred in forms)
    for edges in others:
        assert_array_equal(edges.pred_row, first.pred_row)
        assert_array_equal(edges.similarity, first.similarity)
    flat = np.flatnonzero((corners[:, 2:] <= corners[:, :2]).any(axis=1)).tolist()
    for boxes in forms:
        assert boxes.without_area() == (len(flat), (flat or [-1])[0])
        assert boxes.outermost() == (*corners[:, :2].min(axis=0), *corners[:, 2:].max(axis=0))
        assert boxes.count_near(corners[0], 1) == (np.abs(corners - corners[0]) <= 1).sum(axis=0).tolist()
