"""The cost of a training loop's updates: `Accumulator.update`, against py-motmetrics' distances and update."""

from collections.abc import Sequence
from functools import partial
from unittest.mock import patch

import numpy as np

import trackscore as ts
from benchmarks.measurement import Outcomes
from benchmarks.races import race, timed
from benchmarks.settings import Settings
from benchmarks.workloads.scene import Scene


def updates(scenes: Sequence[Scene], settings: Settings) -> Outcomes:
    """Neither side's time includes computing the scores at the end."""
    videos = [_frames(scene) for scene in scenes]
    attempts = {"trackscore": partial(_ours, videos), "py-motmetrics": partial(_theirs, videos)}
    return race({name: partial(timed, attempt) for name, attempt in attempts.items()}, settings.repeats)


def _frames(scene: Scene) -> list[tuple[dict, dict]]:
    gt, pred = (
        [
            {"id": ids, "xywh": boxes}
            for ids, boxes in zip(
                *(side.by_frame(column, scene.frames) for column in (side.id, side.xywh)), strict=True
            )
        ]
        for side in (scene.gt, scene.pred)
    )
    return list(zip(gt, pred, strict=True))


def _ours(videos: list[list[tuple[dict, dict]]]) -> dict[str, float]:
    meter = ts.Accumulator()
    for name, frames in enumerate(videos):
        for gt, pred in frames:
            meter.update(gt, pred, sequence=name)
    return {}


def _theirs(videos: list[list[tuple[dict, dict]]]) -> dict[str, float]:
    import motmetrics as mm

    # Its IoU calls a function that NumPy 2 lacks.
    with patch.object(np, "asfarray", partial(np.asarray, dtype=np.float64), create=True):
        for frames in videos:
            accumulator = mm.MOTAccumulator(auto_id=True)
            for gt, pred in frames:
                distances = mm.distances.iou_matrix(gt["xywh"], pred["xywh"], max_iou=0.5)
                accumulator.update(gt["id"], pred["id"], distances)
    return {}
