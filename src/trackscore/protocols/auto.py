"""The rule by which `auto` picks a benchmark, once for a whole run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from trackscore.errors import InputError
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.benchmarks.mot_challenge import MOT_CLASSES, PEDESTRIAN
from trackscore.tracks.rows import Rows

# How the sequences of each benchmark are named. MOT16 has the rules of MOT17.
_NAMED = {
    benchmark: re.compile(f"(?<![a-z0-9]){start}", re.IGNORECASE)
    for benchmark, start in (
        ("mot17", "MOT1[67]-"),
        ("mot20", "MOT20-"),
        ("ht21", "HT21-"),
        ("personpath22", "uid_vid_[0-9]"),
    )
}
_TITLES = {"mot20": "MOT20", "mot17": "MOT16 or MOT17", "ht21": "HT21", "personpath22": "PersonPath22"}


@dataclass(frozen=True)
class Traits:
    """The little that `auto` needs to know of one sequence's ground truth."""

    title: str
    format: str
    has_mot_classes: bool
    flags_non_pedestrians: bool

    @classmethod
    def of(cls, gt: Rows) -> "Traits":
        if gt.labels is None:
            return cls(gt.origin.title, gt.origin.format if len(gt) else "", not len(gt), False)
        fits = bool(gt.labels.among(MOT_CLASSES).all())
        flags = (
            fits
            and gt.score is not None
            and ((gt.score == 0) & ~gt.labels.among(frozenset({PEDESTRIAN}))).any()
        )
        return cls(gt.origin.title, gt.origin.format, fits, bool(flags))


def pick_benchmark(names: Iterable[str], traits: Sequence[Traits]) -> tuple[str, str]:
    """A benchmark's name, and the reason for it."""
    formats = {each.format for each in traits if each.format} or {""}
    for benchmark in BENCHMARKS.values():
        if formats <= set(benchmark.formats):
            return benchmark.name, "from the format"
    names = (*names, *(each.title for each in traits))
    named = [benchmark for benchmark in _TITLES if any(map(_NAMED[benchmark].search, names))]
    if not all(each.has_mot_classes for each in traits):
        return (
            "plain",
            "the ground truth lacks MOTChallenge's classes" if named else "no benchmark recognised",
        )
    if len(named) > 1:
        raise InputError(
            f"The sequences come from {_TITLES[named[0]]} and from {_TITLES[named[1]]}, whose rules differ. "
            "Score them apart with --sequences, or choose one --protocol."
        )
    if named:
        return named[0], "from the sequence names"
    if any(each.flags_non_pedestrians for each in traits):
        return "mot17", "the ground truth has flag-0 rows of MOTChallenge's other classes"
    return "plain", "no benchmark recognised"
