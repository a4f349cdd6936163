"""Tables that give each class both a number and a name, as supervision's and Ultralytics' do."""

from dataclasses import replace

from trackscore.formats.tables.hints import HINTS
from trackscore.protocols.class_map import ClassMap
from trackscore.protocols.options.classes import CLASSES, GT_CLASSES, PRED_CLASSES
from trackscore.protocols.plan import Plan
from trackscore.tracks.names import Names, NotANameError
from trackscore.tracks.rows import Rows


def with_class_names(gt: Rows, pred: Rows, plan: Plan) -> tuple[Rows, Rows]:
    """Such a side takes the names if the other side has only names, or if the user chooses its classes by name."""
    return (
        _named_if_wanted(gt, pred, plan[GT_CLASSES] or plan[CLASSES]),
        _named_if_wanted(pred, gt, plan[PRED_CLASSES] or plan[CLASSES]),
    )


def _named_if_wanted(rows: Rows, other: Rows, chosen: ClassMap | None) -> Rows:
    column = getattr(rows.origin.facts.get(HINTS), "class_names", None) or ""
    if column not in rows.attributes or rows.labels is None or not rows.labels.are_integers:
        return rows
    if chosen:
        is_wanted = not any(label.isdecimal() for label, _ in chosen.pairs)
    else:
        is_wanted = other.labels is not None and not other.labels.are_integers
    if not is_wanted:
        return rows
    try:
        names = Names.of(rows.attributes[column])
    except NotANameError:
        return rows
    # A column called name may name the object, and not its class.
    is_one_for_each = len(names.within(rows.labels).used()) == len(rows.labels.used())
    return replace(rows, labels=names) if is_one_for_each else rows
