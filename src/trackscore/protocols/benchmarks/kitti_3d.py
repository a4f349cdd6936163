"""KITTI's 3D boxes, as AB3DMOT's evaluator scores them."""

from dataclasses import replace

import numpy as np

from trackscore.arrays import Mask
from trackscore.errors import InputError
from trackscore.metrics.samota.marks import BOXLESS, IGNORED
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.benchmarks.kitti import (
    LEAST_HEIGHT,
    SITTING,
    category,
    with_unknown_heights,
    without_image_box,
)
from trackscore.protocols.classes import renamed
from trackscore.protocols.rules.marking import marked
from trackscore.similarity.containment import image_corners, share_inside
from trackscore.tracks.geometry.boxes import IMAGE_BOX
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import quoted

_VALIDATION = tuple(f"{number:04}" for number in (1, 6, 8, 10, 12, 13, 14, 15, 16, 18, 19))
_CATEGORIES: tuple[Category, ...] = (
    category("car", "van"),
    category("pedestrian", "person", SITTING),
    category("cyclist"),
)
# The labels call a sitting person "Person", which the evaluator does not know, and so never loads.
_NEIGHBOURS = {"van": "car", SITTING: "pedestrian"}


def _prepare(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """Marks what sAMOTA ignores, while the DontCare regions are at hand."""
    gt, pred = (_with_image_boxes(_under_kitti_names(rows)) for rows in (gt, pred))
    truncation, occlusion = (np.trunc(gt.flags.get(name, 0)) for name in ("truncation", "occlusion"))
    gt = marked(gt, IGNORED, _is_neighbour(gt) | (truncation > 0) | (occlusion > 2))
    if not len(pred):
        return gt, pred
    regions = gt.where(gt.flags.get("region", np.zeros(len(gt), dtype=np.bool_)))
    _, top, _, bottom = image_corners(pred).T
    excused = np.abs(bottom - top) <= LEAST_HEIGHT
    if len(regions):
        excused |= share_inside(pred, regions) > 0.5
    boxless = without_image_box(pred) & ~_is_neighbour(pred)
    pred = marked(marked(pred, BOXLESS, boxless), IGNORED, _is_neighbour(pred) | (excused & ~boxless))
    return gt, with_unknown_heights(pred)


def _as_loaded(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """Vans are matched along with cars, on both sides."""
    gt, pred = (renamed(rows.where(rows.ids.codes >= 0), _NEIGHBOURS) for rows in (gt, pred))
    if pred.labels is not None and (repeat := first_repeat(pred.frame, pred.ids.within(pred.labels))):
        raise InputError(
            f"{pred.at(*repeat)}: id {quoted(pred.ids.text(repeat[0]))} is on two boxes in frame "
            f"{pred.frame[repeat[0]]}. AB3DMOT loads vans with cars, and sitting persons with pedestrians, so "
            "give each of those tracks an id of its own."
        )
    return gt, pred


def _under_kitti_names(rows: Rows) -> Rows:
    """The evaluator takes any name that contains its class's, in any case."""
    texts = rows.labels.texts() if rows.labels else []
    names = {text: text.lower() for text in texts}
    for each in _CATEGORIES:
        names |= {text: each.name for text in texts if each.name in text.lower().replace("dontcare", "")}
    return renamed(rows, names)


def _with_image_boxes(rows: Rows) -> Rows:
    """3D boxes from a table or from memory have none, which KITTI's text writes as -1."""
    if isinstance(rows.geometry, Boxes3D) and IMAGE_BOX[0] not in rows.flags:
        return replace(rows, flags={**rows.flags, **dict.fromkeys(IMAGE_BOX, np.full(len(rows), -1.0))})
    return rows


def _is_neighbour(rows: Rows) -> Mask:
    return rows.labels.among(frozenset(_NEIGHBOURS)) if rows.labels else np.zeros(len(rows), dtype=np.bool_)


BENCHMARKS = (
    Benchmark(
        "kitti-3d",
        "sAMOTA of cars, pedestrians and cyclists on AB3DMOT's 11 validation sequences, at a 3D IoU of 0.25. Vans, "
        "truncated or heavily occluded objects, and unmatched predictions that are at most 25 pixels high or mostly "
        "inside a DontCare region are ignored. Other families see the rows that kitti's rules leave.",
        categories=_CATEGORIES,
        pred_distractors=frozenset(_NEIGHBOURS),
        defaults={"metrics": "samota", "similarity": "iou3d", "threshold": 0.25},
        threshold_by_similarity={"iou": 0.5},
        split=_VALIDATION,
        quirks=("ignored-matches-count", "sitting-persons-not-loaded"),
        notes=(
            "If the ground truth has all of AB3DMOT's 11 sequences, only they are scored, unless --sequences names "
            "others.",
            "sAMOTA decides at each threshold what it ignores; rows are set aside only for other metrics.",
            "Its mean over classes leaves out any class without predictions.",
        ),
        prepare=_prepare,
        unfiltered=_as_loaded,
    ),
)
