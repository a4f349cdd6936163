"""The suspects, joins and summaries of all sequences, as tables."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.suspects import summary
from trackscore.analysis.suspects.cues.starts import join_reason
from trackscore.analysis.suspects.finding import Findings
from trackscore.analysis.suspects.joins import PART_OF
from trackscore.arrays import Ints
from trackscore.checks.submission.checking import Verdict
from trackscore.errors import InputWarning
from trackscore.immutable import immutable
from trackscore.result import SCHEMA
from trackscore.wording import storable

_TEXT, _WHOLE = pl.String, pl.Int64
_SUSPECTS = {"frame": _WHOLE, "track": _TEXT, "other": _TEXT, "kind": _TEXT, "score": pl.Float64}
_JOINS = {
    "frame": _WHOLE,
    "track": _TEXT,
    "joins": _TEXT,
    "identity": _TEXT,
    "kind": _TEXT,
    "score": pl.Float64,
}
_DIGITS = 4  # of a score


@immutable
class CheckData:
    findings: Mapping[str, Findings]  # of each sequence that has a track
    empty: list[str]  # the other sequences
    set_aside: Mapping[str, int]
    warnings: list[InputWarning]
    animals: int | None = None
    verdict: Verdict | None = None

    def kinds(self) -> Counter[str]:
        return sum((found.kinds() for found in self.findings.values()), Counter[str]())

    def suspects(self, top: int = 0) -> pl.DataFrame:
        """The likeliest first; all of them if `top` is 0."""
        return suspect_table(self.findings, top) if top else self.all_suspects

    @cached_property
    def all_suspects(self) -> pl.DataFrame:
        return suspect_table(self.findings, 0)

    @cached_property
    def joins(self) -> pl.DataFrame:
        return self._of_each(_join_columns, _JOINS | {"reason": _TEXT})

    @cached_property
    def tracks(self) -> pl.DataFrame:
        return self._of_each(summary.track_columns, summary.TRACKS)

    @cached_property
    def counts(self) -> pl.DataFrame:
        return self._of_each(summary.count_columns, summary.COUNTS)

    @cached_property
    def summary(self) -> pl.DataFrame:
        return self._of_each(summary.sequence_columns, summary.SEQUENCES)

    def document(self, top: int = 0) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "suspects": self.suspects(top).to_dicts(),
            "problems": [problem.document() for problem in self.verdict.problems] if self.verdict else [],
            "joins": self.joins.to_dicts(),
            "summary": self.summary.to_dicts(),
            "set_aside": dict(self.set_aside),
            "warnings": list(map(asdict, self.warnings)),
        }

    def _of_each(
        self, columns: Callable[[Findings], dict[str, Any]], schema: Mapping[str, Any]
    ) -> pl.DataFrame:
        tables = [
            pl.DataFrame(columns(found), schema).select(pl.lit(storable(name)).alias("sequence"), pl.all())
            for name, found in self.findings.items()
        ]
        return pl.concat([pl.DataFrame(schema={"sequence": _TEXT, **schema}), *tables])


def suspect_table(findings: Mapping[str, Findings], top: int) -> pl.DataFrame:
    """Of equal scores, those of earlier sequences and frames come first."""
    groups = [(name, found, each) for name, found in findings.items() for each in found.suspects]
    sizes = [len(each.rows) for *_, each in groups]
    nothing: Ints = np.empty(0, dtype=np.int64)
    group = np.repeat(np.arange(len(groups)), sizes)
    index = np.concatenate([nothing, *map(np.arange, sizes)])
    frames = np.concatenate([nothing, *(each.frames_in(found.evidence.paths) for _, found, each in groups)])
    scores = np.concatenate([nothing, *(each.scores for *_, each in groups)])
    sequence = np.repeat(np.arange(len(findings)), [found.kinds().total() for found in findings.values()])
    order = np.lexsort((frames, sequence, -scores))[: top or None]
    rows = []
    for of, at, frame, score in zip(
        *(column[order].tolist() for column in (group, index, frames, scores)), strict=True
    ):
        name, found, each = groups[of]
        track, other = (
            storable(found.evidence.paths.name(row)) if row >= 0 else None
            for row in (each.rows[at], each.others[at])
        )
        rows.append(
            (storable(name), frame, track, other, each.kind, round(score, _DIGITS), storable(each.reason(at)))
        )
    return pl.DataFrame(rows, {"sequence": _TEXT, **_SUSPECTS, "reason": _TEXT}, orient="row")


def _join_columns(found: Findings) -> dict[str, Any]:
    paths, joins = found.evidence.paths, found.joins
    tracks, others = ([storable(paths.name(row)) for row in rows] for rows in (joins.rows, joins.others))
    identity: dict[str, str] = {}
    # A stray part may appear before the track that it belongs to, which must have its identity first.
    for at in sorted(range(len(tracks)), key=lambda at: joins.grounds[at] == PART_OF):
        identity[tracks[at]] = identity.get(others[at], others[at])
    return {
        "frame": paths.frames[paths.step[joins.rows]],
        "track": tracks,
        "joins": others,
        "identity": [identity[track] for track in tracks],
        "kind": joins.grounds,
        "score": joins.scores.round(_DIGITS),
        "reason": [storable(join_reason(found.evidence, joins, at)) for at in range(len(tracks))],
    }
