"""MOTChallenge's pedestrian benchmarks, and those that borrow their rules."""

from trackscore.protocols.benchmarks.declaration import Benchmark
from trackscore.protocols.rules import Distractors, Flagged, KnownClasses, OnlyClasses
from trackscore.wording import listed, natural_key

PEDESTRIAN = "1"
MOT_CLASSES = frozenset(str(number) for number in range(1, 14))
# Person on a vehicle, static person, distractor and reflection.
_DISTRACTORS = frozenset({"2", "7", "8", "12"})
_NON_MOTORISED_VEHICLE = "6"


def _without_classes(name: str) -> Benchmark:
    return Benchmark(name, "As plain, with every row called a pedestrian.", (Flagged(),), "pedestrian")


def _with_distractors(name: str, distractors: frozenset[str]) -> Benchmark:
    summary = (
        f"Predictions matched to a distractor (classes {listed(sorted(distractors, key=natural_key))}) are set "
        "aside. Only pedestrians (class 1) whose flag is not 0 count."
    )
    known = KnownClasses(name, MOT_CLASSES, "MOTChallenge's classes, 1 to 13, in column 8")
    rules = (known, Distractors(distractors), Flagged(), OnlyClasses(frozenset({PEDESTRIAN})))
    return Benchmark(name, summary, rules, "pedestrian")


BENCHMARKS = (
    _without_classes("mot15"),
    _with_distractors("mot16", _DISTRACTORS),
    _with_distractors("mot17", _DISTRACTORS),
    _with_distractors("mot20", _DISTRACTORS | {_NON_MOTORISED_VEHICLE}),
    _without_classes("dancetrack"),
    _without_classes("sportsmot"),
)
