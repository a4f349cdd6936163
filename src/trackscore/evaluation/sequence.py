"""`score_sequence`: the one function that scores a sequence. It reads nothing, and what it returns holds no rows."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import field
from functools import partial
from typing import Any, TypeAlias

from trackscore.checks.content.class_tally import ClassTally
from trackscore.checks.finding import Finding
from trackscore.checks.inspection import inspect
from trackscore.checks.sample import measure_for_samples
from trackscore.checks.timing import fits_as_numbered
from trackscore.evaluation.cameras import marked_across_cameras
from trackscore.formats.files.progress import report
from trackscore.immutable import immutable
from trackscore.matching.prepared import View
from trackscore.protocols.alignment import Alignment, alignment
from trackscore.protocols.applying import VideoViews
from trackscore.protocols.class_names import with_classes_alike
from trackscore.protocols.common_shapes import in_common_shapes
from trackscore.protocols.identities import restarting_ids
from trackscore.protocols.measures import alike_if_empty, measures_for
from trackscore.protocols.options.timing import PRED_FRAME_OFFSET, for_video
from trackscore.protocols.plan import Plan
from trackscore.protocols.views import SequenceViews
from trackscore.similarity.known_edges import KnownEdges, numbered
from trackscore.similarity.measure import Measure
from trackscore.tracks.rows import Rows

# One side of a sequence, by video. There are several videos only where identities hold across them.
Videos: TypeAlias = Mapping[str, Rows]
# Further work on one class, given by its label, while the metrics' matches are at hand.
Study: TypeAlias = Callable[[SequenceViews, str, Plan], Any]
_STAGES = 3  # that a progress bar shows


@immutable
class ClassCounts:
    counts: dict[str, Any]  # by the key of each family
    set_aside: Counter[str]
    gt_rows: int  # that were scored
    pred_rows: int
    studied: Any = None
    mean_of: str | None = None  # a further row that averages this class with others


@immutable
class SequenceCounts:
    classes: dict[str, ClassCounts]
    findings: dict[str, list[Finding]]  # by video, as are the measures
    measures: dict[str, Measure]
    one_sided: list[str]  # the videos in which a side has no rows
    headers: set[tuple[tuple[str, ...], ...]]  # the names of each video's columns, true and predicted
    alignments: dict[str, Alignment]  # of the videos whose sides number their frames differently, or may
    class_tally: ClassTally
    # Further rows of the result, which overlap the classes.
    class_blind: dict[str, ClassCounts] = field(default_factory=dict)


def score_sequence(
    gt: Videos,
    pred: Videos,
    plan: Plan,
    *,
    study: Study | None = None,
    checked: bool = True,
    known: Mapping[str, KnownEdges] | None = None,
) -> SequenceCounts:
    """`known` carries each video's similarities from one cutoff to the next, and changes no result."""
    report("Finding overlaps", 0, _STAGES)
    alike = {name: with_classes_alike(gt[name], pred[name], plan) for name in gt}
    gt, pred = ({name: pair[side] for name, pair in alike.items()} for side in (0, 1))
    plans, alignments = _plans_by_video(gt, pred, plan)
    sides = {
        name: _adjusted(gt[name], numbered(pred[name]) if known else pred[name], plans[name]) for name in gt
    }
    scored, unused = dict(sides), {}
    if plan.retrack:
        for name, (true, detections) in sides.items():
            tracks, unused[name] = plan.retrack(detections, plan)
            scored[name] = true, tracks
    if plan.benchmark.across_cameras:
        scored = marked_across_cameras(
            scored, plan, lambda name, true, found: _adjusted(true, found, for_video(plan, name))
        )
    measures = measures_for(scored, plan)
    ids_restart = restarting_ids(list(scored.values()), plan.identities)
    videos = {
        name: VideoViews(*pair, measures[name], plan, ids_restart, known[name] if known else None)
        for name, pair in scored.items()
    }
    for name, count in unused.items():
        next((videos[name].set_aside[label] for label in videos[name].classes), Counter()).update(count)
    report("Checking the input", 1, _STAGES)
    findings = {
        name: inspect(
            *sides[name], scored[name][1], video, plans[name], partial(_untimed, gt[name], pred[name], plan)
        )
        if checked
        else []
        for name, video in videos.items()
    }
    report("Scoring", 2, _STAGES)
    views = SequenceViews(videos, plan.identities.joins_videos)
    return SequenceCounts(
        {label: _counted(views, label, plan, study) for label in views.labels},
        findings,
        measures,
        [name for name, pair in scored.items() if not all(map(len, pair))],
        {(true.origin.header, found.origin.header) for true, found in sides.values()},
        alignments,
        ClassTally.total(
            ClassTally.of(gt[name], pred[name], video, plan, checked) for name, video in videos.items()
        ),
        {name: _counted(views, name, plan, None) for name in views.class_blind},
    )


def _plans_by_video(gt: Videos, pred: Videos, plan: Plan) -> tuple[dict[str, Plan], dict[str, Alignment]]:
    """Each video's plan holds its own offset: the user's, or else the one that aligns its sides."""
    plans, alignments = {name: for_video(plan, name) for name in gt}, {}
    for name, own in plans.items():
        found = alignment(gt[name], pred[name]) if own[PRED_FRAME_OFFSET] is None else None
        if found and not _is_contradicted(found, name, gt[name], pred[name], own):
            alignments[name] = found
            if found.is_certain:
                plans[name] = own.with_values(pred_frame_offset=found.offset)
    return plans, alignments


def _is_contradicted(found: Alignment, video: str, gt: Rows, pred: Rows, plan: Plan) -> bool:
    if not found.is_certain or found.support == "outside":
        return False
    gt, pred = _adjusted(gt, pred, plan)
    if not (len(gt) and len(pred)):
        return False
    measure = measure_for_samples(gt, pred, measures_for({video: (gt, pred)}, plan)[video])
    return measure is not None and fits_as_numbered(gt, pred, found, measure)


def _untimed(gt: Rows, pred: Rows, plan: Plan) -> tuple[Rows, Rows]:
    return _adjusted(gt, pred, plan.with_values(pred_frame_scale=None, pred_frame_offset=None))


def _adjusted(gt: Rows, pred: Rows, plan: Plan) -> tuple[Rows, Rows]:
    gt, pred = in_common_shapes(gt, pred, plan)
    for adjust in plan.adjustments:
        gt, pred = adjust(gt, pred, plan)
    return alike_if_empty(gt, pred)


def _counted(views: SequenceViews, label: str, plan: Plan, study: Study | None) -> ClassCounts:
    sequence = views.view(View.ONE_CLASS, label)
    return ClassCounts(
        {key: each.count(views.view(each.view, label)) for key, each in plan.counters(label).items()},
        views.set_aside(label),
        len(sequence.gt),
        len(sequence.pred),
        study(views, label, plan) if study else None,
        None if label in views.class_blind else plan.mean_of(sequence.gt, label),
    )
