"""The benchmarks of drones and traffic cameras: VisDrone, UAVDT and UA-DETRAC."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trackscore.arrays import Mask
from trackscore.protocols.benchmarks.declaration import Benchmark, Category, Evidence
from trackscore.protocols.profile import GtProfile
from trackscore.protocols.rules.common import UNLABELLED_AREA, Flagged
from trackscore.protocols.rules.ignored_regions import in_detrac_regions, in_uavdt_region, in_visdrone_regions
from trackscore.protocols.rules.marking import Marked, as_regions, marked, without
from trackscore.tracks.names import Names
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
_UNCLASSIFIED = "any-class"
_ANY_SCORED = Category(
    _UNCLASSIFIED, frozenset({_UNCLASSIFIED}).union(*(each.labels for each in _VISDRONE_SCORED))
)


def _for_visdrone(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    gt = as_regions(gt, _VISDRONE_REGIONS)
    regions = gt.where(_is_region(gt))
    gt, pred = (marked(rows, UNLABELLED_AREA, in_visdrone_regions(rows, regions)) for rows in (gt, pred))
    objects = gt.where(~(_is_region(gt) | gt.flags[UNLABELLED_AREA]))
    pred = _with_end_of(objects, pred)
    if pred.labels is None:
        labels = Names.of(np.array([_UNCLASSIFIED])).take(np.zeros(len(pred), dtype=np.int64))
        return gt, replace(pred, labels=labels)
    # The toolkit passes over a class that the sequence lacks, false positives and all.
    absent = pred.labels.among(_ANY_SCORED.labels.difference(*(each.labels for each in _held_by(objects))))
    return gt, without(pred, absent, _ABSENT_CLASS)


def _visdrone_categories(gt: Rows, pred: Rows) -> Sequence[Category]:
    """Predictions without classes can only be scored against the five together."""
    if pred.labels and _UNCLASSIFIED in pred.labels.used():
        return (_ANY_SCORED,)
    return _held_by(gt)


def _held_by(gt: Rows) -> list[Category]:
    labels = gt.labels.used() if gt.labels else []
    return [category for category in _VISDRONE_SCORED if not category.labels.isdisjoint(labels)]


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
        "Pedestrians, cars, vans, trucks and buses are scored apart. Boxes of either side that lie at least half "
        "inside ignored regions (class 0) and others (class 11) are set aside.",
        (Flagged(), Marked(UNLABELLED_AREA), Marked(_AFTER_LABELS)),
        categories=_visdrone_categories,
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
