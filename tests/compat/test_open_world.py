"""The options of the open world's data sets, and what the scripts of BURST and RobMOTS sum up."""

import csv
from itertools import product

import numpy as np
import pytest
import trackeval as original
from support.command import trackscore
from support.drop_in import GENERATED, USUAL, assert_same_results, script
from support.json_benchmarks import write_pair
from support.open_world import burst_pair, write_robmots

import trackscore as ts
from trackscore.compat import trackeval


def assert_both_agree(dataset, config):
    ours, theirs = (script(each, dataset, config, USUAL, "out")[0] for each in (trackeval, original))
    assert_same_results(ours, theirs)


@pytest.mark.parametrize(
    ("dataset", "subset"),
    [*product(["TAO_OW", "BURST_OW"], ["known", "unknown"]), ("TAO_OW", "distractor")],
)
def test_subsets(tmp_path, dataset, subset):
    assert_both_agree(dataset, GENERATED[dataset](tmp_path) | {"SUBSET": subset})


def test_guided_by_exemplars(tmp_path):
    config = GENERATED["BURST"](tmp_path)
    write_pair(tmp_path, *burst_pair(np.random.default_rng(0), exemplar=True))
    assert_both_agree("BURST", config | {"EXEMPLAR_GUIDED": True})


def test_robmots_with_a_seqmap_of_its_own(tmp_path):
    (tmp_path / "some.txt").write_text("a 6 120 128 1\n")
    options = {"SEQMAP_FILE": "some.txt", "CLASSES_TO_EVAL": ["person", "all"]}
    assert_both_agree("RobMOTS", GENERATED["RobMOTS"](tmp_path) | options)


@pytest.mark.parametrize(("dataset", "option"), [("TAO_OW", "SUBSET"), ("RobMOTS", "SUB_BENCHMARK")])
def test_an_unknown_choice_is_refused(tmp_path, dataset, option):
    with pytest.raises(trackeval.utils.TrackEvalException, match=f"{option} must be .*, not 'other'"):
        getattr(trackeval.datasets, dataset)(GENERATED[dataset](tmp_path) | {option: "other"})


def test_burst_s_script_prints_the_means(tmp_path):
    gt, pred = write_pair(tmp_path, *burst_pair(np.random.default_rng(0)))
    folders = [
        "--GT_FOLDER",
        gt.parent,
        "--TRACKERS_FOLDER",
        ".",
        "--TRACKERS_TO_EVAL",
        "mine",
        "--TRACKER_SUB_FOLDER",
        "",
    ]
    printed = [line.split() for line in trackscore("trackeval", "burst", *folders).out.splitlines()]
    result = ts.evaluate(gt, pred, missing="empty")
    for name, field in (("HOTA", "HOTA"), ("AP", "TrackmAP")):
        assert [
            name,
            *(f"{100 * result.classes[row][field]:.2f}" for row in ("class-mean", "common", "uncommon")),
        ] in printed


def test_robmots_s_script_writes_the_final_results(tmp_path):
    rng = np.random.default_rng(0)
    final = {
        part: ts.evaluate(*write_robmots(tmp_path, rng, part)).classes["final"] for part in ("ovis", "tao")
    }
    flags = [
        "--GT_FOLDER",
        "gt",
        "--TRACKERS_FOLDER",
        "trackers",
        "--BENCHMARKS",
        *final,
        "--PLOT_CURVES",
        "False",
    ]
    finished = trackscore("trackeval", "robmots", *flags)
    assert finished.status == 0, finished.err
    with (tmp_path / "trackers/train/mine/final_results.csv").open() as file:
        written = {row["train"]: float(row["f___HOTA"]) for row in csv.DictReader(file)}
    expected = {part: each["HOTA"] for part, each in final.items()}
    assert written == pytest.approx(expected | {"overall": np.mean(list(expected.values()))}, abs=1e-12)
