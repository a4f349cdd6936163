"""Seeded scenes of any geometry, and the checks that every geometry must pass on them."""

import pickle

import numpy as np
import pytest

import trackscore as ts
from support.oracle import assert_same_fields, fields_of, score_arrays
from trackscore.matching.sequence import MOTSequence

FRAMES, OBJECTS = 12, 5


def scene(seed, form, draw):
    """`draw(rng, positions)` gives a shape at each (x, y), which lie roughly within [0, 30]."""
    rng = np.random.default_rng(seed)
    paths = rng.uniform(5, 25, (OBJECTS, 2)) + rng.normal(0, 1, (FRAMES, OBJECTS, 2)).cumsum(axis=0)
    sides = []
    for renamed in (0, 1):
        frame, who = (rng.random((FRAMES, OBJECTS)) < 0.85).nonzero()
        ids = (who + renamed * (frame // 5)) % OBJECTS
        sides.append(ts.Tracks(frame=frame, id=ids, **{form: draw(rng, paths[frame, who])}))
    return sides


def measured(measure, gt, pred):
    """The (gt rows, pred rows) matrix, as if all were in one frame."""
    starts = [np.array([0, len(side)], dtype=np.int32) for side in (gt, pred)]
    edges = measure.edges(gt._rows, starts[0], pred._rows, starts[1])
    matrix = np.zeros((len(gt), len(pred)))
    matrix[edges.gt_row(), edges.pred_row] = edges.similarity
    return matrix


def assert_scores_as_trackeval(gt, pred, matrix, **options):
    steps = [(gt.frame == frame, pred.frame == frame) for frame in range(FRAMES)]
    expected = score_arrays(
        MOTSequence(
            [gt.id[rows] for rows, _ in steps],
            [pred.id[columns] for _, columns in steps],
            [matrix[np.ix_(*step)] for step in steps],
        )
    )
    assert expected["CLR_TP"] > 0
    ours = fields_of(ts.evaluate(gt, pred, **options))
    assert_same_fields({name: ours[name] for name in expected}, expected)


def assert_every_verb_works(gt, pred, form):
    result, explanation = ts.evaluate(gt, pred), ts.explain(gt, pred)
    assert explanation.events.filter(kind="switch").height == result["IDSW"] > 0
    assert explanation.repairs["HOTA"].max() > result["HOTA"]
    # Short of 1 where a true shape is empty, since it does not overlap even itself.
    best = ts.evaluate(gt, gt)["HOTA"]
    changes = ts.compare(gt, {"old": pred, "new": gt}).changes
    assert changes.filter(field="HOTA")["delta"].item() == best - result["HOTA"]
    assert ts.evaluate(*pickle.loads(pickle.dumps((gt, pred)))).fields == result.fields
    assert pickle.loads(pickle.dumps(result)).fields == result.fields
    inside = (np.abs(gt._rows.geometry.feet - [0, 15]) <= [15, 50]).all(axis=1).sum()
    assert 0 < ts.evaluate(gt, pred, region="-15,-35,15,65")["GT_Dets"] == inside < len(gt)
    distance = np.linalg.norm(gt.points[:, None] - pred.points, axis=2)
    assert_scores_as_trackeval(gt, pred, np.fmax(0, 1 - distance / 6), similarity="distance", radius=3)
    for nothing in (ts.Tracks(frame=[], id=[], **{form: []}), ts.Tracks(frame=[], id=[], xywh=[])):
        assert ts.evaluate(gt, nothing)["CLR_FN"] == len(gt)
        assert ts.evaluate({"a": gt, "b": nothing}, {"a": pred, "b": pred}).sequences["b"]["CLR_FP"] == len(
            pred
        )
        with pytest.raises(ts.InputError, match="no ground truth"):
            ts.evaluate(nothing, pred)
        assert ts.explain(gt, nothing).repairs["HOTA"].max() == best
