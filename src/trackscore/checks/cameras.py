"""Mistakes in input for a benchmark with several cameras, which its own script scores without a word."""

import numpy as np

from trackscore.checks.finding import Finding
from trackscore.protocols.applying import VideoViews
from trackscore.protocols.benchmarks.cityflow import ONE_CAMERA, REPEATED
from trackscore.protocols.plan import Plan
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, quoted

_MOST_ROWS = 0.9
_SMALLEST_AREA = 1.25  # metres across; 50 cells, and more than either data set's area is in metres
_FEWEST_POSITIONS = 5


def with_camera_mistakes(
    findings: list[Finding], gt: Rows, pred: Rows, video: VideoViews, plan: Plan
) -> list[Finding]:
    """`pred` bears the benchmark's marks."""
    if plan.benchmark.unit:
        return _in_metres(gt, pred, plan.benchmark.unit) or findings
    if not plan.benchmark.across_cameras:
        return findings
    set_aside = video.all_set_aside()
    if set_aside[REPEATED]:
        row = int((pred.flags[REPEATED] & ~pred.flags[ONE_CAMERA]).argmax())
        evidence = (
            f"{pred.at(row)}: id {quoted(pred.ids.text(row))} is on a second box in frame {pred.frame[row]} "
            f"({counted(set_aside[REPEATED], 'repeat')} in this camera). As in the official script, the first "
            "row counts. Two vehicles may have been given one id."
        )
        findings = [*findings, Finding("repeated-ids", evidence)]
    scored = sum(len(each.pred) for each in video.classes.values())
    if set_aside[ONE_CAMERA] > _MOST_ROWS * (scored + set_aside[ONE_CAMERA]):
        evidence = (
            f"{set_aside[ONE_CAMERA]:,} of the camera's {len(pred):,} rows have ids that no other camera has, and "
            "CityFlow drops those. Give a vehicle one id in all cameras; or score each camera by itself, with "
            "--protocol plain --gt-format cityflow --pred-format cityflow"
        )
        others = [each for each in findings if each.code not in ("empty-prediction", "poor-score")]
        return [*others, Finding("one-camera-ids", evidence, only_if_most_sequences=True)]
    return findings


def _in_metres(gt: Rows, pred: Rows, unit: float) -> list[Finding]:
    """The positions have been multiplied by the unit. If both sides were in metres, nearly any pair now matches."""
    is_small = [
        len(rows) >= _FEWEST_POSITIONS and np.abs(rows.geometry.centres).max() < _SMALLEST_AREA
        for rows in (gt, pred)
    ]
    cells = f"no coordinate is above {_SMALLEST_AREA / unit:g}, but this protocol takes grid cells of {100 * unit:g} cm"
    if is_small[0]:
        evidence = (
            f"{gt.origin.name} seems to be in metres: {cells}. For metres on both sides, use --protocol plain "
            "--radius 1 --frames labelled --metrics hota,clear:matching=motmetrics,identity,motp"
        )
        return [Finding("scale", evidence, about_gt=True)]
    if is_small[1] and len(gt):
        evidence = f"{pred.origin.name} seems to be in metres: {cells}, counted from the grid's corner."
        return [Finding("scale", evidence, (("pred_scale", (1 / unit, 1 / unit)),))]
    return []
