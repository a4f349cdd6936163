"""Columns that hold something other than what a score assumes, and runs in which nothing can match."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from trackscore.checks.finding import Finding
from trackscore.matching.assignment import EPSILON
from trackscore.protocols.applying import Applied
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.protocol import Protocol
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, exact, listed

_BOXES = ("box", "boxes")


def odd_ground_truth(gt: Rows, set_aside: Counter[str], protocol: Protocol) -> Iterator[Finding]:
    if gt.score is not None:
        fractional = (gt.score != 0) & (np.abs(gt.score) < 1)
        if fractional.any():
            row = int(fractional.argmax())
            evidence = (
                f"{gt.at(row)}: the ground truth's flag is {exact(gt.score[row])}, like a detector's score "
                f"({counted(int(fractional.sum()), 'such row')}). Only a flag of exactly 0 sets a row aside here; "
                "TrackEval would drop all of these. Check that the ground truth is given first, and write 1 there."
            )
            yield Finding("flag-is-score", evidence, about_gt=True)
    if count := set_aside["gt-untracked"]:
        evidence = (
            f"The ground truth has {counted(count, *_BOXES)} without an id (-1). Such boxes are don't-care: "
            "give them ids to have them scored."
        )
        yield Finding("untracked", evidence, about_gt=True)
    if count := set_aside["gt-other-class"]:
        evidence = (
            f"The {protocol.benchmark} protocol scores only pedestrians (class 1), so it set aside "
            f"{counted(count, 'true box', 'true boxes')} of other classes though their flag is not 0. "
            "If the classes are your own, use --protocol plain."
        )
        yield Finding("other-classes", evidence, about_gt=True)


def odd_predictions(pred: Rows, set_aside: Counter[str], protocol: Protocol) -> Iterator[Finding]:
    if count := set_aside["untracked"]:
        evidence = (
            f"{pred.at(int(pred.ids.codes.argmin()))}: id -1 marks a detection without a track, so "
            f"{counted(count, *_BOXES)} of {len(pred):,} went unscored. Give such rows ids to have them scored, "
            "or leave them out."
        )
        yield Finding("untracked", evidence)
    label = BENCHMARKS[protocol.benchmark].label
    if label and pred.labels is not None and len(classes := pred.labels.used()) > 1:
        evidence = (
            f"The predictions have several classes ({listed(classes)}), and the {protocol.benchmark} protocol "
            f"scores all of them as {label}s. Write only those, or use --protocol plain --by-class."
        )
        yield Finding("other-classes", evidence)


def nothing_to_match(pred: Rows, classes: Sequence[Applied], protocol: Protocol) -> Iterator[Finding]:
    graphs = [each.prepared.graph for each in classes]
    true_boxes = sum(len(graph.gt) for graph in graphs)
    if not true_boxes:
        if predicted := sum(len(graph.pred) for graph in graphs):
            evidence = (
                f"The ground truth has no boxes to score, so all {predicted:,} predicted boxes are false."
            )
            yield Finding("empty-ground-truth", evidence)
    elif not any(len(graph.pred) for graph in graphs):
        misses = f"so all {true_boxes:,} true boxes are misses"
        if len(pred):
            evidence = (
                f"All {len(pred):,} rows of {pred.origin.name} were set aside, {misses}. Check the filters."
            )
        else:
            evidence = f"{pred.origin.name} has no boxes, {misses}. Check that the tracker ran."
        yield Finding("empty-prediction", evidence)
    elif (
        best := max(graph.edges.similarity.max(initial=0) for graph in graphs)
    ) < protocol.threshold - EPSILON:
        apart = [each.label for each in classes if not (len(each.prepared.gt) and len(each.prepared.pred))]
        advice = (
            f"The classes {listed(apart)} are each on one side only: name them alike, or drop --by-class."
            if len(apart) == len(classes)
            else "Check that both sides show the same video, then --pred-boxes, --pred-scale, "
            "--pred-frame-offset and --threshold."
        )
        evidence = (
            f"No prediction reaches the threshold of {exact(protocol.threshold)} on any true box; the best "
            f"reaches {best:.2f}. {advice}"
        )
        yield Finding("nothing-matches", evidence, symptom=True)
