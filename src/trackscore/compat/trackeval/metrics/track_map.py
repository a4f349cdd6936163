"""`TrackMAP`, the one metric class whose results for a sequence are not scores, and whose fields are configured."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from trackscore.compat.trackeval.config import Config, TrackEvalException, as_trackeval_errors, refuse_changed
from trackscore.compat.trackeval.edits import ABSENT
from trackscore.compat.trackeval.metrics.base import Fields, Metric, Table
from trackscore.compat.trackeval.sequence_data import SequenceData, from_tracks
from trackscore.metrics.family import total
from trackscore.metrics.track_map.family import RECALLS, THRESHOLDS, Ranges, TrackMap, precision_and_recall

_FIXED: Config = {"IOU_THRESHOLDS": THRESHOLDS, "RECALL_THRESHOLDS": RECALLS}
# TrackEval's attribute for each option.
_ATTRIBUTES = {
    "use_area_rngs": "USE_AREA_RANGES",
    "area_rngs": "AREA_RANGES",
    "use_time_rngs": "USE_TIME_RANGES",
    "time_rngs": "TIME_RANGES",
    "maxDet": "MAX_DETECTIONS",
}
_UNDEFINED = -1.0
_SIZES = 3  # of areas, and of lengths


class TrackMAP(Metric):
    array_labels, rec_thrs = THRESHOLDS, RECALLS
    _defaults: ClassVar[Config] = {
        "USE_AREA_RANGES": True,
        "AREA_RANGES": list(map(list, TrackMap.areas)),
        "AREA_RANGE_LABELS": ["area_s", "area_m", "area_l"],
        "USE_TIME_RANGES": True,
        "TIME_RANGES": list(map(list, TrackMap.lengths)),
        "TIME_RANGE_LABELS": ["time_s", "time_m", "time_l"],
        **_FIXED,
        "MAX_DETECTIONS": 0,
        "PRINT_CONFIG": True,
    }
    _widths = (40, 12)

    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        super().__init__(config)
        refuse_changed(self.config, _FIXED, self.get_name())
        if not isinstance(most := self.config["MAX_DETECTIONS"], int) or most < 0:
            raise TrackEvalException(
                f"TrackMAP: MAX_DETECTIONS must be a whole number from 0 up, not {most!r}."
            )
        (areas, area_labels), (lengths, length_labels) = self._ranges("AREA"), self._ranges("TIME")
        self._core = TrackMap(areas, lengths)
        # Each label's place among the core's ranges.
        self._places = {"all": 0} | {label: 1 + at for at, label in enumerate(area_labels)}
        self._places |= {label: 1 + _SIZES + at for at, label in enumerate(length_labels)}
        self.lbls = list(self._places)
        self.float_array_fields = [f"{kind}_{label}" for kind in ("AP", "AR") for label in self.lbls]
        self.summary_fields = self.float_array_fields
        vars(self).update({name: deepcopy(self.config[option]) for name, option in _ATTRIBUTES.items()})
        self._fixed = {
            **{name: (deepcopy(self.config[option]), option) for name, option in _ATTRIBUTES.items()},
            "array_labels": (THRESHOLDS, None),
            "rec_thrs": (RECALLS, None),
            "lbls": (list(self.lbls), "AREA_RANGE_LABELS or TIME_RANGE_LABELS"),
            "num_ig_masks": (ABSENT, None),
        }

    @classmethod
    def get_default_metric_config(cls) -> Config:
        return cls.get_default_config()

    @as_trackeval_errors()
    def eval_sequence(self, data: Mapping[str, Any]) -> Fields:
        """As in TrackEval, the fields stay 0 until sequences are combined."""
        self._refuse_edits()
        if isinstance(data, SequenceData):
            counts = self._core.count(data.views(self._core.view))
        else:
            counts = self._core.count(from_tracks(data))
            places = -counts.scores[0].astype(np.int64)
            counts = replace(counts, scores=(np.asarray(data["dt_track_scores"], dtype=np.float64)[places],))
        if most := self.config["MAX_DETECTIONS"]:
            # A better track's match never depends on a worse one's.
            counts = replace(counts, scores=(counts.scores[0][:most],), verdicts=(counts.verdicts[0][:most],))
        return {name: [0] * len(THRESHOLDS) for name in self.fields} | {"ranked": counts}

    def combine_sequences(self, all_res: Table) -> Fields:
        curves = precision_and_recall(total(each["ranked"] for each in all_res.values()))
        precision, recall = (
            np.nan_to_num(each[list(self._places.values())], nan=_UNDEFINED) for each in curves
        )
        fields = dict(zip(self.fields, [*precision.mean(axis=2), *recall], strict=True))
        return {"precision": precision.transpose(1, 2, 0), "recall": recall.T} | fields

    def combine_classes_class_averaged(
        self, all_res: Table, ignore_empty_classes: bool | None = None
    ) -> Fields:
        """A class without true tracks has no average precision, and so is always left out."""
        return {name: _mean([each[name] for each in all_res.values()]) for name in self.fields}

    def combine_classes_det_averaged(self, all_res: Table) -> Fields:
        # TrackEval does not pool the classes here.
        return self.combine_classes_class_averaged(all_res)

    def _family(self) -> TrackMap:
        return self._core

    def _ranges(self, kind: str) -> tuple[Ranges, list[str]]:
        """Always three, since the core has so many; those without a label go unreported."""
        ranges, labels = self.config[f"{kind}_RANGES"], self.config[f"{kind}_RANGE_LABELS"]
        if not self.config[f"USE_{kind}_RANGES"]:
            ranges, labels = [], []
        if (
            len(ranges) != len(labels)
            or len(ranges) > _SIZES
            or any(np.shape(each) != (2,) for each in ranges)
        ):
            raise TrackEvalException(
                f"TrackMAP: {kind}_RANGES must be at most {_SIZES} pairs of numbers, with one of "
                f"{kind}_RANGE_LABELS for each."
            )
        return tuple((low, high) for low, high in [*ranges, *[(0, 0)] * _SIZES][:_SIZES]), list(labels)


def _mean(curves: list[Any]) -> Any:
    return np.mean([curve for curve in curves if curve[0] != _UNDEFINED] or curves[:1], axis=0)
