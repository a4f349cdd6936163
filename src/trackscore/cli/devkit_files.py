"""Outputs that are named as the nuScenes devkit's files, and so get its layout."""

import time
from pathlib import Path

from trackscore.cli.destination import Destination
from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation
from trackscore.evaluation.splits import fact_among
from trackscore.formats.nuscenes.facts import META
from trackscore.protocols.options.matching import SIMILARITY
from trackscore.result import Result
from trackscore.similarity.ground_distance import GroundDistance

_SUMMARY, _DETAILS = "metrics_summary.json", "metrics_details.json"


class DevkitFiles:
    """Made before scoring, so that a run which cannot fill them is refused at once."""

    def __init__(self, destination: Destination, evaluation: Evaluation) -> None:
        plan, self._started = evaluation.plan, time.perf_counter()
        is_nuscenes = plan.benchmark.name == "nuscenes"
        as_json = (path for path, format in destination.outputs if path and format == "json")
        self._paths = [path for path in as_json if is_nuscenes and path.name in (_SUMMARY, _DETAILS)]
        first, *others = evaluation.trackers.values()
        self._meta = fact_among(first.sources.values(), META) or {}
        has_amota = any(family.name == "amota" for family in plan.families)
        if self._paths and (others or not has_amota or plan[SIMILARITY] != GroundDistance.name):
            raise InputError(
                f"-o {self._paths[0]}: the devkit's file holds the AMOTA of one tracker, matched by ground distance. "
                "Give one tracker, keep amota among any --metrics and leave out --similarity; or name the file "
                "otherwise, for trackscore's own JSON."
            )

    def contents(self, result: Result) -> dict[Path, bytes]:
        return {path: f"{self._text(path.name, result)}\n".encode() for path in self._paths}

    def _text(self, name: str, result: Result) -> str:
        from trackscore.render.devkit_files import metrics_details, metrics_summary

        if name == _DETAILS:
            return metrics_details(result)
        return metrics_summary(result, self._meta, time.perf_counter() - self._started)
