"""Score multi-object trackers with TrackEval's exact numbers, and learn why a score moved."""

from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.api import Scorer, evaluate, read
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

__all__ = [
    "HOTA_ALPHAS",
    "InputError",
    "InputWarning",
    "MOTSequence",
    "Result",
    "Scorer",
    "Tracks",
    "__version__",
    "clear_metrics",
    "combine_sequences",
    "evaluate",
    "hota_metrics",
    "id_metrics",
    "mot_metrics",
    "read",
    "relabel_contiguous",
]
