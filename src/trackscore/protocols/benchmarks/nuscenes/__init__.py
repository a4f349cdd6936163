"""nuScenes' tracking benchmark, as its devkit scores it."""

from trackscore.formats.nuscenes.facts import FORMAT
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.benchmarks.nuscenes.preparing import RANGES, prepared, prepared_if_named

BENCHMARKS = (
    Benchmark(
        "nuscenes",
        "Seven classes, matched within 2 m on the ground. Boxes beyond 40 or 50 m from the vehicle, without points or "
        "in a bicycle rack are set aside; then each track gets its mean score, and its gaps are filled.",
        categories=tuple(Category(name, frozenset({name})) for name in RANGES),
        formats=(FORMAT,),
        defaults={"metrics": "amota", "similarity": "ground-distance"},
        metric_defaults=("clear:matching=motmetrics",),
        headline=("AMOTA", "AMOTP"),
        quirks=("track-mean-scores", "mirrored-filling"),
        digest_parts=("vehicle-path-and-racks",),
        before_class_choice=prepared_if_named,
        prepare=prepared,
    ),
)
