"""Nothing that is kept for a class is sized by the ids of the others."""

import numpy as np

import trackscore as ts
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.matching.prepared import View


def tracks_held(views, label, plan):
    sequence = views.view(View.ONE_CLASS, label)
    return sequence.gt.ids.texts(), len(sequence.graph.pred.lengths)


def test_a_class_holds_only_its_own_ids():
    ids = np.arange(30)
    tracks = ts.Tracks(frame=ids, id=ids, xywh=np.full((30, 4), 10), label=ids % 10)
    run = Evaluation.of(ground_truth(tracks, by_class=True), [tracks]).score(tracks_held)
    [[sequence]] = (each.values() for each in run.counts.values())
    held = {label: counts.studied for label, counts in sequence.classes.items()}
    assert held == {str(n): ([str(n), str(n + 10), str(n + 20)], 3) for n in range(10)}
