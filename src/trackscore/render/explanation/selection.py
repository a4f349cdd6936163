"""The part of an explanation that a user asked to see."""

import polars as pl

from trackscore.analysis.error_kinds.tables import recounted
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.immutable import immutable_value
from trackscore.protocols.options.filters import FrameRange


@immutable_value
class Selection:
    sections: tuple[str, ...] = ()
    gt: str | None = None
    pred: str | None = None
    label: str | None = None
    kinds: tuple[str, ...] = ()
    between: FrameRange | None = None
    pair: tuple[str, str] | None = None
    top: int | None = None
    conditions: tuple[str, ...] = ()  # as typed after --by

    @property
    def picks_rows(self) -> bool:
        return self.gt is not None or self.pred is not None or self.between is not None

    def table(self, explanation: ExplanationData, name: str) -> pl.DataFrame:
        """One of the explanation's tables, narrowed."""
        table = getattr(explanation, name)
        if name == "error_types" and self.picks_rows:
            table = recounted(table, self.narrow(explanation.matches))
        return self.narrow(table)

    def narrow(self, table: pl.DataFrame) -> pl.DataFrame:
        """The rows that fit, by whichever of the filters the table has columns for."""
        has = set(table.columns).__contains__
        if self.label is not None and has("class"):
            table = table.filter(pl.col("class") == self.label)
        if self.gt is not None and has("gt"):
            table = table.filter(pl.any_horizontal(pl.col(*filter(has, ("gt", "other_gt"))) == self.gt))
        if self.pred is not None and has("pred"):
            table = table.filter(pl.any_horizontal(pl.col(*filter(has, ("pred", "previous"))) == self.pred))
        if self.kinds and has("kind"):
            table = table.filter(self._of_kinds(table.columns))
        if self.between and (has("frame") or has("first")):
            first, last = (pl.col("frame"),) * 2 if has("frame") else (pl.col("first"), pl.col("last"))
            table = table.filter(last >= self.between.first, first <= self.between.last)
        return table

    def _of_kinds(self, columns: list[str]) -> pl.Expr:
        if columns[0] == "error":
            return pl.col("error").is_in(self.kinds)
        # In the table of matches, a switch is a sort of match.
        switched = pl.col("switch_kind").is_not_null() if "switch_kind" in columns else pl.lit(False)
        return pl.col("kind").is_in(self.kinds) | (switched & ("switch" in self.kinds))
