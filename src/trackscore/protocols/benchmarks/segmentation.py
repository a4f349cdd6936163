"""The benchmarks of masks in which a pixel belongs to one object at most: MOTS, KITTI-MOTS and DAVIS."""

from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules.common import InIgnoreRegion
from trackscore.similarity.masks import intersections, masks_of
from trackscore.similarity.measure import overlapping
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

_CAR, _PEDESTRIAN = Category("car", frozenset({"1"})), Category("pedestrian", frozenset({"2"}))


def _mots(name: str, classes: str, categories: tuple[Category, ...], formats: tuple[str, ...]) -> Benchmark:
    return Benchmark(
        name,
        f"{classes} Unmatched predictions mostly inside the ignore region (class 10) are set aside. Masks that "
        "overlap are refused.",
        (InIgnoreRegion(),),
        categories=categories,
        formats=formats,
        defaults={"similarity": "mask-iou"},
        column_major=True,
        prepare=_without_overlaps,
    )


def _without_overlaps(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    for rows in (gt, pred):
        if rows.geometry.kind != "masks":
            raise InputError(
                f"{rows.origin.name} holds {rows.geometry.kind}, but the rules of MOTS need masks on both sides. "
                "Score without those rules with --protocol plain."
            )
        refuse_overlaps(rows, "MOTS")
    return gt, pred


def refuse_overlaps(rows: Rows, benchmark: str) -> None:
    bounds, starts = masks_of(rows).bounds, rows.starts(rows.frames())
    near = overlapping(bounds, starts, bounds, starts, rows.origin.name)
    near = near.where(near.gt_row() < near.pred_row)
    first, second = near.gt_row(), near.pred_row
    shared = intersections(rows, first, rows, second)
    if shared.any():
        pair = int((shared > 0).argmax())
        raise InputError(
            f"{rows.at(first[pair], second[pair])}: two masks of frame {rows.frame[first[pair]]} share "
            f"{counted(int(shared[pair]), 'pixel')}, and {benchmark} allows no overlap. Give each pixel to one "
            "object, or use --protocol plain."
        )


def _with_void(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """Give each prediction its frame's void mask. In TrackEval only J&F leaves those pixels out."""
    _refuse_other_length(gt, pred)
    void = gt.where(gt.flags.get("region", np.zeros(len(gt), dtype=np.bool_)))
    if len(gt) and len(void) == len(gt):
        raise InputError(
            f"{gt.at(0)}: the ground truth's only value beside 0 is 255, which marks void pixels. "
            "Number the objects from 1."
        )
    by_frame = dict(zip(void.frame.tolist(), masks_of(void).counts, strict=True))
    masks = np.array([by_frame.get(frame, b"") for frame in pred.frame.tolist()], dtype=object)
    return gt, replace(pred, flags={**pred.flags, "void": masks})


def _refuse_other_length(gt: Rows, pred: Rows) -> None:
    if gt.origin.format == pred.origin.format == "davis" and gt.origin.length != pred.origin.length:
        raise InputError(
            f"{pred.origin.name} has {counted(len(pred.origin.places), 'image')}, but {gt.origin.name} has "
            f"{gt.origin.length:,}. Images pair in order, so write one for every frame, even if it is empty."
        )


BENCHMARKS = (
    _mots("mots", "Only pedestrians (class 2) count.", (_PEDESTRIAN,), ("mots",)),
    # A sequence of KITTI's that has no cars and no seqmap looks like one of MOTS.
    _mots(
        "kitti-mots",
        "Cars (class 1) and pedestrians (class 2) are scored separately.",
        (_CAR, _PEDESTRIAN),
        ("kitti-mots", "mots"),
    ),
    Benchmark(
        "davis",
        "DAVIS's unsupervised task: every object counts, as one class. J&F is added, and leaves out void pixels.",
        label="general",
        formats=("davis",),
        defaults={"similarity": "mask-iou", "metrics": "hota,clear,identity,jf"},
        column_major=True,
        prepare=_with_void,
    ),
)
