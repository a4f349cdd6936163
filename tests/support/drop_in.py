"""One script for either `trackeval` package, generated data for each data set, and comparisons of the outcomes."""

import csv
import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np

from support import benchmark_files, json_benchmarks, open_world
from support.oracle import TOLERANCE
from support.scenes import Scene, grid_scene, walking_scene, write_benchmark

USUAL = ("HOTA", "CLEAR", "Identity")
# TrackEval fails on YouTube-VIS with the time ranges.
NO_TIMES = {"USE_TIME_RANGES": False}
QUIET = {"PRINT_CONFIG": False, "TIME_PROGRESS": False, "PLOT_CURVES": False, "LOG_ON_ERROR": None}


def script(trackeval, dataset, config, metrics, output, **evaluation):
    """`metrics` are names, or a config by name."""
    configs = metrics if isinstance(metrics, dict) else dict.fromkeys(metrics, None)
    evaluator = trackeval.Evaluator(QUIET | evaluation)
    data = getattr(trackeval.datasets, dataset)(deepcopy(config) | {"OUTPUT_FOLDER": str(output)})
    chosen = [getattr(trackeval.metrics, name)(deepcopy(given)) for name, given in configs.items()]
    # TrackEval takes means of nothing.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="numpy|trackeval")
        return evaluator.evaluate([data], chosen)


def assert_same_results(ours, theirs, where=()):
    if not isinstance(theirs, dict):
        assert np.shape(ours) == np.shape(theirs), where
        assert np.allclose(ours, theirs, rtol=0, atol=TOLERANCE, equal_nan=True), (where, ours, theirs)
        return
    if 0 in theirs:
        # Track mAP's working notes on one sequence, which each program keeps in its own form.
        ours, theirs = (
            {key: each[key] for key in each if str(key)[:3] in ("AP_", "AR_")} for each in (ours, theirs)
        )
    assert ours.keys() == theirs.keys(), where
    for key in theirs:
        assert_same_results(ours[key], theirs[key], (*where, key))


def assert_same_files(ours, theirs):
    """Summaries to the byte. Detailed files differ only in the rounding of sums, not in a number's form."""
    names = [sorted(path.relative_to(root) for path in Path(root).rglob("*.*")) for root in (ours, theirs)]
    assert names[0] == names[1] != []
    for name in names[0]:
        if name.suffix == ".txt":
            assert (ours / name).read_bytes() == (theirs / name).read_bytes(), name
        elif name.suffix == ".csv":
            assert_same_details(ours / name, theirs / name)


def assert_same_details(ours, theirs):
    (columns, *rows), (expected_columns, *expected) = (cells_of(path) for path in (ours, theirs))
    assert (columns, [row[0] for row in rows]) == (expected_columns, [row[0] for row in expected]), ours
    cells, wanted = (np.array([row[1:] for row in each]) for each in (rows, expected))
    close = np.isclose(cells.astype(float), wanted.astype(float), rtol=0, atol=TOLERANCE, equal_nan=True)
    alike = close & (np.char.isdigit(cells) == np.char.isdigit(wanted))
    assert not [(rows[r][0], columns[c + 1], cells[r, c], wanted[r, c]) for r, c in np.argwhere(~alike)], ours


def cells_of(path, delimiter=","):
    return list(csv.reader(path.read_text().splitlines(), delimiter=delimiter))


def in_place(gt, pred):
    """The config for a tracker's files that lie directly in their folder."""
    folders = {"GT_FOLDER": str(gt), "TRACKERS_FOLDER": str(pred.parent)}
    return folders | {"TRACKERS_TO_EVAL": [pred.name], "TRACKER_SUB_FOLDER": ""}


def mot_folders(root, classes=None):
    """With ties, distractors, and a sequence without predictions. `classes` are drawn afresh if given."""
    ties, lost = grid_scene(1, frames=25, distractors=True), walking_scene(2, frames=6)
    if classes:
        ties.gt[:, 7] = np.random.default_rng(0).choice(classes, len(ties.gt))
    scenes = {"walk": walking_scene(0), "ties": ties, "lost": Scene(lost.gt, lost.pred[:0], 9)}
    return in_place(*write_benchmark(root, scenes)) | {
        "SKIP_SPLIT_FOL": True,
        "SEQ_INFO": dict.fromkeys(scenes),
    }


def _heads(root):
    """TrackEval fails on a frame without ground truth."""
    gt, pred = (scene := walking_scene(3)).gt, scene.pred
    rng = np.random.default_rng(0)
    gt[:, 7], gt[:, 8] = rng.choice([1, 1, 1, 2, 3, 4], len(gt)), rng.choice([0, 0.5, 1, 1], len(gt))
    folders = in_place(*write_benchmark(root, {"heads": Scene(gt, pred, scene.length)}))
    return folders | {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {"heads": None}}


def _mots(root):
    folders = in_place(*benchmark_files.mots_folders(root, "mots", 0, frames=8))
    return folders | {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {"0002": None, "0006": None}}


def _bdd(root):
    rng = np.random.default_rng(0)
    for side in ("gt", "mine"):
        for video in ("b", "a"):
            frames = json_benchmarks.bdd_frames(rng, video, side == "gt")
            json_benchmarks.write_json(root / side / f"{video}.json", frames)
    return in_place(root / "gt", root / "mine")


def _tao(root, pair=json_benchmarks.tao_pair):
    gt, pred = json_benchmarks.write_pair(root, *pair(np.random.default_rng(0)))
    return in_place(gt.parent, pred.parent)


def _robmots(root):
    open_world.write_robmots(root, np.random.default_rng(0), "waymo")
    return {"GT_FOLDER": f"{root}/gt", "TRACKERS_FOLDER": f"{root}/trackers", "SUB_BENCHMARK": "waymo"}


def _youtube_vis(root):
    pair = json_benchmarks.youtube_vis_pair(np.random.default_rng(0))
    json_benchmarks.write_json(root / "gt/youtube_vis_val/labels.json", pair[0])
    json_benchmarks.write_json(root / "trackers/youtube_vis_val/mine/data/results.json", pair[1])
    return {"GT_FOLDER": f"{root}/gt/", "TRACKERS_FOLDER": f"{root}/trackers/", "SPLIT_TO_EVAL": "val"}


# By class: what writes its folders and gives its config.
GENERATED = {
    "MotChallenge2DBox": mot_folders,
    "HeadTrackingChallenge": _heads,
    "PersonPath22": lambda root: mot_folders(root, [1, 1, 1, 1, 1, 1, 2, 3, 13]),
    "MOTSChallenge": _mots,
    "Kitti2DBox": lambda root: in_place(*benchmark_files.kitti_folders(root, 0, frames=15)),
    "KittiMOTS": lambda root: in_place(*benchmark_files.mots_folders(root, "kitti-mots", 0, frames=8)),
    "BDD100K": _bdd,
    "DAVIS": lambda root: in_place(*benchmark_files.davis_folders(root, 0, frames=6)),
    "TAO": _tao,
    "TAO_OW": lambda root: _tao(root, open_world.open_world_pair),
    "BURST": lambda root: _tao(root, open_world.burst_pair),
    "BURST_OW": lambda root: _tao(root, open_world.burst_pair),
    "RobMOTS": _robmots,
    "YouTubeVIS": _youtube_vis,
}
