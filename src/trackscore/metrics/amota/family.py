"""The fields of the nuScenes devkit: AMOTA and AMOTP over 40 recalls, and the others at the best of those."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from trackscore.arrays import Floats, Mask
from trackscore.immutable import immutable_value
from trackscore.matching.prepared import Prepared
from trackscore.metrics.amota.candidates import SOLVERS, Candidates
from trackscore.metrics.amota.counting import (
    RECALLS,
    AmotaCounts,
    AtThresholds,
    MatchedScores,
    ScoreSurvey,
    counted_at,
)
from trackscore.metrics.family import Family, Field, Value, counts_in, total
from trackscore.metrics.parameters import one_of

SECONDS_A_FRAME = 0.5
WORST_FAF, WORST_SECONDS = 500, 20  # the devkit's values for a class that reaches no recall
TARGETS = "Target_by_recall"  # the recalls themselves; as in the devkit, undefined where nothing matches
_BEST = "at the best threshold"

_AT_BEST = (
    Field("MOTAR", "ratio", "higher", f"1 - false positives / true positives, at least 0, {_BEST}"),
    Field("MOTA_best", "ratio", "higher", "MOTA, at least 0, at the score threshold where it is highest"),
    Field("MOTP_best", "number", "lower", f"Mean distance of the matches {_BEST}"),
    Field("Recall_best", "ratio", "higher", f"Share of true {{shapes}} that are matched {_BEST}"),
    Field("MT_best", "count", "higher", f"Objects matched in at least 80% of their frames {_BEST}"),
    Field("ML_best", "count", "lower", f"Objects matched in under 20% of their frames {_BEST}"),
    Field("FAF", "number", "lower", f"False positives in 100 frames that hold the class, {_BEST}"),
    Field("TP_best", "count", "higher", f"Matches that are no switch, {_BEST}"),
    Field("FP_best", "count", "lower", f"False positives {_BEST}"),
    Field("FN_best", "count", "lower", f"Misses {_BEST}"),
    Field("IDS_best", "count", "lower", f"Switches {_BEST}"),
    Field("Frag_best", "count", "lower", f"Times an object is matched again after a miss, {_BEST}"),
    Field("TID", "number", "lower", f"Mean seconds to an object's first match, at 0.5 a frame, {_BEST}"),
    Field("LGD", "number", "lower", f"Mean seconds of an object's longest unmatched run, {_BEST}"),
    Field("Threshold_best", "number", None, "The best threshold: the least score that is kept for MOTA_best"),
)


def curve_of(field: str) -> str:
    """The name of the curve that a field is taken from.

    >>> curve_of("MOTA_best"), curve_of("FAF")
    ('MOTA_by_recall', 'FAF_by_recall')
    """
    return field.removesuffix("_best") + "_by_recall"


@immutable_value
class Amota(Family[AmotaCounts]):
    threshold: float = 0.5
    motmetrics: str = "1.4.0"  # the release whose assignment is followed

    name = "amota"
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {"motmetrics": one_of(*SOLVERS)}
    example = "amota:motmetrics=1.1.3"
    averages_classes = True
    headline = ("AMOTA", "AMOTP", "MOTA_best", "Recall_best", "IDS_best", "FP_best", "FN_best")
    fields = (
        Field(
            "AMOTA", "ratio", "higher", "Mean MOTAR over 40 recalls from 0.1 to 1; one out of reach counts 0"
        ),
        Field("AMOTP", "number", "lower", "Mean distance of the matches, averaged over the same recalls"),
        Field("AMOTA_missed", "ratio", "lower", "AMOTA lost to recalls that misses put out of reach"),
        Field(
            "AMOTA_switches", "ratio", "lower", "AMOTA lost to further recalls that switches put out of reach"
        ),
        Field("AMOTA_false", "ratio", "lower", "AMOTA lost to false positives at the recalls within reach"),
        *_AT_BEST,
    )
    pooled_curves = (TARGETS, *(curve_of(field.name) for field in _AT_BEST))

    def survey(self) -> ScoreSurvey:
        return ScoreSurvey(self.threshold, self.motmetrics)

    def after_survey(self, pooled: MatchedScores) -> AtThresholds:
        return AtThresholds(self.threshold, self.motmetrics, pooled.thresholds())

    def count(self, sequence: Prepared) -> AmotaCounts:
        """At the thresholds of this sequence alone."""
        return self.after_survey(self.survey().count(sequence)).count(sequence)

    def derive(self, counts: AmotaCounts) -> dict[str, Value]:
        """Which recalls are within reach follows from these counts; the thresholds are those of the whole run."""
        if not counts.gt:
            nothing = np.full(len(RECALLS), np.nan)
            return {field.name: np.nan for field in self.fields} | dict.fromkeys(self.pooled_curves, nothing)
        reached = counts.tp_of_all / counts.gt >= RECALLS
        seen = (counts.tp_of_all + counts.switches_of_all) / counts.gt >= RECALLS
        curves = _curves(counts, reached) if reached.any() else _worst_curves(counts)
        # Of equal MOTAs the first, at the highest recall, is the best.
        best = int(np.nanargmax(curves["MOTA_best"]))
        motar = np.nan_to_num(curves["MOTAR"])
        return {
            "AMOTA": motar,
            "AMOTP": np.nan_to_num(curves["MOTP_best"], nan=counts.reach / counts.gt),
            "AMOTA_missed": float(np.mean(~seen)),
            "AMOTA_switches": float(np.mean(seen & ~reached)),
            "AMOTA_false": float(np.mean(reached - motar)),
            **{field.name: _number(field, curves[field.name][best]) for field in _AT_BEST},
            TARGETS: RECALLS if counts.tp_of_all else np.full(len(RECALLS), np.nan),
            **{curve_of(name): curve for name, curve in curves.items()},
        }

    def average(self, classes: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
        """Each field over the classes in which it is defined. A mean of thresholds would mean nothing."""
        means: dict[str, Value] = {}
        for field in self.fields:
            defined = [each[field.name] for each in classes if not np.isnan(each[field.name]).any()]
            if defined and field.name != "Threshold_best":
                means[field.name] = sum(defined) if field.unit == "count" else np.mean(defined, axis=0)
            else:
                means[field.name] = np.nan
        return means

    def stored(self, counts: AmotaCounts) -> dict[str, Any]:
        return {name: np.asarray(value).tolist() for name, value in vars(counts).items()}

    def restore(self, fields: Mapping[str, Any]) -> AmotaCounts:
        arrays = {
            name: np.reshape(each, RECALLS.shape) for name, each in fields.items() if isinstance(each, list)
        }
        return counts_in(AmotaCounts, {**fields, **arrays})

    def kept_by_shard(self, sequence: Prepared) -> dict[str, Any]:
        return Candidates.of(sequence, self.threshold).document()

    def recounted(self, kept: Sequence[Mapping[str, Any]]) -> list[AmotaCounts]:
        sequences = [Candidates.from_document(each) for each in kept]
        thresholds = total(MatchedScores.of(each, self.motmetrics) for each in sequences).thresholds()
        return [counted_at(thresholds, each, self.motmetrics) for each in sequences]


def _curves(counts: AmotaCounts, reached: Mask) -> dict[str, Floats]:
    matches = counts.tp + counts.switches
    misses = counts.gt - matches
    with np.errstate(divide="ignore", invalid="ignore"):
        curves = {
            "MOTAR": np.fmax(0, 1 - counts.fp / counts.tp),
            "MOTA_best": np.maximum(0, 1 - (misses + counts.switches + counts.fp) / counts.gt),
            "MOTP_best": counts.distance / matches,
            "Recall_best": matches / counts.gt,
            "MT_best": counts.mostly_tracked,
            "ML_best": counts.mostly_lost,
            "FAF": counts.fp / counts.frames * 100,
            "TP_best": counts.tp,
            "FP_best": counts.fp,
            "FN_best": misses,
            "IDS_best": counts.switches,
            "Frag_best": counts.fragments,
            "TID": SECONDS_A_FRAME * counts.delay / counts.found_objects,
            "LGD": SECONDS_A_FRAME * counts.longest_gaps / counts.found_objects,
            "Threshold_best": counts.thresholds(),
        }
    return {name: np.where(reached, curve, np.nan) for name, curve in curves.items()}


def _worst_curves(counts: AmotaCounts) -> dict[str, Floats]:
    """What the devkit reports where not even the lowest recall is reached."""
    worst: dict[str, float] = dict.fromkeys(("FP_best", "IDS_best", "Frag_best", "Threshold_best"), np.nan)
    worst |= {"MOTP_best": counts.reach / counts.gt, "ML_best": counts.objects, "FN_best": counts.gt}
    worst |= {"FAF": WORST_FAF, "TID": WORST_SECONDS, "LGD": WORST_SECONDS}
    return {field.name: np.full(len(RECALLS), float(worst.get(field.name, 0))) for field in _AT_BEST}


def _number(field: Field, value: float) -> int | float:
    return int(value) if field.unit == "count" and value == value else float(value)
