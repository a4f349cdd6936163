"""The metric classes on TrackEval's own dicts, and our data sets' dicts."""

from copy import deepcopy

import numpy as np
import pytest
import trackeval as original
from support.drop_in import GENERATED, NO_TIMES, assert_same_results, mot_folders
from support.oracle import sequence_data
from support.scenes import tied_sequence

from trackscore.compat import trackeval

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def preprocessed(package, name, config):
    """By class and sequence."""
    dataset = getattr(package.datasets, name)(deepcopy(config))
    [tracker], sequences, classes = dataset.get_eval_info()
    raw = {seq: dataset.get_raw_seq_data(tracker, seq) for seq in sorted(sequences)}
    return {cls: {seq: dataset.get_preprocessed_seq_data(raw[seq], cls) for seq in raw} for cls in classes}


def every_method(metric, classes):
    scores = {
        cls: {seq: metric.eval_sequence(deepcopy(data)) for seq, data in sequences.items()}
        for cls, sequences in classes.items()
    }
    combined = {cls: metric.combine_sequences(each) for cls, each in scores.items()}
    pooled = metric.combine_classes_det_averaged(combined)
    return {
        "sequences": scores,
        "classes": combined,
        # Of VACE's pooled fields, TrackEval keeps only these.
        "pooled": {name: pooled[name] for name in (metric.summary_fields if "ATA" in pooled else pooled)},
        "mean": metric.combine_classes_class_averaged(combined),
        "mean of those present": metric.combine_classes_class_averaged(combined, ignore_empty_classes=True),
    }


@pytest.mark.parametrize(
    ("dataset", "names"),
    [
        ("Kitti2DBox", "HOTA CLEAR Identity Count VACE IDEucl"),
        ("KittiMOTS", "JAndF"),
        ("TAO", "TrackMAP"),
        ("YouTubeVIS", "HOTA CLEAR Identity TrackMAP"),
    ],
)
def test_on_trackevals_data(tmp_path, dataset, names):
    classes = preprocessed(original, dataset, GENERATED[dataset](tmp_path))
    for name in names.split():
        config = NO_TIMES if (dataset, name) == ("YouTubeVIS", "TrackMAP") else {}
        ours, theirs = (getattr(package.metrics, name)(dict(config)) for package in (trackeval, original))
        assert (sorted(ours.fields), ours.summary_fields) == (sorted(theirs.fields), theirs.summary_fields)
        assert_same_results(every_method(ours, classes), every_method(theirs, classes), [name])


@pytest.mark.parametrize("dataset", ["MotChallenge2DBox", "Kitti2DBox"])
def test_preprocessed_data_is_trackevals(tmp_path, dataset):
    config = GENERATED[dataset](tmp_path)
    ours, theirs = (preprocessed(package, dataset, config) for package in (trackeval, original))
    for cls, sequences in theirs.items():
        for seq, data in sequences.items():
            assert ours[cls][seq].keys() == data.keys()
            np.testing.assert_equal(dict(ours[cls][seq]), data)


def test_track_map_on_our_preprocessed_data(tmp_path):
    config = GENERATED["TAO"](tmp_path)
    outcomes = (
        every_method(each.metrics.TrackMAP(), preprocessed(each, "TAO", config))
        for each in (trackeval, original)
    )
    assert_same_results(*outcomes)


def test_edits_to_preprocessed_data_count(tmp_path):
    data = preprocessed(trackeval, "MotChallenge2DBox", mot_folders(tmp_path))["pedestrian"]["walk"]
    before = trackeval.metrics.CLEAR().eval_sequence(data)["CLR_TP"]
    for matrix in data["similarity_scores"]:
        matrix[:] = 0
    assert before > trackeval.metrics.CLEAR().eval_sequence(data)["CLR_TP"] == 0


def test_attributes_set_later_count():
    data, scores = sequence_data(tied_sequence(3, frames=20)), []
    for package in (trackeval, original):
        hota, vace = package.metrics.HOTA(), package.metrics.VACE()
        hota.array_labels, vace.threshold = np.array([0.3, 0.6]), 0.25
        scores.append(hota.eval_sequence(data) | vace.eval_sequence(data))
    assert_same_results(*scores)


def test_a_wrong_number_of_ids_is_reported(capsys):
    trackeval.metrics.CLEAR().eval_sequence(sequence_data(tied_sequence(3)) | {"num_gt_ids": 99})
    assert "num_gt_ids is 99" in capsys.readouterr().err
