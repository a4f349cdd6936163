"""`Bench`: ground truth under a protocol, ready to score any number of trackers. Every command starts here."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from trackscore.checks.review import review
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.entrant import GLOBAL, Entrant
from trackscore.evaluation.jobs import Job, Outcome, Study
from trackscore.evaluation.kept import Kept, Summary
from trackscore.evaluation.pairing import chosen_sequences, pair_sequences
from trackscore.evaluation.rescoring import Rescorer
from trackscore.evaluation.tally import tally
from trackscore.evaluation.trackers import named_trackers
from trackscore.evaluation.workers import Progress, Workers
from trackscore.formats.discovery import find_sequences
from trackscore.formats.reading import Reading
from trackscore.formats.sources import Loaded
from trackscore.protocols.applying import REASONS
from trackscore.protocols.auto import pick_benchmark
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.protocol import AUTO, Protocol
from trackscore.protocols.signature import describe, signature
from trackscore.result import Result, Row
from trackscore.similarity.measure import Measure
from trackscore.wording import listed, storable


@dataclass(frozen=True, eq=False)
class Run:
    result: Result
    protocol: Protocol
    outcomes: dict[str, dict[str, Outcome]]  # by tracker, then by sequence


class Bench:
    def __init__(
        self,
        gt: Any,
        progress: Progress | None = None,
        /,
        *,
        jobs: int | None = None,
        executor: Any = None,
        strict: bool = False,
        **options: Any,
    ) -> None:
        self.protocol, self.workers, self._strict = (
            Protocol.of(**options),
            Workers(jobs, executor, progress),
            strict,
        )
        self._everything = find_sequences(gt, self.protocol.reading, "ground truth")
        self._found = chosen_sequences(self._everything, self.protocol)
        self.truths = {
            name: Kept(source, self.protocol.reading) for name, source in self._found.sources.items()
        }
        self._summaries: dict[str, Summary] = {}

    def enter(
        self, given: Sequence[Any], wanted: str = "gt", reading: Reading | None = None
    ) -> dict[str, Entrant]:
        """Name the trackers and find their sequences, without reading them yet."""
        entrants, first = {}, next(iter(self._everything.sources.values()))
        facts = first.rows.origin.facts if isinstance(first, Loaded) else {}
        reading = replace(reading or self.protocol.reading, truth=facts)
        for name, tracker in named_trackers(given, self._everything).items():
            found = find_sequences(tracker, reading, "prediction", wanted)
            sources, warnings = pair_sequences(self._found, found, storable(name), self.protocol)
            entrants[storable(name)] = Entrant(
                sources, warnings, list(found.sources) if found.lone else [], found.paths()
            )
        return entrants

    def paths(self, entrants: Mapping[str, Entrant]) -> list[Path]:
        """Every file of the input, scored or not."""
        return [*self._everything.paths(), *(path for entrant in entrants.values() for path in entrant.paths)]

    def load(self, names: Sequence[str]) -> dict[str, Summary]:
        unread = [name for name in names if name not in self._summaries]
        summaries = self.workers.map(Kept.summary, [self.truths[name] for name in unread], "Reading")
        for name, summary in zip(unread, summaries, strict=True):
            self.truths[name].pin(summary)
            self._summaries[name] = summary
        return {name: self._summaries[name] for name in names}

    def metrics(self, entrants: Mapping[str, Entrant]) -> tuple[str, ...]:
        """With those that the benchmark adds, which under `auto` takes reading the ground truth."""
        return self._settled(entrants, ())[0].metrics

    def _summaries_for(self, entrants: Mapping[str, Entrant]) -> dict[str, Summary]:
        return self.load([name for name in self.truths if any(name in e.sources for e in entrants.values())])

    def _settled(
        self, entrants: Mapping[str, Entrant], metrics: tuple[str, ...]
    ) -> tuple[Protocol, str | None]:
        """The protocol with its benchmark picked, and why."""
        benchmark, reason, metrics = self.protocol.benchmark, None, metrics or self.protocol.metrics
        if benchmark == AUTO:
            summaries = self._summaries_for(entrants)
            names = [*summaries, *(name for entrant in entrants.values() for name in entrant.names)]
            benchmark, reason = pick_benchmark(names, [summary.traits for summary in summaries.values()])
        if not self.protocol.metrics_chosen:
            metrics = (*metrics, *BENCHMARKS[benchmark].metrics)
        return replace(self.protocol, benchmark=benchmark, metrics=metrics), reason

    def score(
        self, entrants: Mapping[str, Entrant], study: Study | None = None, metrics: tuple[str, ...] = ()
    ) -> Run:
        summaries = self._summaries_for(entrants)
        protocol, reason = self._settled(entrants, metrics)
        outcomes = self._outcomes(entrants, protocol, study)
        measure = _one_measure(outcomes, protocol)
        rows: list[Row] = []
        warnings: list[InputWarning] = []
        for tracker, entrant in entrants.items():
            self._refuse_without_truth(outcomes[tracker], protocol)
            rows += tally(tracker, outcomes[tracker], protocol)
            findings = {
                name: video.findings
                for each in outcomes[tracker].values()
                for name, video in each.videos.items()
            }
            warnings += entrant.warnings
            if any(findings.values()):
                rescorer = Rescorer(entrant, outcomes[tracker], self.truths, protocol, self.workers)
                warnings += review(tracker, findings, rescorer)
        warnings = list(dict.fromkeys(warnings))
        self.refuse_if_strict(warnings)
        digests = {name: summary.digest.whole for name, summary in summaries.items()}
        if protocol.identities == "global":
            # Under --missing skip, trackers may have been scored on different videos.
            scored = {
                "".join(digests[name] for name in digests if name in e.sources) for e in entrants.values()
            }
            digests[GLOBAL] = f"{zlib.crc32('|'.join(sorted(scored)).encode()):08x}"
        result = Result(
            tuple(rows), signature(protocol, measure), describe(protocol, measure, reason), warnings, digests
        )
        parts = {name: summary.digest.read_by(protocol) for name, summary in summaries.items()}
        return Run(replace(result, _digest_parts=parts), protocol, outcomes)

    def refuse_if_strict(self, warnings: Sequence[InputWarning]) -> None:
        if self._strict and warnings:
            raise InputError("\n".join(["--strict makes these warnings fatal:", *map(str, warnings)]))

    def _outcomes(
        self, entrants: Mapping[str, Entrant], protocol: Protocol, study: Study | None
    ) -> dict[str, dict[str, Outcome]]:
        planned = {
            tracker: each.jobs(self.truths, each.sources, protocol, study)
            for tracker, each in entrants.items()
        }
        # Sequence by sequence, so that a worker is sent the jobs of one ground truth together.
        order = [
            (tracker, name)
            for name in {**self.truths, GLOBAL: None}
            for tracker in planned
            if name in planned[tracker]
        ]
        done = self.workers.map(Job.run, [planned[tracker][name] for tracker, name in order], "Scoring")
        outcomes = dict(zip(order, done, strict=True))
        return {
            tracker: {name: outcomes[tracker, name] for name in jobs} for tracker, jobs in planned.items()
        }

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


def _one_measure(outcomes: Mapping[str, Mapping[str, Outcome]], protocol: Protocol) -> Measure:
    """Each job chooses from its own shapes, and scores under different measures must not be pooled or ranked."""
    videos = {
        f"{tracker} on {name}": video
        for tracker, of_tracker in outcomes.items()
        for outcome in of_tracker.values()
        for name, video in outcome.videos.items()
    }
    (first, measure), *others = [(where, v.measure) for where, v in videos.items() if v.both_sides] or [
        (where, video.measure) for where, video in list(videos.items())[:1]
    ]
    for where, other in others:
        if (other.name, other.scale()) != (measure.name, measure.scale()):
            raise InputError(
                f"{first} would be matched by {measure.match_rule(protocol.threshold)}, but {where} by "
                f"{other.match_rule(protocol.threshold)}. Choose one rule for all, with --similarity or --nodes."
            )
    return measure
