from itertools import product

import numpy as np
import pytest
from support import damage

import trackscore as ts
from trackscore.result import overall

VIDEOS = "abcde"
CLASSES = np.array(["car", "pedestrian", "bus"])


def runs():
    """The ground truth and two trackers. Not every video has every class."""
    rng, sides = np.random.default_rng(0), ({}, {}, {})
    for at, name in enumerate(VIDEOS):
        truth = damage.crowd(at, frames=12 + 4 * at, objects=2 + at % 3)
        for side, amount in zip(sides, (0, 0.5, 0.4), strict=True):
            rows = truth
            for harm in (damage.splits, damage.dropped, damage.jitter) if amount else ():
                rows = harm(rows, rng, amount)
            score = rng.random(len(rows)) if amount else None
            label = CLASSES[(rows[:, 3] + 100).astype(int) // 200 % 3]
            side[name] = damage.as_tracks(rows, label=label, score=score)
    return sides


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        (["HOTA", "DetA", "LocA", "MOTP", "IDR", "IDSW", "CLR_FN", "Frag", "MT", "HOTA_TP"], {}),
        (["AssA", "IDP", "CLR_FP"], {"by_class": True}),
        ("all", {"protocol": "bdd100k", "metrics": "track-map,vace"}),
    ],
)
def test_p_is_that_of_scoring_every_exchange(fields, options):
    gt, old, new = runs()
    changes = ts.compare(gt, {"old": old, "new": new}, fields=fields, **options).changes
    if "metrics" in options:
        options = options | {"metrics": options["metrics"] + ",hota,clear,identity,detection"}
    scores = []
    for exchanged in product((old, new), repeat=len(VIDEOS)):
        mixed = {name: run[name] for name, run in zip(VIDEOS, exchanged, strict=True)}
        result = overall(ts.evaluate(gt, mixed, **options))
        scores.append([result[field] for field in changes["field"]])
    # Read backwards, the exchanges are each other's opposites.
    deltas = np.array(scores[::-1], dtype=float) - np.array(scores, dtype=float)
    expected = (np.abs(deltas) >= np.abs(deltas[0]) - 1e-10).mean(axis=0)
    known = ~np.isnan(deltas[0])
    found = changes.filter(known)
    assert found["delta"].to_list() == pytest.approx(deltas[0, known])
    assert dict(found.select("field", "p").rows()) == dict(zip(found["field"], expected[known], strict=True))
    assert found["p"].n_unique() > 1
