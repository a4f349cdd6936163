"""TrackEval's whole evaluator as an oracle, with its classes and their combinations."""

import numpy as np
import trackeval

from support.oracle import assert_same_fields, fields_of

COMBINATIONS = {"cls_comb_cls_av": "class-mean", "cls_comb_det_av": "pooled", "all": "class-agnostic"}


def official(dataset, gt, pred, track_map=None, **config):
    config = {"GT_FOLDER": str(gt), "TRACKERS_FOLDER": str(pred.parent), "PRINT_CONFIG": False} | config
    dataset = dataset(config | {"TRACKERS_TO_EVAL": [pred.name], "TRACKER_SUB_FOLDER": ""})
    return evaluated(dataset, pred.name, track_map)


def evaluated(dataset, tracker, track_map=None):
    metrics = trackeval.metrics
    families = [family({"PRINT_CONFIG": False}) for family in (metrics.HOTA, metrics.CLEAR, metrics.Identity)]
    families += [] if track_map is None else [metrics.TrackMAP({"PRINT_CONFIG": False} | track_map)]
    off = "PRINT_RESULTS PRINT_CONFIG TIME_PROGRESS OUTPUT_SUMMARY OUTPUT_DETAILED PLOT_CURVES LOG_ON_ERROR"
    results, _ = trackeval.Evaluator(dict.fromkeys(off.split())).evaluate([dataset], families)
    return results[dataset.get_name()][tracker]


def assert_equal(result, expected, further=()):
    """`further` names our rows that TrackEval's evaluator does not have."""
    assert set(result.sequences) == set(expected) - {"COMBINED_SEQ"}
    rows = {
        (row.sequence or "COMBINED_SEQ", row.label): row for row in result._rows if row.label not in further
    }
    assert {COMBINATIONS.get(label, label) for label in expected["COMBINED_SEQ"]} == {key[1] for key in rows}
    for sequence, classes in expected.items():
        for label, families in classes.items():
            where = (sequence, COMBINATIONS.get(label, label))
            if where not in rows:
                assert families["Count"]["Dets"] == families["Count"]["GT_Dets"] == 0, where
                continue
            ours, track_map = fields_of(rows[where]), families.pop("TrackMAP", {})
            fields = {name: value for each in families.values() for name, value in each.items()}
            fields.pop("Frames", None)
            if sequence == "COMBINED_SEQ":
                ranges = {name: value for name, value in track_map.items() if name[:3] in ("AP_", "AR_")}
                # TrackEval writes -1 where we write nothing.
                ours |= {name: [-1 if v is None else v for v in ours[name]] for name in ranges}
                fields |= ranges
            assert_same_fields({name: np.array(ours[name]) for name in fields}, fields, where)


def reasons(result):
    return {reason for row in result._rows for reason in row.set_aside}
