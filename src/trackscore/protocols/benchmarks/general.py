"""Protocols for users' own data."""

from trackscore.protocols.benchmarks.declaration import Benchmark
from trackscore.protocols.rules.common import Flagged

_LABELLED = "Only frames that hold ground truth are scored."

BENCHMARKS = (
    Benchmark(
        "plain",
        "Classes are not told apart. Ground truth whose flag is exactly 0 is set aside.",
        (Flagged(),),
    ),
    Benchmark("sleap", _LABELLED, formats=("sleap",), labelled_only=True),
    Benchmark("deeplabcut", _LABELLED, formats=("deeplabcut",), labelled_only=True),
)
