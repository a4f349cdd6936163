"""A benchmark: class 1 counts and class 2 distracts, at a strict threshold, with repeated ids forgiven."""

from trackscore.protocols.benchmarks.declaration import Benchmark, Evidence
from trackscore.protocols.rules.common import Distractors, WithoutDistractors

DISTRACTORS = frozenset({"2"})
BENCHMARK = Benchmark(
    "toy",
    "Predictions on class 2 are set aside.",
    (Distractors(DISTRACTORS), WithoutDistractors(DISTRACTORS)),
    "toy",
    defaults={"threshold": 0.9, "metrics": "clear,detection", "gt_boxes": "xyxy", "duplicates": "keep-best"},
    evidence=Evidence("Toy", "toy-[0-9]+", frozenset("12")),
)
