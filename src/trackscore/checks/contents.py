"""Columns that hold something other than what a score assumes, and runs in which nothing can match."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from trackscore.checks.content.clipping import clipped_boxes
from trackscore.checks.content.ids import one_frame_tracks
from trackscore.checks.content.overlaps import Overlaps
from trackscore.checks.content.poor_score import poor_score
from trackscore.checks.content.truth import doubled_truth, empty_boxes
from trackscore.checks.finding import Finding
from trackscore.formats.benchmarks.clips import ONE_OF_MANY
from trackscore.protocols.applying import VideoViews
from trackscore.protocols.options.classes import CLASSES, PRED_CLASSES
from trackscore.protocols.plan import Plan
from trackscore.protocols.rules.common import Flagged
from trackscore.protocols.without_ids import needs_ids
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.custom import Custom
from trackscore.similarity.measure import Measure
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, exact, listed


def odd_ground_truth(gt: Rows, set_aside: Counter[str], plan: Plan) -> Iterator[Finding]:
    # Poses that were proofread keep the scores that they were predicted with.
    if gt.score is not None and Flagged() in plan.benchmark.rules and not isinstance(gt.geometry, Poses):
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
            f"The ground truth has {counted(count, 'row')} without an id (in text, -1). Such rows are ignored: "
            "give them ids to have them scored."
        )
        yield Finding("untracked", evidence, about_gt=True)
    if count := set_aside["gt-other-class"]:
        evidence = (
            f"The {plan.benchmark.name} protocol scores only pedestrians (class 1), so it set aside "
            f"{counted(count, 'true box', 'true boxes')} of other classes though their flag is not 0. "
            "If the classes are your own, use --protocol plain."
        )
        yield Finding("other-classes", evidence, about_gt=True)


def odd_predictions(pred: Rows, set_aside: Counter[str], plan: Plan) -> Iterator[Finding]:
    if count := set_aside["untracked"]:
        evidence = (
            f"{pred.at(int(pred.ids.codes.argmin()))}: the row has no track (in text, id -1), so "
            f"{counted(count, 'row')} of {len(pred):,} went unscored. Give such rows ids to have them scored, "
            "or leave them out."
        )
        yield Finding("untracked", evidence)
    label = plan.benchmark.label
    # A benchmark with class-blind rows means to score predictions of any class.
    is_meant = plan[CLASSES] or plan[PRED_CLASSES] or plan.benchmark.class_blind
    if label and not is_meant and pred.labels is not None and len(classes := pred.labels.used()) > 1:
        evidence = (
            f"The predictions have several classes ({listed(classes)}), and the {plan.benchmark.name} protocol "
            f"scores all of them as {label}s. Name the classes that are with --pred-classes, or use --protocol "
            "plain --by-class."
        )
        yield Finding("other-classes", evidence)


def split_by_class(gt: Rows, pred: Rows, ids_restart: tuple[str | None, str | None]) -> Iterator[Finding]:
    """Where ids restart in each class, a track whose class flickers is cut in two."""
    for rows, place in zip((gt, pred), ids_restart, strict=True):
        if not place or rows.labels is None:
            continue
        order = np.argsort(rows.ids.codes, kind="stable")
        code, frame, label = rows.ids.codes[order], rows.frame[order], rows.labels.codes[order]
        shared = np.append((code[1:] == code[:-1]) & (frame[1:] == frame[:-1]), False)
        alone = ~(shared | np.roll(shared, 1)) & (code >= 0)
        flickers = (
            alone[1:]
            & alone[:-1]
            & (code[1:] == code[:-1])
            & (np.diff(frame) == 1)
            & (label[1:] != label[:-1])
        )
        if flickers.any():
            row = int(order[flickers.argmax() + 1])
            evidence = (
                f"{place}: one id is on two classes in a frame, so ids are taken to restart in each "
                f"class. But id {rows.ids.text(row)} changes class in frame {rows.frame[row]}, which now splits "
                "its track. If ids are meant to be unique, fix the repeat."
            )
            yield Finding("class-splits-track", evidence, about_gt=rows is gt)


def suspected_from_content(
    gt: Rows, pred: Rows, video: VideoViews, measure: Measure, plan: Plan
) -> Iterator[Finding]:
    classes = [
        Overlaps.of(each, plan.threshold) for each in video.classes.values() if len(each.gt) or len(each.pred)
    ]
    findings: list[Finding] = []
    if isinstance(measure, BoxIoU):
        findings += [*empty_boxes(classes), *clipped_boxes(classes)]
    # A user's function may be slow, or keep state; it sees only the pairs that are scored.
    if not isinstance(measure, Custom):
        findings += doubled_truth(classes, measure)
    if needs_ids(plan):
        findings += (each for each in one_frame_tracks(classes) if each.about_gt or not plan.retrack)
    if not findings and not plan.swept:
        findings += poor_score(classes, measure, plan)
    for each in findings:
        is_chance = ONE_OF_MANY in pred.origin.facts and not each.about_gt
        yield replace(each, only_if_most_sequences=is_chance)
