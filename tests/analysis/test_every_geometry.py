"""Explanations and comparisons of every geometry, under the options that change what is scored."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from support.scenes import grid_scene
from support.shared import DATA, needs_shared
from support.sums import assert_reasons_add_up

import trackscore as ts

FRAMES, OBJECTS = 12, 5
CORNERS = np.array([[0, 0], [8, 0], [0, 12], [8, 12]])


def masks(xy):
    y, x = np.mgrid[:48, :48]
    return [np.hypot(x - left, y - top) < 6 for left, top in xy]


SHAPES = {
    "xywh": lambda xy: np.hstack([xy, np.full((len(xy), 2), 10)]),
    "masks": masks,
    "keypoints": lambda xy: xy[:, None] + CORNERS,
    "points": lambda xy: xy + CORNERS.mean(axis=0),
    "boxes3d": lambda xy: np.hstack([xy, np.tile([0, 10, 8, 2, 0.3], (len(xy), 1))]),
}


def closeness(gt, pred):
    return np.exp(-np.linalg.norm(gt[:, None, :2] - pred[None, :, :2], axis=2) / 4)


GEOMETRIES = {
    "boxes": ("xywh", "xywh", {}),
    "masks": ("masks", "masks", {}),
    "poses": ("keypoints", "keypoints", {"similarity": "distance", "radius": 3}),
    "oks": ("keypoints", "keypoints", {"similarity": "oks"}),
    "points": ("points", "points", {"radius": 3}),
    "boxes3d": ("boxes3d", "boxes3d", {}),
    "points-poses": ("points", "keypoints", {"radius": 3}),
    "poses-points": ("keypoints", "points", {"radius": 3}),
    "custom": ("xywh", "xywh", {"similarity": closeness}),
    "custom-unlike": ("xywh", "points", {"similarity": closeness}),
}
OPTIONS = {
    "usual": {},
    "by-class": {"by_class": True, "min_score": 0.2},
    "global": {"identities": "global", "by_class": True},
    "named": {"identities": "named", "min_score": 0.2},
    "grids": {"alphas": [0.2, 0.5, 0.9], "threshold": 0.05, "fps": 2, "frames": "2-9"},
    "sparse": {"frames": "labelled", "threshold": 0.9},
}


def video(seed, gt_form, pred_form, sparse=False, first=0, stride=1):
    """The predictions have a class that the truth lacks."""
    rng = np.random.default_rng(seed)
    paths = rng.uniform(10, 35, (OBJECTS, 2)) + rng.normal(0, 1, (FRAMES, OBJECTS, 2)).cumsum(axis=0)
    frame, who = (rng.random((FRAMES, OBJECTS)) < 0.9).nonzero()
    if sparse:
        frame, who = frame[frame % 3 == 0], who[frame % 3 == 0]
    gt = ts.Tracks(
        frame=first + stride * frame,
        id=who,
        label=np.array(["car", "dog"])[who % 2],
        visibility=rng.random(len(who)),
        attributes={"team": np.array(["red", "blue", None])[who % 3]},
        **{gt_form: SHAPES[gt_form](paths[frame, who])},
    )
    frame, who = (rng.random((FRAMES, OBJECTS)) < 0.85).nonzero()
    xy = paths[frame, who] + rng.normal(0, 1, (len(who), 2)) * rng.choice([0.1, 0.3, 3], (len(who), 1))
    pred = ts.Tracks(
        frame=first + stride * frame,
        id=np.where((frame > 5) & (who < 3), 2 - who, who),
        label=np.array(["car", "dog", "cat"])[np.where(rng.random(len(who)) < 0.2, 2, who % 2)],
        score=rng.random(len(who)),
        **{pred_form: SHAPES[pred_form](xy)},
    )
    return gt, pred


def assert_explains_and_compares(gt, pred, other, **options):
    explanation = ts.explain(gt, pred, **options)
    assert_reasons_add_up(explanation)
    assert "HOTA" in repr(explanation)
    assert json.loads(explanation.to_json())["causes"] == explanation.causes.to_dicts()
    conditions = explanation._data.conditions.names
    comparison = ts.compare(gt, {"old": pred, "new": other}, by=conditions, **options)
    assert "new against old" in repr(comparison)
    json.loads(comparison.to_json())
    for field, delta in comparison.changes.select("field", "delta").rows():
        assert comparison.causes.filter(field=field)["delta"].sum() == pytest.approx(-delta, abs=1e-9)
        sums = comparison.slices.group_by("condition").agg(pl.col(field).sum())[field].to_list()
        assert sums == pytest.approx([delta] * len(conditions), abs=1e-9)
    return explanation


def two_videos(geometry, **how):
    *forms, options = GEOMETRIES[geometry]
    (gt_a, pred_a), (gt_b, pred_b) = (video(seed, *forms, **how) for seed in (0, 1))
    return {"a": gt_a, "b": gt_b}, {"a": pred_a, "b": pred_b}, options


# Boxes meet every set of options, and each other geometry two of them.
@pytest.mark.parametrize(
    ("geometry", "chosen"),
    [
        (geometry, chosen)
        for row, geometry in enumerate(GEOMETRIES)
        for column, chosen in enumerate(OPTIONS)
        if geometry == "boxes" or (row + column) % 3 == 0
    ],
)
def test_every_geometry_under_options(geometry, chosen):
    gt, pred, options = two_videos(geometry, sparse=chosen == "sparse")
    assert_explains_and_compares(gt, pred, pred | {"b": pred["a"]}, **options, **OPTIONS[chosen])


@pytest.mark.parametrize(
    ("geometry", "chosen"),
    [("boxes", "global"), ("masks", "by-class"), ("oks", "named"), ("points", "usual")],
)
def test_empty_sides(geometry, chosen):
    gt, pred, options = two_videos(geometry)
    nothing, options = ts.Tracks(frame=[], id=[], xywh=[]), options | OPTIONS[chosen]
    assert_explains_and_compares(gt | {"a": nothing}, pred, pred | {"b": nothing}, **options)
    assert_explains_and_compares(gt, dict.fromkeys(pred, nothing), pred, **options)


def test_timestamps_change_no_cause_and_no_kind():
    counted, timed = (
        assert_explains_and_compares(*sides[:2], sides[1], fps=fps)
        for sides, fps in (
            (two_videos("boxes"), 25),
            (two_videos("boxes", first=1_700_000_000_000, stride=40), 1000),
        )
    )
    assert timed.causes.equals(counted.causes)
    assert timed.error_types.equals(counted.error_types)
    assert timed.slices("gap")["gt"].equals(counted.slices("gap")["gt"])


def test_executors_and_pickles_give_the_same_tables():
    gt, pred, _ = two_videos("masks")
    alone = ts.explain(gt, pred, by_class=True, jobs=1)
    with ThreadPoolExecutor(2) as executor:
        shared = pickle.loads(pickle.dumps(ts.explain(gt, pred, by_class=True, executor=executor)))
    assert shared.matches.equals(alone.matches)
    assert shared.slices("speed").equals(alone.slices("speed"))
    assert shared.to_json() == alone.to_json()


@pytest.mark.parametrize("seed", range(4))
def test_truth_that_is_doubled_or_has_no_area(seed):
    scene = grid_scene(seed, cells=2, distractors=True)
    scene.gt[::5, 4 + seed % 2] = 0
    gt, pred = scene.tracks()
    assert_explains_and_compares(
        gt, pred, grid_scene(seed + 1).tracks()[1], protocol=("plain", "mot17")[seed // 2]
    )


@needs_shared
@pytest.mark.parametrize(
    "run",
    [
        "mot17-halfval/trackers/BoostTrack",
        "kitti/trackers/CIWT",
        "bdd100k/trackers/qdtrack",
        "mots/trackers/track_rcnn",
    ],
)
def test_real_runs(run):
    assert_reasons_add_up(ts.explain(DATA / run.partition("/")[0] / "gt", DATA / run))
