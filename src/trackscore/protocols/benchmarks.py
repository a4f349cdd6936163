"""Each benchmark, declared as a class name and a list of shared rules."""

from dataclasses import dataclass

from trackscore.protocols.rules import Distractors, Flagged, KnownClasses, OnlyClasses, Rule


@dataclass(frozen=True)
class Benchmark:
    name: str
    rules: tuple[Rule, ...]
    label: str | None = None  # the one class that it scores, or None to leave classes to the user
    labelled_only: bool = False  # frames without ground truth were never looked at, and are left out


PEDESTRIAN = "1"
MOT_CLASSES = frozenset(str(number) for number in range(1, 14))
# Person on a vehicle, static person, distractor and reflection.
_DISTRACTORS = frozenset({"2", "7", "8", "12"})
_NON_MOTORISED_VEHICLE = "6"


def _mot_challenge(name: str, distractors: frozenset[str]) -> Benchmark:
    known = KnownClasses(name, MOT_CLASSES, "MOTChallenge's classes, 1 to 13, in column 8")
    rules = (known, Distractors(distractors), Flagged(), OnlyClasses(frozenset({PEDESTRIAN})))
    return Benchmark(name, rules, "pedestrian")


BENCHMARKS = {
    benchmark.name: benchmark
    for benchmark in (
        Benchmark("plain", (Flagged(),)),
        Benchmark("mot15", (Flagged(),), "pedestrian"),
        _mot_challenge("mot16", _DISTRACTORS),
        _mot_challenge("mot17", _DISTRACTORS),
        _mot_challenge("mot20", _DISTRACTORS | {_NON_MOTORISED_VEHICLE}),
        Benchmark("dancetrack", (Flagged(),), "pedestrian"),
        Benchmark("sportsmot", (Flagged(),), "pedestrian"),
        Benchmark("sleap", (), labelled_only=True),
        Benchmark("deeplabcut", (), labelled_only=True),
    )
}
