import numpy as np
import pytest
from support.animals import animals, assert_equals_trackeval, dense, pose_closeness
from support.scenes import walking_scene
from support.shared import DATA, needs_shared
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


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_poses_are_compared_on_the_nodes_visible_in_both(seed, dimensions, dtype):
    gt, pred = animals(seed, dimensions=dimensions, dtype=dtype)
    assert_equals_trackeval(ts.evaluate(gt, pred, radius=8), dense(gt, pred, "keypoints", pose_closeness(8)))


def long_animal(hidden=(), scale=1, frames=4):
    keypoints = np.tile(scale * np.array([[0.0, 0], [100, 0], [200, 0], [400, 300]]), (frames, 1, 1))
    keypoints[:, list(hidden)] = np.nan
    return ts.Tracks(frame=range(frames), id=[1] * frames, keypoints=keypoints, nodes=list("abcd"))


@pytest.mark.parametrize(
    "options", [{}, {"radius": 5}, {"radius": 5, "nodes": "a,d"}, {"radius": 5, "nodes": "c,d"}]
)
def test_hidden_nodes_cost_an_exact_pose_nothing(options):
    hidden = long_animal(hidden=[2, 3])
    for gt in (hidden, *[long_animal()] * ("c,d" not in options.values())):
        assert ts.evaluate(gt, hidden, **options)["HOTA"] == 1
        assert ts.explain(gt, hidden, **options).repairs["HOTA_gain"].abs().max() == 0


def test_the_radius_for_poses_is_half_the_median_diagonal_of_the_ground_truth():
    result = ts.evaluate(long_animal(), long_animal(hidden=[2, 3]), long_animal(scale=3), frames="0-1")
    assert "|sim:distance|radius:250|" in result.signature
    assert (
        result.protocol["match"] == "distance <= 250 (radius 250: half the median size of the ground truth)"
    )


def test_each_sequence_has_its_own_radius():
    gt = {"small": long_animal(scale=0.1), "large": long_animal()}
    pred = {
        name: ts.Tracks(frame=gt[name].frame, id=gt[name].id, keypoints=np.add(gt[name].keypoints, [30, 0]))
        for name in gt
    }
    result = ts.evaluate(gt, pred)
    assert [each["CLR_TP"] for each in result.sequences.values()] == [0, 4]
    assert "|radius:auto|" in result.signature
    assert "radius 25 to 250" in result.protocol["match"]
    assert (
        ts.evaluate(gt, {"large": pred["large"]}, missing="empty").protocol["match"]
        == result.protocol["match"]
    )


def test_a_confidence_is_not_taken_for_a_height():
    flat = long_animal()
    third = np.dstack([flat.keypoints, np.full((4, 4), 0.9)])
    with pytest.raises(ts.InputError, match="like a confidence"):
        ts.evaluate(*[ts.Tracks(frame=flat.frame, id=flat.id, keypoints=third)] * 2)
    in_metres = ts.Tracks(frame=flat.frame, id=flat.id, keypoints=third / [200, 200, 1])
    assert ts.evaluate(in_metres, in_metres)["HOTA"] == 1


@needs_shared
def test_two_pixels_of_noise_cost_real_birds_no_match():
    gt = ts.read(DATA / "dlc/deeplabcut-h5/montblanc_tracks.h5")
    noise = np.random.default_rng(0).normal(0, 2, gt.keypoints.shape)
    pred = ts.Tracks(frame=gt.frame, id=gt.id, keypoints=gt.keypoints + noise, nodes=gt.nodes)
    assert (ts.evaluate(gt, pred)["MOTA"], ts.evaluate(gt, pred, similarity="oks")["MOTA"] < 0) == (1, True)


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
