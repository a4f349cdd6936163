"""py-motmetrics' metrics. A function's first parameter is the events, and the others name the metrics that it needs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from trackscore.compat.motmetrics import events
from trackscore.compat.motmetrics.events import EventViews
from trackscore.compat.motmetrics.identities import IdAssignment
from trackscore.compat.motmetrics.math_util import quiet_divide
from trackscore.matching.partners import resumptions
from trackscore.metrics.clear import MOSTLY_LOST, MOSTLY_TRACKED

Formula: TypeAlias = Callable[..., Any]
Partials: TypeAlias = Sequence[Mapping[str, Any]]  # each sequence's metrics

_WHOLE, _PERCENT = "{:d}".format, "{:.1%}".format


class Metric(NamedTuple):
    formula: Formula
    formatter: Callable[[Any], str] | None
    overall: Formula | None  # as `formula`, with each sequence's metrics in place of the events


METRICS: dict[str, Metric] = {}


def _metric(formatter: Any = None, overall: Formula | None = None) -> Callable[[Formula], Formula]:
    def declare(formula: Formula) -> Formula:
        METRICS[formula.__name__] = Metric(formula, formatter, overall)
        return formula

    return declare


def _count(formula: Formula, formatter: Any = _WHOLE) -> Formula:
    return _metric(formatter, lambda partials: sum(each[formula.__name__] for each in partials))(formula)


def _unformatted_count(formula: Formula) -> Formula:
    return _count(formula, None)


def _ratio(formula: Formula) -> Formula:
    """It reads only counts, so it serves for their sums too."""
    return _metric(_PERCENT, formula)(formula)


def _count_of_type(name: str, kind: int, meaning: str) -> None:
    def formula(df: EventViews) -> Any:
        return df.columns.count(kind)

    formula.__name__, formula.__doc__ = name, meaning
    _count(formula)


@_count
def num_frames(df: EventViews) -> int:
    """Frames."""
    return len(df.columns.frame_ids.unique())


@_metric(_WHOLE)
def obj_frequencies(df: EventViews) -> pd.Series:
    """How often each object occurs."""
    return pd.Series(df.columns.gt_id[df.columns.is_outcome], name="OId").value_counts()


@_metric(_WHOLE)
def pred_frequencies(df: EventViews) -> pd.Series:
    """How often each hypothesis occurs."""
    return pd.Series(df.columns.pred_id[df.columns.is_outcome], name="HId").value_counts()


_count_of_type("num_matches", events.MATCH, "Matches that are not switches.")
_count_of_type("num_switches", events.SWITCH, "Matches to another hypothesis than the object's last.")
_count_of_type(
    "num_transfer", events.TRANSFER, "Assignments of a hypothesis to another object than its last."
)
_count_of_type("num_ascend", events.ASCEND, "Switches to a hypothesis that had never matched.")
_count_of_type("num_migrate", events.MIGRATE, "Transfers to an object that had never matched.")
_count_of_type("num_false_positives", events.FP, "Hypotheses without a match.")
_count_of_type("num_misses", events.MISS, "Objects without a match.")


@_count
def num_detections(df: EventViews, num_matches: int, num_switches: int) -> int:
    """Matches, with the switches."""
    return num_matches + num_switches


@_count
def num_objects(df: EventViews, obj_frequencies: pd.Series) -> int:
    """Objects, counted in every frame."""
    return obj_frequencies.sum()


@_count
def num_predictions(df: EventViews, pred_frequencies: pd.Series) -> int:
    """Hypotheses, counted in every frame."""
    return pred_frequencies.sum()


@_count
def num_unique_objects(df: EventViews, obj_frequencies: pd.Series) -> int:
    """Objects, each counted once."""
    return len(obj_frequencies)


@_metric()
def track_ratios(df: EventViews, obj_frequencies: pd.Series) -> pd.Series:
    """The share of its frames in which each object is matched."""
    matches = pd.Series(df.columns.gt_id[df.columns.is_match], name="OId").value_counts()
    return (matches / obj_frequencies).fillna(0.0)


@_count
def mostly_tracked(df: EventViews, track_ratios: pd.Series) -> int:
    """Objects matched in at least 80% of their frames."""
    return (track_ratios >= MOSTLY_TRACKED).sum()


@_count
def partially_tracked(df: EventViews, track_ratios: pd.Series) -> int:
    """Objects matched in at least 20% and under 80% of their frames."""
    return track_ratios.between(MOSTLY_LOST, MOSTLY_TRACKED, inclusive="left").sum()


@_count
def mostly_lost(df: EventViews, track_ratios: pd.Series) -> int:
    """Objects matched in under 20% of their frames."""
    return (track_ratios < MOSTLY_LOST).sum()


@_unformatted_count
def num_fragmentations(df: EventViews, obj_frequencies: pd.Series) -> int:
    """Times an object is matched again after a miss."""
    columns = df.columns
    of_objects = columns.is_match | (columns.kind == events.MISS)
    return resumptions(columns.gt_id[of_objects], columns.is_match[of_objects]).sum()


def _overall_motp(partials: Partials, num_detections: int) -> float:
    # One sequence without a match makes this NaN. MMTracking tests for that.
    return quiet_divide(sum(each["motp"] * each["num_detections"] for each in partials), num_detections)


@_metric("{:.3f}".format, _overall_motp)
def motp(df: EventViews, num_detections: int) -> float:
    """The mean distance of the matches."""
    return quiet_divide(np.nansum(df.columns.distance[df.columns.is_outcome]), num_detections)


@_ratio
def mota(
    df: EventViews, num_misses: int, num_switches: int, num_false_positives: int, num_objects: int
) -> float:
    """1 - (misses + switches + false positives) / objects."""
    return 1 - quiet_divide(num_misses + num_switches + num_false_positives, num_objects)


@_ratio
def precision(df: EventViews, num_detections: int, num_false_positives: int) -> float:
    """The share of hypotheses that are matched."""
    return quiet_divide(num_detections, num_detections + num_false_positives)


@_ratio
def recall(df: EventViews, num_detections: int, num_objects: int) -> float:
    """The share of objects that are matched."""
    return quiet_divide(num_detections, num_objects)


@_metric()
def id_global_assignment(df: EventViews, ana: Any = None) -> IdAssignment:
    """The pairing of objects with hypotheses that leaves the fewest errors in the whole sequence."""
    return IdAssignment(df.columns)


@_unformatted_count
def idfp(df: EventViews, id_global_assignment: IdAssignment) -> float:
    """Hypotheses that are false or have the wrong identity."""
    return id_global_assignment.errors[0]


@_unformatted_count
def idfn(df: EventViews, id_global_assignment: IdAssignment) -> float:
    """Objects that are missed or given another identity."""
    return id_global_assignment.errors[1]


@_unformatted_count
def idtp(df: EventViews, id_global_assignment: IdAssignment, num_objects: int, idfn: float) -> float:
    """Objects that have the right identity."""
    return num_objects - idfn


@_ratio
def idp(df: EventViews, idtp: float, idfp: float) -> float:
    """The share of hypotheses with the right identity."""
    return quiet_divide(idtp, idtp + idfp)


@_ratio
def idr(df: EventViews, idtp: float, idfn: float) -> float:
    """The share of objects with the right identity."""
    return quiet_divide(idtp, idtp + idfn)


@_ratio
def idf1(df: EventViews, idtp: float, num_objects: int, num_predictions: int) -> float:
    """The harmonic mean of idp and idr."""
    return quiet_divide(2 * idtp, num_objects + num_predictions)
