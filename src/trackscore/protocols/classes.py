"""Telling the rows of a sequence apart by class: as a benchmark declares, as the user's labels say, or not at all."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from trackscore.arrays import Mask
from trackscore.errors import InputError
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules import Rule
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import natural_key

ALL_CLASSES = "all"


@dataclass(frozen=True, eq=False)
class OfClass:
    label: str
    gt: Rows
    pred: Rows
    rules: tuple[Rule, ...] = ()


def split_classes(
    gt: Rows, pred: Rows, benchmark: Benchmark, by_class: bool, set_aside: Counter[str]
) -> Iterator[OfClass]:
    """Rows that belong to no class are counted in `set_aside` before the first class is yielded."""
    if not benchmark.categories and (benchmark.label or not by_class):
        yield OfClass(benchmark.label or ALL_CLASSES, _with_identities(gt), _with_identities(pred))
        return
    # Don't-care ground truth without a class is don't-care for every class.
    dont_care = gt.attributes.get("ignore", False) | (gt.ids.codes < 0)
    for rows, excused in ((gt, dont_care), (pred, pred.ids.codes < 0)):
        _refuse_without_class(rows, excused, benchmark)
    for_all = dont_care & (True if gt.labels is None else gt.labels.codes < 0)
    declared = benchmark.categories or _users_classes
    categories = declared(gt, pred) if callable(declared) else declared
    scored = frozenset[str]().union(*(category.labels for category in categories))
    seen = scored.union(*(category.distractors for category in categories))
    unused = {"gt-unscored-class": ~_among(gt, seen) & ~for_all, "unscored-class": ~_among(pred, scored)}
    set_aside.update({reason: int(rows.sum()) for reason, rows in unused.items() if rows.any()})
    for category in categories:
        of_gt = gt.where(_among(gt, category.labels | category.distractors) | for_all)
        yield OfClass(category.name, of_gt, pred.where(_among(pred, category.labels)), category.rules)


def of_class(rows: Rows, label: str) -> Rows:
    return rows.where(_among(rows, frozenset({label})))


def _users_classes(gt: Rows, pred: Rows) -> list[Category]:
    labels = {label for rows in (gt, pred) if rows.labels for label in rows.labels.used()}
    return [Category(label, frozenset({label})) for label in sorted(labels, key=natural_key)]


def _refuse_without_class(rows: Rows, excused: Mask, benchmark: Benchmark) -> None:
    lacking = ~excused & (True if rows.labels is None else rows.labels.codes < 0)
    if lacking.any():
        who, otherwise = ("--by-class", "Without --by-class")
        if benchmark.categories:
            who, otherwise = f"the {benchmark.name} protocol", "With --protocol plain"
        raise InputError(
            f"{rows.at(int(lacking.argmax()))}: {who} needs a class on both sides, but the row has none. "
            f"{otherwise}, classes are not told apart."
        )


def _among(rows: Rows, labels: frozenset[str]) -> Mask:
    return np.zeros(len(rows), dtype=np.bool_) if rows.labels is None else rows.labels.among(labels)


def _with_identities(rows: Rows) -> Rows:
    """Where ids restart in each class, an identity is a class and an id together."""
    if rows.labels is None or first_repeat(rows.frame, rows.ids) is None:
        return rows
    return replace(rows, ids=rows.ids.within(rows.labels))
