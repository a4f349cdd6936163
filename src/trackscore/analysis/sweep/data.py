"""Scoring at each cutoff, from one reading of the files."""

import json
from dataclasses import replace
from functools import cached_property
from typing import Any

import polars as pl

from trackscore.analysis.shared.request import nouns_scored
from trackscore.baselines.association import Baseline
from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation
from trackscore.forks import require_polars
from trackscore.immutable import immutable, immutable_value
from trackscore.metrics.catalogue import with_analysed
from trackscore.protocols.options import values
from trackscore.protocols.options.filters import MIN_SCORE
from trackscore.protocols.options.general import METRICS
from trackscore.result import Result, overall
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.wording import exact


@immutable_value
class Setting:
    tracker: str
    method: str | None
    cutoff: float

    def __str__(self) -> str:
        return f"{self.tracker}{f' by {self.method}' if self.method else ''} at {exact(self.cutoff)}"


@immutable_value
class SweepSettings:
    cutoffs: tuple[float, ...]  # rising
    baselines: tuple[Baseline, ...]

    @classmethod
    def of(cls, cutoffs: Any, method: Any, iou_threshold: Any, max_misses: Any) -> "SweepSettings":
        if method is None and Baseline.of(Baseline.method, iou_threshold, max_misses) != Baseline():
            raise InputError(
                "--iou-threshold and --max-misses are for tracking the detections, so they need a --method."
            )
        methods = () if method is None else values.parsed("--method", values.names, method)
        baselines = tuple(dict.fromkeys(Baseline.of(each, iou_threshold, max_misses) for each in methods))
        return cls(values.parsed("--cutoffs", values.rising_numbers, cutoffs), baselines)

    @property
    def retrack(self) -> Baseline | None:
        return self.baselines[0] if self.baselines else None

    def run(self, evaluation: Evaluation) -> "SweepData":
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
        run = replace(evaluation, plan=replace(plan, swept=MIN_SCORE.name)).score(nouns_scored, variants)
        sequences = run.counts[str(settings[0])].values()
        nouns = next(part.studied for sequence in sequences for part in sequence.classes.values())
        return SweepData(run.result, settings, self.baselines, nouns)


@immutable
class SweepData:
    """What renderers are handed. `Sweep` is the part of it that users see."""

    result: Result  # its trackers are the settings, as text
    settings: list[Setting]
    baselines: tuple[Baseline, ...]
    nouns: Nouns

    @property
    def mode(self) -> str:
        return "tracked" if self.baselines else "filtered"

    @cached_property
    def table(self) -> pl.DataFrame:
        require_polars("The table of a sweep")
        scores = self.result.trackers
        rows = [vars(setting) | overall(scores[str(setting)]).fields for setting in self.settings]
        return pl.DataFrame(rows, schema_overrides={"method": pl.String})

    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self.result.to_json()) | {"mode": self.mode}
        settings = {str(setting): vars(setting) for setting in self.settings}
        document["results"] = [row | settings[row["tracker"]] for row in document["results"]]
        if self.baselines:
            document["tracking"] = {
                key: vars(self.baselines[0])[key] for key in ("iou_threshold", "max_misses")
            }
        return document
