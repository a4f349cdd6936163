"""TrackEval's metric classes, each declared over one of the core's families."""

from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from trackscore.compat.trackeval.config import Config, refuse_changed, warn
from trackscore.compat.trackeval.edits import ABSENT, Fixed
from trackscore.compat.trackeval.metrics.base import Fields, Metric, Table
from trackscore.compat.trackeval.sequence_data import untouched
from trackscore.matching.prepared import Prepared
from trackscore.metrics import clear, hota, identity, ideucl, sizes, vace
from trackscore.metrics.jf import family as jf
from trackscore.tracks.geometry.boxes import Boxes


def _with_threshold(threshold: float) -> Config:
    return {"THRESHOLD": threshold, "PRINT_CONFIG": True}


def _names(text: str) -> list[str]:
    return text.split()


class HOTA(Metric):
    float_fields = _names("HOTA(0) LocA(0) HOTALocA(0)")
    float_array_fields = _names("HOTA DetA AssA DetRe DetPr AssRe AssPr LocA OWTA")
    integer_array_fields = _names("HOTA_TP HOTA_FN HOTA_FP")
    summary_fields = float_array_fields + float_fields
    array_labels = hota.HOTA_ALPHAS
    plottable = True
    _presence = tuple(integer_array_fields)

    def _family(self) -> hota.Hota:
        return hota.Hota(tuple(np.asarray(self.array_labels).tolist()))

    def _reported(self, fields: Fields) -> Fields:
        return fields | {name: fields[name].astype(np.float64) for name in self.integer_array_fields}


class _CountingObjects(Metric):
    """TrackEval believes a dict's numbers of ids; the core counts those that occur."""

    def eval_sequence(self, data: Mapping[str, Any]) -> Fields:
        for side in () if untouched(data) else ("gt", "tracker"):
            found = len(np.unique(np.concatenate([[], *data[f"{side}_ids"]])))
            if (stated := data.get(f"num_{side}_ids", found)) != found:
                warn(
                    f"{self.get_name()}: num_{side}_ids is {stated}, but {found} ids occur. Those are counted."
                )
        return super().eval_sequence(data)


class CLEAR(_CountingObjects):
    float_fields = _names("MOTA MOTP MODA CLR_Re CLR_Pr MTR PTR MLR sMOTA CLR_F1 FP_per_frame MOTAL MOTP_sum")
    integer_fields = _names("CLR_TP CLR_FN CLR_FP IDSW MT PT ML Frag CLR_Frames")
    summary_fields = float_fields[:-4] + integer_fields[:-1]
    _defaults: ClassVar[Config] = _with_threshold(0.5)
    _presence = ("CLR_TP", "CLR_FN", "CLR_FP")
    _fixed: Fixed = MappingProxyType({"summed_fields": (ABSENT, None)})

    def _family(self) -> clear.Clear:
        return clear.Clear(self.threshold)

    def _score(self, sequence: Prepared) -> Fields:
        fields = super()._score(sequence)
        # TrackEval's types, which show in the detailed file.
        frag = float(fields["Frag"]) if fields["CLR_Frames"] else 0
        return fields | {"Frag": frag, "MOTP_sum": fields["MOTP_sum"] or 0}


class Identity(Metric):
    float_fields = _names("IDF1 IDR IDP")
    integer_fields = _names("IDTP IDFN IDFP")
    summary_fields = float_fields + integer_fields
    _defaults: ClassVar[Config] = _with_threshold(0.5)
    _presence = tuple(integer_fields)

    def _family(self) -> identity.Identity:
        return identity.Identity(self.threshold)


class Count(Metric):
    integer_fields = summary_fields = _names("Dets GT_Dets IDs GT_IDs")

    def _family(self) -> sizes.Sizes:
        return sizes.Sizes()

    def eval_sequence(self, data: Mapping[str, Any]) -> Fields:
        if untouched(data):
            return super().eval_sequence(data)
        stated = (
            data[f"num_{key}"] for key in ("tracker_dets", "gt_dets", "tracker_ids", "gt_ids", "timesteps")
        )
        return self._family().derive_alone(sizes.SizeCounts(*stated))

    def _counts(self, fields: Fields) -> sizes.SizeCounts:
        return sizes.SizeCounts(**{"Frames": 0} | fields)


class VACE(_CountingObjects):
    float_fields = _names("STDA ATA FDA SFDA")
    integer_fields = _names("VACE_IDs VACE_GT_IDs num_non_empty_timesteps")
    summary_fields = _names("SFDA ATA")
    threshold = 0.5
    _presence = ("VACE_IDs", "VACE_GT_IDs")
    _skips_empty_classes = True
    _returns_early = False

    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        super().__init__(config)
        if float((config or {}).get("THRESHOLD", self.threshold)) != self.threshold:
            warn(f"VACE keeps its threshold of {self.threshold} whatever THRESHOLD is, as in TrackEval.")

    def _family(self) -> vace.Vace:
        return vace.Vace(self.threshold)

    def _score(self, sequence: Prepared) -> Fields:
        fields = super()._score(sequence)
        return fields if len(sequence.gt) and len(sequence.pred) else fields | {"FDA": 0}

    def _counts(self, fields: Fields) -> vace.VaceCounts:
        return vace.VaceCounts(*(fields[name] for name in vace.VaceCounts.__match_args__))


class IDEucl(Metric):
    float_fields = summary_fields = _names("IDEucl")
    _defaults: ClassVar[Config] = _with_threshold(0.4)
    _shapes = "xywh"
    _presence = ("IDEucl",)

    def _family(self) -> ideucl.IdEucl:
        return ideucl.IdEucl(self.threshold)

    def _score(self, sequence: Prepared) -> Fields:
        if isinstance(boxes := sequence.gt.geometry, Boxes):
            # TrackEval does the same sum on a box's four numbers, whatever they mean in the data set.
            sequence = replace(sequence, gt=replace(sequence.gt, geometry=Boxes(boxes.values, "xywh")))
        return super()._score(sequence)

    def _counts(self, fields: Fields) -> ideucl.IdEuclCounts:
        return ideucl.IdEuclCounts(fields["IDEucl"], 1)


class JAndF(Metric):
    float_fields = summary_fields = _names("J-Mean J-Recall J-Decay F-Mean F-Recall F-Decay J&F")
    integer_fields = _names("num_gt_tracks")
    optim_type = "J"
    _returns_early = False
    _shapes = "masks"

    def combine_classes_det_averaged(self, all_res: Table) -> Fields:
        # TrackEval does not weigh the classes here.
        return self.combine_classes_class_averaged(all_res)

    def _family(self) -> jf.JAndF:
        refuse_changed({"optim_type": self.optim_type}, {"optim_type": "J"}, self.get_name())
        return jf.JAndF(wraps_quarters=True)

    def _counts(self, fields: Fields) -> jf.JfCounts:
        objects = fields["num_gt_tracks"]
        return jf.JfCounts(objects * np.array([fields[name] for name in self.float_fields[:-1]]), objects)
