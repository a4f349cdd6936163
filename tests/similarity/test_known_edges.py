"""A sweep computes each similarity once, and scores as if it had computed them at every cutoff."""

import sys

import pytest
from support.scenes import walking_scene

import trackscore as ts
from trackscore.similarity.boxes import BoxIoU

CUTOFFS = [0.1, 0.4, 0.6, 0.9]


def sides():
    gt, pred = walking_scene(0).tracks()
    scores, labels = (pred.frame * 7 + pred.id * 3) % 10 / 10, pred.id % 2
    gt = ts.Tracks(frame=gt.frame, id=gt.id, xywh=gt.xywh, label=gt.id % 2)
    return gt, ts.Tracks(frame=pred.frame, id=pred.id, xywh=pred.xywh, score=scores, label=labels)


@pytest.mark.parametrize(("options", "classes"), [({}, 1), ({"by_class": True}, 2), ({"frames": "5-20"}, 1)])
@pytest.mark.parametrize("method", [None, "motion"])
def test_a_sweep_equals_each_cutoff_scored_alone(options, classes, method, monkeypatch):
    gt, pred = sides()
    alone = []
    for cutoff in CUTOFFS:
        tracks = ts.track(pred, method, min_score=cutoff, frames=options.get("frames")) if method else pred
        result = ts.evaluate(gt, tracks, min_score=cutoff, **options)
        alone.append((result.classes["pooled"] if classes > 1 else result)["HOTA"])
    scored, edges = [], BoxIoU.edges

    def counting(self, true, *others):
        # The checks of the input try other readings on samples of the whole ground truth.
        scored.append(sys._getframe(1).f_globals["__name__"])
        return edges(self, true, *others)

    monkeypatch.setattr(BoxIoU, "edges", counting)
    assert ts.sweep(gt, pred, cutoffs=CUTOFFS, method=method, **options).table["HOTA"].to_list() == alone
    assert len([caller for caller in scored if ".checks." not in caller]) == classes
