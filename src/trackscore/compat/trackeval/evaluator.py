"""`Evaluator`: scores each tracker of each data set into TrackEval's nested results."""

import time
import traceback
from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from trackscore.compat.trackeval.config import (
    EVALUATION,
    FOR_EVERY_METRIC,
    Config,
    TrackEvalException,
    as_trackeval_errors,
    say,
    settled,
    warn,
)
from trackscore.compat.trackeval.datasets.base import Classes, Dataset
from trackscore.compat.trackeval.datasets.catalogue import DATASET_OPTIONS
from trackscore.compat.trackeval.files import COMBINED
from trackscore.compat.trackeval.metrics.base import Fields, Metric
from trackscore.compat.trackeval.metrics.families import Count
from trackscore.compat.trackeval.publishing import Publisher
from trackscore.compat.trackeval.sequence_data import ClassViews, SequenceData
from trackscore.evaluation.ground_truth import GroundTruth
from trackscore.wording import counted, quoted

_ByClass: TypeAlias = dict[str, dict[str, Fields]]  # and then by metric
_Metrics: TypeAlias = dict[str, Metric]

_MEASURING = "Measuring"


class Evaluator:
    @staticmethod
    def get_default_eval_config() -> Config:
        return dict(EVALUATION)

    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        self.config = settled(config, EVALUATION, "Eval", {*DATASET_OPTIONS, *FOR_EVERY_METRIC})

    @as_trackeval_errors()
    def evaluate(
        self, dataset_list: Sequence[Dataset], metrics_list: Sequence[Metric], show_progressbar: bool = False
    ) -> tuple[dict[str, dict[str, Any]], dict[str, dict[str, str]]]:
        """`results[data set][tracker][sequence][class][metric][field]`, and a message for each tracker."""
        config, with_count = self.config, [*metrics_list, Count()]
        metrics = dict(zip(validate_metrics_list(with_count), with_count, strict=True))
        publisher = Publisher(config, metrics)
        # TrackEval otherwise sorts the sequences. Their order decides between tracks of equal scores in Track mAP.
        in_given_order = config["USE_PARALLEL"] and not show_progressbar
        results: dict[str, dict[str, Any]] = {}
        messages: dict[str, dict[str, str]] = {}
        for dataset in dataset_list:
            name, gt = self._begin(dataset, metrics, show_progressbar)
            results[name], messages[name] = {}, {}
            for tracker in dataset.get_eval_info()[0]:
                try:
                    scores = self._score(dataset, gt, tracker, metrics, in_given_order)
                    publisher.publish(scores, dataset, tracker)
                    results[name][tracker], messages[name][tracker] = scores, "Success"
                except Exception as error:
                    results[name][tracker], messages[name][tracker] = None, self._failed(name, tracker, error)
                    if config["BREAK_ON_ERROR"]:
                        raise
                    if config["RETURN_ON_ERROR"]:
                        return results, messages
        return results, messages

    def _begin(self, dataset: Dataset, metrics: _Metrics, show_progress: bool) -> tuple[str, GroundTruth]:
        if not isinstance(dataset, Dataset):
            raise TrackEvalException(f"{type(dataset).__name__} is not one of trackscore's data-set classes.")
        config, (trackers, sequences, classes) = self.config, dataset.get_eval_info()
        jobs = config["NUM_PARALLEL_CORES"] if config["USE_PARALLEL"] else 1
        if not isinstance(jobs, int) or jobs < 1:
            raise TrackEvalException(
                f"NUM_PARALLEL_CORES must be a whole number from 1 up, not {quoted(jobs)}."
            )
        say(
            f"\nScoring {counted(len(trackers), 'tracker')} on {dataset.get_name()} "
            f"({counted(len(sequences), 'sequence')}, {counted(len(classes), 'class', 'classes')}) "
            f"with {', '.join(metrics)}"
        )
        show_progress |= config["TIME_PROGRESS"] and not config["DISPLAY_LESS_PROGRESS"]
        return dataset.get_name(), dataset.ground_truth(
            sequences, jobs, _tell_progress if show_progress else None
        )

    @as_trackeval_errors()
    def _score(
        self, dataset: Dataset, gt: GroundTruth, tracker: str, metrics: _Metrics, in_given_order: bool
    ) -> dict[str, _ByClass]:
        say(f"\nEvaluating {tracker}\n")
        start, (_, names, classes) = time.perf_counter(), dataset.get_eval_info()
        names = list(names) if in_given_order else sorted(names)
        prepared = dataset.prepared(gt, tracker)
        work = partial(_score_sequence, prepared, classes, metrics)
        scores = dict(zip(names, gt.workers.map(work, names, _MEASURING), strict=True))
        combined = {
            label: {
                name: metric.combine_sequences({seq: each[label][name] for seq, each in scores.items()})
                for name, metric in metrics.items()
            }
            for label in classes
        }
        scores[COMBINED] = combined | _combined_classes(combined, dataset, metrics)
        if self.config["TIME_PROGRESS"]:
            say(f"Scored {tracker or 'the tracker'} in {time.perf_counter() - start:.2f} seconds")
        return scores

    def _failed(self, dataset: str, tracker: str, error: Exception) -> str:
        """Report and log the error, and give the tracker's message."""
        expected = isinstance(error, TrackEvalException)
        account = str(error) if expected else traceback.format_exc()
        if not self.config["BREAK_ON_ERROR"]:
            warn(f"tracker {quoted(tracker)} was not scored: {account}")
        if log := self.config["LOG_ON_ERROR"]:
            try:
                with Path(log).open("a", encoding="utf-8", errors="backslashreplace") as file:
                    file.write(f"{dataset}\n{tracker}\n{account}\n\n")
            except OSError as cause:
                warn(f"LOG_ON_ERROR: {log} cannot be written: {cause.strerror}.")
        return str(error) if expected else "Unknown error occurred."


def validate_metrics_list(metrics_list: Sequence[Metric]) -> list[str]:
    """The metrics' names. No two may share a name or a field."""
    metrics = [each.get_name() for each in metrics_list]
    for names in (metrics, [name for each in metrics_list for name in each.fields]):
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise TrackEvalException(
                f"The metrics give {twice} twice. The Evaluator adds Count itself; list the others once."
            )
    return metrics


def _tell_progress(doing: str, done: int, total: int) -> None:
    if doing == _MEASURING and done:
        say(f"{done} of {counted(total, 'sequence')} scored")


def _score_sequence(
    sequences: dict[str, Classes], labels: list[str], metrics: _Metrics, name: str
) -> _ByClass:
    def score(views: ClassViews) -> dict[str, Fields]:
        # A dict each, so that a user's metric that opens its own does not slow the others.
        return {key: metric.eval_sequence(SequenceData(views, name)) for key, metric in metrics.items()}

    present, absent = sequences.pop(name)
    # Of TAO's hundreds of classes, a sequence has a few.
    nothing = {} if present.keys() >= set(labels) else score(absent)
    return {
        label: score(present[label])
        if label in present
        else {key: copy(each) for key, each in nothing.items()}
        for label in labels
    }


def _combined_classes(classes: _ByClass, dataset: Dataset, metrics: _Metrics) -> _ByClass:
    rows: dict[str, tuple[str, Sequence[str]]] = {}
    if dataset.should_classes_combine:
        rows["cls_comb_cls_av"] = "combine_classes_class_averaged", dataset.combined_classes()
        rows["cls_comb_det_av"] = "combine_classes_det_averaged", dataset.combined_classes()
    if dataset.use_super_categories:
        rows |= {
            group: ("combine_classes_det_averaged", of)
            for group, of in dataset.super_categories.items()
            if of
        }
    return {
        row: {
            name: getattr(metric, method)(
                {label: classes[label][name] for label in classes if label in members}
            )
            for name, metric in metrics.items()
        }
        for row, (method, members) in rows.items()
    }
