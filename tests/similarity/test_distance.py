import numpy as np
import pytest
from support.animals import animals, assert_equals_trackeval, dense
from support.scenes import walking_scene
from support.small import codes, tracks

import trackscore as ts


def as_points(side, unit=1.0, origin=0.0):
    return ts.Tracks(frame=side.frame, id=side.id, points=side.points * unit + origin)


def closeness(radius):
    return lambda a, b: max(0, 1 - np.linalg.norm(a - b) / (2 * radius))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-10, 0), (1e-2, 5e6)])
def test_points_equal_trackeval_on_dense_similarities(seed, dimensions, unit, origin):
    gt, pred = (as_points(side, unit, origin) for side in animals(seed, dimensions=dimensions))
    expected = dense(gt, pred, "points", closeness(15 * unit))
    assert_equals_trackeval(ts.evaluate(gt, pred, radius=15 * unit), expected)


def test_a_pose_stands_at_the_mean_of_its_visible_nodes():
    gt, pred = animals(0)
    expected = dense(
        gt, pred, "keypoints", lambda a, b: closeness(20)(np.nanmean(a, axis=0), np.nanmean(b, axis=0))
    )
    assert_equals_trackeval(ts.evaluate(gt, pred, similarity="distance", radius=20), (expected))


def test_a_box_stands_at_its_centre_and_can_meet_a_point():
    gt, pred = walking_scene(0).tracks()
    expected = dense(gt, pred, "xywh", lambda a, b: closeness(10)(a[:2] + a[2:] / 2, b[:2] + b[2:] / 2))
    assert_equals_trackeval(ts.evaluate(gt, as_points(pred), radius=10), expected)


@pytest.mark.parametrize(("left", "matches"), [(5, 1), (5.01, 0)])
def test_the_threshold_falls_at_the_radius(left, matches):
    result = ts.evaluate(as_points(tracks((1, 1, 0))), as_points(tracks((1, 1, left))), radius=5)
    assert (result["CLR_TP"], result["IDTP"], "distance <= 5." in repr(result).replace("\n ", "")) == (
        matches,
        matches,
        True,
    )


def test_points_need_a_radius_and_the_same_dimensions():
    flat, solid = (as_points(animals(0, dimensions=each)[0]) for each in (2, 3))
    with pytest.raises(ts.InputError, match="needs --radius"):
        ts.evaluate(flat, flat)
    with pytest.raises(ts.InputError, match="2 coordinates for each position"):
        ts.evaluate(flat, solid, radius=5)


def test_an_empty_side_takes_the_shapes_of_the_other():
    gt = animals(0)[0]
    result = ts.evaluate({"a": gt, "b": gt}, {"a": gt}, missing="empty")
    assert (result["MOTA"], codes(result)) == (0.5, ["empty-prediction"])


def test_a_frame_offset_is_found_for_points():
    gt = as_points(animals(0)[0])
    assert codes(ts.evaluate(gt, ts.Tracks(frame=gt.frame + 1, id=gt.id, points=gt.points), radius=10)) == [
        "frame-offset"
    ]


def test_the_users_own_function():
    def manhattan(true, predicted):
        return np.maximum(0, 1 - np.abs(true[:, None] - predicted).sum(axis=2) / 40)

    gt, pred = map(as_points, animals(0))
    result = ts.evaluate(gt, pred, similarity=manhattan)
    expected = dense(gt, pred, "points", lambda a, b: manhattan(a[None], b[None]).item())
    assert_equals_trackeval(result, expected)
    assert "|sim:custom|function:manhattan|" in result.signature
    assert ts.explain(gt, pred, similarity=manhattan).repairs["HOTA_gain"].max() > 0


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([[1.5]], r"frame 7, gave 1.5, but must lie in \[0, 1\]"),
        ([[np.nan]], "gave nan"),
        (0.5, "gave shape"),
        ("a", "gave str"),
    ],
)
def test_the_users_function_is_checked(given, message):
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(tracks((7, 1, 0)), tracks((7, 1, 0)), similarity=lambda a, b: given)
