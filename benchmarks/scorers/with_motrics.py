"""motrics, given one array of boxes per frame. It is a speed peer only: its scores are not compared."""

import sys

import motrics

from benchmarks.scorers import motrics_script
from benchmarks.workloads.folders import Folders
from benchmarks.workloads.scene import Scene, Side


def prepare(scene: Scene) -> tuple[motrics.Frames, motrics.Frames]:
    return _frames(scene.gt, scene.frames), _frames(scene.pred, scene.frames)


def score(sequences: list[tuple[motrics.Frames, motrics.Frames]]) -> dict[str, float]:
    for gt, pred in sequences:
        motrics.evaluate(gt, pred, box_format="xywh")
    return {}


def command(files: Folders) -> list[str]:
    return [sys.executable, motrics_script.__file__, str(files.gt), str(files.pred), files.benchmark]


def parse(output: str) -> dict[str, float]:
    return {}


def _frames(side: Side, frames: range) -> motrics.Frames:
    ids = [frame_ids.tolist() for frame_ids in side.by_frame(side.id, frames)]
    return motrics.Frames(ids, side.by_frame(side.xywh, frames))
