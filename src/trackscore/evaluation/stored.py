"""Results that are used later: what they must hold to be merged, and reading them back."""

import os
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation, Run
from trackscore.formats.files.paths import InputPath
from trackscore.metrics.family import Family
from trackscore.result import (
    GROUP,
    POOLED,
    Places,
    Result,
    Row,
    all_rows,
    truth_digests,
    with_places,
    with_rows,
)

GivenResult: TypeAlias = Result | str | os.PathLike[str]
_COUNTS = "counts"  # a key of a row's JSON: by family, what its fields do not hold
MEAN_OF = "mean_of"  # another: the row that averages this class with others


def mergeable_result(evaluation: Evaluation) -> Result:
    run = evaluation.score()
    result = with_rows(run.result, (_with_counts(row, run) for row in all_rows(run.result)))
    everything, scored = evaluation.gt.everything.sources, truth_digests(result).whole
    places = {name: at for at, name in enumerate(everything) if name in scored}
    return with_places(result, Places(len(everything), places))


def is_counted(row: Row) -> bool:
    """Whether the row is of one class, or one group, in one sequence. All other rows are derived from these."""
    return row.sequence is not None and row.class_kind != POOLED


def restored_counts(row: Row, family: Family[Any]) -> Any:
    """Raises `LookupError` if the row does not hold them."""
    values = row.fields | {name: np.array(curve, dtype=np.float64) for name, curve in row.curves.items()}
    fields = {name.removesuffix(family.suffix): value for name, value in values.items()}
    return family.restore(fields | row.more.get(_COUNTS, {}).get(family.key, {}))


def given_result(given: object, role: str) -> Result:
    """A result, or the one whose JSON is in a file. `role` begins any message."""
    if isinstance(given, Result):
        return given
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{role}: expected a Result or the path of its JSON; found {type(given).__name__}.")
    if isinstance(given, str) and given.lstrip().startswith('{"'):
        raise InputError(f"{role}: this is JSON, not a path. Read it with Result.from_json.")
    text = InputPath.at(given).text()
    try:
        return Result.from_json(text)
    except InputError as error:
        raise InputError(f"{role} {given}: {error}") from None


def _with_counts(row: Row, run: Run) -> Row:
    if row.sequence is None or not is_counted(row):
        return row
    sequence = run.counts[row.tracker][row.sequence]
    part = (sequence.class_blind if row.class_kind == GROUP else sequence.classes)[row.label]
    stored = {
        family.key: held for family in run.plan.families if (held := family.stored(part.counts[family.key]))
    }
    more = {key: value for key, value in {_COUNTS: stored, MEAN_OF: part.mean_of}.items() if value}
    return replace(row, more=more) if more else row
