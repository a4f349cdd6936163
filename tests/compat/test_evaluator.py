"""One script, run with each import, gives equal results, tables and files."""

import zipfile
from pathlib import Path

import pytest
import trackeval as original
from support.drop_in import (
    GENERATED,
    NO_TIMES,
    QUIET,
    USUAL,
    assert_same_files,
    assert_same_results,
    mot_folders,
    script,
)

from trackscore.compat import trackeval

MORE_METRICS = {
    "MotChallenge2DBox": ("VACE", "IDEucl"),
    "Kitti2DBox": ("IDEucl",),
    **dict.fromkeys(("TAO_OW", "BURST", "BURST_OW"), ("TrackMAP",)),
    "MOTSChallenge": ("VACE", "JAndF"),
    "DAVIS": ("JAndF",),
    "TAO": ("TrackMAP",),
}


def assert_drop_in(capsys, dataset, config, metrics=USUAL, **evaluation):
    outcomes, tables = [], []
    for package, output in ((trackeval, "ours"), (original, "theirs")):
        outcomes.append(script(package, dataset, config, metrics, output, **evaluation))
        blocks = capsys.readouterr().out.split("\n\n")
        # TrackEval lets a long cell run into the next.
        tables.append(["".join(block.split()) for block in blocks if "\nCOMBINED" in block])
    (ours, our_messages), (theirs, their_messages) = outcomes
    assert_same_results(ours, theirs)
    assert our_messages == their_messages
    assert tables[0] == tables[1] != []
    assert_same_files(Path("ours"), Path("theirs"))


@pytest.mark.parametrize("dataset", GENERATED)
def test_every_data_set(tmp_path, capsys, dataset):
    metrics = dict.fromkeys(USUAL + MORE_METRICS.get(dataset, ()))
    metrics |= {"TrackMAP": NO_TIMES} if dataset == "YouTubeVIS" else {}
    assert_drop_in(capsys, dataset, GENERATED[dataset](tmp_path), metrics)


@pytest.mark.parametrize("dataset", GENERATED)
def test_defaults_are_trackevals_from_the_working_directory(dataset):
    expected = getattr(original.datasets, dataset).get_default_dataset_config()
    for key in ("GT_FOLDER", "TRACKERS_FOLDER"):
        expected[key] = str(Path(expected[key]).relative_to(original.utils.get_code_path()))
    ours = getattr(trackeval.datasets, dataset).get_default_dataset_config()
    assert ours | {key: str(Path(ours[key])) for key in ("GT_FOLDER", "TRACKERS_FOLDER")} == expected


def test_the_evaluators_defaults():
    expected = original.Evaluator.get_default_eval_config() | {"LOG_ON_ERROR": "error_log.txt"}
    assert trackeval.Evaluator.get_default_eval_config() == expected


@pytest.mark.parametrize(
    ("dataset", "options", "evaluation"),
    [
        (
            "MotChallenge2DBox",
            {"BENCHMARK": "MOT20", "TRACKER_DISPLAY_NAMES": ["Mine"]},
            {"OUTPUT_SUMMARY": False},
        ),
        ("MotChallenge2DBox", {"BENCHMARK": "MOT15", "OUTPUT_SUB_FOLDER": "x"}, {"OUTPUT_DETAILED": False}),
        ("MotChallenge2DBox", {"DO_PREPROC": False, "SEQ_INFO": {"ties": 99}}, {"PRINT_ONLY_COMBINED": True}),
        ("HeadTrackingChallenge", {"DO_PREPROC": False}, {}),
        ("KittiMOTS", {"CLASSES_TO_EVAL": ["Car"], "SEQ_INFO": {"0006": 20}}, {}),
        ("BDD100K", {"CLASSES_TO_EVAL": ["rider", "car", "bus", "bicycle"]}, {"PRINT_ONLY_COMBINED": True}),
        ("YouTubeVIS", {"CLASSES_TO_EVAL": ["animal5", "animal2"]}, {"OUTPUT_EMPTY_CLASSES": False}),
    ],
)
def test_options(tmp_path, capsys, dataset, options, evaluation):
    assert_drop_in(capsys, dataset, GENERATED[dataset](tmp_path) | options, **evaluation)


def test_each_metric_has_its_own_threshold(tmp_path, capsys):
    metrics = {"IDEucl": {"THRESHOLD": 0.7}, "Identity": {"THRESHOLD": "0.8"}, "CLEAR": {"THRESHOLD": 0.3}}
    assert_drop_in(capsys, "MotChallenge2DBox", mot_folders(tmp_path), metrics)


def test_the_ranges_and_the_limit_of_track_map(tmp_path, capsys):
    config = {
        "AREA_RANGES": [[0, 900], [900, 1e9]],
        "AREA_RANGE_LABELS": ["small", "big"],
        "MAX_DETECTIONS": 2,
    }
    assert_drop_in(capsys, "TAO", GENERATED["TAO"](tmp_path), {"TrackMAP": config | NO_TIMES})


def test_zips(tmp_path, capsys):
    config = mot_folders(tmp_path) | {"INPUT_AS_ZIP": True, "TRACKER_SUB_FOLDER": "data"}
    for side, pattern in (("gt", "gt/{}/gt/gt.txt"), ("tracker", "tracker/{}.txt")):
        with zipfile.ZipFile(f"{side}/data.zip", "w") as archive:
            for name in config["SEQ_INFO"]:
                archive.write(pattern.format(name), f"{name}.txt")
                Path(pattern.format(name)).unlink()
    assert_drop_in(capsys, "MotChallenge2DBox", config)


def test_other_ground_truth_with_fractional_flags(tmp_path, capsys):
    config = mot_folders(tmp_path) | {"GT_LOC_FORMAT": "{gt_folder}{seq}.half", "SEQ_INFO": {"walk": None}}
    Path("gt/walk.half").write_text(
        Path("gt/walk/gt/gt.txt").read_text().replace(",1,1,1\n", ",0.9,1,1\n", 50)
    )
    script(trackeval, "MotChallenge2DBox", config, USUAL, "ours")
    assert "sets aside 50 rows" in capsys.readouterr().err
    assert_drop_in(capsys, "MotChallenge2DBox", config)


def test_threads_and_a_config_shared_by_everything(tmp_path):
    folders = mot_folders(tmp_path)
    config = folders | QUIET | {"USE_PARALLEL": True, "NUM_PARALLEL_CORES": 3, "METRICS": ["HOTA"]}
    dataset = trackeval.datasets.MotChallenge2DBox(config)
    ours, _ = trackeval.Evaluator(config).evaluate([dataset], [trackeval.metrics.HOTA(config)])
    assert_same_results(ours, script(original, "MotChallenge2DBox", folders, ["HOTA"], "theirs")[0])
    detail = trackeval.utils.load_detail("tracker/pedestrian_detailed.csv")
    assert_same_results(detail, original.utils.load_detail("theirs/tracker/pedestrian_detailed.csv"))


def test_trackevals_own_metrics_run_on_our_data_sets(tmp_path):
    config = GENERATED["DAVIS"](tmp_path)
    metrics = [original.metrics.HOTA(), original.metrics.JAndF()]
    ours, _ = trackeval.Evaluator(QUIET).evaluate([trackeval.datasets.DAVIS(config)], metrics)
    assert_same_results(ours, script(original, "DAVIS", config, ["HOTA", "JAndF"], "theirs")[0])
