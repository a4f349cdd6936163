"""Scoring one tracker again under a fix that a check proposes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from trackscore.checks.finding import Fix
from trackscore.errors import InputError, RunError
from trackscore.evaluation.ground_truth import GroundTruth
from trackscore.evaluation.jobs import Job, jobs_for
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.evaluation.trackers import TrackerInput
from trackscore.metrics.family import total
from trackscore.metrics.hota import Hota
from trackscore.protocols.plan import Plan


class Rescorer:
    """It remembers all the counts that it gets, starting with those of the run itself."""

    def __init__(
        self, gt: GroundTruth, tracker: TrackerInput, counts: Mapping[str, SequenceCounts], plan: Plan
    ) -> None:
        self._gt, self._tracker, self._plan = gt, tracker, plan
        self._known: dict[tuple[Fix, tuple[str, ...]], SequenceCounts] = {}
        if any(isinstance(family, Hota) for family in plan.families):
            self._known = {((), tuple(each.measures)): each for each in counts.values()}

    def __call__(self, fix: Fix, videos: tuple[str, ...]) -> float | None:
        jobs = {(fix, tuple(job.gt)): job for job in self._jobs(fix, videos)}
        new = {key: job for key, job in jobs.items() if key not in self._known}
        try:
            done = self._gt.workers.map(Job.run, list(new.values()), "Checking")
        except RunError:
            raise
        except InputError:
            return None
        self._known.update((key, counts) for key, [counts] in zip(new, done, strict=True))
        counts = [part.counts[Hota.name] for key in jobs for part in self._known[key].classes.values()]
        return float(np.mean(Hota().derive(total(counts))["HOTA"])) if counts else None

    def codes(self, fix: Fix, video: str) -> set[str]:
        try:
            [[counts]] = self._gt.workers.map(Job.run, self._jobs(fix, (video,), checked=True), "Checking")
        except RunError:
            raise
        except InputError:
            return set()
        return {finding.code for finding in counts.findings[video]}

    def _jobs(self, fix: Fix, videos: tuple[str, ...], checked: bool = False) -> list[Job]:
        plans = (replace(self._plan, surveys={}).with_values(metrics=(Hota.name,)).with_values(**dict(fix)),)
        return list(
            jobs_for(self._gt.sources, self._tracker.sources, videos, plans, checked=checked).values()
        )
