"""`compare` and `Comparison`, as users see them."""

import json
from typing import Any

import polars as pl

from trackscore.analysis.comparison.data import ComparisonData, compared
from trackscore.display import Displayed
from trackscore.errors import ChoiceError, raise_warnings
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.forks import BuiltOnPolars


def compare(
    gt: Any,
    pred: Any,
    *more: Any,
    window: int | None = None,
    groups: Any = None,
    fields: Any = None,
    by: Any = None,
    **options: Any,
) -> "Comparison":
    """Compare each tracker with the first. It takes the inputs and options of `evaluate`.

    `groups` says which sequences are clips of one video: a dict from sequence to group, or a file or data frame
    with the columns `sequence` and `group`. `fields` are tested in place of HOTA, MOTA and IDF1. `by` names the
    conditions for `.slices`.

    >>> from trackscore import Tracks
    >>> gt, old = (Tracks(frame=[1, 2], id=ids, xywh=[[0, 0, 10, 10]] * 2) for ids in ([1, 1], [7, 8]))
    >>> compare(gt, {"old": old, "new": gt}).changes.select("field", "delta").rows()[1:]
    [('MOTA', 0.5), ('IDF1', 0.5)]
    """
    evaluation = Evaluation.of(ground_truth(gt, **options), [pred, *more])
    comparison = Comparison(compared(evaluation, window, groups, fields, by))
    raise_warnings(comparison.warnings)
    return comparison


class Comparison(BuiltOnPolars, Displayed):
    """Polars tables of each tracker against `.baseline`. A change is the tracker's score minus the baseline's.

    In `.sequences`, `.objects` and `.windows`, the columns HOTA, MOTA and IDF1 add up to those changes.
    """

    def __init__(self, data: ComparisonData) -> None:
        self._data = data
        self.result, self.signature, self.warnings = data.result, data.result.signature, data.result.warnings
        self.baseline = data.baseline

    @property
    def changes(self) -> pl.DataFrame:
        """A row for each tracker and score: `delta`, its 95% interval, and `p`, corrected for several trackers."""
        return self._data.changes

    @property
    def causes(self) -> pl.DataFrame:
        """What ids, missed, false and loose cost each score `before` and `after`. A `delta` below 0 is a gain."""
        return self._data.causes

    @property
    def slices(self) -> pl.DataFrame:
        """For each bin of the conditions in `by`: its errors before and after, and its parts of the changes."""
        if not self._data.slices.width:
            raise ChoiceError('Name the conditions when comparing, as in compare(..., by="visibility").')
        return self._data.slices

    @property
    def sequences(self) -> pl.DataFrame:
        return self._data.sequences

    @property
    def objects(self) -> pl.DataFrame:
        """Where `gt` is null, the unit is the sequence's false positives."""
        return self._data.objects

    @property
    def windows(self) -> pl.DataFrame:
        return self._data.windows

    @property
    def switches(self) -> pl.DataFrame:
        """Each switch, with its `change`: fixed, untracked, introduced, newly-tracked or kept."""
        return self._data.switches

    @property
    def same_boxes(self) -> dict[str, bool]:
        """Whether each tracker's scored boxes are the baseline's, whatever their ids and order."""
        return self._data.same_boxes

    @property
    def verdicts(self) -> dict[str, str]:
        """For each tracker, the comparison in words."""
        return self._data.verdicts

    def object(self, gt: Any, *, sequence: str | None = None, label: Any = None) -> pl.DataFrame:
        """One object's matches under each track of each run, and the track that Identity chose."""
        return self._data.object(gt, sequence=sequence, label=label)

    def to_json(self) -> str:
        return json.dumps(self._data.document(), allow_nan=False)

    def _displayed(self) -> ComparisonData:
        return self._data
