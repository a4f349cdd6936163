"""Scoring one tracker again under a fix that a check proposes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from trackscore.checks.finding import Fix
from trackscore.errors import InputError, RunError
from trackscore.evaluation.entrant import Entrant
from trackscore.evaluation.jobs import Job, Outcome
from trackscore.evaluation.kept import Kept
from trackscore.evaluation.workers import Workers
from trackscore.metrics.family import total
from trackscore.metrics.hota import Hota
from trackscore.protocols.protocol import Protocol


class Rescorer:
    """It remembers every outcome, starting with those of the run itself."""

    def __init__(
        self,
        entrant: Entrant,
        outcomes: Mapping[str, Outcome],
        truths: Mapping[str, Kept],
        protocol: Protocol,
        workers: Workers,
    ) -> None:
        self._entrant, self._truths, self._workers = replace(entrant, checked=False), truths, workers
        self._protocol = replace(protocol, metrics=(Hota.name,))
        self._known: dict[tuple[Fix, tuple[str, ...]], Outcome] = {
            ((), tuple(outcome.videos)): outcome
            for outcome in outcomes.values()
            if Hota.name in protocol.metrics
        }

    def __call__(self, fix: Fix, names: tuple[str, ...]) -> float | None:
        planned = self._entrant.jobs(self._truths, names, replace(self._protocol, **dict(fix)))
        jobs = {(fix, tuple(job.videos)): job for job in planned.values()}
        new = {key: job for key, job in jobs.items() if key not in self._known}
        try:
            self._known.update(
                zip(new, self._workers.map(Job.run, list(new.values()), "Checking"), strict=True)
            )
        except RunError:
            raise
        except InputError:
            return None
        counts = [part.counts[Hota.name] for key in jobs for part in self._known[key].classes.values()]
        return float(np.mean(Hota().derive(total(counts))["HOTA"])) if counts else None
