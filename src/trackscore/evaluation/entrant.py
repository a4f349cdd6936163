"""One tracker in a run, and the jobs that score it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from trackscore.baselines.association import Baseline
from trackscore.errors import InputWarning
from trackscore.evaluation.jobs import Job, Study
from trackscore.evaluation.kept import Kept
from trackscore.formats.sources import Source
from trackscore.protocols.protocol import Protocol

GLOBAL = "global"  # the name of the one sequence that all videos form under global identities


@dataclass(frozen=True)
class Entrant:
    sources: dict[str, Source]  # by the name of the ground truth's sequence
    warnings: list[InputWarning]
    names: list[str]  # its own names for them, which may tell the benchmark
    paths: list[Path]  # all its files, scored or not
    # A sweep enters the same predictions many times, in these ways.
    cutoff: float | None = None
    baseline: Baseline | None = None
    checked: bool = True

    def jobs(
        self, truths: Mapping[str, Kept], names: Iterable[str], protocol: Protocol, study: Study | None = None
    ) -> dict[str, Job]:
        """For some of its sequences, by the name that each job's result will have."""
        protocol = protocol if self.cutoff is None else replace(protocol, min_score=self.cutoff)
        videos = {name: (truths[name], self.sources[name]) for name in names}
        groups = (
            {GLOBAL: videos}
            if protocol.identities == "global"
            else {name: {name: videos[name]} for name in videos}
        )
        return {
            name: Job(group, protocol, study, self.checked, self.baseline) for name, group in groups.items()
        }
