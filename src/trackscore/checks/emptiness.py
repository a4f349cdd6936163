"""Runs in which a side is empty, or next to nothing matches."""

from collections.abc import Iterator, Sequence

import numpy as np

from trackscore.checks.finding import Finding, Fix
from trackscore.matching.assignment import EPSILON
from trackscore.protocols.applying import Applied
from trackscore.protocols.protocol import Protocol
from trackscore.similarity.distance import Distance
from trackscore.similarity.measure import Measure
from trackscore.similarity.poses import Oks
from trackscore.tracks.geometry import NOUNS
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, listed

_NEXT_TO_NOTHING = 0.02  # of the rows on the smaller side
_WORTH_CHECKING = {"iou": ("--pred-boxes", "--pred-scale"), "distance": ("--radius", "--pred-scale")}
_POSES_TO_SIZE_BY = 1_000


def nothing_to_match(
    pred: Rows, classes: Sequence[Applied], measure: Measure, protocol: Protocol
) -> Iterator[Finding]:
    graphs, shapes = [each.prepared.graph for each in classes], NOUNS[pred.geometry.kind][1]
    true, predicted = sum(len(graph.gt) for graph in graphs), sum(len(graph.pred) for graph in graphs)
    if not true:
        if predicted:
            evidence = (
                f"The ground truth has nothing to score, so all {predicted:,} predicted {shapes} are false."
            )
            yield Finding("empty-ground-truth", evidence)
    elif not predicted:
        misses = f"so all {true:,} true {shapes} are misses"
        if len(pred):
            evidence = (
                f"All {len(pred):,} rows of {pred.origin.name} were set aside, {misses}. Check the filters."
            )
        else:
            evidence = f"{pred.origin.name} has no {shapes}, {misses}. Check that the tracker ran."
        yield Finding("empty-prediction", evidence)
    else:
        close = sum(
            int(np.count_nonzero(graph.edges.similarity >= protocol.threshold - EPSILON)) for graph in graphs
        )
        if close <= _NEXT_TO_NOTHING * min(true, predicted):
            advice, fix = _advice(classes, measure, protocol)
            few = f"Only {counted(close, 'pair')}" if close else "No pair"
            evidence = (
                f"{few} of the {true:,} true and {predicted:,} predicted {shapes} can match "
                f"({measure.match_rule(protocol.threshold)}). {advice}"
            )
            yield Finding("nothing-matches", evidence, fix, symptom=True)


def _advice(classes: Sequence[Applied], measure: Measure, protocol: Protocol) -> tuple[str, Fix]:
    both = next(
        (each.prepared for each in classes if len(each.prepared.gt) and len(each.prepared.pred)), None
    )
    if both is None:
        apart = listed(each.label for each in classes)
        return f"The classes {apart} are each on one side only: name them alike, or drop --by-class.", ()
    if protocol.identities == "named":
        true, predicted = (listed(rows.ids.used()) for rows in (both.gt, both.pred))
        return f"Names must agree too: the objects are {true}, and the tracks {predicted}.", ()
    if isinstance(measure, Oks):
        advice = "OKS is strict on small or thin skeletons: raise --sigma, or use --similarity distance."
        return advice, (("similarity", Distance.name), ("radius", _body_size(both.gt)), ("sigma", None))
    options = ["--pred-frame-offset", "--threshold", *_WORTH_CHECKING.get(measure.name, ())]
    return f"Check that both sides show the same video, then {listed(options)}.", ()


def _body_size(gt: Rows) -> float:
    """The longer side of a typical pose, to one digit."""
    poses = gt.geometry.given()[:: 1 + len(gt) // _POSES_TO_SIZE_BY]
    return (
        float(f"{np.median((np.fmax.reduce(poses, axis=1) - np.fmin.reduce(poses, axis=1)).max(axis=1)):.1g}")
        or 50.0
    )
