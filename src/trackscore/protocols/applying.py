"""Applying a protocol to one sequence: from the two sides as read to what the metrics are given."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from trackscore.arrays import Ints, Mask
from trackscore.errors import InputError
from trackscore.matching.prepared import Prepared
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.filters import kept_ground_truth, kept_predictions, require_scores
from trackscore.protocols.protocol import Protocol
from trackscore.protocols.rules import DontCare, SameName
from trackscore.protocols.sieve import Sieve
from trackscore.protocols.values import FrameRange
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import natural_key

ALL_CLASSES = "all"

# Why rows are set aside, as it follows "1,204 predicted boxes ..."; ground truth's keys begin with "gt-".
REASONS = {
    "distractor": "on distractors",
    "dont-care": "on don't-care ground truth",
    "duplicate": "repeating an id",
    "flag-0": "with flag 0",
    "frames": "outside the frames scored",
    "ignore": "marked ignore",
    "ignore-region": "in --ignore-region",
    "min-score": "under --min-score",
    "min-visibility": "under --min-visibility",
    "no-coordinates": "without coordinates",
    "not-a-box": "of other shapes",
    "other-class": "of other classes",
    "region": "outside --region",
    "superseded": "replaced by a user's instance",
    "unique-parts": "of DeepLabCut's unique body parts",
    "untracked": "without an id",
}


@dataclass(frozen=True, eq=False)
class Applied:
    label: str
    prepared: Prepared
    set_aside: Counter[str]


def apply_protocol(gt: Rows, pred: Rows, measure: Measure, protocol: Protocol) -> Iterator[Applied]:
    """One prepared sequence for each class that is scored. The protocol's benchmark is no longer "auto"."""
    benchmark = BENCHMARKS[protocol.benchmark]
    _refuse_unfit(gt, pred, protocol)
    span = _span(gt, pred, protocol)
    by_class = protocol.by_class and benchmark.label is None
    if not by_class:
        gt, pred = _with_identities(gt), _with_identities(pred)
    classes = _classes(gt, pred) if by_class else [(benchmark.label or ALL_CLASSES, gt, pred)]
    rules = [*benchmark.rules, DontCare(protocol.threshold, protocol.min_visibility)]
    rules += [SameName()] * (protocol.identities == "named")
    # Rows that a reader skipped have no class, so the first class bears them.
    skipped = Counter(dict(pred.origin.skipped) | {f"gt-{why}": n for why, n in gt.origin.skipped})
    for label, gt_of_class, pred_of_class in classes:
        set_aside, skipped = skipped, Counter[str]()
        kept_gt = kept_ground_truth(gt_of_class, gt, protocol, set_aside)
        kept_pred = kept_predictions(pred_of_class, gt, protocol, set_aside)
        sieve = Sieve(kept_gt, kept_pred, measure, set_aside)
        for rule in rules:
            rule.apply(sieve)
        yield Applied(label, sieve.prepared(span), set_aside)


def _refuse_unfit(gt: Rows, pred: Rows, protocol: Protocol) -> None:
    for rows in (gt, pred):
        if len(rows) and not len(rows.ids.values):
            raise InputError(
                f"{rows.at(0)}: no row has an id (all are -1, or there is no id column), so these are raw "
                "detections, not tracks. Run a tracker on them (trackscore track, or sweep --method), or name "
                "the id column with --columns id=NAME."
            )
    require_scores(pred, protocol)
    if protocol.min_visibility is not None and len(gt):
        visibility = gt.attributes.get("visibility")
        if visibility is None or not (visibility >= 0).any():
            raise InputError(
                f"{gt.origin.name}: --min-visibility needs a visibility (column 9), but there is none."
            )


def _with_identities(rows: Rows) -> Rows:
    """Where ids restart in each class, an identity is a class and an id together."""
    if rows.labels is None or first_repeat(rows.frame, rows.ids) is None:
        return rows
    return replace(rows, ids=rows.ids.within(rows.labels))


def _span(gt: Rows, pred: Rows, protocol: Protocol) -> range | Ints:
    """The frames that count: the declared ones if they cover those seen, or else the span of those."""
    crop = protocol.frames if isinstance(protocol.frames, FrameRange) else FrameRange()
    if protocol.labelled_only:
        return gt.frames()[slice(*gt.frames().searchsorted([crop.first, crop.last + 1]))]
    ends = [int(frame) for rows in (gt, pred) if len(rows) for frame in rows.frame[[0, -1]]]
    first, last = min(ends, default=1), max(ends, default=0)
    declared = gt.origin.length or 0
    start = 0 if gt.origin.format == "cvat" or first == 0 else 1
    if declared and start <= first and last < start + declared:
        first, last = start, start + declared - 1
    return range(max(first, crop.first), min(last, crop.last) + 1)


def _classes(gt: Rows, pred: Rows) -> list[tuple[str, Rows, Rows]]:
    # Don't-care ground truth without a class is don't-care for every class.
    for_all = gt.attributes.get("ignore", False) | (gt.ids.codes < 0)
    for rows, excused in ((gt, for_all), (pred, pred.ids.codes < 0)):
        lacking = ~excused & (True if rows.labels is None else rows.labels.codes < 0)
        if lacking.any():
            raise InputError(
                f"{rows.at(int(lacking.argmax()))}: --by-class needs a class (column 8) on both sides, but the "
                "row has none. Without --by-class, classes are not told apart."
            )
    for_all &= True if gt.labels is None else gt.labels.codes < 0
    labels = sorted(
        {label for rows in (gt, pred) if rows.labels for label in rows.labels.used()}, key=natural_key
    )
    return [(label, gt.where(_of(gt, label) | for_all), pred.where(_of(pred, label))) for label in labels]


def _of(rows: Rows, label: str) -> Mask:
    return (
        np.zeros(len(rows), dtype=np.bool_) if rows.labels is None else rows.labels.among(frozenset({label}))
    )
