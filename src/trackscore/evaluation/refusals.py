"""Faults that show only once every sequence has been read."""

from collections import Counter
from collections.abc import Collection, Mapping

from trackscore.errors import InputError
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.formats.tables.choice import ColumnChoice, refuse_unused_choice
from trackscore.protocols.choices import Choices
from trackscore.protocols.options.classes import CLASSES
from trackscore.protocols.options.declaration import Option
from trackscore.protocols.options.reading import COLUMNS, GT_COLUMNS, PRED_COLUMNS
from trackscore.protocols.plan import Plan
from trackscore.tracks.reasons import GT_PREFIX, reason_words
from trackscore.wording import flag, listed

_NO_FLAG = (
    " Column 7 must not be 0 in rows that count. If it is not a flag, leave it out with "
    "--gt-columns frame,id,left,top,width,height"
)


def refuse_without_truth(counts: Mapping[str, SequenceCounts], plan: Plan, where: str) -> None:
    parts = [part for each in counts.values() for part in each.classes.values()]
    if any(part.gt_rows for part in parts):
        return
    set_aside = sum((part.set_aside for part in parts), Counter[str]())
    reasons = [
        f"{count:,} {reason_words(why)}" for why, count in set_aside.items() if why.startswith(GT_PREFIX)
    ]
    if reasons:
        cause = f"protocol {plan.benchmark.name} set aside every row: {listed(reasons)}"
    elif plan[CLASSES]:
        cause = f"it has no rows that protocol {plan.benchmark.name} scores under --classes {plan[CLASSES]}"
    else:
        cause = "it has no rows"
    hint = _NO_FLAG if "gt-flag-0" in set_aside else ""
    raise InputError(f"{where}: no ground truth is left to score; {cause}.{hint}")


def refuse_unused_columns(counts: Mapping[str, Mapping[str, SequenceCounts]], choices: Choices) -> None:
    """`--columns` serves both sides, so a name is mistaken only if no table has it."""
    if not any(choices.values.get(option.name) for option in (COLUMNS, GT_COLUMNS, PRED_COLUMNS)):
        return
    sequences = [each for of_run in counts.values() for each in of_run.values()]
    gt, pred = ({pair[side] for each in sequences for pair in each.headers} - {()} for side in (0, 1))
    refuse_columns_absent_from(gt, choices, GT_COLUMNS)
    # A tracker that found nothing may have written no header.
    if not all(len(each.one_sided) == len(each.measures) for each in sequences):
        refuse_columns_absent_from(pred, choices, PRED_COLUMNS)
        refuse_columns_absent_from(gt | pred, choices)


def refuse_columns_absent_from(
    headers: Collection[tuple[str, ...]], choices: Choices, option: Option[ColumnChoice] = COLUMNS
) -> None:
    # A protocol file serves many inputs, and need not fit those that have no named columns.
    if headers or option.name in choices.keywords:
        refuse_unused_choice(choices.values.get(option.name, option.default), headers, flag(option.name))
