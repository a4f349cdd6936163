"""A run's score terms over all its sequences, each with a table that names its units."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.score_terms import SCORES, ScoreTerms
from trackscore.analysis.shared.tables import gathered, named, own_frames
from trackscore.arrays import Floats


def by_sequence(parts: Sequence[AnalysedPart]) -> tuple[pl.DataFrame, ScoreTerms]:
    names = gathered(parts, lambda part: {"one": [1]}).select("sequence")
    return _merged(names, ScoreTerms.stacked([part.terms.by_object.total() for part in parts]))


def by_object(parts: Sequence[AnalysedPart]) -> tuple[pl.DataFrame, ScoreTerms]:
    """Each part's false positives are a unit whose `gt` is null."""

    def columns(part: AnalysedPart) -> dict[str, Any]:
        names = part.details.gt.names
        return {"gt": named(names, np.arange(len(names) + 1, dtype=np.int32))}

    terms = ScoreTerms.stacked([part.terms.by_object for part in parts])
    # An id whose rows were all set aside is no object.
    used = terms.possible.sum(axis=1) > 0
    return gathered(parts, columns).filter(used), ScoreTerms(terms.earned[used], terms.possible[used])


def by_window(parts: Sequence[AnalysedPart]) -> tuple[pl.DataFrame, ScoreTerms]:
    def columns(part: AnalysedPart) -> dict[str, Any]:
        cut = part.terms.windows
        return own_frames(part, cut.anchor, first=cut.first, last=cut.last)

    return gathered(parts, columns), ScoreTerms.stacked([part.terms.by_window for part in parts])


def aligned(
    before: tuple[pl.DataFrame, ScoreTerms], after: tuple[pl.DataFrame, ScoreTerms]
) -> tuple[pl.DataFrame, ScoreTerms, ScoreTerms]:
    """Two runs' score terms over the units of either."""
    names, group = _distinct(pl.concat([before[0], after[0]]))
    split = before[0].height
    return (
        names,
        before[1].grouped(group[:split], names.height),
        after[1].grouped(group[split:], names.height),
    )


def with_scores(names: pl.DataFrame, values: Floats, suffix: str = "") -> pl.DataFrame:
    return names.with_columns(pl.Series(score + suffix, values[:, at]) for at, score in enumerate(SCORES))


def _merged(names: pl.DataFrame, terms: ScoreTerms) -> tuple[pl.DataFrame, ScoreTerms]:
    distinct, group = _distinct(names)
    return distinct, terms.grouped(group, distinct.height)


def _distinct(names: pl.DataFrame) -> tuple[pl.DataFrame, Any]:
    distinct = names.unique(maintain_order=True)
    numbered = names.join(
        distinct.with_row_index("group"), on=names.columns, nulls_equal=True, maintain_order="left"
    )
    return distinct, numbered["group"].to_numpy().astype(np.int64)
