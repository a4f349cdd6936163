"""Families with a survey, such as AMOTA, whose counts in a shard rest on that shard's own thresholds."""

from collections.abc import Mapping, Sequence

from trackscore.errors import InputError
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.evaluation.stored import counts_behind, kept_by_shard
from trackscore.protocols.plan import Plan
from trackscore.result import Row


def recount(counts: Mapping[str, SequenceCounts], rows: Sequence[Row], plan: Plan) -> None:
    """Gives those families the counts that one run over all these sequences gives. `rows` are one tracker's."""
    classes: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        classes.setdefault((row.label, row.class_kind), []).append(row)
    for family in filter(lambda family: family.survey(), plan.families):
        for of_class in classes.values():
            try:
                recounted = family.recounted([kept_by_shard(row)[family.key] for row in of_class])
            except (LookupError, TypeError, ValueError, OverflowError):
                raise InputError(
                    f"merge: {family.name} must see every sequence before it scores any, so shards do not add, and "
                    "these do not hold what it takes to count again. Choose each shard from the whole ground truth, "
                    "with --sequences or --missing skip; or score all sequences in one call, or merge the "
                    "accumulators themselves."
                ) from None
            for row, each in zip(of_class, recounted, strict=True):
                counts_behind(row, counts).counts[family.key] = each
