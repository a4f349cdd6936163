"""BDD100K's box tracking, as TrackEval scores it and as TETA's authors do."""

from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.benchmarks.bdd import ONLY_IGNORED, has_inclusive_corners, with_far_corners_moved
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.classes import renamed
from trackscore.protocols.rules.common import InIgnoreRegion
from trackscore.protocols.rules.marking import as_regions, marked
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted, suggestion

# In Scalabel's order, on which TETA's count of false labels depends.
_GROUPS = {
    "HUMAN": ("pedestrian", "rider"),
    "VEHICLE": ("car", "bus", "truck", "train"),
    "BIKE": ("motorcycle", "bicycle"),
}
_SCORED = [name for members in _GROUPS.values() for name in members]
_NEAREST = {"other person": "pedestrian", "other vehicle": "car", "trailer": "truck"}
_IGNORED = frozenset(_NEAREST)
# The last two are classes of its detection task.
_KNOWN = _IGNORED.union(_SCORED, ("traffic light", "traffic sign"))
# Other names that BDD100K's own scorer accepts.
_ALIASES = {"person": "pedestrian", "bike": "bicycle", "motor": "motorcycle", "van": "car", "caravan": "car"}


def _prepare(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    _refuse_unknown_classes(gt, pred)
    return as_regions(_as_submitted(gt, pred), _IGNORED), _as_submitted(pred, gt)


def _prepare_for_teta(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    _refuse_unknown_classes(gt, pred)
    gt, pred = (renamed(_with_last_pixels(rows), _ALIASES | _NEAREST) for rows in (gt, pred))
    if ONLY_IGNORED in gt.flags:
        # TETA's evaluator does not read that mark.
        gt = marked(gt, "region", gt.flags["region"] & (gt.flags[ONLY_IGNORED] == 0))
    return gt, pred


def _refuse_unknown_classes(gt: Rows, pred: Rows) -> None:
    for rows in (gt, pred):
        # A misspelt class would otherwise vanish from the score.
        if (
            rows.labels is not None
            and (unknown := ~rows.labels.among(_KNOWN.union(_ALIASES)) & (rows.labels.codes >= 0)).any()
        ):
            name = rows.labels.text(row := int(unknown.argmax()))
            raise InputError(
                f"{rows.at(row)}: {quoted(name)} is not a class of BDD100K. {suggestion(name, _SCORED)} "
                "Rename or drop classes with --pred-classes or --gt-classes. "
                "For your own classes use --protocol plain --by-class."
            )


def _as_submitted(rows: Rows, other: Rows) -> Rows:
    """With BDD100K's names for classes and, against Scalabel's boxes, with Scalabel's corners."""
    rows = renamed(rows, _ALIASES)
    if has_inclusive_corners(other) and not has_inclusive_corners(rows) and isinstance(rows.geometry, Boxes):
        return with_far_corners_moved(rows, -1)
    return rows


def _with_last_pixels(rows: Rows) -> Rows:
    """As widths and heights, which round as the reference's do."""
    if not has_inclusive_corners(rows):
        return rows
    near, far = np.hsplit(rows.boxes.corners, 2)
    return replace(rows, geometry=Boxes(np.hstack([near, far - near + 1]), "xywh"))


_BDD100K = Benchmark(
    "bdd100k",
    "Eight classes, also pooled as HUMAN, VEHICLE and BIKE. Unmatched predictions more than half inside a "
    "crowd, an ignored label, a trailer, an other person or an other vehicle are set aside.",
    (InIgnoreRegion(),),
    categories=tuple(
        Category(name, frozenset({name, *(alias for alias in _ALIASES if _ALIASES[alias] == name)}))
        for name in _SCORED
    ),
    groups=_GROUPS,
    metric_defaults=("teta:empty_frames=kept",),
    formats=("bdd100k",),
    column_major=True,
    prepare=_prepare,
)

BENCHMARKS = (
    _BDD100K,
    replace(
        _BDD100K,
        name="bdd100k-teta",
        summary="BDD100K's eight classes, scored with TETA. Boxes include their last pixel. An other person is a "
        "pedestrian, an other vehicle a car and a trailer a truck. Unmatched predictions more than half inside a "
        "crowd are set aside.",
        defaults={"metrics": "teta"},
        formats=(),
        prepare=_prepare_for_teta,
    ),
)
