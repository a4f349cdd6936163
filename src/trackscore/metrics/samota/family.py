"""The fields of AB3DMOT's evaluator: three means over 40 recalls, and the others at the best of those."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from trackscore.arrays import Floats
from trackscore.immutable import immutable_value
from trackscore.matching.prepared import Prepared, View
from trackscore.metrics.amota.family import TARGETS, curve_of
from trackscore.metrics.family import Family, Field, Value, total
from trackscore.metrics.parameters import one_of
from trackscore.metrics.samota.candidates import KittiCandidates
from trackscore.metrics.samota.counting import (
    RECALLS,
    STEPS,
    AtThresholds,
    CurveCounts,
    MatchedScores,
    Pass,
    Rules,
    SamotaCounts,
    ScoreSurvey,
)

_BEST = "at the best threshold"
_AT_BEST = (
    Field(
        "MOTA_best", "ratio", "higher", "MOTA at the threshold for tracks' mean scores where it is highest"
    ),
    Field("MOTP_best", "ratio", "higher", f"Mean similarity of the matches {_BEST}"),
    Field("Recall_best", "ratio", "higher", "TP_best / (TP_best + FN_best)"),
    Field("Precision_best", "ratio", "higher", "TP_best / (TP_best + FP_best)"),
    Field("MTR_best", "ratio", "higher", f"Share of objects matched in over 80% of their frames {_BEST}"),
    Field("MLR_best", "ratio", "lower", f"Share of objects matched in under 20% of their frames {_BEST}"),
    Field("TP_best", "count", "higher", f"Matches, also to ignored ground truth, {_BEST}"),
    Field("FP_best", "count", "lower", f"False positives {_BEST}"),
    Field("FN_best", "count", "lower", f"Misses {_BEST}"),
    Field("IDS_best", "count", "lower", f"Switches that follow no miss, {_BEST}"),
    Field("Frag_best", "count", "lower", f"Fragments, which include switches, {_BEST}"),
    Field(
        "Threshold_best", "number", None, "The best threshold: the least mean score of a track that is kept"
    ),
)


@immutable_value
class Samota(Family[SamotaCounts]):
    threshold: float = 0.5
    # Each is a quirk of AB3DMOT's evaluator, which published numbers include.
    drift: str = "on"
    sticky: str = "on"
    boxless: str = "ignored"

    name = "samota"
    view = View.UNFILTERED
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {
        "drift": one_of("on", "off"),
        "sticky": one_of("on", "off"),
        "boxless": one_of("ignored", "counted"),
    }
    example = "samota:drift=off"
    averages_classes = True
    headline = ("sAMOTA", "AMOTA", "AMOTP", "MOTA_best", "IDS_best", "FP_best", "FN_best")
    fields = (
        Field(
            "sAMOTA",
            "ratio",
            "higher",
            "Mean over 40 recalls of MOTA, scaled to what each allows; one out of reach counts 0",
        ),
        Field("AMOTA", "ratio", "higher", "Mean MOTA over the same recalls, so about 0.5 at best"),
        Field("AMOTP", "ratio", "higher", "Mean similarity of the matches, averaged over the same recalls"),
        Field("sAMOTA_unreached", "ratio", "lower", "sAMOTA lost to recalls that are out of reach"),
        *_AT_BEST,
    )
    pooled_curves = (TARGETS, *(curve_of(field.name) for field in _AT_BEST))

    @property
    def _rules(self) -> Rules:
        return Rules(self.threshold, self.drift == "on", self.sticky == "on", self.boxless == "ignored")

    def survey(self) -> ScoreSurvey:
        return ScoreSurvey(self._rules)

    def after_survey(self, pooled: MatchedScores) -> AtThresholds:
        return AtThresholds.after(pooled, self._rules)

    def count(self, sequence: Prepared) -> SamotaCounts:
        """At the thresholds of this sequence alone."""
        return self.after_survey(self.survey().count(sequence)).count(sequence)

    def derive(self, counts: SamotaCounts) -> dict[str, Value]:
        return self._derived(counts.of_run)

    def differences_alone(self, counts: SamotaCounts) -> dict[str, Value]:
        return self._derived(counts.alone)

    def _derived(self, counts: CurveCounts) -> dict[str, Value]:
        """AB3DMOT passes over a class without predictions, and has no finite score for one without ground truth."""
        if not (counts.gt and counts.with_predictions):
            nothing = np.full(STEPS, np.nan)
            return {field.name: np.nan for field in self.fields} | dict.fromkeys(self.pooled_curves, nothing)
        # Only a comparison adds counts from different surveys, of which some may not reach a recall.
        share, reached = counts.gt_reached / counts.gt, counts.gt_reached > 0
        thresholds = counts.thresholds / np.maximum(counts.reached, 1)
        gt = np.maximum(counts.gt_reached, 1)
        curves = _fields(counts.curve, gt, counts.objects) | {"Threshold_best": thresholds}
        errors = curves["FN_best"] + curves["FP_best"] + curves["IDS_best"]
        scaled = np.clip(1 - (errors - (1 - RECALLS) * gt) / (RECALLS * gt), 0, 1)
        # The first of the best, or no threshold if none gives a MOTA above 0.
        mota = curves["MOTA_best"] * reached
        eligible = mota * (share == 1)
        best = int(eligible.argmax()) if eligible.max() > 0 else STEPS
        again = _fields(counts.repeated, np.append(gt, [counts.gt]), counts.objects)
        again["Threshold_best"] = np.append(thresholds, [np.nan])
        return {
            "sAMOTA": scaled * share,
            "AMOTA": mota * share,
            "AMOTP": curves["MOTP_best"] * share,
            "sAMOTA_unreached": float(1 - share.mean()),
            **{
                each.name: (int if each.unit == "count" else float)(again[each.name][best])
                for each in _AT_BEST
            },
            TARGETS: RECALLS,
            **{curve_of(name): np.where(reached, curve, np.nan) for name, curve in curves.items()},
        }

    def average(self, classes: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
        """Over the classes that have a score. A mean of thresholds would mean nothing."""
        scored = [each for each in classes if not np.isnan(each["MOTA_best"])]
        means = super().average(scored) if scored else {field.name: np.nan for field in self.fields}
        return {**means, "Threshold_best": np.nan}

    def stored(self, counts: SamotaCounts) -> dict[str, Any]:
        return {
            part: {name: np.asarray(value).tolist() for name, value in vars(held).items()}
            for part, held in vars(counts).items()
        }

    def restore(self, fields: Mapping[str, Any]) -> SamotaCounts:
        return SamotaCounts(_restored(fields["of_run"]), _restored(fields["alone"]))

    def kept_by_shard(self, sequence: Prepared) -> dict[str, Any]:
        return self._rules.candidates(sequence).document()

    def recounted(self, kept: Sequence[Mapping[str, Any]]) -> list[SamotaCounts]:
        sequences = [KittiCandidates.from_document(each) for each in kept]
        second_pass = self.after_survey(total(map(MatchedScores.of, sequences)))
        return [second_pass.counted(each) for each in sequences]


def _restored(stored: Mapping[str, Any]) -> CurveCounts:
    values: Any = (
        np.array(each) if isinstance(each, list) else each
        for each in map(stored.__getitem__, CurveCounts.__match_args__)
    )
    return CurveCounts(*values)


def _fields(passes: Floats, gt: Floats, objects: int) -> dict[str, Floats]:
    """Those of `_AT_BEST` but the threshold, for each pass."""
    counts = dict(zip(Pass._fields, passes, strict=True))
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return {
        "MOTA_best": 1 - (fn + fp + counts["switches"]) / gt,
        "MOTP_best": counts["overlap"] / np.maximum(tp, 1),
        "Recall_best": tp / np.maximum(tp + fn, 1),
        "Precision_best": tp / np.maximum(tp + fp, 1),
        "MTR_best": counts["mostly_tracked"] / objects,
        "MLR_best": counts["mostly_lost"] / objects,
        "TP_best": tp,
        "FP_best": fp,
        "FN_best": fn,
        "IDS_best": counts["switches"],
        "Frag_best": counts["fragments"],
    }
