"""Live TrackEval, and the comparison that defines parity: counts equal, floats within 1e-9."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from trackeval.datasets import MotChallenge2DBox
from trackeval.metrics import CLEAR, HOTA, Count, Identity

from trackscore.arrays import Floats
from trackscore.matching.sequence import MOTSequence
from trackscore.result import Result

Fields: TypeAlias = dict[str, Any]

TOLERANCE = 1e-9
_BENCHMARKS = {"mot16": "MOT16", "mot17": "MOT17", "mot20": "MOT20"}
_BENCHMARKS |= dict.fromkeys(("plain", "mot15", "dancetrack", "sportsmot"), "MOT15")


def assert_parity(result: Result, expected: Fields | dict[str, Fields]) -> None:
    """Every row of one tracker's result against what `score_files` or `score_folders` gave."""
    if "HOTA" in expected:
        expected = dict.fromkeys(result.sequences, expected)
    assert result.sequences.keys() == expected.keys()
    rows = [(name, result.sequences[name], fields) for name, fields in expected.items()]
    for name, ours, fields in [*rows, ("combined", result, combine(expected.values()))]:
        assert_same_fields(fields_of(ours), fields, name)
        assert_same_fields(ours.fields, {field: np.mean(value) for field, value in fields.items()}, name)


def fields_of(result: Result) -> Fields:
    """One row in TrackEval's form: an array for each field that has a value per alpha."""
    return result.fields | result.curves


def assert_same_fields(ours: Mapping[str, Any], expected: Mapping[str, Any], where: object = "") -> None:
    """The same names, shapes and values. The tolerance is absolute, so it leaves a count no room."""
    assert set(ours) == set(expected), f"{where}: fields on one side only: {set(ours) ^ set(expected)}"
    wrong = {
        name: (ours[name], value)
        for name, value in expected.items()
        if np.shape(ours[name]) != np.shape(value) or not np.all(np.abs(ours[name] - value) <= TOLERANCE)
    }
    assert not wrong, f"{where}: (ours, expected) differ: {wrong}"


def box_iou(gt_xywh: Floats, pred_xywh: Floats) -> Floats:
    """The dense (n_gt, n_pred) matrix."""
    return MotChallenge2DBox._calculate_box_ious(gt_xywh, pred_xywh)


def sequence_data(seq: MOTSequence) -> dict[str, Any]:
    """What TrackEval's metrics take."""
    data: dict[str, Any] = {"num_timesteps": len(seq), "similarity_scores": seq.similarity}
    for side, ids in (("gt", seq.gt_ids), ("tracker", seq.pred_ids)):
        every = np.concatenate([np.empty(0, dtype=np.int64), *ids])
        known = np.unique(every)
        data[f"{side}_ids"] = [known.searchsorted(step) for step in ids]
        data[f"num_{side}_ids"], data[f"num_{side}_dets"] = len(known), len(every)
    return data


def score_arrays(seq: MOTSequence, threshold: float = 0.5, alphas: Iterable[float] | None = None) -> Fields:
    """The fields of HOTA, CLEAR and Identity. TrackEval knows nothing of `seq.resets`."""
    data = sequence_data(seq)
    families = _families(threshold)
    if alphas is not None:
        families[0].array_labels = np.array(list(alphas))
    return _merged(family.eval_sequence(data) for family in families)


def score_files(
    gt: Path, pred: Path, protocol: str, *, length: int | None = None, threshold: float = 0.5
) -> Fields:
    """Every field, with the counts, of two MOTChallenge text files. `length` defaults to the last frame."""
    if length is None:
        length = max(int(line.split(",")[0]) for path in (gt, pred) for line in path.read_text().splitlines())
    dataset = _dataset(protocol, gt.parent, pred.parent, {pred.stem: length}, "{gt_folder}/" + gt.name)
    return _score(dataset, pred.stem, threshold)


def score_folders(gt: Path, pred: Path, protocol: str, *, threshold: float = 0.5) -> dict[str, Fields]:
    """The fields of each `pred/NAME.txt` against `gt/NAME/gt/gt.txt`, whose length is in `seqinfo.ini`."""
    names = sorted(path.stem for path in pred.glob("*.txt"))
    dataset = _dataset(protocol, gt, pred, dict.fromkeys(names), "{gt_folder}/{seq}/gt/gt.txt")
    return {name: _score(dataset, name, threshold) for name in names}


def combine(results: Iterable[Fields]) -> Fields:
    """The COMBINED_SEQ row."""
    numbered = dict(enumerate(results))
    families = [family for family in (*_families(0.5), Count()) if family.fields[0] in numbered[0]]
    return _merged(family.combine_sequences(numbered) for family in families)


def _families(threshold: float) -> list[Any]:
    config = {"THRESHOLD": threshold, "PRINT_CONFIG": False}
    return [HOTA(), CLEAR(dict(config)), Identity(dict(config))]


def _dataset(protocol: str, gt: Path, pred: Path, lengths: dict[str, Any], gt_file: str) -> Any:
    return MotChallenge2DBox(
        {
            "BENCHMARK": _BENCHMARKS[protocol],
            "GT_FOLDER": str(gt),
            "GT_LOC_FORMAT": gt_file,
            "TRACKERS_FOLDER": str(pred),
            "TRACKERS_TO_EVAL": [""],
            "TRACKER_SUB_FOLDER": "",
            "SKIP_SPLIT_FOL": True,
            "SEQ_INFO": lengths,
            "PRINT_CONFIG": False,
        }
    )


def _score(dataset: Any, sequence: str, threshold: float) -> Fields:
    data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("", sequence), "pedestrian")
    return _merged(family.eval_sequence(data) for family in (*_families(threshold), Count()))


def _merged(results: Iterable[Fields]) -> Fields:
    return {name: value for result in results for name, value in result.items()}
