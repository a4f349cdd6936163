"""Faults that show only once every sequence has been read."""

from collections import Counter
from collections.abc import Collection, Mapping

from trackscore.errors import InputError
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.formats.tables.roles import refuse_unknown_columns
from trackscore.protocols.choices import Choices
from trackscore.protocols.options.reading import COLUMNS
from trackscore.protocols.plan import Plan
from trackscore.tracks.reasons import GT_PREFIX, reason_words
from trackscore.wording import listed


def refuse_without_truth(counts: Mapping[str, SequenceCounts], plan: Plan, where: str) -> None:
    parts = [part for each in counts.values() for part in each.classes.values()]
    if any(part.gt_rows for part in parts):
        return
    set_aside = sum((part.set_aside for part in parts), Counter[str]())
    reasons = [
        f"{count:,} {reason_words(why)}" for why, count in set_aside.items() if why.startswith(GT_PREFIX)
    ]
    cause = (
        f"protocol {plan.benchmark.name} set aside every row: {listed(reasons)}"
        if reasons
        else "it has no rows"
    )
    hint = " Column 7 must not be 0 in rows that count." if "gt-flag-0" in set_aside else ""
    raise InputError(f"{where}: no ground truth is left to score; {cause}.{hint}")


def refuse_unused_columns(counts: Mapping[str, Mapping[str, SequenceCounts]], choices: Choices) -> None:
    """`--columns` serves both sides, so a name is mistaken only if no table has it."""
    if not choices.values.get(COLUMNS.name):
        return
    sequences = [each for of_run in counts.values() for each in of_run.values()]
    # A tracker that found nothing may have written no header.
    if not all(len(each.one_sided) == len(each.measures) for each in sequences):
        refuse_columns_absent_from({header for each in sequences for header in each.headers}, choices)


def refuse_columns_absent_from(headers: Collection[tuple[str, ...]], choices: Choices) -> None:
    # A protocol file serves many inputs, and need not fit those that have no named columns.
    if headers or COLUMNS.name in choices.keywords:
        refuse_unknown_columns(choices.values.get(COLUMNS.name, ()), headers)
