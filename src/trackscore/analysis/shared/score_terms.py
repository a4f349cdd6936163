"""Scores as ratios of sums, so that a score, or a change in it, splits exactly over any units.

At each alpha HOTA squared is earned / possible, where a true positive earns its association score and
possible = TP + FN + FP. MOTA and IDF1 are such ratios too. `ScoreTerms` keeps both sums for each unit, in a column for
each alpha, then one for MOTA and one for IDF1.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from trackscore.arrays import Floats, Ints
from trackscore.immutable import immutable

SCORES = ("HOTA", "MOTA", "IDF1")
AT_ALPHAS, AT_MOTA, AT_IDF1 = slice(0, -2), -2, -1
_ROUNDING = 1e-12


@immutable
class ScoreTerms:
    earned: Floats  # (units, alphas + 2)
    possible: Floats

    resamples = 10_000  # in a test for noise

    def __len__(self) -> int:
        return len(self.earned)

    @classmethod
    def stacked(cls, several: Sequence[Self]) -> Self:
        return cls(
            np.vstack([each.earned for each in several]), np.vstack([each.possible for each in several])
        )

    def grouped(self, group: Ints | Sequence[int], groups: int) -> Self:
        """With the units of each group added up."""
        earned, possible = np.zeros((2, groups, self.earned.shape[1]))
        np.add.at(earned, group, self.earned)
        np.add.at(possible, group, self.possible)
        return type(self)(earned, possible)

    def total(self) -> Self:
        return type(self)(self.earned.sum(axis=0, keepdims=True), self.possible.sum(axis=0, keepdims=True))

    def ratios(self) -> Floats:
        return self.earned / np.maximum(1, self.possible)

    def scores(self) -> Floats:
        """(units, 3) HOTA, MOTA and IDF1 of each unit by itself."""
        ratios = self.ratios()
        hota = np.sqrt(ratios[:, AT_ALPHAS]).mean(axis=1)
        return np.column_stack([hota, ratios[:, AT_MOTA], ratios[:, AT_IDF1]])

    def scores_with(self, times: Floats, other: Self, other_times: Floats) -> Floats:
        """(samples, 3) of pools that hold each unit of each run so many times."""
        earned = times @ self.earned + other_times @ other.earned
        return type(self)(earned, times @ self.possible + other_times @ other.possible).scores()

    def differing(self, other: Self) -> Ints:
        """(3,) in how many units the sums behind each score differ."""
        moved = np.abs(other.earned - self.earned) + np.abs(other.possible - self.possible)
        marked = moved > _ROUNDING * (self.possible + other.possible)
        by_score = [marked[:, AT_ALPHAS].any(axis=1), marked[:, AT_MOTA], marked[:, AT_IDF1]]
        return np.count_nonzero(by_score, axis=1)

    def losses(self) -> Floats:
        """(units, 3) each unit's part in the gap between the total's scores and 1."""
        total = self.total()
        lost = (self.possible - self.earned) / np.maximum(1, total.possible)
        return _by_score(lost, 1 + np.sqrt(total.ratios()[:, AT_ALPHAS]))


def changes(before: ScoreTerms, after: ScoreTerms) -> Floats:
    """(units, 3) each unit's part in the change of the total's scores. An unchanged unit gets 0."""
    old, new = before.total(), after.total()
    mean_ratio, mean_possible = (old.ratios() + new.ratios()) / 2, (old.possible + new.possible) / 2
    moved = (after.earned - before.earned) - mean_ratio * (after.possible - before.possible)
    sum_of_roots = np.sqrt(old.ratios()[:, AT_ALPHAS]) + np.sqrt(new.ratios()[:, AT_ALPHAS])
    return _by_score(quotient(moved, mean_possible), sum_of_roots)


def quotient(part: Floats, whole: Floats) -> Floats:
    """With 0 / 0 as 0."""
    return np.divide(part, whole, out=np.zeros(np.broadcast(part, whole).shape), where=whole != 0)


def _by_score(parts: Floats, sum_of_roots: Floats) -> Floats:
    """A difference of HOTA's squares is the difference of the roots times their sum."""
    hota = quotient(parts[:, AT_ALPHAS], sum_of_roots).mean(axis=1)
    return np.column_stack([hota, parts[:, AT_MOTA], parts[:, AT_IDF1]])
