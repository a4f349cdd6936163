"""Comparing whole results, and scenes with several classes and sequences."""

import json

import numpy as np

import trackscore as ts
from support.scenes import walking_scene

EVERY_BOX_FAMILY = (
    "hota,clear,identity,detection,hota-paper,vace,local:horizon=3,inf,ideucl,track-map,teta,amota,motp,"
    "ospa:c=0.5:p=2,gospa:c=0.5:p=2,ospa2,tgospa:c=0.5:p=2:gamma=1"
)


def assert_same_result(found, expected):
    """In every key of the JSON but the warnings, to the rounding of a sum."""
    found, expected = (json.loads(each.to_json()) for each in (found, expected))
    assert found.keys() == expected.keys()
    # A run words its warnings by all the sequences that it sees.
    for key in expected.keys() - {"results", "warnings"}:
        assert found[key] == expected[key], key
    for ours, theirs in zip(found["results"], expected["results"], strict=True):
        (values, names), (wanted, wanted_names) = _numbers(ours), _numbers(theirs)
        assert names == wanted_names
        np.testing.assert_allclose(values, wanted, rtol=1e-13, atol=1e-13)
        assert ours == theirs


def _numbers(row):
    """Takes them out of the row."""
    fields, curves = row.pop("fields"), row.pop("curves")
    values = [*fields.values(), *(value for curve in curves.values() for value in curve)]
    return np.array(values, dtype=float), [*fields, *curves, *map(type, values)]


def classed_sides(names=("yard", "hall", "gate", "dock")):
    """The first sequence has one class, the second no predictions, and many tracks tie in score."""
    gt, pred = {}, {}
    for seed, name in enumerate(names):
        scene, objects = walking_scene(seed, frames=10 + 3 * seed, objects=4), 4
        for side, rows in ((gt, scene.gt), (pred, scene.pred[: 0 if seed == 1 else None])):
            label = np.array(["car", "bus", "traffic light"])[
                rows[:, 1].astype(int) % objects % min(3, seed + 1)
            ]
            score = None if side is gt else np.where(rows[:, 1] % 5, 1, 0.3)
            side[name] = ts.Tracks(
                frame=rows[:, 0], id=rows[:, 1], xywh=rows[:, 2:6], label=label, score=score
            )
    return gt, pred


def frames_of(tracks, form="xywh", frames=None):
    """A dict for each frame, by number."""
    columns = {"id": tracks.id, "score": tracks.score, "label": tracks.label}
    columns[form] = np.array(getattr(tracks, form))
    more = {"nodes": tracks.nodes} if form == "keypoints" else {}
    return {
        number: {
            name: column[tracks.frame == number] for name, column in columns.items() if column is not None
        }
        | more
        for number in (np.unique(tracks.frame).tolist() if frames is None else frames)
    }


def fed(meter, gt, pred, form="xywh"):
    """The sequences take turns."""
    for number in sorted(
        {frame for side in (gt, pred) for each in side.values() for frame in each.frame.tolist()}
    ):
        for name in gt:
            seen = np.concatenate([gt[name].frame, pred[name].frame])
            if seen.min() <= number <= seen.max():
                sides = (frames_of(side[name], form, [number])[number] for side in (gt, pred))
                meter.update(*sides, sequence=name, frame=number)
    return meter
