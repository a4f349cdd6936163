"""`evaluate` against live TrackEval, both reading the same generated MOTChallenge files."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import oracle
from support.scenes import Scene, grid_scene, two_players, walking_scene, write_benchmark
from support.shared import CASES

import trackscore as ts

PROTOCOLS = ("mot17", "mot20", "mot15", "plain")
TIES = ["component-hota", "component-idsw", "continuing-first", "row-order-idsw"]
TIES += ["sparse-solver-hota", "sum-order-hota"]

FRAMES = 5
FAR_AWAY = (1, 99, 500, 500, 20, 20, 1, 1, 1)


def rows_of(flags, classes):
    """Rows in any order, on a grid so coarse that many boxes coincide."""
    corner, size = st.sampled_from([0, 10, 20]), st.sampled_from([20, 30, 20, 0])
    keys = st.integers(1, FRAMES), st.integers(0, 5)
    row = st.tuples(*keys, corner, corner, size, size, flags, classes, st.just(1))
    rows = st.integers(0, 20).flatmap(lambda n: st.lists(row, min_size=n, unique_by=lambda row: row[:2]))
    return rows.map(lambda rows: np.array(rows, dtype=float).reshape(-1, 9))


scenes = st.builds(
    Scene,
    rows_of(st.sampled_from([1, 1, 1, 0]), st.sampled_from([1, 1, 1, 1, 1, 2, 3, 6, 7, 8, 12])),
    rows_of(st.sampled_from([1, 0.3, 0, -1]), st.just(-1)),
    st.integers(FRAMES, FRAMES + 2),
)
# A run is refused if no ground truth at all is left, so each includes this.
ANCHOR = Scene(np.array([FAR_AWAY], dtype=float), np.array([FAR_AWAY], dtype=float), 1)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@settings(max_examples=40)
@given(scene=scenes)
def test_drawn_scenes(protocol, scene):
    with TemporaryDirectory() as folder:
        gt, pred = write_benchmark(Path(folder), {"drawn": scene, "anchor": ANCHOR})
        oracle.assert_parity(
            ts.evaluate(gt, pred, protocol=protocol), oracle.score_folders(gt, pred, protocol)
        )


@pytest.mark.parametrize("protocol", [*PROTOCOLS, "mot16", "dancetrack", "sportsmot"])
def test_grids_with_distractors(protocol, tmp_path):
    grids = {f"s{seed}": grid_scene(seed, objects=2 + seed % 12, distractors=True) for seed in range(30)}
    gt, pred = write_benchmark(tmp_path, grids)
    oracle.assert_parity(ts.evaluate(gt, pred, protocol=protocol), oracle.score_folders(gt, pred, protocol))


@pytest.mark.parametrize("threshold", [0.25, 0.5, 0.75])
def test_the_threshold_does_not_move_the_distractor_rule(threshold, tmp_path):
    gt, pred = write_benchmark(
        tmp_path, {f"s{seed}": grid_scene(seed, distractors=True) for seed in range(10)}
    )
    result = ts.evaluate(gt, pred, protocol="mot17", threshold=threshold)
    oracle.assert_parity(result, oracle.score_folders(gt, pred, "mot17", threshold=threshold))


def test_crowds(tmp_path):
    crowds = {
        "grid": grid_scene(0, frames=5, objects=200, cells=40, distractors=True),
        "walking": walking_scene(0, frames=20, objects=150),
        "duplicates": walking_scene(1, frames=20, objects=150, duplicates=0.1),
    }
    gt, pred = write_benchmark(tmp_path, crowds)
    oracle.assert_parity(ts.evaluate(gt, pred, protocol="mot20"), oracle.score_folders(gt, pred, "mot20"))


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_empty_sides(protocol, tmp_path):
    full, nothing = two_players(), np.empty((0, 9))
    flagged_out = full.gt * [1, 1, 1, 1, 1, 1, 0, 1, 1]
    sides = [(full.gt, full.pred), (full.gt, nothing), (nothing, full.pred), (nothing, nothing)]
    sides.append((flagged_out, full.pred))
    gt, pred = write_benchmark(tmp_path, {f"s{k}": Scene(*pair, 10) for k, pair in enumerate(sides)})
    oracle.assert_parity(ts.evaluate(gt, pred, protocol=protocol), oracle.score_folders(gt, pred, protocol))


@pytest.mark.parametrize("seed", range(5))
def test_tracks_in_memory_score_as_their_files_do(seed, tmp_path):
    scene = walking_scene(seed, duplicates=0.2)
    expected = oracle.score_files(*scene.write(tmp_path), "mot17")
    oracle.assert_parity(ts.evaluate(*scene.tracks(), protocol="mot17"), expected)


@pytest.mark.parametrize("case", TIES)
def test_ties_that_defeat_shortcuts(case):
    gt, pred, expect = (CASES / "ties" / case / name for name in ("gt.txt", "pred.txt", "expect.json"))
    result, recorded = ts.evaluate(gt, pred, protocol="mot17"), json.loads(expect.read_text())
    oracle.assert_parity(result, oracle.score_files(gt, pred, "mot17"))
    oracle.assert_same_fields({name: result[name] for name in recorded}, recorded)
