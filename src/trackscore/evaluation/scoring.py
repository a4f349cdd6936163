"""`Evaluation`: some trackers set against the ground truth under one plan; running its jobs, and making its result."""

import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeAlias

from trackscore.checks.finding import Fix
from trackscore.checks.remedies import Addressee
from trackscore.checks.review import review
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.class_review import refuse_unknown_classes, review_classes
from trackscore.evaluation.ground_truth import GroundTruth
from trackscore.evaluation.jobs import Job, jobs_for
from trackscore.evaluation.numbering import aligned_records, alignments_of, as_if_given, unknown_numbering
from trackscore.evaluation.refusals import refuse_unused_columns, refuse_without_truth
from trackscore.evaluation.rescoring import Rescorer
from trackscore.evaluation.sequence import SequenceCounts, Study
from trackscore.evaluation.splits import split_notes
from trackscore.evaluation.tally import pooled_surveys, tally
from trackscore.evaluation.trackers import TrackerInput
from trackscore.evaluation.workers import Workers
from trackscore.formats.files.progress import Progress
from trackscore.immutable import immutable
from trackscore.protocols.choices import Choices
from trackscore.protocols.identities import JOINED
from trackscore.protocols.measures import one_measure
from trackscore.protocols.options.running import ALLOW, JOBS, STRICT
from trackscore.protocols.options.timing import for_tracker
from trackscore.protocols.plan import Plan
from trackscore.protocols.signature import describe, signature, with_coverage
from trackscore.result import Result, Row

# Each run of a result, by its name: the tracker, and the plan that it is scored under.
Variants: TypeAlias = Mapping[str, tuple[str, Plan]]
Counts: TypeAlias = Mapping[str, Mapping[str, SequenceCounts]]  # by run, then by sequence


def ground_truth(
    given: Any, progress: Progress | None = None, /, *, executor: Any = None, **options: Any
) -> GroundTruth:
    choices = Choices.of(**options)
    return GroundTruth(given, choices, Workers(choices.values.get(JOBS.name), executor, progress))


@immutable
class Run:
    result: Result
    plan: Plan
    counts: dict[str, dict[str, SequenceCounts]]  # by tracker, then by sequence


@immutable
class Evaluation:
    gt: GroundTruth
    plan: Plan
    trackers: dict[str, TrackerInput]

    @classmethod
    def of(cls, gt: GroundTruth, preds: Sequence[Any], retrack: Callable[..., Any] | None = None) -> Self:
        return cls(*gt.meet(preds, retrack))

    def paths(self) -> list[Path]:
        """Every file of the input, scored or not, and those that hold options."""
        of_trackers = (path for tracker in self.trackers.values() for path in tracker.paths)
        return [*self.gt.paths(), *of_trackers, *self.gt.choices.files]

    def score(self, study: Study | None = None, variants: Variants | None = None) -> Run:
        """Each tracker under the plan; or else the `variants`, of which each tracker's first is checked."""
        variants = self._with_own_timing(variants or {name: (name, self.plan) for name in self.trackers})
        videos = [
            name for name in self.gt.sources if any(name in each.sources for each in self.trackers.values())
        ]
        profiles = self.gt.profiles(videos)
        if any(family.survey() for family in self.plan.families):
            variants = self._surveyed(variants)
        counts = self._counts(variants, "Scoring", study, checked=True)
        refuse_unused_columns(counts, self.gt.choices)
        refuse_unknown_classes(counts, self.plan, self.gt.classes_of_whole)
        places = {
            (run, video): each
            for run, of_run in counts.items()
            for each in of_run.values()
            for video in each.measures
        }
        measure = one_measure(
            {f"{run} on {video}": each.measures[video] for (run, video), each in places.items()},
            {f"{run} on {video}" for (run, video), each in places.items() if video in each.one_sided},
            self.plan.threshold,
        )
        rows: list[Row] = []
        for run, (_, plan) in variants.items():
            if self.gt.classes_of_whole is None:
                refuse_without_truth(counts[run], plan, self.gt.chosen.where)
            rows += tally(run, counts[run], plan)
        self._refuse_unknown_numbering(variants, counts)
        alignments = {run: alignments_of(of_run) for run, of_run in counts.items()}
        plan = with_coverage(self.plan, profiles.values(), (row.set_aside for row in rows))
        result = Result(
            tuple(rows),
            signature(as_if_given(plan, alignments, len(places)), measure),
            describe(self.plan, measure)
            | {"aligned": aligned_records(alignments)}
            | split_notes(self.trackers),
            self.vetted(list(dict.fromkeys(self._warnings(variants, counts)))),
            self._digests({name: profile.digest.whole for name, profile in profiles.items()}),
            _digest_parts={name: profile.digest.read_by(self.plan) for name, profile in profiles.items()},
        )
        return Run(result, self.plan, counts)

    def vetted(self, warnings: Sequence[InputWarning]) -> list[InputWarning]:
        """Without those that the user allows. Under --strict, any other is an error."""
        warnings = [warning for warning in warnings if warning.code not in self.plan[ALLOW]]
        if self.plan[STRICT] and warnings:
            raise InputError("\n".join(["--strict makes these warnings fatal:", *map(str, warnings)]))
        return warnings

    def _surveyed(self, variants: Variants) -> Variants:
        first_pass = {
            run: (tracker, replace(plan, surveys=None)) for run, (tracker, plan) in variants.items()
        }
        counts = self._counts(first_pass, "Surveying")
        return {
            run: (tracker, replace(plan, surveys=pooled_surveys(counts[run])))
            for run, (tracker, plan) in variants.items()
        }

    def _counts(
        self, variants: Variants, doing: str, study: Study | None = None, checked: bool = False
    ) -> dict[str, dict[str, SequenceCounts]]:
        runs: dict[str, dict[str, Plan]] = {}
        for run, (tracker, plan) in variants.items():
            runs.setdefault(tracker, {})[run] = plan
        jobs = {}
        for tracker, plans in runs.items():
            pred = self.trackers[tracker].sources
            jobs[tracker] = jobs_for(self.gt.sources, pred, pred, tuple(plans.values()), study, checked)
        # Sequence by sequence, so that a worker is sent the jobs of one ground truth together.
        sequences = dict.fromkeys([*self.gt.sources, JOINED])
        order = [(tracker, name) for name in sequences for tracker in jobs if name in jobs[tracker]]
        done = self.gt.workers.map(Job.run, [jobs[tracker][name] for tracker, name in order], doing)
        counts: dict[str, dict[str, SequenceCounts]] = {run: {} for run in variants}
        for (tracker, name), of_plans in zip(order, done, strict=True):
            for run, each in zip(runs[tracker], of_plans, strict=True):
                counts[run][name] = each
        return counts

    def _with_own_timing(self, variants: Variants) -> Variants:
        sequences = self.gt.everything.sources
        return {
            run: (tracker, for_tracker(plan, tracker, self.trackers, sequences))
            for run, (tracker, plan) in variants.items()
        }

    def _addressee(self, tracker: str, common_fixes: Collection[Fix] = ()) -> Addressee:
        return Addressee(tracker, self.trackers, self.gt.everything.sources, self.plan, common_fixes)

    def _refuse_unknown_numbering(self, variants: Variants, counts: Counts) -> None:
        questions: dict[str, str | None] = {}
        for run, (name, plan) in variants.items():
            if name not in questions and (alignments := alignments_of(counts[run])):
                tracker = self.trackers[name]
                rescorer = Rescorer(self.gt, tracker, counts[run], plan)
                addressee = self._addressee(name)
                questions[name] = unknown_numbering(alignments, len(tracker.sources), rescorer, addressee)
        if any(questions.values()):
            raise InputError("\n".join(filter(None, questions.values())))

    def _warnings(self, variants: Variants, counts: Counts) -> Iterator[InputWarning]:
        findings = {
            run: {video: found for each in of_run.values() for video, found in each.findings.items()}
            for run, of_run in counts.items()
        }
        # A sweep checks only the first run of each tracker.
        fixes: dict[str, set[Fix]] = {name: set() for name, _ in variants.values()}
        for run, (name, _) in variants.items():
            fixes[name].update(each.fix for found in findings[run].values() for each in found)
        common_fixes = set.intersection(*fixes.values())
        for run, (name, plan) in variants.items():
            yield from self.trackers[name].warnings
            rescorer = Rescorer(self.gt, self.trackers[name], counts[run], plan)
            of_classes, others = review_classes(run, counts[run], plan, rescorer, len(self.trackers) == 1)
            yield from of_classes
            if any(others.values()):
                yield from review(run, others, rescorer, self._addressee(name, common_fixes))

    def _digests(self, digests: dict[str, str]) -> dict[str, str]:
        if not self.plan.identities.joins_videos:
            return digests
        # Under --missing skip, trackers may have been scored on different videos.
        scored = {
            "".join(digest for name, digest in digests.items() if name in tracker.sources)
            for tracker in self.trackers.values()
        }
        return digests | {JOINED: f"{zlib.crc32('|'.join(sorted(scored)).encode()):08x}"}
