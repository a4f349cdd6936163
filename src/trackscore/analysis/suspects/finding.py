"""One sequence's suspects: those of every cue, thinned to one for each incident."""

from collections import Counter
from dataclasses import replace
from typing import Self

import numpy as np

from trackscore.analysis.suspects._thinning import incident_leaders
from trackscore.analysis.suspects.cues.counts import wrong_counts
from trackscore.analysis.suspects.cues.declaration import Suspects
from trackscore.analysis.suspects.cues.meetings import duplicates, swaps
from trackscore.analysis.suspects.cues.starts import starts
from trackscore.analysis.suspects.cues.steps import steps
from trackscore.analysis.suspects.evidence.gathered import Evidence
from trackscore.analysis.suspects.evidence.paths import Paths
from trackscore.analysis.suspects.joins import Joins
from trackscore.immutable import immutable
from trackscore.tracks.rows import Rows

_ONE_INCIDENT = 10  # timesteps either way
_LEAST_SCORE = 0.05
# These say what to do about the whole track, so they speak for whatever else is odd at its start.
_LEADING = ("duplicate", "join")


@immutable
class Findings:
    evidence: Evidence
    joins: Joins
    suspects: list[Suspects]

    @classmethod
    def of(cls, rows: Rows, animals: int | None) -> Self:
        """`rows` are not empty, and all have an id and a place."""
        evidence = Evidence(Paths(rows), animals)
        joins = Joins.of(evidence)
        found = [*duplicates(evidence), *starts(evidence, joins), *swaps(evidence), *steps(evidence)]
        return cls(evidence, joins, [*_thinned(found, evidence.paths), *wrong_counts(evidence)])

    def kinds(self) -> Counter[str]:
        return sum((Counter({each.kind: len(each.rows)}) for each in self.suspects), Counter[str]())


def _thinned(found: list[Suspects], paths: Paths) -> list[Suspects]:
    rows, others = np.concatenate([[each.rows, each.others] for each in found], axis=1)
    # Rounded, so that the last bit does not choose between a jump out and its equal back.
    scores = np.concatenate([each.scores for each in found]).round(9)
    sizes = [len(each.rows) for each in found]
    leads = np.repeat([each.kind in _LEADING for each in found], sizes)
    order = np.argsort(-scores - leads, kind="stable")[: np.count_nonzero(leads | (scores >= _LEAST_SCORE))]
    leaders = order[incident_leaders(rows[order], others[order], paths.track, paths.time, _ONE_INCIDENT)]
    best = np.zeros(len(rows))
    np.maximum.at(best, leaders, scores[order])
    kept = np.split(best, np.cumsum(sizes)[:-1])
    return [replace(each, scores=own).where(own > 0) for each, own in zip(found, kept, strict=True)]
