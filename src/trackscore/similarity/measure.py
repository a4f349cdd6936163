"""What every similarity is: a way from two sides' shapes to the sparse graph."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.matching.graph import Edges
from trackscore.similarity._overlap import overlaps
from trackscore.similarity.strips import has_wide_steps, overlaps_in_strips
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows


class Measure(ABC):
    """A similarity in [0, 1]. Subclasses are `immutable_value`s whose attributes are its parameters."""

    name: ClassVar[str]
    title: ClassVar[str]  # as in "IoU >= 0.5"
    needs: ClassVar[str | None] = None  # the kind of shape that it compares; None for any
    parameters: ClassVar[tuple[str, ...]] = ()  # the options that it takes

    @classmethod
    def for_videos(cls, videos: Sequence[tuple[Rows, Rows]], **parameters: Any) -> Sequence["Measure"]:
        """One for each video of a sequence, given the two sides of each and the options that the user gave."""
        return [cls()] * len(videos)

    @abstractmethod
    def edges(self, gt: Rows, gt_starts: Index, pred: Rows, pred_starts: Index) -> Edges:
        """The non-zero similarities within each timestep, given each side's first row in each."""

    def scale(self) -> dict[str, str]:
        """The parameters, as they stand in the signature."""
        return {}

    def match_rule(self, threshold: float) -> str:
        """What it takes to match, for people."""
        return f"{self.title} >= {threshold:g}"

    def same_rule(self, other: "Measure") -> bool:
        """Whether scores under the two may be pooled."""
        return self is other or (self.name, self.scale()) == (other.name, other.scale())

    def over(self, measures: Sequence["Measure"]) -> "Measure":
        """This rule as a description of a whole run, with what the run's measures found in its ground truth."""
        return self


def overlapping(gt: Floats, gt_starts: Index, pred: Floats, pred_starts: Index, where: str) -> Edges:
    """The pairs of (rows, 4) corners that overlap, with their IoU. Other shapes find their candidates by it."""
    return box_overlaps(Boxes(gt, "xyxy"), gt_starts, Boxes(pred, "xyxy"), pred_starts, where)


def box_overlaps(gt: Boxes, gt_starts: Index, pred: Boxes, pred_starts: Index, where: str) -> Edges:
    search = overlaps_in_strips if has_wide_steps(gt_starts, pred_starts) else overlaps
    found = search(gt, gt_starts, pred, pred_starts, limits.OVERLAPPING_PAIRS)
    if found is None:
        raise InputError(
            f"{where}: the shapes overlap in more pairs than the limit of {limits.OVERLAPPING_PAIRS:,}. "
            "Check the box format or the radius, or score fewer with --frames or --min-score."
        )
    return Edges(*found)


def no_edges() -> Edges:
    """For two empty sides, which do not say what kind of shape they hold."""
    return Edges(np.zeros(1, dtype=np.int32), np.empty(0, dtype=np.int32), np.empty(0))


def remeasured(candidates: Edges, similarity: Floats) -> Edges:
    """The candidates under their true similarities, without those that turn out to have none."""
    return Edges(candidates.indptr, candidates.pred_row, similarity).where(similarity > 0)
