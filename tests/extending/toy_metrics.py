"""Two metric families: one of two passes, and one that sees all classes."""

from dataclasses import replace

import numpy as np

from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import View
from trackscore.metrics.detection import Detection
from trackscore.metrics.family import Counting, Counts, Family, Field, share


@immutable
class Confidences(Counts):
    total: float
    rows: int


class ConfidenceSurvey(Counting):
    def count(self, sequence):
        return Confidences(float(sequence.pred.score.sum()), len(sequence.pred))


@immutable_value
class ConfidentRecall(Family):
    """Recall of the predictions that reach their class's mean confidence over all sequences."""

    cutoff: float = 0

    name = "confident"
    headline = ("ConfidentRecall",)
    fields = (Field("ConfidentRecall", "ratio", "higher", "Recall at the mean confidence"),)

    def survey(self):
        return ConfidenceSurvey()

    def after_survey(self, pooled):
        return replace(self, cutoff=pooled.total / max(1, pooled.rows))

    def count(self, sequence):
        return Detection().count(sequence.with_predictions(sequence.pred.score >= self.cutoff))

    def derive(self, counts):
        return {"ConfidentRecall": share(counts.Det_TP, counts.Det_TP + counts.Det_FN)}


@immutable
class Mislabelled(Counts):
    rows: int


@immutable_value
class WrongLabels(Family):
    name = "wrong-labels"
    view = View.ALL_CLASSES
    headline = ("WrongLabels",)
    fields = (Field("WrongLabels", "count", "lower", "Predictions of other classes on this class's objects"),)

    def count(self, sequence):
        edges, own = sequence.graph.edges, frozenset({sequence.label})
        wrong = (
            sequence.gt.labels.among(own)[edges.gt_row()] & ~sequence.pred.labels.among(own)[edges.pred_row]
        )
        return Mislabelled(int(np.count_nonzero(wrong)))

    def derive(self, counts):
        return {"WrongLabels": counts.rows}
