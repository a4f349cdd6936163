"""From the counts of every set of fixes to each cause's share of the lost score."""

from collections.abc import Mapping, Sequence
from math import comb, fsum
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.causes.fixes import CAUSES, EVERY_SET, Fixed
from trackscore.analysis.causes.rewriting import FamilyCounts
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.metrics.catalogue import DEFAULT_METRICS, families_named
from trackscore.metrics.family import total


def cause_shares(parts: Sequence[Mapping[Fixed, FamilyCounts]]) -> pl.DataFrame:
    """For each score, the causes from the largest share down. A share is the Shapley value of the cause's fix."""
    scores = {fixed: _scores_or_perfect([part[fixed] for part in parts]) for fixed in EVERY_SET}
    rows = []
    for field in SCORES:
        of_field: list[dict[str, Any]] = []
        for cause in CAUSES:
            gains = {
                before: scores[before | {cause}][field] - scores[before][field]
                for before in EVERY_SET
                if cause not in before
            }
            share = fsum(gain * _chance(before) for before, gain in gains.items())
            of_field.append({"cause": cause, "field": field, "alone": gains[frozenset()], "share": share})
        rows += sorted(of_field, key=lambda row: -row["share"])
    return pl.DataFrame(rows)


def pooled_scores(parts: Sequence[FamilyCounts]) -> dict[str, float]:
    fields = _pooled_fields(parts)
    return {name: sum(np.ravel(fields[name]).tolist()) / np.size(fields[name]) for name in SCORES}


def _scores_or_perfect(parts: Sequence[FamilyCounts]) -> dict[str, float]:
    """With nothing on either side nothing is wrong, although the metrics then give 0."""
    empty = not any(each["clear"].CLR_TP + each["clear"].CLR_FN + each["clear"].CLR_FP for each in parts)
    return dict.fromkeys(SCORES, 1.0) if empty else pooled_scores(parts)


def _pooled_fields(parts: Sequence[FamilyCounts]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    # Deriving fields from counts takes no threshold.
    for family in families_named(DEFAULT_METRICS, 0.5):
        fields |= family.derive(total(part[family.name] for part in parts))
    return fields


def _chance(before: Fixed) -> float:
    """The share of all orders in which just these fixes come before a given other one."""
    return 1 / (len(CAUSES) * comb(len(CAUSES) - 1, len(before)))
