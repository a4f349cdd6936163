"""KITTI, KITTI-MOTS, MOTS and DAVIS against live TrackEval."""

import json

import numpy as np
import pytest
from support.benchmark_files import davis_folders, kitti_folders, mots_folders
from support.benchmark_oracle import assert_benchmark_parity, dataset_of
from support.shared import DATA, needs_shared

import trackscore as ts
from trackscore.protocols.benchmarks import BENCHMARKS

WITH_JF = "hota,clear,identity,jf"


def generated(protocol, root, seed):
    if protocol.endswith("mots"):
        return mots_folders(root, protocol, seed)
    return {"kitti": kitti_folders, "davis": davis_folders}[protocol](root, seed)


def reasons(result):
    return {reason for row in json.loads(result.to_json())["results"] for reason in row["set_aside"]}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("protocol", "set_aside"),
    [
        (
            "kitti",
            "distractor on-obscured too-short unlabelled-area unscored-class "
            "gt-obscured gt-negative-id gt-distractor-class gt-unscored-class",
        ),
        ("kitti-mots", "unlabelled-area"),
        ("mots", "unlabelled-area unscored-class"),
        ("davis", ""),
    ],
)
def test_generated(tmp_path, protocol, set_aside, seed):
    folders = generated(protocol, tmp_path, seed)
    result = ts.evaluate(*folders, metrics=WITH_JF if protocol.endswith("mots") else None)
    assert result.protocol["name"] == protocol
    assert reasons(result) == set(set_aside.split())
    assert_benchmark_parity(result, protocol, *folders)


@pytest.mark.parametrize("protocol", ["kitti", "kitti-mots", "mots", "davis"])
def test_matrices_are_ordered_as_declared(tmp_path, protocol):
    dataset = dataset_of(protocol, *generated(protocol, tmp_path, 0))
    data = dataset.get_preprocessed_seq_data(
        dataset.get_raw_seq_data("", dataset.seq_list[0]), dataset.class_list[0]
    )
    orders = {np.isfortran(each) for each in data["similarity_scores"] if min(each.shape) > 1}
    assert orders == {BENCHMARKS[protocol].column_major}


@needs_shared
@pytest.mark.parametrize(
    ("protocol", "tracker"),
    [
        ("kitti", "CIWT"),
        ("kitti", "3D-MOT-hailanyi"),
        ("kitti-mots", "track_rcnn"),
        ("mots", "track_rcnn"),
        ("davis", "ags"),
    ],
)
def test_real(protocol, tracker):
    folders = DATA / protocol / "gt", DATA / protocol / "trackers" / tracker
    result = ts.evaluate(*folders)
    assert result.protocol["name"] == protocol
    assert_benchmark_parity(result, protocol, *folders)
    # One file of that tracker is empty.
    assert [each.code for each in result.warnings] == ["empty-prediction"] * (tracker == "3D-MOT-hailanyi")
