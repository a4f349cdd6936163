"""The benchmarks of drones and traffic cameras: VisDrone, UAVDT and UA-DETRAC."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trackscore.arrays import Mask
from trackscore.errors import InputError
from trackscore.protocols.benchmarks.declaration import Benchmark, Category, Evidence
from trackscore.protocols.profile import GtProfile
from trackscore.protocols.rules.common import UNLABELLED_AREA, Flagged
from trackscore.protocols.rules.ignored_regions import in_detrac_regions, in_uavdt_region, in_visdrone_regions
from trackscore.protocols.rules.marking import Marked, as_regions, marked
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

_AFTER_LABELS = reason("after-labels", "after the last labelled frame")
_ABSENT_CLASS = reason("absent-class", "of a class that the sequence lacks")

_VISDRONE_CLASSES = frozenset(str(number) for number in range(12))
_VISDRONE_REGIONS = frozenset({"0", "11"})  # "ignored regions" and "others"
_VISDRONE_SCORED = tuple(
    Category(name, frozenset({name, number}))
    for name, number in {"pedestrian": "1", "car": "4", "van": "5", "truck": "6", "bus": "9"}.items()
)
_AS_ONE_CLASS = ",".join(f"{min(each.labels)}=object" for each in _VISDRONE_SCORED)


def _for_visdrone(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    gt = as_regions(gt, _VISDRONE_REGIONS)
    regions = gt.where(_is_region(gt))
    gt, pred = (marked(rows, UNLABELLED_AREA, in_visdrone_regions(rows, regions)) for rows in (gt, pred))
    objects = gt.where(~(_is_region(gt) | gt.flags[UNLABELLED_AREA]))
    pred = _with_end_of(objects, pred)
    if not len(pred):
        return gt, pred
    if pred.labels is None:
        raise InputError(
            f"{pred.at(0)}: VisDrone scores its classes separately, but the predictions have none (column 8). Write "
            f"them there, or score the five as one with --classes {_AS_ONE_CLASS}"
        )
    # The toolkit passes over a class that the sequence lacks, false positives and all.
    present = objects.labels.used() if objects.labels else []
    absent = (each.labels for each in _VISDRONE_SCORED if each.labels.isdisjoint(present))
    return gt, marked(pred, _ABSENT_CLASS, pred.labels.among(frozenset[str]().union(*absent)))


def _in_some_visdrone_file(profiles: Sequence[GtProfile]) -> str | None:
    """A file that has lost its name is known only if a region is among its first rows."""
    return "from the format" if any(each.format == "visdrone" for each in profiles) else None


def _for_uavdt(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    pred = marked(pred, UNLABELLED_AREA, in_uavdt_region(pred, gt.where(_is_region(gt))))
    counts = ~_is_region(gt) if gt.score is None else ~_is_region(gt) & (gt.score != 0)
    return gt, _with_end_of(gt.where(counts), pred)


def _for_detrac(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """The camera stands still, so each region holds for every frame."""
    regions = np.flatnonzero(_is_region(gt))
    regions = regions[np.unique(gt.boxes.corners[regions], axis=0, return_index=True)[1]]
    frames = pred.frames()
    in_each_frame = replace(gt.take(np.tile(regions, len(frames))), frame=frames.repeat(len(regions)))
    return gt, marked(pred, UNLABELLED_AREA, in_detrac_regions(pred, in_each_frame))


def _is_region(gt: Rows) -> Mask:
    return gt.flags.get("region", np.zeros(len(gt), dtype=np.bool_))


def _with_end_of(objects: Rows, pred: Rows) -> Rows:
    return marked(pred, _AFTER_LABELS, pred.frame > objects.frame[-1]) if len(objects) else pred


BENCHMARKS = (
    Benchmark(
        "visdrone",
        "Pedestrians, cars, vans, trucks and buses are scored separately. Boxes of either side that lie at least half "
        "inside ignored regions (class 0) and others (class 11) are set aside.",
        (Flagged(), Marked(UNLABELLED_AREA), Marked(_AFTER_LABELS), Marked(_ABSENT_CLASS)),
        categories=_VISDRONE_SCORED,
        formats=("visdrone",),
        evidence=Evidence("VisDrone", None, _VISDRONE_CLASSES, _in_some_visdrone_file),
        prepare=_for_visdrone,
    ),
    Benchmark(
        "uavdt",
        "Predictions wholly inside an ignored region, or after the last labelled frame, are set aside.",
        (Flagged(), Marked(UNLABELLED_AREA), Marked(_AFTER_LABELS)),
        "vehicle",
        formats=("uavdt",),
        prepare=_for_uavdt,
    ),
    Benchmark(
        "detrac",
        "Predictions that lie at least half inside the ignored regions are set aside.",
        (Flagged(), Marked(UNLABELLED_AREA)),
        "vehicle",
        formats=("detrac",),
        prepare=_for_detrac,
    ),
)
