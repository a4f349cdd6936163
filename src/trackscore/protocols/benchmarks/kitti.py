"""KITTI's benchmark of boxes."""

from dataclasses import replace

import numpy as np

from trackscore.arrays import Mask
from trackscore.errors import InputError
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules.common import (
    Distractors,
    InIgnoreRegion,
    Obscured,
    TooShort,
    WithoutDistractors,
    WithoutUntracked,
    require_classes,
)
from trackscore.similarity.containment import image_corners
from trackscore.tracks.geometry.boxes import IMAGE_BOX, Boxes
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

_CLASSES = ("car", "van", "truck", "pedestrian", "person", "cyclist", "tram", "misc", "dontcare")
SITTING = "person_sitting"  # as the devkit's readme spells the class that the labels call "person"
LEAST_HEIGHT = 25
_HALF_VIEW = 0.85  # the tangent of half the camera's field of view, which is about 81 degrees


def category(name: str, *similar: str) -> Category:
    distractors = frozenset(similar)
    rules = (
        WithoutUntracked(),
        Distractors(distractors),
        Obscured(occlusion=2, truncation=0),
        TooShort(LEAST_HEIGHT),
        InIgnoreRegion(),
        WithoutDistractors(distractors),
    )
    return Category(name, frozenset({name}), distractors, rules)


def _prepare(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    described = f"one of KITTI's classes ({listed(_CLASSES, len(_CLASSES), last='or')})"
    for rows in (gt, pred):
        require_classes(rows, "kitti", frozenset({*_CLASSES, SITTING}), described)
    return gt, with_unknown_heights(pred)


def with_unknown_heights(pred: Rows) -> Rows:
    """A LiDAR tracker may write -1 or 0 for the image box, which must not pass for a box too short to count."""
    if not len(pred) or not (IMAGE_BOX[0] in pred.flags or isinstance(pred.geometry, Boxes)):
        return pred
    corners = image_corners(pred)
    missing = without_image_box(pred)
    if isinstance(pred.geometry, Boxes):
        if missing.all():
            raise InputError(
                f"{pred.at(0)}: no row has an image box (all four edges are {corners[0, 0]:g}). "
                "Score the 3D boxes with --similarity iou3d, or for AB3DMOT's sAMOTA with --protocol kitti-3d."
            )
        return pred
    if not missing.all():
        # A tracker that does give boxes has none for objects beside or behind the camera, where nothing is labelled.
        sideways, ahead = pred.geometry.centres[:, :2].T
        missing &= np.abs(sideways) < _HALF_VIEW * ahead
    # A box without width lies in no DontCare region, and this one is too tall to be excused.
    bottom = np.where(missing, corners[:, 1] + 2 * LEAST_HEIGHT, corners[:, 3])
    return replace(pred, flags={**pred.flags, IMAGE_BOX[3]: bottom})


def without_image_box(rows: Rows) -> Mask:
    corners = image_corners(rows)
    return np.all(corners == corners[:, :1], axis=1) & (corners[:, 0] <= 0)


BENCHMARKS = (
    Benchmark(
        "kitti",
        "Cars and pedestrians are scored separately. Vans, sitting persons, and truncated or heavily occluded objects "
        "are set aside with the predictions matched to them, as are unmatched predictions that are at most 25 "
        "pixels high or mostly inside a DontCare region.",
        categories=(category("car", "van"), category("pedestrian", "person", SITTING)),
        formats=("kitti",),
        defaults={"similarity": "iou"},
        prepare=_prepare,
    ),
)
