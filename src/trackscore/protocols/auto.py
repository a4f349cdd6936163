"""The rule by which `auto` picks a benchmark, once for a whole run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from trackscore.errors import InputError
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.benchmarks.mot_challenge import MOT_CLASSES, PEDESTRIAN
from trackscore.tracks.rows import Rows

_NAMED = re.compile(r"(?<![a-z0-9])MOT(16|17|20)-", re.IGNORECASE)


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
    years = {match[1] for name in (*names, *(t.title for t in traits)) if (match := _NAMED.search(name))}
    if not all(each.has_mot_classes for each in traits):
        return (
            "plain",
            "the ground truth lacks MOTChallenge's classes" if years else "no benchmark recognised",
        )
    if "20" in years and len(years) > 1:
        raise InputError(
            "The sequences come from MOT20 and from MOT16 or MOT17, whose rules differ. Score them apart "
            "with --sequences, or choose one --protocol."
        )
    if years:
        return "mot20" if "20" in years else "mot17", "from the sequence names"
    if any(each.flags_non_pedestrians for each in traits):
        return "mot17", "the ground truth has flag-0 rows of MOTChallenge's other classes"
    return "plain", "no benchmark recognised"
