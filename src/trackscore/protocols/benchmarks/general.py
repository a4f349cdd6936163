"""Protocols for users' own data."""

from trackscore.formats.benchmarks.bdd import has_inclusive_corners, with_far_corners_moved
from trackscore.protocols.benchmarks.declaration import Benchmark
from trackscore.protocols.rules.common import Flagged
from trackscore.protocols.rules.crowds import MarkedCrowds
from trackscore.tracks.rows import Rows

_LABELLED = "Only frames that hold ground truth are scored."


def _with_like_corners(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """Against another format's boxes, Scalabel's grow by the row and column of pixels that it counts as inside."""
    if has_inclusive_corners(gt) == has_inclusive_corners(pred):
        return gt, pred
    if has_inclusive_corners(gt):
        return with_far_corners_moved(gt, 1), pred
    return gt, with_far_corners_moved(pred, 1)


BENCHMARKS = (
    Benchmark(
        "plain",
        "All classes are scored as one. Ground truth whose flag is exactly 0 is set aside.",
        (Flagged(), MarkedCrowds()),
        prepare=_with_like_corners,
    ),
    Benchmark("sleap", _LABELLED, formats=("sleap",), labelled_only=True),
    Benchmark("deeplabcut", _LABELLED, formats=("deeplabcut",), labelled_only=True),
)
