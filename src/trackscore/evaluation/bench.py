"""`Bench`: ground truth under a protocol, ready to score any number of trackers. Every command starts here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from trackscore.baselines.association import Baseline
from trackscore.checks.finding import Fix
from trackscore.checks.review import Rescore, review
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.jobs import Job, Outcome, Study
from trackscore.evaluation.kept import Kept, Summary
from trackscore.evaluation.pairing import chosen_sequences, pair_sequences
from trackscore.evaluation.tally import tally
from trackscore.evaluation.trackers import named_trackers
from trackscore.evaluation.workers import Progress, Workers
from trackscore.formats.discovery import find_sequences
from trackscore.formats.reading import Reading
from trackscore.formats.sources import Source
from trackscore.metrics.family import total
from trackscore.metrics.hota import Hota
from trackscore.protocols.applying import REASONS
from trackscore.protocols.auto import pick_benchmark
from trackscore.protocols.protocol import AUTO, Protocol
from trackscore.protocols.signature import describe, signature
from trackscore.result import Result, Row
from trackscore.wording import listed


@dataclass(frozen=True)
class Entrant:
    """One tracker's predictions, paired with the sequences."""

    sources: dict[str, Source]
    warnings: list[InputWarning]
    names: list[str]  # its own names for them, which may tell the benchmark
    # A sweep enters the same predictions many times, in these ways.
    cutoff: float | None = None
    baseline: Baseline | None = None
    checked: bool = True


@dataclass(frozen=True, eq=False)
class Run:
    result: Result
    protocol: Protocol
    outcomes: dict[str, dict[str, Outcome]]  # by tracker, then by sequence


class Bench:
    def __init__(
        self,
        gt: Any,
        *,
        jobs: int | None = None,
        strict: bool = False,
        progress: Progress | None = None,
        **options: Any,
    ) -> None:
        self.protocol, self.workers, self._strict = Protocol.of(**options), Workers(jobs, progress), strict
        self._found = chosen_sequences(
            find_sequences(gt, self.protocol.reading, "ground truth"), self.protocol
        )
        self.truths = {
            name: Kept(source, self.protocol.reading) for name, source in self._found.sources.items()
        }
        self._summaries: dict[str, Summary] = {}

    def enter(
        self, given: Sequence[Any], wanted: str = "gt", reading: Reading | None = None
    ) -> dict[str, Entrant]:
        """Name the trackers and find their sequences, without reading them yet."""
        entrants = {}
        for name, tracker in named_trackers(given, self._found).items():
            found = find_sequences(tracker, reading or self.protocol.reading, "prediction", wanted)
            sources, warnings = pair_sequences(self._found, found, name, self.protocol)
            entrants[name] = Entrant(sources, warnings, list(found.sources) if found.lone else [])
        return entrants

    def paths(self, entrants: Mapping[str, Entrant]) -> list[Path]:
        """Every file that scoring these trackers reads."""
        sources = [
            *self._found.sources.values(),
            *(s for each in entrants.values() for s in each.sources.values()),
        ]
        return [path for source in sources for path in source.paths()]

    def load(self, names: Sequence[str]) -> dict[str, Summary]:
        unread = [name for name in names if name not in self._summaries]
        summaries = self.workers.map(Kept.summary, [self.truths[name] for name in unread], "Reading")
        self._summaries.update(zip(unread, summaries, strict=True))
        return {name: self._summaries[name] for name in names}

    def score(
        self, entrants: Mapping[str, Entrant], study: Study | None = None, metrics: tuple[str, ...] = ()
    ) -> Run:
        summaries = self.load(
            [name for name in self.truths if any(name in e.sources for e in entrants.values())]
        )
        protocol, reason = replace(self.protocol, metrics=metrics or self.protocol.metrics), None
        if protocol.benchmark == AUTO:
            names = [*summaries, *(name for entrant in entrants.values() for name in entrant.names)]
            benchmark, reason = pick_benchmark(names, [summary.traits for summary in summaries.values()])
            protocol = replace(protocol, benchmark=benchmark)
        pairs = [(tracker, name) for tracker, entrant in entrants.items() for name in entrant.sources]
        jobs = [self._job(entrants[tracker], name, protocol, study) for tracker, name in pairs]
        outcomes: dict[str, dict[str, Outcome]] = {tracker: {} for tracker in entrants}
        for (tracker, name), outcome in zip(pairs, self.workers.map(Job.run, jobs, "Scoring"), strict=True):
            outcomes[tracker][name] = outcome
        rows: list[Row] = []
        warnings: list[InputWarning] = []
        for tracker, entrant in entrants.items():
            self._refuse_without_truth(outcomes[tracker], protocol)
            rows += tally(tracker, outcomes[tracker], protocol)
            findings = {name: outcome.findings for name, outcome in outcomes[tracker].items()}
            warnings += entrant.warnings + review(
                tracker, findings, self._rescorer(entrant, outcomes[tracker], protocol)
            )
        warnings = list(dict.fromkeys(warnings))
        self.refuse_if_strict(warnings)
        digests = {name: summary.digest for name, summary in summaries.items()}
        result = Result(tuple(rows), signature(protocol), describe(protocol, reason), warnings, digests)
        return Run(result, protocol, outcomes)

    def refuse_if_strict(self, warnings: Sequence[InputWarning]) -> None:
        if self._strict and warnings:
            raise InputError("\n".join(["--strict makes these warnings fatal:", *map(str, warnings)]))

    def _job(self, entrant: Entrant, name: str, protocol: Protocol, study: Study | None) -> Job:
        protocol = protocol if entrant.cutoff is None else replace(protocol, min_score=entrant.cutoff)
        return Job(
            self.truths[name], entrant.sources[name], protocol, study, entrant.checked, entrant.baseline
        )

    def _refuse_without_truth(self, outcomes: Mapping[str, Outcome], protocol: Protocol) -> None:
        parts = [part for outcome in outcomes.values() for part in outcome.classes.values()]
        if any(part.true_boxes for part in parts):
            return
        set_aside = sum((part.set_aside for part in parts), Counter[str]())
        reasons = [f"{n:,} {REASONS[why[3:]]}" for why, n in set_aside.items() if why.startswith("gt-")]
        cause = (
            f"protocol {protocol.benchmark} set aside every row: {listed(reasons)}"
            if reasons
            else "it has no rows"
        )
        hint = " Column 7 must not be 0 in rows that count." if "gt-flag-0" in set_aside else ""
        raise InputError(f"{self._found.where}: no ground truth is left to score; {cause}.{hint}")

    def _rescorer(self, entrant: Entrant, outcomes: Mapping[str, Outcome], protocol: Protocol) -> Rescore:
        known: dict[tuple[Fix, str], Outcome] = {}
        if Hota.name in protocol.metrics:
            known = {((), name): outcome for name, outcome in outcomes.items()}

        def rescore(fix: Fix, names: tuple[str, ...]) -> float | None:
            tried = replace(protocol, metrics=(Hota.name,), **dict(fix))
            new = [name for name in names if (fix, name) not in known]
            jobs = [self._job(replace(entrant, checked=False), name, tried, None) for name in new]
            try:
                known.update(
                    zip(
                        [(fix, name) for name in new],
                        self.workers.map(Job.run, jobs, "Checking"),
                        strict=True,
                    )
                )
            except InputError:
                return None
            counts = [part.counts[Hota.name] for name in names for part in known[fix, name].classes.values()]
            return float(np.mean(Hota().derive(total(counts))["HOTA"])) if counts else None

        return rescore
