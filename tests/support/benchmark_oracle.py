"""Live TrackEval on the folders of KITTI, KITTI-MOTS, MOTS and DAVIS."""

import warnings
from copy import deepcopy

import numpy as np
from trackeval import datasets, metrics

from support.oracle import assert_same_fields, fields_of


def dataset_of(protocol, gt, pred):
    config = {"GT_FOLDER": str(gt), "TRACKERS_FOLDER": str(pred), "TRACKERS_TO_EVAL": [""]}
    config |= {"TRACKER_SUB_FOLDER": "", "PRINT_CONFIG": False}
    if protocol == "mots":
        names = dict.fromkeys(path.stem for path in pred.glob("*.txt"))
        return datasets.MOTSChallenge(config | {"SKIP_SPLIT_FOL": True, "SEQ_INFO": names})
    if protocol == "davis":
        return datasets.DAVIS(config | {"SEQ_INFO": dict.fromkeys(path.name for path in gt.iterdir())})
    return {"kitti": datasets.Kitti2DBox, "kitti-mots": datasets.KittiMOTS}[protocol](config)


def assert_benchmark_parity(result, protocol, gt, pred):
    """Every sequence, class and combination of classes, with J&F if the result has it."""
    dataset, quiet = dataset_of(protocol, gt, pred), {"PRINT_CONFIG": False}
    families = [metrics.HOTA(), metrics.CLEAR(dict(quiet)), metrics.Identity(dict(quiet)), metrics.Count()]
    families += [metrics.JAndF()] * ("jf" in result.protocol["metrics"])
    raw = {name: dataset.get_raw_seq_data("", name) for name in dataset.seq_list}
    expected, combined = {}, {}
    for label in dataset.class_list:
        data = {name: dataset.get_preprocessed_seq_data(deepcopy(each), label) for name, each in raw.items()}
        with warnings.catch_warnings(action="ignore"):
            scores = {f: {name: f.eval_sequence(each) for name, each in data.items()} for f in families}
        expected |= {(label, name): [scores[f][name] for f in families] for name in raw}
        expected[label, None] = combined[label] = [f.combine_sequences(scores[f]) for f in families]
    if len(combined) > 1:
        by_family = [
            (f, {label: each[at] for label, each in combined.items()}) for at, f in enumerate(families)
        ]
        expected["pooled", None] = [f.combine_classes_det_averaged(each) for f, each in by_family]
        expected["class-mean", None] = [f.combine_classes_class_averaged(each) for f, each in by_family]
    assert set(result.sequences) == set(raw)
    for (label, name), parts in expected.items():
        fields = {field: value for part in parts for field, value in part.items() if field != "Frames"}
        row = result.select(label=label)
        ours = fields_of(row if name is None else row.sequences[name])
        undefined = {field for field, value in fields.items() if np.isnan(value).any()}
        assert {field for field, value in ours.items() if value is None} == undefined, (label, name)
        ours.pop("Frames", None)
        assert_same_fields(
            *({f: v for f, v in each.items() if f not in undefined} for each in (ours, fields)), (label, name)
        )
