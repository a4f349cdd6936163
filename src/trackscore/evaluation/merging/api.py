"""`merge`: one result from those of several ranks or shards."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from trackscore.checks.content.class_tally import ClassTally
from trackscore.errors import InputError, InputWarning, raise_warnings
from trackscore.evaluation.accumulator import Accumulator, scored_together
from trackscore.evaluation.merging.parts import Part, ordered_sequences, with_common_trackers
from trackscore.evaluation.merging.protocol import common_plan, merged_protocol, merged_signature
from trackscore.evaluation.merging.recounting import recount
from trackscore.evaluation.refusals import refuse_without_truth
from trackscore.evaluation.sequence import ClassCounts, SequenceCounts
from trackscore.evaluation.stored import (
    MEAN_OF,
    GivenResult,
    counts_behind,
    given_result,
    is_counted,
    kept_by_shard,
    restored_counts,
    with_stored,
)
from trackscore.evaluation.tally import tally
from trackscore.metrics.family import Family
from trackscore.protocols.plan import Plan
from trackscore.result import GROUP, Result, Row, all_rows, truth_digests, with_places
from trackscore.wording import counted, listed, quoted


def merge(results: Iterable[GivenResult | Accumulator | None]) -> Result:
    """The result of one run over all the sequences that these results hold. Counts are pooled, not averaged.

    Each item is a `Result`, the path of its JSON, or None for a rank that had nothing to score. A sequence that is
    there twice counts once if the copies agree. The items may instead all be accumulators.

    >>> from trackscore import Tracks, evaluate
    >>> one, three = (Tracks(frame=range(n), id=[1] * n, xywh=[[0, 0, 9, 9]] * n) for n in (1, 3))
    >>> merge([evaluate({"a": one}, {"a": one}), evaluate({"b": three}, {"b": one})])["MOTA"]
    0.5
    """
    if isinstance(results, Result | str | os.PathLike | Mapping) or not isinstance(results, Iterable):
        raise InputError("merge: give a list of results, as in merge([first, second]).")
    given = {at: each for at, each in enumerate(results) if each is not None}
    if not given:
        raise InputError("merge: there are no results.")
    meters = [each for each in given.values() if isinstance(each, Accumulator)]
    if len(meters) == len(given):
        result = scored_together(meters)
        raise_warnings(result.warnings)
        return result
    parts = [
        Part.of(given_result(each, "merge"), f"results[{at}]" if isinstance(each, Result) else str(each))
        for at, each in given.items()
    ]
    plan = common_plan(parts)
    return _pooled(with_common_trackers(parts), plan)


def _pooled(parts: Sequence[Part], plan: Plan) -> Result:
    names, places = ordered_sequences(parts)
    holders = _holders(parts)
    rows: list[Row] = []
    # A sequence's own rows stay as they were, to the last bit, and with what a further merge needs.
    own = {_key(row): row for part in parts for row in all_rows(part.result) if row.sequence is not None}
    is_whole = places is not None and len(names) == places.of
    are_shards = any(len(part.sequences) < len(names) for part in parts)
    adding = [family for family in plan.families if not (are_shards and family.survey())]
    for tracker in dict.fromkeys(tracker for tracker, _ in holders):
        held = {name: holders[tracker, name] for name in names if (tracker, name) in holders}
        counts = {name: _counts(part, tracker, name, adding) for name, part in held.items()}
        refuse_without_truth(counts, plan, "merge")
        if len(adding) < len(plan.families):
            recount(counts, [row for name, part in held.items() for row in part.rows[tracker, name]], plan)
            for row in tally(tracker, counts, plan):
                if is_counted(row):
                    kept = None if is_whole else kept_by_shard(own[_key(row)])
                    row = with_stored(row, counts_behind(row, counts), plan, kept)
                rows.append(row)
        else:
            rows += (own.get(_key(row), row) for row in tally(tracker, counts, plan))
    digests = [truth_digests(part.result) for part in parts]
    whole = {name: digest for each in digests for name, digest in each.whole.items()}
    by_part = {name: of_name for each in digests for name, of_name in each.parts.items()}
    merged = Result(
        tuple(rows),
        merged_signature(parts, names, places),
        merged_protocol(parts),
        _in_order(_warnings(parts, names, holders), names),
        {name: whole[name] for name in names if name in whole},
        _digest_parts={name: by_part[name] for name in names if name in by_part} or None,
    )
    return with_places(merged, places)


def _key(row: Row) -> tuple[Any, ...]:
    return row.tracker, row.label, row.class_kind, row.sequence


def _holders(parts: Sequence[Part]) -> dict[tuple[str, str], Part]:
    """By tracker and sequence, the first part that scored it. Any other must agree with that."""
    holders: dict[tuple[str, str], Part] = {}
    first_with: dict[str, Part] = {}
    for part in parts:
        for tracker, name in part.rows:
            if not (first := first_with.setdefault(name, part)).has_truth_of(part, name):
                raise InputError(
                    f"merge: {first.where} and {part.where} both have a sequence {quoted(name)}, with different "
                    "ground truth. Give each video a name of its own, and score all its frames in one place."
                )
            if (first := holders.setdefault((tracker, name), part)).scores(tracker, name) != part.scores(
                tracker, name
            ):
                raise InputError(
                    f"merge: {first.where} and {part.where} both have the sequence {quoted(name)}, with different "
                    "scores. Score each sequence once, or with the same predictions each time."
                )
    return holders


def _counts(part: Part, tracker: str, sequence: str, families: Sequence[Family[Any]]) -> SequenceCounts:
    classes: dict[str, ClassCounts] = {}
    class_blind: dict[str, ClassCounts] = {}
    for row in part.rows[tracker, sequence]:
        counts = {}
        for family in families:
            try:
                counts[family.key] = restored_counts(row, family)
            except (LookupError, TypeError, ValueError, AttributeError):
                raise InputError(
                    f"merge: {part.where} does not hold the counts that {family.name} needs to be pooled. Score it "
                    f"again with this version's evaluate, or leave {family.name} out of the metrics."
                ) from None
        (class_blind if row.class_kind == GROUP else classes)[row.label] = ClassCounts(
            counts,
            Counter(row.set_aside),
            row.fields["GT_Dets"],
            row.fields["Dets"],
            mean_of=row.more.get(MEAN_OF),
        )
    return SequenceCounts(classes, {}, {}, [], set(), {}, ClassTally.total([]), class_blind)


def _warnings(
    parts: Sequence[Part], names: Sequence[str], holders: Mapping[tuple[str, str], Part]
) -> Iterator[InputWarning]:
    """All but those that only say that a shard lacks the sequences of the others."""
    for part in parts:
        others = [name for name in names if name not in part.sequences]
        only_others = f"{listed(others)}, so {counted(len(others), 'prediction')} "
        for warning in part.result.warnings:
            if warning.code == "skipped-sequence" and (warning.tracker, warning.sequence) in holders:
                continue
            if warning.code == "unpaired-prediction" and only_others in warning.message:
                continue
            if others and warning.sequence is None:
                # Its counts and scores are not those of the whole.
                yield replace(warning, message=f"In {listed(part.sequences)}: {warning.message}")
            else:
                yield warning


def _in_order(warnings: Iterable[InputWarning], names: Sequence[str]) -> list[InputWarning]:
    """Each once, by tracker and code, and then by sequence."""
    place: dict[str | None, int] = {name: at for at, name in enumerate(names)}
    kinds: dict[tuple[str | None, str], list[InputWarning]] = {}
    for warning in dict.fromkeys(warnings):
        kinds.setdefault((warning.tracker, warning.code), []).append(warning)
    return [
        each
        for same in kinds.values()
        for each in sorted(same, key=lambda each: place.get(each.sequence, -1))
    ]
