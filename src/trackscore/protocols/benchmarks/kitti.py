"""KITTI's benchmark of boxes."""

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
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

_CLASSES = ("car", "van", "truck", "pedestrian", "person", "cyclist", "tram", "misc", "dontcare")


def _category(name: str, distractor: str) -> Category:
    distractors = frozenset({distractor})
    rules = (
        WithoutUntracked(),
        Distractors(distractors),
        Obscured(occlusion=2, truncation=0),
        TooShort(25),
        InIgnoreRegion(),
        WithoutDistractors(distractors),
    )
    return Category(name, frozenset({name}), distractors, rules)


def _of_known_classes(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    described = f"one of KITTI's classes ({listed(_CLASSES, len(_CLASSES), last='or')})"
    for rows in (gt, pred):
        require_classes(rows, "kitti", frozenset(_CLASSES), described)
    return gt, pred


BENCHMARKS = (
    Benchmark(
        "kitti",
        "Cars and pedestrians are scored apart. Vans, sitting persons, and truncated or heavily occluded objects "
        "are set aside with the predictions matched to them, as are unmatched predictions that are at most 25 "
        "pixels high or mostly inside a DontCare region.",
        categories=(_category("car", "van"), _category("pedestrian", "person")),
        formats=("kitti",),
        defaults={"similarity": "iou"},
        prepare=_of_known_classes,
    ),
)
