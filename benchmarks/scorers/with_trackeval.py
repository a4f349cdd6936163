"""TrackEval, given what its metrics take: one array per frame, and ids numbered from 0."""

import json
import sys
from typing import Any

import numpy as np
from trackeval.datasets import MotChallenge2DBox

from benchmarks.scorers import trackeval_script
from benchmarks.scorers.trackeval_script import flattened, three_families
from benchmarks.workloads.folders import Folders
from benchmarks.workloads.scene import Scene


def prepare(scene: Scene) -> dict[str, Any]:
    data: dict[str, Any] = {"num_timesteps": len(scene.frames)}
    for name, side in (("gt", scene.gt), ("tracker", scene.pred)):
        distinct, ids = np.unique(side.id, return_inverse=True)
        data[f"{name}_ids"] = side.by_frame(ids, scene.frames)
        data[f"{name}_dets"] = side.by_frame(side.xywh, scene.frames)
        data[f"num_{name}_ids"] = len(distinct)
        data[f"num_{name}_dets"] = len(ids)
    return data


# TrackEval has no public name for its IoU.
_BOX_IOUS = MotChallenge2DBox._calculate_box_ious  # noqa: SLF001


def score(sequences: list[dict[str, Any]]) -> dict[str, float]:
    results = {family: {} for family in three_families()}
    for number, data in enumerate(sequences):
        ious = list(map(_BOX_IOUS, data["gt_dets"], data["tracker_dets"]))
        for family, by_sequence in results.items():
            by_sequence[number] = family.eval_sequence({**data, "similarity_scores": ious})
    return flattened(family.combine_sequences(by_sequence) for family, by_sequence in results.items())


def command(files: Folders) -> list[str]:
    return [sys.executable, trackeval_script.__file__, str(files.gt), str(files.pred), files.benchmark]


def parse(output: str) -> dict[str, float]:
    return json.loads(output.splitlines()[-1])
