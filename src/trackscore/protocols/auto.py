"""The rule by which `auto` picks a benchmark, once for a whole run, on evidence that a user's own data lacks."""

import re
from collections.abc import Iterable, Sequence

from trackscore.errors import InputError
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.profile import GtProfile

PLAIN = "plain"


def pick_benchmark(names: Iterable[str], profiles: Sequence[GtProfile]) -> tuple[str, str]:
    """A benchmark's name, and the reason for it. `names` are those that either side gives the sequences."""
    formats = {each.format for each in profiles if each.format} or {""}
    for benchmark in BENCHMARKS.values():
        if formats.issubset(benchmark.formats):
            return benchmark.name, "from the format"
    all_names = "\n".join([*names, *(each.title for each in profiles)])
    classes = frozenset[str]().union(*(each.classes for each in profiles))
    evidence = {name: benchmark.evidence for name, benchmark in BENCHMARKS.items() if benchmark.evidence}
    named = [
        name
        for name, each in evidence.items()
        if each.sequence_names
        and re.search(f"(?<![a-z0-9]){each.sequence_names}(?![0-9])", all_names, re.IGNORECASE)
    ]
    fitting = [name for name in named if classes <= evidence[name].classes]
    if len(fitting) > 1:
        raise InputError(
            f"The sequences come from {evidence[fitting[0]].title} and from {evidence[fitting[1]].title}, whose "
            "rules differ. Score them separately with --sequences, or choose one --protocol."
        )
    if fitting:
        return fitting[0], "from the sequence names"
    if named:
        return PLAIN, f"the ground truth lacks the classes of {evidence[named[0]].title}"
    for name, each in evidence.items():
        if each.in_rows and classes <= each.classes and (reason := each.in_rows(profiles)):
            return name, reason
    return PLAIN, "no benchmark recognised"
