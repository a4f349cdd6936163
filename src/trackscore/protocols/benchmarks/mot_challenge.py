"""MOTChallenge's pedestrian benchmarks, and those that borrow their rules."""

from collections.abc import Sequence
from dataclasses import replace

from trackscore.protocols.benchmarks.declaration import Benchmark, Evidence
from trackscore.protocols.profile import GtProfile
from trackscore.protocols.rules.common import Distractors, Flagged, KnownClasses, OnlyClasses
from trackscore.protocols.rules.crowds import InCrowd, OnlyVisible
from trackscore.protocols.rules.marking import as_regions
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, natural_key

PEDESTRIAN = "1"
MOT_CLASSES = frozenset(str(number) for number in range(1, 14))
# Person on a vehicle, static person, distractor and reflection.
_DISTRACTORS = frozenset({"2", "7", "8", "12"})
_NON_MOTORISED_VEHICLE = "6"
_STATIC_PERSON = 7
_CROWD = "13"


def _without_classes(name: str) -> Benchmark:
    return Benchmark(name, "As plain, with every row called a pedestrian.", (Flagged(),), "pedestrian")


def _in_unnamed_rows(profiles: Sequence[GtProfile]) -> str | None:
    """Users number their own classes from 1 without gaps, and score more than the first."""
    classes = frozenset[str]().union(*(each.classes for each in profiles))
    highest = max(map(int, classes), default=0)
    only_pedestrians_count = {label for each in profiles for label in each.counted_classes} == {PEDESTRIAN}
    if only_pedestrians_count and highest >= _STATIC_PERSON and highest > len(classes):
        return "the ground truth has MOTChallenge's other classes, all with flag 0"
    return None


def _with_distractors(name: str, distractors: frozenset[str], evidence: Evidence | None = None) -> Benchmark:
    summary = (
        f"Predictions matched to a distractor (classes {listed(sorted(distractors, key=natural_key))}) are set "
        "aside. Only pedestrians (class 1) whose flag is not 0 count."
    )
    known = KnownClasses(name, MOT_CLASSES, "MOTChallenge's classes, 1 to 13, in column 8")
    rules = (known, Distractors(distractors), Flagged(), OnlyClasses(frozenset({PEDESTRIAN})))
    return Benchmark(name, summary, rules, "pedestrian", evidence=evidence)


def _ht21() -> Benchmark:
    summary = (
        "Only visible heads of class 1 whose flag is above 0 count. Predictions matched at IoU 0.4 to a hidden "
        "head, or to classes 2 to 4, are set aside."
    )
    known = KnownClasses("ht21", frozenset("1234"), "HT21's classes, 1 to 4, in column 8")
    return Benchmark(
        "ht21",
        summary,
        (known, OnlyVisible(frozenset({PEDESTRIAN}), 0.4), Flagged()),
        "pedestrian",
        evidence=Evidence("HT21", "HT21-[0-9]{2}", MOT_CLASSES),
        digest_parts=("visibility", "negative-flags"),
    )


def _person_path() -> Benchmark:
    like_mot17 = _with_distractors(
        "personpath22", _DISTRACTORS, Evidence("PersonPath22", "uid_vid_[0-9]+", MOT_CLASSES)
    )
    summary = (
        "As mot17, and predictions more than 95% inside a crowd (class 13) are set aside, matched or not."
    )
    return replace(
        like_mot17, summary=summary, rules=(*like_mot17.rules, InCrowd(0.95)), prepare=_with_crowds
    )


def _with_crowds(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    return as_regions(gt, frozenset({_CROWD})), pred


def _half_val(whole: Benchmark) -> Benchmark:
    summary = (
        f"As {whole.name}, on the second half of each training video, as CenterTrack and ByteTrack cut it."
    )
    return replace(whole, name=f"{whole.name}-halfval", summary=summary, evidence=None, half_val=True)


# MOT16 has the rules of MOT17.
_MOT17 = _with_distractors(
    "mot17", _DISTRACTORS, Evidence("MOT16 or MOT17", "MOT1[67]-[0-9]{2}", MOT_CLASSES, _in_unnamed_rows)
)
_MOT20 = _with_distractors(
    "mot20", _DISTRACTORS | {_NON_MOTORISED_VEHICLE}, Evidence("MOT20", "MOT20-[0-9]{2}", MOT_CLASSES)
)

BENCHMARKS = (
    _without_classes("mot15"),
    _with_distractors("mot16", _DISTRACTORS),
    _MOT17,
    _half_val(_MOT17),
    _MOT20,
    _half_val(_MOT20),
    _without_classes("dancetrack"),
    _without_classes("sportsmot"),
    _ht21(),
    _person_path(),
)
