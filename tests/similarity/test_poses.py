import numpy as np
import pytest
from support.animals import NODES, animals, assert_equals_trackeval, dense
from support.small import codes

import trackscore as ts

OKS = {"similarity": "oks"}


def oks(true, predicted, sigma=0.025):
    seen = ~np.isnan(true).any(axis=1)
    distance = np.linalg.norm(true - predicted, axis=1)[seen]
    if np.isnan(distance).all():
        return 0
    area = np.ptp(true[seen], axis=0).prod()
    if area < 1e-9:
        return max(0, 1 - np.nanmean(distance) / 50)
    spread = (2 * np.broadcast_to(sigma, len(true))[seen]) ** 2
    return np.nan_to_num(np.exp(-(distance**2) / (2 * (area + np.spacing(1)) * spread))).mean()


def with_nodes(tracks, order, nodes=None):
    keypoints = tracks.keypoints[:, order]
    return ts.Tracks(
        frame=tracks.frame, id=tracks.id, keypoints=keypoints, nodes=nodes or [NODES[at] for at in order]
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("sigma", [0.025, 0.2, [0.02, 0.05, 0.1, 0.03, 0.08]])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_oks_equals_trackeval_on_dense_similarities(seed, sigma, dtype):
    gt, pred = animals(seed, dtype=dtype)
    expected = dense(gt, pred, "keypoints", lambda a, b: oks(a, b, sigma))
    assert_equals_trackeval(ts.evaluate(gt, pred, sigma=sigma), expected)


def test_nodes_are_matched_by_name():
    gt, pred = animals(0)
    assert ts.evaluate(gt, with_nodes(pred, [4, 2, 0, 1, 3])).fields == ts.evaluate(gt, pred).fields


def test_unlike_skeletons_are_compared_on_the_shared_nodes_and_say_so():
    gt, pred = animals(0)
    pred = with_nodes(pred, [2, 0, 1])
    result = ts.evaluate(gt, pred, similarity="oks")
    expected = dense(gt, pred, "keypoints", lambda a, b: oks(a[[2, 0, 1]], b))
    assert_equals_trackeval(result, expected)
    assert "|sim:oks|sigma:0.025|nodes:abdomen,head,thorax|" in result.signature
    assert "shared nodes head, thorax and abdomen" in " ".join(repr(result).split())


def test_a_subset_of_nodes_with_a_sigma_for_each():
    gt, pred = animals(1)
    expected = dense(gt, pred, "keypoints", lambda a, b: oks(a[[0, 3]], b[[0, 3]], [0.1, 0.3]))
    for sigma in ("left wing=0.3,head=0.1", [0.1, 0.3], [0.1, 9, 9, 0.3, 9]):
        assert_equals_trackeval(ts.evaluate(gt, pred, nodes=["head", "left wing"], sigma=sigma), expected)


def test_one_node_has_a_radius_of_50():
    gt, pred = (with_nodes(side, [0], ["centroid"]) for side in animals(0))
    result = ts.evaluate(gt, pred)
    assert "|sim:distance|radius:50|" in result.signature
    assert "poses without size" in result.protocol["match"]


def test_the_fallback_for_poses_without_area_is_named():
    gt, pred = animals(0)
    one_node = ts.evaluate(gt, pred, similarity="oks", nodes="head").protocol["match"]
    assert one_node.startswith("mean distance <= 25 on the chosen nodes head (the fallback")
    flat = np.mean((~np.isnan(gt.keypoints[..., 0])).sum(axis=1) == 1)
    some = f"OKS >= 0.5 with sigma 0.025, or mean distance <= 25 for true poses without area ({flat:.1%})"
    assert ts.evaluate(gt, pred, similarity="oks").protocol["match"] == some


def test_a_pose_without_coordinates_is_counted_and_left_out():
    keypoints = [[[0, 0], [9, 9]], [[np.nan, np.nan], [np.nan, 3]]]
    tracks = ts.Tracks(frame=[1, 2], id=[1, 1], keypoints=keypoints)
    assert ts.evaluate(tracks, tracks).set_aside == {"no-coordinates": 1, "gt-no-coordinates": 1}


def test_a_strict_sigma_is_named_with_a_way_out():
    result = ts.evaluate(*animals(0), sigma=0.0005, nodes=NODES, threshold=0.99)
    assert codes(result) == ["nothing-matches"]
    assert "--sigma" in result.warnings[0].message
    assert "With --similarity distance and without --sigma" in result.warnings[0].message


def test_trackers_with_different_shared_nodes_are_not_ranked():
    gt, pred = animals(0)
    with pytest.raises(ts.InputError, match="Choose one rule for all"):
        ts.evaluate(gt, pred, with_nodes(pred, [0, 1]))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda pred: with_nodes(pred, [0, 1], ["a", "b"]), OKS, "share no node.*--similarity distance"),
        (
            lambda pred: ts.Tracks(frame=pred.frame, id=pred.id, keypoints=pred.keypoints[:, :3]),
            OKS,
            "Name them on both sides",
        ),
        (lambda pred: pred, {"nodes": "tail"}, "has no node 'tail'"),
        (lambda pred: pred, {"sigma": [0.1, 0.2]}, "one for each of the 5 nodes"),
        (lambda pred: pred, {"sigma": 0}, "--sigma must be a positive"),
        (lambda pred: pred, {"sigma": "head=1,tial=1"}, "no node 'tial'"),
        (lambda pred: pred, {"similarity": "oks", "radius": 5}, "--radius is for"),
        (lambda pred: pred, {"similarity": "iou"}, "needs boxes on both sides"),
        (
            lambda pred: ts.Tracks(frame=pred.frame, id=pred.id, points=pred.points),
            OKS,
            "holds points.*--radius",
        ),
        (lambda pred: animals(0, dimensions=3)[1], OKS, "If the third is a confidence"),
        (lambda pred: animals(0, dimensions=3)[1], {}, "If the third is a confidence"),
    ],
)
def test_a_mismatch_gives_the_remedy(change, options, message):
    gt, pred = animals(0)
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(gt, change(pred), **options)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"keypoints": [[0, 0]]}, r"shape \(1, nodes, 2 or 3\)"),
        ({"keypoints": [[[0, np.inf]]]}, "row 0: a keypoint must be NaN, or lie within"),
        ({"keypoints": [[[0, 0]]], "nodes": ["a", "b"]}, "1 nodes, but 2 names"),
        ({"keypoints": [[[0, 0], [1, 1]]], "nodes": ["a", "a"]}, "two nodes are named 'a'"),
        ({"keypoints": [[[0, 0]]], "nodes": ["a"], "skeleton": [("a", "b")]}, "pairs of nodes"),
        ({"points": [[0, np.nan]]}, "a point must be finite"),
    ],
)
def test_bad_arrays(columns, message):
    with pytest.raises(ts.InputError, match=message):
        ts.Tracks(frame=[1], id=[1], **columns)
