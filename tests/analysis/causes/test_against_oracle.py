from functools import cache

import numpy as np
import polars as pl
import pytest
from support.causes_oracle import Oracle, as_tracks, boxes_of, iou

import trackscore as ts

SEEDS = range(12)
MIN_SCORE = 0.15


@cache
def explained(seed):
    """A tight crowd and a tracker that makes every kind of error, with no two similarities alike."""
    rng, frames, objects = np.random.default_rng(seed), 16, 6
    frame, person = np.divmod(np.arange(frames * objects), objects)
    corners = rng.uniform(0, 45, (objects, 2)) + rng.normal(0, 3, (frames, objects, 2)).cumsum(axis=0)
    rows = np.column_stack([frame + 1, person, corners.reshape(-1, 2), rng.uniform(25, 35, (len(frame), 2))])
    ids = [np.arange(2 * objects)]
    for _ in range(frames - 1):
        ids.append(ids[-1].copy())
        exchanged = rng.choice(rng.choice([objects, 2 * objects]), 2)
        ids[-1][exchanged] = ids[-1][exchanged[::-1]]
    reported = np.vstack([rows, rows])
    reported[:, 1] = np.concatenate([half.ravel() for half in np.hsplit(np.array(ids), 2)])
    reported[:, 2:4] += rng.normal(0, 1, (len(reported), 2)) * rng.choice(
        [1, 1, 1, 9, 40], (len(reported), 1)
    )
    reported = reported[rng.random(len(reported)) < np.repeat([0.9, 0.15], len(rows))]
    unseen = [[3, objects, 500, 500, 30, 30]]
    gt, pred = boxes_of(np.vstack([rows[rng.random(len(rows)) < 0.9], unseen])), boxes_of(reported)
    score, threshold, fps = rng.random(len(pred)), (0.5, 0.3, 0.8)[seed % 3], (None, 2)[seed % 2]
    kept, dropped = (
        [box for box, each in zip(pred, score >= MIN_SCORE, strict=True) if each == keep]
        for keep in (True, False)
    )
    explanation = ts.explain(
        as_tracks(gt), as_tracks(pred, score=score), threshold=threshold, min_score=MIN_SCORE, fps=fps
    )
    return explanation, Oracle(gt, kept, threshold, dropped, fps or 30)


@pytest.mark.parametrize("seed", SEEDS)
def test_causes(seed):
    explanation, oracle = explained(seed)
    expected = oracle.causes()
    assert explanation.causes.height == len(expected)
    for cause, field, *values in explanation.causes.select("cause", "field", "alone", "share").rows():
        assert values == pytest.approx(expected[cause, field], abs=1e-9), (cause, field)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_kind_of_each_error(seed):
    explanation, oracle = explained(seed)
    matches = explanation.matches
    found = (
        matches.filter(kind="miss").select("frame", "gt", "error_kind"),
        matches.filter(kind="false-positive").select("frame", "pred", "error_kind"),
        matches.select("frame", "gt", "switch_kind").drop_nulls(),
    )
    for table, kinds in zip(
        found, (oracle.misses(), oracle.false_positives(), oracle.switches()), strict=True
    ):
        assert set(table.rows()) == {(box.frame, box.id, kind) for box, kind in kinds.items()}


def test_the_scenes_hold_every_kind_of_error():
    kinds = pl.concat(explained(seed)[0].error_types for seed in SEEDS)
    totals = kinds.group_by("error", "kind").sum()
    assert set(totals.filter(count=0)["kind"]) == {"wrong-class"}


@pytest.mark.parametrize("seed", SEEDS)
def test_swaps(seed):
    explanation, oracle = explained(seed)
    rows = explanation.swaps.select("gt", "other_gt", "frame", "duration").rows()
    assert {(frozenset(objects), frame, lasted) for *objects, frame, lasted in rows} == set(oracle.swaps())


@pytest.mark.parametrize("seed", SEEDS[:4])
@pytest.mark.parametrize(
    ("condition", "edges"),
    [
        ("size", [0, 28, 31, 99]),
        ("crowding", [0, 0.1, 0.4, 1]),
        ("speed", [0, 0.1, 0.2, 9]),
        ("gap", [0, 1, 3, 99]),
    ],
)
def test_slices(seed, condition, edges):
    explanation, oracle = explained(seed)
    values, switches = {box: getattr(oracle, condition)(box) for box in oracle.gt}, oracle.switches()
    table = explanation.slices(condition, edges)
    assert table["gt"].sum() == len(values)
    for row in table.drop_nulls("low").to_dicts():

        def holds(value, row=row):
            return value is not None and (row["low"] < value <= row["high"] or value == row["low"] == 0)

        inside = [box for box, value in values.items() if holds(value)]
        similarities = [iou(box, oracle.matched[box]) for box in inside if box in oracle.matched]
        assert (row["gt"], row["misses"]) == (len(inside), len(inside) - len(similarities))
        assert row["switches"] == sum(box in switches for box in inside)
        assert row["similarity"] == (pytest.approx(np.mean(similarities)) if similarities else None)
        if condition == "size":
            assert row["false_positives"] == sum(holds(oracle.size(box)) for box in oracle.false_positives())
