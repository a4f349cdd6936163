"""What scripts use beside the Evaluator equals TrackEval's: `utils`, box overlaps and data sets' attributes."""

import importlib
import sys
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
import trackeval as original
from support.drop_in import GENERATED, QUIET, USUAL, assert_same_results, script

from trackscore.compat import trackeval
from trackscore.compat.trackeval.datasets._base_dataset import _BaseDataset
from trackscore.compat.trackeval.utils import TrackEvalException

BOTH = (trackeval, original)
MOT = "MotChallenge2DBox"
# The contents of TAO's and YouTube-VIS's files, and a counter that runs while they are read.
NOT_PLAIN = {
    "gt_data",
    "tracker_data",
    "videos_to_gt_tracks",
    "videos_to_gt_images",
    "seq_to_images_to_timestep",
    "seq_to_classes",
    "global_tid_counter",
    "valid_class_ids",
}


def test_version():
    assert trackeval.__version__ == original.__version__


@pytest.mark.parametrize("name", [None, "Mine"])
@pytest.mark.parametrize("given", [None, {}, {"OWN": [1], "LIMIT": None}, {"PRINT_CONFIG": False}])
def test_init_config(capsys, given, name):
    def outcome(package):
        config, defaults = deepcopy(given), {"PRINT_CONFIG": True, "LIMIT": 0.5}
        filled = package.utils.init_config(config, defaults, name)
        return list(filled.items()), filled is config, filled is defaults, capsys.readouterr().out

    assert outcome(trackeval) == outcome(original)


@pytest.mark.parametrize("flags", ["", "--ON False --CORES 3 --LIMIT 0.25 --NAME None --LIST a b --UNSET c"])
def test_update_config(monkeypatch, flags):
    monkeypatch.setattr(sys, "argv", ["run.py", *flags.split()])
    configs = [{"ON": True, "CORES": 8, "LIMIT": 0.5, "NAME": "x", "LIST": [], "UNSET": None} for _ in BOTH]
    for package, config in zip(BOTH, configs, strict=True):
        assert package.utils.update_config(config) is config
    assert repr(configs[0]) == repr(configs[1])


@pytest.mark.parametrize(("flag", "message"), [("--ON=no", "True or False"), ("--CORES=x", "a whole number")])
def test_update_config_names_a_bad_flag(monkeypatch, flag, message):
    monkeypatch.setattr(sys, "argv", ["run.py", flag])
    with pytest.raises(TrackEvalException, match=message):
        trackeval.utils.update_config({"ON": True, "CORES": 8})


def test_a_script_that_takes_flags_and_starts_from_the_code_path(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["run.py", "--THRESHOLD", "0.75", "--DO_PREPROC", "False"])
    folders = GENERATED[MOT](tmp_path)
    assert Path(trackeval.utils.get_code_path(), "gt").samefile(folders["GT_FOLDER"])

    def results(package):
        config = package.utils.update_config(QUIET | folders | {"THRESHOLD": 0.5, "DO_PREPROC": True})
        data, clear = package.datasets.MotChallenge2DBox(dict(config)), package.metrics.CLEAR(dict(config))
        assert (clear.threshold, data.do_preproc) == (0.75, False)
        return package.Evaluator(config).evaluate([data], [clear])[0]

    assert_same_results(*map(results, BOTH))


@pytest.mark.parametrize("package", BOTH)
def test_validate_metrics_list(package):
    metrics, validate = package.metrics, package.utils.validate_metrics_list
    assert validate([metrics.HOTA(), metrics.Count()]) == ["HOTA", "Count"]
    for twin in (metrics.HOTA, type("Other", (metrics.HOTA,), {})):
        with pytest.raises(package.utils.TrackEvalException):
            validate([metrics.HOTA(), twin()])


@pytest.mark.parametrize("box_format", ["xywh", "x0y0x1y1"])
@pytest.mark.parametrize(
    ("unit", "do_ioa"),
    [(1, False), *((unit, ioa) for unit in (0.1, 1e-8, np.float32(0.3)) for ioa in (False, True))],
)
def test_box_ious(box_format, unit, do_ioa):
    boxes = np.random.default_rng(0).integers(-1, 7, (2, 60, 5), dtype=np.int16) * unit
    before, theirs = boxes.copy(), importlib.import_module("trackeval.datasets._base_dataset")._BaseDataset
    for first, second in (boxes, (boxes[0, :0], boxes[1]), (boxes[0, :, :4], boxes[1, :0, :4])):
        expected = theirs._calculate_box_ious(first, second, box_format, do_ioa)
        for owner in (_BaseDataset, trackeval.datasets.Kitti2DBox):
            found = owner._calculate_box_ious(first, second, box_format=box_format, do_ioa=do_ioa)
            np.testing.assert_array_equal(found, expected, strict=True)
    np.testing.assert_array_equal(boxes, before)


def test_shares_of_whole_number_boxes_are_not_rounded_down():
    assert _BaseDataset._calculate_box_ious([[0, 0, 4, 1]], [[0, 0, 3, 1]], do_ioa=True) == 0.75


@pytest.mark.parametrize(("boxes", "box_format"), [([[0, 0, 1, 1]], "xyxy"), ([0, 0, 1, 1], "xywh")])
def test_box_ious_of_bad_input(boxes, box_format):
    with pytest.raises(TrackEvalException, match="must"):
        _BaseDataset._calculate_box_ious(boxes, boxes, box_format)


def test_replacing_box_ious_on_the_base_class_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(_BaseDataset, "_calculate_box_ious", staticmethod(print))
    with pytest.raises(TrackEvalException, match="_calculate_box_ious"):
        script(trackeval, MOT, GENERATED[MOT](tmp_path), USUAL, "out")


@pytest.mark.parametrize("dataset", GENERATED)
def test_attributes(tmp_path, dataset):
    config = GENERATED[dataset](tmp_path)
    if dataset == "TAO":
        config["CLASSES_TO_EVAL"] = ["thing3", "thing1"]
    ours, theirs = (getattr(package.datasets, dataset)(deepcopy(config)) for package in BOTH)
    if dataset == "DAVIS":
        # TrackEval takes the order of the disk.
        theirs.seq_list.sort()
    expected = {name: value for name, value in vars(theirs).items() if name not in {"config", *NOT_PLAIN}}
    assert {name: getattr(ours, name) for name in expected} == expected
