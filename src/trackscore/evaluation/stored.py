"""Results that are used later: what they must hold to be merged, and reading them back."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation, Run
from trackscore.evaluation.sequence import ClassCounts, SequenceCounts
from trackscore.evaluation.splits import own_split, split_among
from trackscore.formats.files.paths import InputPath
from trackscore.metrics.family import Family
from trackscore.protocols.plan import Plan
from trackscore.protocols.views import SequenceViews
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
_KEPT = "kept_by_shard"  # another: by family, what it takes to count again under the survey of several shards


def mergeable_result(evaluation: Evaluation) -> Result:
    everything = _whole(evaluation)
    is_shard = any(len(tracker.sources) < len(everything) for tracker in evaluation.trackers.values())
    surveys = any(family.survey() for family in evaluation.plan.families)
    run = evaluation.score(_for_recounting if is_shard and surveys else None)
    result = with_rows(run.result, (_with_counts(row, run) for row in all_rows(run.result)))
    scored = truth_digests(result).whole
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


def counts_behind(row: Row, sequences: Mapping[str, SequenceCounts]) -> ClassCounts:
    """Of a row that `is_counted`."""
    sequence = sequences[str(row.sequence)]
    return (sequence.class_blind if row.class_kind == GROUP else sequence.classes)[row.label]


def kept_by_shard(row: Row) -> dict[str, Any]:
    return row.more.get(_KEPT, {})


def with_stored(row: Row, counts: ClassCounts, plan: Plan, kept: Mapping[str, Any] | None) -> Row:
    """The row of one class in one sequence, with all that merging it takes."""
    stored = {
        family.key: held for family in plan.families if (held := family.stored(counts.counts[family.key]))
    }
    more = {key: held for key, held in ((_COUNTS, stored), (MEAN_OF, counts.mean_of), (_KEPT, kept)) if held}
    return replace(row, more=more) if more else row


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
    part = counts_behind(row, run.counts[row.tracker])
    return with_stored(row, part, run.plan, part.studied)


def _whole(evaluation: Evaluation) -> list[str]:
    """The sequences of which a shard has some: those of the results' split, or else all."""
    if own := own_split(evaluation.gt.everything.sources, evaluation.plan):
        return list(own)
    splits = [split_among(tracker.sources.values()) for tracker in evaluation.trackers.values()]
    return [
        name
        for name in evaluation.gt.everything.sources
        if any(split is None or split.name is None or name in split.scenes for split in splits)
    ]


def _for_recounting(views: SequenceViews, label: str, plan: Plan) -> dict[str, Any]:
    surveying = (family for family in plan.families if family.survey())
    return {
        each.key: kept for each in surveying if (kept := each.kept_by_shard(views.view(each.view, label)))
    }
