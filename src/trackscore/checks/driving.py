"""Mistakes in results for a driving benchmark, which its own evaluator scores without a word."""

from collections.abc import Iterator

import numpy as np

from trackscore.checks.finding import Finding
from trackscore.formats.nuscenes.facts import DRIVE
from trackscore.metrics.samota.marks import BOXLESS
from trackscore.protocols.applying import VideoViews
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows

SENSOR_RANGE = 100  # metres
TO_THE_MAP = "nuScenes needs the map's: transform each box by its sample's calibrated_sensor and ego_pose."
_FEWEST_ROWS = 20


def with_driving_mistakes(
    findings: list[Finding], gt: Rows, pred: Rows, video: VideoViews, plan: Plan
) -> list[Finding]:
    """Boxes in the wrong coordinates explain all other findings."""
    findings = [*findings, *_without_image_boxes(video, plan)]
    if len(pred) < _FEWEST_ROWS:
        return findings
    if DRIVE in gt.origin.facts and _around_the_origin(gt, pred):
        x, y = gt.origin.facts[DRIVE].ego[0]
        evidence = (
            f"The boxes of {pred.origin.name} lie around (0, 0), but the vehicle starts at ({x:.0f}, {y:.0f}), so "
            f"they seem to be in the coordinates of the vehicle or a sensor. {TO_THE_MAP}"
        )
        return [Finding("vehicle-coordinates", evidence, only_if_most_sequences=True)]
    if not any(family.name in ("amota", "samota") for family in plan.families):
        return findings
    if _without_ranking(pred):
        evidence = (
            f"The scores of {pred.origin.name} are absent or all the same, so no threshold can drop a false track, "
            "and AMOTA is lower than it need be. Have the tracker write its confidence."
        )
        return [*findings, Finding("constant-score", evidence, only_if_most_sequences=True)]
    if _is_only_cluttered(video, plan.threshold):
        return [each for each in findings if each.code != "poor-score"]
    return findings


def _without_image_boxes(video: VideoViews, plan: Plan) -> Iterator[Finding]:
    """Those that KITTI's other rules excuse too, since they are out of the camera's view, are no mistake."""
    if not any(getattr(family, "boxless", None) == "ignored" for family in plan.families):
        return
    boxless = [
        each.pred.where(each.pred.flags[BOXLESS])
        for each in video.classes.values()
        if BOXLESS in each.pred.flags
    ]
    if count := sum(map(len, boxless)):
        first = min(filter(len, boxless), key=lambda rows: int(rows.source_line[0]))
        evidence = (
            f"{first.at(0)}: the prediction has no image box ({count:,} in this sequence). AB3DMOT's evaluator takes "
            "such rows for under 25 pixels high, so none counts as a false positive, and sAMOTA is too high. Write "
            "the projected boxes in columns 7 to 10, or count them with --metrics samota:boxless=counted"
        )
        yield Finding("no-image-boxes", evidence)


def _is_only_cluttered(video: VideoViews, threshold: float) -> bool:
    """Trackers report many doubtful boxes on purpose, since AMOTA's thresholds drop those."""
    graphs = [each.graph for each in video.classes.values()]
    true, predicted = sum(len(graph.gt) for graph in graphs), sum(len(graph.pred) for graph in graphs)
    near = (graph.edges.where(graph.edges.similarity >= threshold) for graph in graphs)
    found = sum(int(np.count_nonzero(np.diff(edges.indptr))) for edges in near)
    return predicted > 2 * true and 2 * found >= true


def _around_the_origin(gt: Rows, pred: Rows) -> bool:
    vehicle = np.linalg.norm(gt.origin.facts[DRIVE].ego, axis=1).min()
    boxes = np.median(np.linalg.norm(pred.geometry.centres[:, :2], axis=1))
    return bool(boxes < SENSOR_RANGE and vehicle > 2 * SENSOR_RANGE)


def _without_ranking(pred: Rows) -> bool:
    return pred.score is None or bool(np.isnan(pred.score).all() or pred.score.min() == pred.score.max())
