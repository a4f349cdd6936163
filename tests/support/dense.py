"""A scene frame by frame, as TrackEval's metrics and the tests' plain definitions read it."""

import numpy as np

import trackscore as ts
from support.oracle import box_iou, sequence_data
from support.scenes import BOX, FRAME, ID, Scene
from trackscore.matching.sequence import MOTSequence


def scene_data(scene: Scene) -> dict:
    """What TrackEval's metrics take, with the true boxes."""
    gt, pred = (
        [rows[rows[:, FRAME] == frame + 1] for frame in range(scene.length)]
        for rows in (scene.gt, scene.pred)
    )
    similarity = [box_iou(ours[:, BOX], theirs[:, BOX]) for ours, theirs in zip(gt, pred, strict=True)]
    ids = ([rows[:, ID].astype(np.int64) for rows in side] for side in (gt, pred))
    return sequence_data(MOTSequence(*ids, similarity)) | {"gt_dets": [rows[:, BOX] for rows in gt]}


def labelled(scenes: list[Scene]) -> list[ts.Tracks]:
    """Both sides of one sequence whose class k is scene k."""
    sides = []
    for parts in ([scene.gt for scene in scenes], [scene.pred for scene in scenes]):
        rows, label = np.vstack(parts), np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        sides.append(
            ts.Tracks(frame=rows[:, FRAME], id=rows[:, ID] + 1000 * label, xywh=rows[:, BOX], label=label)
        )
    return sides


def scored(scenes: dict[str, Scene], metrics: str, **options) -> ts.Result:
    gt, pred = ({name: scene.tracks()[side] for name, scene in scenes.items()} for side in (0, 1))
    return ts.evaluate(gt, pred, protocol="plain", metrics=metrics, **options)
