"""Score multi-object trackers with TrackEval's exact numbers, and learn why a score moved."""

from importlib import import_module
from typing import TYPE_CHECKING

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.api import Scorer, evaluate, read
from trackscore.evaluation.tracking import track
from trackscore.matching.sequence import MOTSequence, relabel_contiguous
from trackscore.metrics.array_api import (
    clear_metrics,
    combine_sequences,
    hota_metrics,
    id_metrics,
    mot_metrics,
)
from trackscore.metrics.hota import HOTA_ALPHAS
from trackscore.result import Result
from trackscore.tracks.api import Tracks
from trackscore.version import VERSION as __version__

if TYPE_CHECKING:
    from trackscore.analysis.comparison import Comparison, compare
    from trackscore.analysis.explanation import Explanation, explain
    from trackscore.analysis.sweeping import Sweep, sweep
    from trackscore.render.report.api import report

# These need Polars, which is slow to load, so they are imported on first use.
_LAZY = {
    "Comparison": "analysis.comparison",
    "compare": "analysis.comparison",
    "Explanation": "analysis.explanation",
    "explain": "analysis.explanation",
    "report": "render.report.api",
    "Sweep": "analysis.sweeping",
    "sweep": "analysis.sweeping",
}

__all__ = [
    "HOTA_ALPHAS",
    "Comparison",
    "Explanation",
    "InputError",
    "InputWarning",
    "MOTSequence",
    "Result",
    "Scorer",
    "Sweep",
    "Tracks",
    "__version__",
    "clear_metrics",
    "combine_sequences",
    "compare",
    "evaluate",
    "explain",
    "hota_metrics",
    "id_metrics",
    "mot_metrics",
    "read",
    "relabel_contiguous",
    "report",
    "sweep",
    "track",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'trackscore' has no attribute {name!r}")
    return getattr(import_module(f"trackscore.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
