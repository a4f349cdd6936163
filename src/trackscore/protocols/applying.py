"""Applying a protocol to one sequence: from the two sides as read to what the metrics are given."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.formats.clips import FRAMES
from trackscore.matching.prepared import Prepared
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.classes import of_class, split_classes
from trackscore.protocols.filters import kept_ground_truth, kept_predictions, require_scores
from trackscore.protocols.protocol import Protocol
from trackscore.protocols.rules import DontCare, Rule, SameName
from trackscore.protocols.sieve import Sieve
from trackscore.protocols.values import FrameRange
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows

# Why rows are set aside, as it follows "1,204 predicted boxes ..."; ground truth's keys begin with "gt-".
REASONS = {
    "distractor": "on distractors",
    "distractor-class": "of distractor classes",
    "dont-care": "on don't-care ground truth",
    "duplicate": "repeating an id",
    "flag-0": "with flag 0",
    "frames": "outside the frames scored",
    "hidden": "with no visibility",
    "ignore": "marked ignore",
    "ignore-region": "in --ignore-region",
    "min-score": "under --min-score",
    "min-visibility": "under --min-visibility",
    "negative-id": "with a negative id",
    "negative-flag": "with a negative flag",
    "no-coordinates": "without coordinates",
    "not-a-box": "of other shapes",
    "obscured": "truncated or heavily occluded",
    "on-obscured": "on truncated or heavily occluded objects",
    "not-exhaustive": "unmatched where their class is only partly labelled",
    "other-class": "of other classes",
    "over-cap": "over the cap for one image",
    "region": "outside --region",
    "superseded": "replaced by a user's instance",
    "too-short": "unmatched and under the least height",
    "unique-parts": "of DeepLabCut's unique body parts",
    "unlabelled-area": "in the benchmark's ignore regions",
    "unlabelled-frame": "in frames without labels",
    "unscored-class": "of classes that are not scored",
    "untracked": "without an id",
    "unverified": "where their class was not looked for",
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
    span, whole = _span(gt, pred, protocol), gt
    if benchmark.prepare:
        gt, pred = benchmark.prepare(gt, pred)
    # Rows that were never read or that have no class are borne by the first class.
    classless = Counter(dict(pred.origin.skipped) | {f"gt-{why}": n for why, n in gt.origin.skipped})
    regions = None
    if "region" in gt.attributes:
        gt, regions = gt.where(~gt.attributes["region"]), gt.where(gt.attributes["region"])
    rules = [*benchmark.rules, *_users_rules(protocol)]
    tracks = (
        benchmark.whole_tracks(gt, pred)
        if benchmark.whole_tracks and "track-map" in protocol.metrics
        else None
    )
    for at, each in enumerate(split_classes(gt, pred, benchmark, protocol.by_class, classless)):
        set_aside = Counter[str]() if at else classless
        kept_gt = kept_ground_truth(each.gt, whole, protocol, set_aside)
        kept_pred = kept_predictions(each.pred, whole, protocol, set_aside)
        sieve = Sieve(kept_gt, kept_pred, measure, set_aside, regions)
        for rule in (*each.rules, *rules):
            rule.apply(sieve)
        prepared = sieve.prepared(span, benchmark.column_major)
        if tracks:
            true, predicted = (of_class(rows, each.label) for rows in tracks)
            prepared = replace(prepared, whole=_unruled(true, predicted, whole, measure, protocol))
        yield Applied(each.label, prepared, set_aside)


def _unruled(gt: Rows, pred: Rows, whole: Rows, measure: Measure, protocol: Protocol) -> Prepared:
    """Under the user's options alone."""
    uncounted = Counter[str]()
    gt, pred = (
        kept_ground_truth(gt, whole, protocol, uncounted),
        kept_predictions(pred, whole, protocol, uncounted),
    )
    sieve = Sieve(gt, pred, measure, uncounted, None)
    for rule in _users_rules(protocol):
        rule.apply(sieve)
    return sieve.prepared(sieve.frames, column_major=False)


def _users_rules(protocol: Protocol) -> list[Rule]:
    return [
        DontCare(protocol.threshold, protocol.min_visibility),
        *[SameName()] * (protocol.identities == "named"),
    ]


def _refuse_unfit(gt: Rows, pred: Rows, protocol: Protocol) -> None:
    for rows in (gt, pred):
        if len(rows) and not len(rows.ids.values) and not np.all(rows.attributes.get("region", False)):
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


def _span(gt: Rows, pred: Rows, protocol: Protocol) -> range | Ints:
    """The frames that count: the declared ones if they cover those seen, or else the span of those."""
    crop = protocol.frames if isinstance(protocol.frames, FrameRange) else FrameRange()
    if protocol.labelled_only:
        return gt.frames()[slice(*gt.frames().searchsorted([crop.first, crop.last + 1]))]
    if FRAMES in gt.origin.facts:
        listed = np.union1d(gt.origin.facts[FRAMES], pred.frames())
        return listed[(crop.first <= listed) & (listed <= crop.last)]
    ends = [int(frame) for rows in (gt, pred) if len(rows) for frame in (rows.frame[0], rows.frame[-1])]
    first, last = min(ends, default=1), max(ends, default=0)
    declared = gt.origin.length or 0
    start = int(first != 0) if gt.origin.first_frame is None else gt.origin.first_frame
    if declared and start <= first and last < start + declared:
        first, last = start, start + declared - 1
    return range(max(first, crop.first), min(last, crop.last) + 1)
