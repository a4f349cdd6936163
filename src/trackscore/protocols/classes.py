"""Telling the rows of a video apart by class: as a benchmark declares, or as the user's labels say."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from trackscore.arrays import Ints, Mask
from trackscore.errors import InputError
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules.common import UNSCORED_CLASS
from trackscore.tracks.names import Names
from trackscore.tracks.reasons import GT_PREFIX
from trackscore.tracks.rows import Rows
from trackscore.wording import natural_key

ALL_CLASSES = "all"


def categories_of(gt: Rows, pred: Rows, benchmark: Benchmark) -> Sequence[Category]:
    for rows, excused in ((gt, _dont_care(gt)), (pred, pred.ids.codes < 0)):
        _refuse_without_class(rows, excused, benchmark)
    declared = benchmark.categories or _users_classes
    return declared(gt, pred) if callable(declared) else declared


def of_categories(gt: Rows, pred: Rows, categories: Sequence[Category]) -> tuple[Rows, Rows]:
    """The rows that these classes and their rules are to see."""
    of_gt, of_pred = _belonging(gt, pred, categories)
    return gt.where(of_gt), pred.where(of_pred)


def of_each_category(gt: Rows, pred: Rows, categories: Sequence[Category]) -> Iterator[tuple[Rows, Rows]]:
    """As `of_categories` for each in turn, with only its own ids: nothing is sized by classes x rows, or x ids."""
    of_gt, of_pred = ({} if rows.labels is None else rows.labels.rows_by_name() for rows in (gt, pred))
    for_all = np.flatnonzero(_for_every_class(gt))
    for category in categories:
        true = [of_gt[label] for label in category.labels.union(category.distractors) if label in of_gt]
        predicted = [of_pred[label] for label in category.labels if label in of_pred]
        yield _gathered(gt, [*true, for_all]), _gathered(pred, [*predicted, for_all[:0]])


def unscored(gt: Rows, pred: Rows, categories: Sequence[Category]) -> Counter[str]:
    """How many rows belong to none of these classes."""
    of_gt, of_pred = (int(np.count_nonzero(~rows)) for rows in _belonging(gt, pred, categories))
    return +Counter({GT_PREFIX + UNSCORED_CLASS: of_gt, UNSCORED_CLASS: of_pred})


def of_labels(rows: Rows, labels: frozenset[str]) -> Rows:
    return rows.where(_among(rows, labels))


def under_class_names(rows: Rows, categories: Sequence[Category]) -> Rows:
    return renamed(rows, {label: each.name for each in categories for label in each.labels})


def renamed(rows: Rows, names: Mapping[str, str]) -> Rows:
    """With these classes under other names."""
    if rows.labels is None:
        return rows
    texts = rows.labels.texts()
    new = [names.get(text, text) for text in texts]
    if new == texts:
        return rows
    return replace(rows, labels=Names.of(np.array([*new, ""], dtype=object)).take(rows.labels.codes))


def _belonging(gt: Rows, pred: Rows, categories: Sequence[Category]) -> tuple[Mask, Mask]:
    scored = frozenset[str]().union(*(category.labels for category in categories))
    seen = scored.union(*(category.distractors for category in categories))
    return _among(gt, seen) | _for_every_class(gt), _among(pred, scored)


def _gathered(rows: Rows, groups: list[Ints]) -> Rows:
    taken = np.sort(np.concatenate(groups), kind="stable")
    rows = rows if len(taken) == len(rows) else rows.take(taken)
    return replace(rows, ids=rows.ids.without_unused())


def _for_every_class(gt: Rows) -> Mask:
    """Don't-care ground truth without a class."""
    return _dont_care(gt) & (True if gt.labels is None else gt.labels.codes < 0)


def _dont_care(gt: Rows) -> Mask:
    return gt.flags.get("ignore", False) | (gt.ids.codes < 0)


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
            f"{otherwise}, classes are not told apart. If a side has only one class, name it with --classes."
        )


def _among(rows: Rows, labels: frozenset[str]) -> Mask:
    return np.zeros(len(rows), dtype=np.bool_) if rows.labels is None else rows.labels.among(labels)
