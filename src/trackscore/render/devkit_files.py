"""A result under the nuscenes protocol as the two JSON files that nuScenes' devkit writes."""

import json
import math
from collections.abc import Mapping
from typing import Any

from trackscore.metrics.amota.counting import RECALLS
from trackscore.metrics.amota.family import TARGETS, WORST_FAF, WORST_SECONDS, curve_of
from trackscore.protocols.benchmarks.nuscenes.preparing import MOST_BOXES, RANGES
from trackscore.protocols.signature import signature_parts
from trackscore.result import Result, Row, headline_rows

# Our fields, by the devkit's names and in its order.
_FIELDS = {
    "amota": "AMOTA",
    "amotp": "AMOTP",
    "recall": "Recall_best",
    "motar": "MOTAR",
    "gt": "GT_Dets",
    "mota": "MOTA_best",
    "motp": "MOTP_best",
    "mt": "MT_best",
    "ml": "ML_best",
    "faf": "FAF",
    "tp": "TP_best",
    "fp": "FP_best",
    "fn": "FN_best",
    "ids": "IDS_best",
    "frag": "Frag_best",
    "tid": "TID",
    "lgd": "LGD",
}
_SUMMED = ("mt", "ml", "tp", "fp", "fn", "ids", "frag")  # the others are averaged over the classes, even gt
_COLOURS = dict(zip(RANGES, ("C9", "C2", "C0", "C6", "C5", "C3", "C1"), strict=True))


def metrics_summary(result: Result, meta: Mapping[str, Any], seconds: float) -> str:
    """Of one tracker. Undefined values are a bare NaN, as in the devkit's. The signature is the one key of ours."""
    classes = _classes(result)
    by_class = {
        key: {
            label: _number(row.fields[name] if row.fields["GT_Dets"] else None)
            for label, row in classes.items()
        }
        for key, name in _FIELDS.items()
    }
    totals = {}
    for key, values in by_class.items():
        defined = [value for value in values.values() if not math.isnan(value)]
        totals[key] = math.fsum(defined) / (1 if key in _SUMMED else len(defined) or math.nan)
    head = {"label_metrics": by_class, "eval_time": seconds, "cfg": _configuration(result)}
    return json.dumps(head | totals | {"meta": meta, "signature": result.signature}, indent=2)


def metrics_details(result: Result) -> str:
    return json.dumps({label: _curves(row) for label, row in _classes(result).items()}, indent=2)


def _classes(result: Result) -> dict[str, Row]:
    return {row.label: row for row in headline_rows(result) if row.class_kind == "class"}


def _curves(row: Row) -> dict[str, list[float]]:
    curves = {
        key: row.curves[curve_of(name)] for key, name in _FIELDS.items() if curve_of(name) in row.curves
    }
    curves = {
        "confidence": row.curves[curve_of("Threshold_best")],
        "recall_hypo": row.curves[TARGETS],
    } | curves
    curves["gt"] = [None if tp is None else row.fields["GT_Dets"] for tp in curves["tp"]]
    return {key: list(map(_number, curve)) for key, curve in curves.items()}


def _configuration(result: Result) -> dict[str, Any]:
    signed = signature_parts(result.signature)
    reach = 2 * float(signed["radius"]) * (1 - float(signed["thr"]))
    # To the devkit, -1 is a worst value that depends on the data.
    worst = dict.fromkeys(_FIELDS, 0.0) | dict.fromkeys(("ml", "gt", "fp", "fn", "ids", "frag"), -1.0)
    worst |= {"amotp": reach, "motp": reach, "faf": WORST_FAF, "tid": WORST_SECONDS, "lgd": WORST_SECONDS}
    return {
        "tracking_names": list(RANGES),
        "pretty_tracking_names": {name: name.capitalize() for name in RANGES},
        "tracking_colors": _COLOURS,
        "class_range": RANGES,
        "dist_fcn": "center_distance",
        "dist_th_tp": reach,
        "min_recall": RECALLS[-1],
        "max_boxes_per_sample": MOST_BOXES,
        "metric_worst": worst,
        "num_thresholds": len(RECALLS),
    }


def _number(value: float | None) -> float:
    return math.nan if value is None else float(value)
