"""`sweep`: scores at each of several confidence cutoffs, from one reading of the files."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

import polars as pl

from trackscore import limits
from trackscore.analysis.explanation.data import overall
from trackscore.baselines.association import Baseline
from trackscore.errors import InputError, InputWarning, raise_warnings
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.forks import require_polars
from trackscore.metrics.catalogue import with_analysed
from trackscore.protocols.options import values
from trackscore.protocols.options.filters import MIN_SCORE
from trackscore.protocols.options.general import METRICS
from trackscore.result import Result
from trackscore.wording import exact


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
    swept = settings.run(Evaluation.of(ground_truth(gt, **options), [pred, *more], settings.retrack))
    raise_warnings(swept.warnings)
    return swept


@dataclass(frozen=True)
class Setting:
    tracker: str
    method: str | None
    cutoff: float

    def __str__(self) -> str:
        return f"{self.tracker}{f' by {self.method}' if self.method else ''} at {exact(self.cutoff)}"


@dataclass(frozen=True)
class SweepSettings:
    cutoffs: tuple[float, ...]  # rising
    baselines: tuple[Baseline, ...]

    @classmethod
    def of(cls, cutoffs: Any, method: Any, iou_threshold: Any, max_misses: Any) -> "SweepSettings":
        if method is None and Baseline.of(Baseline.method, iou_threshold, max_misses) != Baseline():
            raise InputError(
                "--iou-threshold and --max-misses are for tracking afresh, so they need a --method."
            )
        methods = () if method is None else values.parsed("--method", values.names, method)
        baselines = tuple(dict.fromkeys(Baseline.of(each, iou_threshold, max_misses) for each in methods))
        return cls(values.parsed("--cutoffs", _cutoffs, cutoffs), baselines)

    @property
    def retrack(self) -> Baseline | None:
        return self.baselines[0] if self.baselines else None

    def run(self, evaluation: Evaluation) -> "Sweep":
        if evaluation.plan[MIN_SCORE] is not None:
            raise InputError("A sweep sets --min-score itself, to each of --cutoffs.")
        plan = evaluation.plan.with_values(metrics=with_analysed(evaluation.plan[METRICS]))
        settings, variants = [], {}
        for cutoff in self.cutoffs:
            for tracker in evaluation.trackers:
                for baseline in self.baselines or (None,):
                    settings.append(Setting(tracker, baseline.method if baseline else None, cutoff))
                    at_cutoff = replace(plan.with_values(min_score=cutoff), retrack=baseline)
                    variants[str(settings[-1])] = tracker, at_cutoff
        run = replace(evaluation, plan=replace(plan, swept=MIN_SCORE.name)).score(variants=variants)
        return Sweep(run.result, settings, self.baselines)


class Sweep:
    """Scores by cutoff. `.mode` is "filtered" for tracks cut by score, or "tracked" for detections tracked afresh."""

    def __init__(self, result: Result, settings: Sequence[Setting], baselines: Sequence[Baseline]) -> None:
        self.mode = "tracked" if baselines else "filtered"
        self.signature = result.signature
        self.warnings: list[InputWarning] = result.warnings
        self._result, self._settings, self._baselines = result, list(settings), list(baselines)

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each cutoff, tracker and method, with every field over all sequences and classes."""
        require_polars("The table of a sweep")
        scores = self._result.trackers
        rows = [vars(setting) | overall(scores[str(setting)]).fields for setting in self._settings]
        return pl.DataFrame(rows, schema_overrides={"method": pl.String})

    def to_polars(self) -> pl.DataFrame:
        return self.table

    def to_json(self) -> str:
        document: dict[str, Any] = self._result._document() | {"mode": self.mode}
        settings = {str(setting): vars(setting) for setting in self._settings}
        document["results"] = [row | settings[row["tracker"]] for row in document["results"]]
        if self._baselines:
            document["tracking"] = {
                key: vars(self._baselines[0])[key] for key in ("iou_threshold", "max_misses")
            }
        return json.dumps(document, allow_nan=False)

    def __repr__(self) -> str:
        from trackscore.render.sweep import sweep_text

        return sweep_text(self)

    def _repr_html_(self) -> str:
        from trackscore.render.sweep import sweep_html

        return sweep_html(self)


def _cutoffs(given: Any) -> tuple[float, ...]:
    """
    >>> _cutoffs("0.1:0.3:0.1"), _cutoffs("0.5, 0.4")
    ((0.1, 0.2, 0.3), (0.4, 0.5))
    """
    bad = values.BadValueError(f"1 to {limits.CUTOFFS:,} numbers, as in 0.4,0.5 or FIRST:LAST:STEP", given)
    if isinstance(given, str) and ":" in given:
        if given.count(":") != 2:
            raise bad
        # In floats 0.1 + 0.2 exceeds 0.3, and would drop the boxes that score exactly 0.3.
        first, last, step = (Decimal(repr(values.number(part))) for part in given.split(":"))
        if step <= 0 or not 0 <= (last - first) / step < limits.CUTOFFS:
            raise bad
        given = [first + at * step for at in range(int((last - first) / step) + 1)]
    parts = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
    # The same goes for numpy.arange.
    cutoffs = sorted({float(f"{values.number(part):.14g}") for part in parts})
    if not 0 < len(cutoffs) <= limits.CUTOFFS:
        raise bad
    return tuple(cutoffs)
