"""Which of a tracker's tables are printed, and which files written."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from trackscore.compat.trackeval.config import Config, as_trackeval_errors, warn
from trackscore.compat.trackeval.datasets.base import Dataset
from trackscore.compat.trackeval.files import COMBINED, write_detailed_results, write_summary_results
from trackscore.compat.trackeval.metrics.base import Metric
from trackscore.errors import MissingExtraError


class Publisher:
    def __init__(self, config: Config, metrics: Mapping[str, Metric]) -> None:
        self._config, self._metrics = config, metrics
        self._plots = (
            config["PLOT_CURVES"] and any(each.plottable for each in metrics.values()) and _can_plot()
        )

    @as_trackeval_errors()
    def publish(self, scores: Mapping[str, Any], dataset: Dataset, tracker: str) -> None:
        config, folder, shown = (
            self._config,
            dataset.get_output_fol(tracker),
            dataset.get_display_name(tracker),
        )
        for label, combined in scores[COMBINED].items():
            if not (config["OUTPUT_EMPTY_CLASSES"] or combined["Count"]["Dets"]):
                continue
            is_class = label in dataset.combined_classes()
            sequences = scores if is_class else {COMBINED: scores[COMBINED]}
            tables = [
                (metric, {seq: each[label][name] for seq, each in sequences.items()})
                for name, metric in self._metrics.items()
            ]
            brief = config["PRINT_ONLY_COMBINED"]
            hidden = brief and dataset.should_classes_combine and is_class
            for metric, table in tables if config["PRINT_RESULTS"] and not hidden else ():
                metric.print_table({COMBINED: table[COMBINED]} if brief else table, shown, label)
            if config["OUTPUT_SUMMARY"]:
                write_summary_results(
                    [metric.summary_results(table) for metric, table in tables], label, folder
                )
            if config["OUTPUT_DETAILED"]:
                write_detailed_results(
                    [metric.detailed_results(table) for metric, table in tables], label, folder
                )
            for metric, table in tables if self._plots else ():
                metric.plot_single_tracker_results(table, shown, label, folder)


def _can_plot() -> bool:
    try:
        import_module("trackscore.render.figures")
    except MissingExtraError as error:
        warn(f"no plots are drawn. {error}")
        return False
    return True
