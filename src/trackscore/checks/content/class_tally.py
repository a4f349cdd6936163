"""`ClassTally`: which classes each side has, and on which true classes the predicted ones lie."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import field
from typing import Self

import numpy as np

from trackscore.arrays import Index, Ints
from trackscore.checks.sample import Sample, spread
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON, match_rows
from trackscore.matching.graph import rows_reaching
from trackscore.matching.prepared import Prepared
from trackscore.protocols.applying import VideoViews
from trackscore.protocols.class_map import classes_in
from trackscore.protocols.plan import Plan
from trackscore.protocols.rules.common import UNSCORED_CLASS
from trackscore.similarity.custom import Custom
from trackscore.similarity.measure import Measure
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows

NO_CLASS = ""
PLENTY = 0.3  # of a class's rows match: it is of something that was labelled


@immutable_value
class ClassTally:
    in_gt: frozenset[str] = frozenset()  # as the files have them
    in_pred: frozenset[str] | None = None  # None if nothing was predicted
    true: frozenset[str] = frozenset()  # as the options for classes leave them, like the rest
    predicted: Counter[str] = field(default_factory=Counter)
    matched: Counter[tuple[str, str]] = field(default_factory=Counter)  # by predicted and true class

    @classmethod
    def of(cls, gt: Rows, pred: Rows, video: VideoViews, plan: Plan, checked: bool) -> Self:
        as_read = classes_in(gt), classes_in(pred) if len(pred) else None
        (gt, pred), measure = video.chosen, video.measure
        if not checked or pred.labels is None or not len(pred.labels.values) or isinstance(measure, Custom):
            return cls(*as_read)
        matched: Counter[tuple[str, str]] = Counter()
        if not video.classes_apart:
            [scored] = video.classes.values()
            gt, pred = scored.gt, scored.pred
            matched = _pairs(gt, pred, *_partners(scored, plan.threshold - EPSILON))
        elif len(gt) and len(pred):
            matched = _matched_across_classes(gt, pred, video, measure, plan)
        return cls(*as_read, frozenset(_counts(gt.labels)), _counts(pred.labels), matched)

    @classmethod
    def total(cls, tallies: Iterable[Self]) -> Self:
        tallies = list(tallies)
        if len(tallies) == 1:
            return tallies[0]
        none = frozenset[str]()
        in_pred = [each.in_pred for each in tallies if each.in_pred is not None]
        predicted, matched = Counter[str](), Counter[tuple[str, str]]()
        for each in tallies:
            predicted.update(each.predicted)
            matched.update(each.matched)
        return cls(
            none.union(*(each.in_gt for each in tallies)),
            none.union(*in_pred) if in_pred else None,
            none.union(*(each.true for each in tallies)),
            predicted,
            matched,
        )


def _partners(scored: Prepared, floor: float) -> tuple[Ints, Ints]:
    """The predictions that are close to a true row, and for each a row of the class of the last such."""
    graph, labels = scored.graph, scored.gt.labels
    right = np.flatnonzero(rows_reaching(graph, floor)[2])
    # With one true class any row will do, which spares several passes over the edges.
    if labels is None or (labels.codes == labels.codes[:1]).all():
        return right, np.zeros_like(right)
    partner, close = np.full(len(scored.pred), -1), np.flatnonzero(graph.edges.similarity >= floor)
    partner[graph.edges.pred_row[close]] = graph.edges.gt_row()[close]
    return right, partner[right]


def _matched_across_classes(
    gt: Rows, pred: Rows, video: VideoViews, measure: Measure, plan: Plan
) -> Counter[tuple[str, str]]:
    """Where classes are scored apart, only a sample shows what a class that matches little lies on."""
    floor, matched = plan.threshold - EPSILON, Counter[tuple[str, str]]()
    is_doubtful = any(each[UNSCORED_CLASS] for each in video.set_aside.values())
    for scored in video.classes.values():
        if len(scored.pred) and scored.pred.labels:
            label = scored.pred.labels.text(0)
            close = rows_reaching(scored.graph, floor)[0]
            matched[label, label] = min(close, len(scored.pred))
            is_doubtful |= close < PLENTY * len(scored.pred)
    if not is_doubtful:
        return +matched
    gt = gt.where(~gt.flags["region"]) if "region" in gt.flags else gt
    frames = spread(pred.frames(), len(pred))
    truth, sample = Sample.of(gt, frames, measure), Sample.of(pred, frames)
    try:
        edges = truth.edges(sample)
    except InputError:
        return +matched
    edge = match_rows(truth.starts, sample.starts, edges, edges.similarity, floor)
    sampled = _pairs(truth.rows, sample.rows, edges.pred_row[edge[edge >= 0]], np.flatnonzero(edge >= 0))
    whole, part = _counts(pred.labels), _counts(sample.rows.labels)
    return Counter({pair: count * whole[pair[0]] // part[pair[0]] for pair, count in sampled.items()})


def _pairs(gt: Rows, pred: Rows, pred_rows: Ints | Index, gt_rows: Ints) -> Counter[tuple[str, str]]:
    """How many of these matches are between each predicted class and each true one."""
    if pred.labels is None:
        return Counter()
    predicted, true = pred.labels.texts(), [NO_CLASS, *(gt.labels.texts() if gt.labels else ())]
    ours = pred.labels.codes[pred_rows].astype(np.int64)
    theirs = gt.labels.codes[gt_rows] + 1 if gt.labels else 0
    pairs = Names.of_integers((ours * len(true) + theirs)[ours >= 0])
    counts = zip(pairs.values.tolist(), np.bincount(pairs.codes).tolist(), strict=True)
    return Counter({(predicted[pair // len(true)], true[pair % len(true)]): count for pair, count in counts})


def _counts(labels: Names | None) -> Counter[str]:
    if labels is None:
        return Counter()
    counts = np.bincount(labels.codes + 1, minlength=len(labels.values) + 1)[1:]
    used = np.flatnonzero(counts)
    return Counter(dict(zip(map(str, labels.values[used].tolist()), counts[used].tolist(), strict=True)))
