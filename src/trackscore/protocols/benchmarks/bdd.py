"""BDD100K's box tracking."""

from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.benchmarks.bdd import has_inclusive_corners, with_far_corners_moved
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules.common import InIgnoreRegion
from trackscore.protocols.rules.marking import as_regions
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted, suggestion

_GROUPS = {
    "HUMAN": ("pedestrian", "rider"),
    "VEHICLE": ("car", "truck", "bus", "train"),
    "BIKE": ("motorcycle", "bicycle"),
}
_SCORED = [name for members in _GROUPS.values() for name in members]
_IGNORED = frozenset({"other person", "other vehicle", "trailer"})
# The last two are classes of its detection task.
_KNOWN = _IGNORED.union(_SCORED, ("traffic light", "traffic sign"))
# Other names that BDD100K's own scorer accepts.
_ALIASES = {"person": "pedestrian", "bike": "bicycle", "motor": "motorcycle", "van": "car", "caravan": "car"}


def _prepare(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    gt, pred = _as_submitted(gt, pred), _as_submitted(pred, gt)
    for rows in (gt, pred):
        # A misspelt class would otherwise vanish from the score.
        if (
            rows.labels is not None
            and (unknown := ~rows.labels.among(_KNOWN) & (rows.labels.codes >= 0)).any()
        ):
            name = rows.labels.text(row := int(unknown.argmax()))
            raise InputError(
                f"{rows.at(row)}: {quoted(name)} is not a class of BDD100K. {suggestion(name, _SCORED)} "
                "Rename or drop classes with --pred-classes or --gt-classes. "
                "For your own classes use --protocol plain --by-class."
            )
    return as_regions(gt, _IGNORED), pred


def _as_submitted(rows: Rows, other: Rows) -> Rows:
    """With BDD100K's names for classes and, against Scalabel's boxes, with Scalabel's corners."""
    if rows.labels is not None and not _ALIASES.keys().isdisjoint(texts := rows.labels.texts()):
        names = Names.of(np.array([*(_ALIASES.get(text, text) for text in texts), ""], dtype=object))
        rows = replace(rows, labels=names.take(rows.labels.codes.astype(np.int64)))
    if has_inclusive_corners(other) and not has_inclusive_corners(rows) and isinstance(rows.geometry, Boxes):
        return with_far_corners_moved(rows, -1)
    return rows


BENCHMARKS = (
    Benchmark(
        "bdd100k",
        "Eight classes, also pooled as HUMAN, VEHICLE and BIKE. Unmatched predictions more than half inside a "
        "crowd, an ignored label, a trailer, an other person or an other vehicle are set aside.",
        (InIgnoreRegion(),),
        categories=tuple(
            Category(name, frozenset({name, *(alias for alias in _ALIASES if _ALIASES[alias] == name)}))
            for name in _SCORED
        ),
        groups=_GROUPS,
        formats=("bdd100k",),
        column_major=True,
        prepare=_prepare,
    ),
)
