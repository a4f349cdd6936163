"""`sweep` and `Sweep`, as users see them."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from trackscore.analysis.sweep.data import SweepData, SweepSettings
from trackscore.display import Displayed
from trackscore.errors import raise_warnings
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.protocols.options import values


def sweep(
    gt: Any,
    pred: Any,
    *more: Any,
    cutoffs: str | Iterable[float] = values.DEFAULT_CUTOFFS,
    method: str | Sequence[str] | None = None,
    iou_threshold: float = 0.3,
    max_misses: int = 3,
    **options: Any,
) -> "Sweep":
    """Score at each cutoff. It takes the inputs and options of `evaluate`.

    Without `method`, the tracks are filtered by score. With "last-box", "motion" or both, the detections that
    reach each cutoff are tracked afresh, as by `track`.

    >>> from trackscore import Tracks
    >>> gt = Tracks(frame=[1, 2], id=[1, 1], xywh=[[0, 0, 10, 10]] * 2, score=[0.9, 1])
    >>> sweep(gt, gt, cutoffs=[0.5, 0.95]).table.select("cutoff", "MOTA").rows()
    [(0.5, 1.0), (0.95, 0.5)]
    """
    settings = SweepSettings.of(cutoffs, method, iou_threshold, max_misses)
    evaluation = Evaluation.of(ground_truth(gt, **options), [pred, *more], settings.retrack)
    swept = Sweep(settings.run(evaluation))
    raise_warnings(swept.warnings)
    return swept


class Sweep(Displayed):
    """Scores by cutoff. `.mode` is "filtered" for tracks cut by score, or "tracked" for detections tracked afresh."""

    def __init__(self, data: SweepData) -> None:
        self._data = data
        self.mode, self.signature, self.warnings = data.mode, data.result.signature, data.result.warnings

    @property
    def table(self) -> pl.DataFrame:
        """A row for each cutoff, tracker and method, with every field over all sequences and classes."""
        return self._data.table

    def to_polars(self) -> pl.DataFrame:
        return self.table

    def to_json(self) -> str:
        return json.dumps(self._data.document(), allow_nan=False)

    def _displayed(self) -> SweepData:
        return self._data
