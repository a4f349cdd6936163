"""What a conversion does to the protocol of ground truth, and to the rows and columns that its rules read."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.benchmarks.robmots import LISTING
from trackscore.formats.coco.index import NEGATIVE, NOT_EXHAUSTIVE
from trackscore.formats.nuscenes.facts import DRIVE
from trackscore.formats.writing.declaration import Target
from trackscore.formats.writing.fitting import has_confidences
from trackscore.protocols.auto import pick_benchmark
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.benchmarks.declaration import Benchmark
from trackscore.protocols.class_map import UNCHOSEN
from trackscore.protocols.profile import GtProfile
from trackscore.protocols.rules.common import Distractors
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, natural_key


def on_protocol(
    read: Mapping[str, Rows], written: Mapping[str, Rows], names: list[str], target: Target
) -> Iterator[str]:
    """The protocol is told from the ground truth's format and its sequences' names, which may both have changed."""
    if any(map(has_confidences, read.values())):
        return
    try:
        before, _ = pick_benchmark(read, [GtProfile.of(rows) for rows in read.values()])
        profiles = [replace(GtProfile.of(rows), format=target.read_as, title="") for rows in written.values()]
        after, _ = pick_benchmark(names, profiles)
    except InputError:
        # Sequences of several benchmarks, for which the user has to name a protocol anyway.
        return
    if lost := _lost_distractors(read, written, BENCHMARKS[before]):
        yield (
            f"--classes leaves out {listed(lost)}, on which the protocol {before} excuses predictions. To keep its "
            "score, convert all classes, and give --classes to eval."
        )
    if before == after:
        return
    pairs = [(read[name], rows) for name, rows in written.items() if len(rows)]
    advice = f"Score it with --protocol {before}."
    is_reduced = any(
        old.geometry.kind != new.geometry.kind or (old.labels and not new.labels) for old, new in pairs
    )
    if any(DRIVE in old.origin.facts for old, _ in pairs):
        advice = f"It lacks the vehicle's path, which {before} reads."
    elif any(LISTING in old.origin.facts for old, _ in pairs):
        advice = f"It lacks the seqmap and the list of classes, which {before} reads."
    elif any(old.origin.facts.get(key) for old, _ in pairs for key in (NEGATIVE, NOT_EXHAUSTIVE)):
        advice = f"It lacks each video's lists of absent and partly labelled classes, which {before} reads."
    elif is_reduced and (BENCHMARKS[before].categories or BENCHMARKS[before].label):
        advice = f"It lacks the shapes or the classes that {before} reads."
    elif "rule columns" not in target.holds:
        advice = _on_lost_rules(pairs, before) or advice
    yield f"As ground truth, the input gets the protocol {before}, but the output gets {after}. {advice}"


def _lost_distractors(
    read: Mapping[str, Rows], written: Mapping[str, Rows], benchmark: Benchmark
) -> list[str]:
    if not any(UNCHOSEN in dict(rows.origin.skipped) for rows in written.values()):
        return []
    had, has = (
        {name for rows in side.values() if rows.labels for name in rows.labels.used()}
        for side in (read, written)
    )
    distractors = [rule.classes for rule in benchmark.rules if isinstance(rule, Distractors)]
    if not callable(benchmark.categories):
        distractors += [each.distractors for each in benchmark.categories if each.labels & has]
    return sorted((had - has) & frozenset[str]().union(*distractors), key=natural_key)


def _on_lost_rules(pairs: list[tuple[Rows, Rows]], protocol: str) -> str:
    """`pairs` are each sequence as it was read and as it is written."""
    keeps = f"Write CSV or Parquet, and score that with --protocol {protocol}."
    if any(_has_lost_regions(old, new, BENCHMARKS[protocol]) for old, new in pairs):
        return f"It lacks the ignored regions, so no protocol gives the input's score. {keeps}"
    lost = (
        column
        for old, new in pairs
        for name, column in old.flags.items()
        if name != "region" and name not in new.flags
    )
    if any(column.any() for column in lost):
        return f"It lacks columns that the rules of {protocol} read, so its score may differ. {keeps}"
    return ""


def _has_lost_regions(old: Rows, new: Rows, benchmark: Benchmark) -> bool:
    """A benchmark may know its regions again by their class, as VisDrone does."""
    if "region" not in old.flags or not old.flags["region"].any():
        return False
    try:
        marked = benchmark.prepare(new, new.take(np.arange(0)))[0] if benchmark.prepare else new
    except InputError:
        return True
    unnamed = new.ids.codes < 0
    return "region" not in marked.flags or bool((unnamed & ~marked.flags["region"]).any())
