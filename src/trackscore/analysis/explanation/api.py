"""`explain` and `Explanation`, as users see them."""

import json
from collections.abc import Iterable
from typing import Any

import polars as pl

from trackscore.analysis.explanation.data import ExplanationData, explain_tracker
from trackscore.analysis.shared.request import AnalysisRequest
from trackscore.display import Displayed
from trackscore.errors import raise_warnings
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.forks import BuiltOnPolars


def explain(
    gt: Any, pred: Any, *, alpha: float = 0.5, window: int | None = None, groups: Any = None, **options: Any
) -> "Explanation":
    """Explain one tracker's score. It takes the inputs and options of `evaluate`.

    `alpha` is the threshold of the association table, and `window` the number of frames in each of `.windows`.
    `groups` is a table of sequences, as a file or a data frame, whose columns `.slices` then takes as conditions.

    >>> from trackscore import Tracks
    >>> gt = Tracks(frame=[1, 2], id=["ann", "ann"], xywh=[[0, 0, 10, 10]] * 2)
    >>> pred = Tracks(frame=[1, 2], id=[7, 8], xywh=[[0, 0, 10, 10]] * 2)
    >>> explain(gt, pred).events.select("frame", "kind", "gt", "pred", "previous").rows()
    [(2, 'switch', 'ann', '8', '7')]
    """
    request = AnalysisRequest.of(alpha, window, repairs=True)
    evaluation = Evaluation.of(ground_truth(gt, **options), [pred])
    explanation = Explanation(explain_tracker(evaluation, request, groups=groups))
    raise_warnings(explanation.warnings)
    return explanation


class Explanation(BuiltOnPolars, Displayed):
    """Polars tables that add up to the scores in `.result`. `gt` is an object's id and `pred` a track's, as text."""

    def __init__(self, data: ExplanationData) -> None:
        self._data = data
        self.result, self.signature, self.warnings = data.result, data.result.signature, data.result.warnings
        self.alpha, self.threshold = data.alpha, data.threshold

    @property
    def causes(self) -> pl.DataFrame:
        """For each score, what ids, missed, false and loose cost. The `share`s add up to 1 - score."""
        return self._data.causes

    @property
    def error_types(self) -> pl.DataFrame:
        """The count of each kind of miss, false positive and switch. They add up to CLEAR's."""
        return self._data.error_types

    @property
    def confusion(self) -> pl.DataFrame:
        """Where classes are scored apart: the misses that were reported under another class."""
        return self._data.confusion

    @property
    def swaps(self) -> pl.DataFrame:
        """A row for each time that two objects take each other's tracks. `duration` is null if it lasts."""
        return self._data.swaps

    @property
    def matches(self) -> pl.DataFrame:
        """A row for each of CLEAR's matches, misses and false positives, with shapes, score and attributes."""
        return self._data.matches

    @property
    def nodes(self) -> pl.DataFrame:
        """For poses: each node's error, its share within a distance, and how often it is missing."""
        return self._data.nodes

    def slices(self, condition: str, edges: Iterable[float] | None = None) -> pl.DataFrame:
        """The errors by size, visibility, crowding, speed, gap, or any column of the ground truth.

        `edges` cut numbers into bins. A number on an edge lies in the lower bin, or in the first.
        """
        return self._data.sliced(condition, edges).table()

    @property
    def detection(self) -> pl.DataFrame:
        """Precision and recall of the shapes alone, beside those of their identities."""
        return self._data.detection

    @property
    def pairing(self) -> pl.DataFrame:
        """In how many frames each object and track reach the threshold, and the pairs that Identity chose."""
        return self._data.pairing

    @property
    def associations(self) -> pl.DataFrame:
        """HOTA's TPA, FNA, FPA and association score for each pair that is matched at `.alpha`."""
        return self._data.associations

    @property
    def events(self) -> pl.DataFrame:
        """CLEAR's misses, false positives, switches (with the `previous` track) and fragments."""
        return self._data.events

    @property
    def timeline(self) -> pl.DataFrame:
        """By object: runs of frames, with the track that covers it under CLEAR, or null where it is missed."""
        return self._data.timeline

    @property
    def track_timeline(self) -> pl.DataFrame:
        """By track: runs of frames whose `state` under Identity is right-id, wrong-id or unmatched."""
        return self._data.track_timeline

    @property
    def checklist(self) -> pl.DataFrame:
        """For proofreading: object by object, the frame of each switch and each run of misses."""
        return self._data.checklist

    @property
    def tracks(self) -> pl.DataFrame:
        """A row for each object, worst first. `HOTA_lost` and its kin are its parts of 1 - score."""
        return self._data.tracks

    @property
    def windows(self) -> pl.DataFrame:
        """A row for each range of frames, worst first, with its events and its parts of 1 - score."""
        return self._data.windows

    @property
    def repairs(self) -> pl.DataFrame:
        """The scores after one repair at a time, and the gains. These do not add up, and may be negative."""
        return self._data.repairs

    def pair(self, gt: Any, pred: Any, *, sequence: str | None = None, label: Any = None) -> pl.DataFrame:
        """Frame by frame, how one object and one track earn their TPA, FNA and FPA at `.alpha`."""
        return self._data.pair(gt, pred, sequence=sequence, label=label)

    def to_json(self) -> str:
        return json.dumps(self._data.document(), allow_nan=False)

    def _displayed(self) -> ExplanationData:
        return self._data
