"""`check` and `Check`, as users see them."""

import json
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import polars as pl

from trackscore.analysis.suspects.data import CheckData
from trackscore.analysis.suspects.finding import Findings
from trackscore.analysis.suspects.reading import TrackInput
from trackscore.checks.submission.checking import check_submission, problem_table
from trackscore.display import Displayed
from trackscore.errors import InputError, raise_warnings
from trackscore.evaluation.workers import Workers
from trackscore.forks import BuiltOnPolars
from trackscore.wording import quoted


def check(
    tracks: Any, *, animals: int | None = None, benchmark: str | None = None, **options: Any
) -> "Check":
    """List the likely errors in tracks that have no ground truth. It takes the inputs and options of `convert`.

    `animals` is how many are there in every frame, if that is known. With `benchmark`, it instead lists in
    `.problems` all that the benchmark's test server would refuse.

    >>> from trackscore import Tracks
    >>> walk = Tracks(frame=[1, 2, 3, 4], id=[7, 7, 8, 8], xywh=[[x, 0, 10, 10] for x in range(4)])
    >>> check(walk).suspects.select("frame", "track", "kind", "reason").rows()
    [(3, '8', 'join', 'Track 8 starts near where track 7 ended in frame 2.')]
    """
    if benchmark is None:
        if animals is not None and (
            isinstance(animals, bool) or not isinstance(animals, Integral) or animals < 1
        ):
            raise InputError(f"animals must be a whole number of at least 1, not {quoted(animals)}.")
        checked = Check(checked_tracks(TrackInput.of(tracks, options), animals and int(animals)))
    else:
        checked = Check(checked_submission(tracks, benchmark, options | {"animals": animals}))
    raise_warnings(checked.warnings)
    return checked


def checked_tracks(tracks: TrackInput, animals: int | None) -> CheckData:
    filled = {name: rows for name, rows in tracks.sequences.items() if len(rows)}
    found = Workers().map(lambda rows: Findings.of(rows, animals), list(filled.values()), "Checking")
    empty = [name for name in tracks.sequences if name not in filled]
    return CheckData(dict(zip(filled, found, strict=True)), empty, tracks.set_aside, tracks.warnings, animals)


def checked_submission(source: Any, benchmark: str, options: Mapping[str, Any]) -> CheckData:
    verdict = check_submission(source, benchmark, options)
    return CheckData({}, [], {}, verdict.warnings, verdict=verdict)


class Check(BuiltOnPolars, Displayed):
    """Polars tables of places to look at. They are no measure of the tracks' quality. Ids are text."""

    def __init__(self, data: CheckData) -> None:
        self._data = data
        self.warnings, self.set_aside = data.warnings, dict(data.set_aside)

    @property
    def suspects(self) -> pl.DataFrame:
        """The likeliest first: `sequence`, `frame`, `track`, any `other` track, `kind`, `score` and `reason`."""
        return self._data.all_suspects

    @property
    def joins(self) -> pl.DataFrame:
        """Each `track` that seems to be the animal of the track that it `joins`. `identity` is that animal's first."""
        return self._data.joins

    @property
    def tracks(self) -> pl.DataFrame:
        """For each track: its `first` and `last` frame, its `length` in rows, its `gaps` and the frames `missing`."""
        return self._data.tracks

    @property
    def counts(self) -> pl.DataFrame:
        """Runs of frames, from `first` to `last`, with the same `count` of tracks."""
        return self._data.counts

    @property
    def summary(self) -> pl.DataFrame:
        """A row for each sequence. `count_over_time` has the least and the greatest count in each fifth of it."""
        return self._data.summary

    @property
    def problems(self) -> pl.DataFrame:
        """Under `benchmark`, a row for each thing that the server would refuse."""
        return problem_table(self._data.verdict.problems if self._data.verdict else [])

    def to_json(self) -> str:
        return json.dumps(self._data.document(), allow_nan=False)

    def _displayed(self) -> CheckData:
        return self._data
