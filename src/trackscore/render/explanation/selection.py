"""The part of an explanation that a user asked to see."""

from dataclasses import dataclass

import polars as pl

from trackscore.protocols.options.filters import FrameRange


@dataclass(frozen=True)
class Selection:
    sections: tuple[str, ...] = ()
    gt: str | None = None
    pred: str | None = None
    label: str | None = None
    kinds: tuple[str, ...] = ()
    between: FrameRange | None = None
    pair: tuple[str, str] | None = None
    top: int | None = None

    def narrow(self, table: pl.DataFrame) -> pl.DataFrame:
        """The rows that fit, by whichever of the filters the table has columns for."""
        has = set(table.columns).__contains__
        for column, wanted in (("class", self.label), ("gt", self.gt)):
            if wanted is not None and has(column):
                table = table.filter(pl.col(column) == wanted)
        if self.pred is not None and has("pred"):
            table = table.filter(pl.any_horizontal(pl.col(*filter(has, ("pred", "previous"))) == self.pred))
        if self.kinds and has("kind"):
            table = table.filter(pl.col("kind").is_in(self.kinds))
        if self.between and (has("frame") or has("first")):
            first, last = (pl.col("frame"),) * 2 if has("frame") else (pl.col("first"), pl.col("last"))
            table = table.filter(last >= self.between.first, first <= self.between.last)
        return table
