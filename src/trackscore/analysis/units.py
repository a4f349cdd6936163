"""A run's ledgers over all its sequences, each with a table that names its units."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.ledger import SCORES, Ledger
from trackscore.analysis.study import Part
from trackscore.analysis.tables import gathered, named, own_frames
from trackscore.arrays import Floats


def by_sequence(parts: Sequence[Part]) -> tuple[pl.DataFrame, Ledger]:
    names = gathered(parts, lambda part: {"one": [1]}).select("sequence")
    return _merged(names, Ledger.stacked([part.found.accounts.by_object.total() for part in parts]))


def by_object(parts: Sequence[Part]) -> tuple[pl.DataFrame, Ledger]:
    """Each part's false positives are a unit whose `gt` is null."""

    def columns(part: Part) -> dict[str, Any]:
        names = part.found.anatomy.gt.names
        return {"gt": named(names, np.arange(len(names) + 1, dtype=np.int32))}

    ledger = Ledger.stacked([part.found.accounts.by_object for part in parts])
    # An id whose rows were all set aside is no object.
    used = ledger.possible.sum(axis=1) > 0
    return gathered(parts, columns).filter(used), Ledger(ledger.earned[used], ledger.possible[used])


def by_window(parts: Sequence[Part]) -> tuple[pl.DataFrame, Ledger]:
    def columns(part: Part) -> dict[str, Any]:
        cut = part.found.accounts.windows
        return own_frames(part, cut.anchor, first=cut.first, last=cut.last)

    return gathered(parts, columns), Ledger.stacked([part.found.accounts.by_window for part in parts])


def aligned(
    before: tuple[pl.DataFrame, Ledger], after: tuple[pl.DataFrame, Ledger]
) -> tuple[pl.DataFrame, Ledger, Ledger]:
    """Two runs' ledgers over the units of either."""
    names, group = _distinct(pl.concat([before[0], after[0]]))
    split = before[0].height
    return (
        names,
        before[1].grouped(group[:split], names.height),
        after[1].grouped(group[split:], names.height),
    )


def with_scores(names: pl.DataFrame, values: Floats, suffix: str = "") -> pl.DataFrame:
    return names.with_columns(pl.Series(score + suffix, values[:, at]) for at, score in enumerate(SCORES))


def _merged(names: pl.DataFrame, ledger: Ledger) -> tuple[pl.DataFrame, Ledger]:
    distinct, group = _distinct(names)
    return distinct, ledger.grouped(group, distinct.height)


def _distinct(names: pl.DataFrame) -> tuple[pl.DataFrame, Any]:
    distinct = names.unique(maintain_order=True)
    numbered = names.join(
        distinct.with_row_index("group"), on=names.columns, nulls_equal=True, maintain_order="left"
    )
    return distinct, numbered["group"].to_numpy().astype(np.int64)
