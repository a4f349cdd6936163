"""Choosing between a class's number and its name, where a side has both, as supervision's and Ultralytics' do."""

from dataclasses import replace

from trackscore.formats.tables.hints import HINTS
from trackscore.protocols.class_map import ClassMap
from trackscore.protocols.options.classes import CLASSES, GT_CLASSES, PRED_CLASSES
from trackscore.protocols.plan import Plan
from trackscore.tracks.names import Names, NotANameError
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import CLASS_NUMBERS


def with_classes_alike(gt: Rows, pred: Rows, plan: Plan) -> tuple[Rows, Rows]:
    """Such a side spells its classes as the user does in choosing them, or else as the other side does."""
    gt = _respelt(gt, pred, plan[GT_CLASSES] or plan[CLASSES])
    return gt, _respelt(pred, gt, plan[PRED_CLASSES] or plan[CLASSES])


def _respelt(rows: Rows, other: Rows, chosen: ClassMap | None) -> Rows:
    if rows.labels is None:
        return rows
    if chosen:
        by_number = any(label.isdecimal() for label, _ in chosen.pairs)
    else:
        by_number = (rows.labels if other.labels is None else other.labels).are_integers
    if by_number == rows.labels.are_integers:
        return rows
    labels = _numbers(rows) if by_number else _names(rows, rows.labels)
    return rows if labels is None else replace(rows, labels=labels)


def _numbers(rows: Rows) -> Names | None:
    return Names.of(rows.flags[CLASS_NUMBERS]) if CLASS_NUMBERS in rows.flags else None


def _names(rows: Rows, numbers: Names) -> Names | None:
    column = getattr(rows.origin.facts.get(HINTS), "class_names", None) or ""
    if column not in rows.attributes:
        return None
    try:
        names = Names.of(rows.attributes[column])
    except NotANameError:
        return None
    # A column called name may name the object, and not its class.
    return names if len(names.within(numbers).used()) == len(numbers.used()) else None
