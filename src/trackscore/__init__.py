"""Score multi-object trackers with TrackEval's exact numbers, and learn why a score moved."""

from importlib import import_module
from typing import TYPE_CHECKING

# It must be watching before the first fork.
from trackscore import forks as _forks  # noqa: F401
from trackscore.version import VERSION as __version__

if TYPE_CHECKING:
    from trackscore.analysis.comparison.api import Comparison, compare
    from trackscore.analysis.explanation.api import Explanation, explain
    from trackscore.analysis.suspects.api import Check, check
    from trackscore.analysis.sweep.api import Sweep, sweep
    from trackscore.errors import GateFailed, InputError, InputWarning
    from trackscore.evaluation.accumulator import Accumulator
    from trackscore.evaluation.api import Scorer, evaluate, read
    from trackscore.evaluation.converting import convert
    from trackscore.evaluation.merging.api import merge
    from trackscore.evaluation.tracking import track
    from trackscore.html_report.api import report
    from trackscore.matching.sequence import MOTSequence, relabel_contiguous
    from trackscore.metrics.array_api import (
        clear_metrics,
        combine_sequences,
        hota_metrics,
        id_metrics,
        mot_metrics,
    )
    from trackscore.metrics.hota import HOTA_ALPHAS
    from trackscore.render.gating import gate
    from trackscore.render.result_table.api import Table, table
    from trackscore.result import Result
    from trackscore.tracks.api import Tracks

# Each name is imported on first use, so that nobody waits for a library that they do not need.
_HOMES = {
    name: module
    for module, names in {
        "analysis.comparison.api": "Comparison compare",
        "analysis.explanation.api": "Explanation explain",
        "analysis.suspects.api": "Check check",
        "analysis.sweep.api": "Sweep sweep",
        "errors": "GateFailed InputError InputWarning",
        "evaluation.accumulator": "Accumulator",
        "evaluation.api": "Scorer evaluate read",
        "evaluation.converting": "convert",
        "evaluation.merging.api": "merge",
        "evaluation.tracking": "track",
        "matching.sequence": "MOTSequence relabel_contiguous",
        "metrics.array_api": "clear_metrics combine_sequences hota_metrics id_metrics mot_metrics",
        "metrics.hota": "HOTA_ALPHAS",
        "html_report.api": "report",
        "render.gating": "gate",
        "render.result_table.api": "Table table",
        "result": "Result",
        "tracks.api": "Tracks",
    }.items()
    for name in names.split()
}

__all__ = [
    "HOTA_ALPHAS",
    "Accumulator",
    "Check",
    "Comparison",
    "Explanation",
    "GateFailed",
    "InputError",
    "InputWarning",
    "MOTSequence",
    "Result",
    "Scorer",
    "Sweep",
    "Table",
    "Tracks",
    "__version__",
    "check",
    "clear_metrics",
    "combine_sequences",
    "compare",
    "convert",
    "evaluate",
    "explain",
    "gate",
    "hota_metrics",
    "id_metrics",
    "merge",
    "mot_metrics",
    "read",
    "relabel_contiguous",
    "report",
    "sweep",
    "table",
    "track",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'trackscore' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"trackscore.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
