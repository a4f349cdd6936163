"""`explain` and `Explanation`, as users see them."""

import json
from typing import Any

import polars as pl

from trackscore.analysis.explanation.data import ExplanationData, explain_tracker
from trackscore.analysis.shared.request import AnalysisRequest
from trackscore.display import Displayed
from trackscore.errors import raise_warnings
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.forks import BuiltOnPolars


def explain(
    gt: Any, pred: Any, *, alpha: float = 0.5, window: int | None = None, **options: Any
) -> "Explanation":
    """Explain one tracker's score. It takes the inputs and options of `evaluate`.

    `alpha` is the threshold of the association table, and `window` the number of frames in each of `.windows`.

    >>> from trackscore import Tracks
    >>> gt = Tracks(frame=[1, 2], id=["ann", "ann"], xywh=[[0, 0, 10, 10]] * 2)
    >>> pred = Tracks(frame=[1, 2], id=[7, 8], xywh=[[0, 0, 10, 10]] * 2)
    >>> explain(gt, pred).events.select("frame", "kind", "gt", "pred", "previous").rows()
    [(2, 'switch', 'ann', '8', '7')]
    """
    request = AnalysisRequest.of(alpha, window, repairs=True)
    explanation = Explanation(explain_tracker(Evaluation.of(ground_truth(gt, **options), [pred]), request))
    raise_warnings(explanation.warnings)
    return explanation


class Explanation(BuiltOnPolars, Displayed):
    """Polars tables that add up to the scores in `.result`. `gt` is an object's id and `pred` a track's, as text."""

    def __init__(self, data: ExplanationData) -> None:
        self._data = data
        self.result, self.signature, self.warnings = data.result, data.result.signature, data.result.warnings
        self.alpha, self.threshold = data.alpha, data.threshold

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
