"""One run's rows in the bins of one condition, and the table of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.score_terms import SCORES, ScoreTerms
from trackscore.analysis.slices.bins import Bins
from trackscore.analysis.slices.conditions import GAP, Condition
from trackscore.arrays import Ints, Mask
from trackscore.immutable import immutable
from trackscore.tracks.names import Names


@immutable
class Sliced:
    """Each count has a value for each bin."""

    parts: Sequence[AnalysedPart]
    condition: Condition
    bins: Bins

    @cached_property
    def gt(self) -> Ints:
        return np.bincount(self._gt_bin, minlength=len(self.bins))

    @cached_property
    def misses(self) -> Ints:
        return self._of_gt([part.facts.clear.missed for part in self.parts])

    @cached_property
    def switches(self) -> Ints:
        return self._of_gt([part.facts.terms.switched for part in self.parts])

    @cached_property
    def pred(self) -> Ints:
        """All 0 where predictions have no value, as are the false positives."""
        return np.bincount(self._pred_bin, minlength=len(self.bins) + 1)[:-1]

    @cached_property
    def false_positives(self) -> Ints:
        false = np.concatenate([part.facts.clear.false for part in self.parts])
        return np.bincount(self._pred_bin[false], minlength=len(self.bins) + 1)[:-1]

    @cached_property
    def terms(self) -> ScoreTerms:
        """With one more unit, for predictions that have no value and stand for no true row."""
        of_parts, units_of_parts, all_facts = [], [], [part.facts for part in self.parts]
        gt_bins = np.split(self._gt_bin, np.cumsum([len(facts.gt) for facts in all_facts[:-1]], dtype=int))
        own_bins = np.split(
            self._pred_bin, np.cumsum([len(facts.pred) for facts in all_facts[:-1]], dtype=int)
        )
        for facts, gt_bin, own_bin in zip(all_facts, gt_bins, own_bins, strict=True):
            # A prediction that is badly placed costs twice, and both losses belong to its true row.
            pred_bin = np.where(facts.seen.false, own_bin, np.append(gt_bin, [0])[facts.seen.of_pred])
            # Only the bins that it has: by class, there are as many bins as parts.
            held = Names.of_integers(np.concatenate([gt_bin, pred_bin], dtype=np.int64))
            of_parts.append(
                facts.terms.by(held.codes[: len(gt_bin)], held.codes[len(gt_bin) :], len(held.values))
            )
            units_of_parts.append(held.values)
        return ScoreTerms.stacked(of_parts).grouped(np.concatenate(units_of_parts), len(self.bins) + 1)

    def names(self) -> pl.DataFrame:
        """A row for every bin, empty or not."""
        ends = np.full((len(self.bins), 2), np.nan)
        ends[: len(self.bins.ends())] = np.reshape(self.bins.ends(), (-1, 2))
        ends[np.isinf(ends)] = np.nan
        columns = {
            "condition": self.condition.name,
            "bin": self.bins.labels(),
            "low": ends[:, 0],
            "high": ends[:, 1],
        }
        return pl.DataFrame(columns, nan_to_null=True)

    def shown(self) -> Mask:
        return (self.gt > 0) | (self.false_positives > 0) | np.array(self.bins.always_shown())

    def table(self) -> pl.DataFrame:
        similarity = np.concatenate([np.nan_to_num(part.facts.clear.similarity) for part in self.parts])
        matches, lost = pl.col("gt") - pl.col("misses"), self.terms.losses()[:-1, SCORES.index("HOTA")]
        table = self.names().with_columns(gt=self.gt, misses=self.misses, switches=self.switches)
        table = table.with_columns(
            miss_rate=pl.col("misses") / pl.col("gt"),
            id_kept=pl.when(
                self.condition.name == GAP, pl.col("low").is_not_null() | pl.col("high").is_not_null()
            ).then(1 - pl.col("switches") / matches),
            false_positives=pl.lit(None, pl.Int64) if self.condition.pred is None else self.false_positives,
            similarity=pl.Series(np.bincount(self._gt_bin, similarity, len(self.bins))) / matches,
            HOTA_lost=lost,
        )
        return table.filter(self.shown()).fill_nan(None)

    @cached_property
    def _gt_bin(self) -> Ints:
        return self.bins.codes(self.condition.gt)

    @cached_property
    def _pred_bin(self) -> Ints:
        if self.condition.pred is None:
            return np.full(sum(len(part.facts.pred) for part in self.parts), len(self.bins))
        return self.bins.codes(self.condition.pred)

    def _of_gt(self, marked: list[Mask]) -> Ints:
        return np.bincount(self._gt_bin[np.concatenate(marked)], minlength=len(self.bins))
