"""Scores that sleap-nn 0.3.5's `compute_mot_metrics` gave, and TrackEval's metrics on dense similarities."""

import json
from pathlib import Path

import numpy as np
import pytest
import sleap_io as sio
from support.animals import pose_closeness
from support.oracle import assert_same_fields, fields_of, score_arrays
from support.shared import DATA, needs_shared
from support.sleap_projects import saved, scene

import trackscore as ts

PEER = json.loads(Path(__file__).with_name("sleap_nn_values.json").read_text())
FLIES = DATA / "sleap" / "flies-clip"
REAL = sorted(
    path
    for kind in ("sleap", "dlc")
    for path in (DATA / kind).rglob("*")
    if path.suffix in (".slp", ".csv", ".h5")
)


def assert_as_peer(result, case):
    assert_same_fields({field: result[field] for field in PEER[case]}, PEER[case], case)


@pytest.mark.parametrize("case", [case for case in PEER if not case.startswith("flies")])
def test_generated_projects_score_as_in_sleap_nn(case, tmp_path):
    sides = scene(*case.split())
    files = [saved(side, tmp_path / f"{at}.slp") for at, side in enumerate(sides)]
    # For one node the peer matches by distance, as our default does.
    options = {
        "similarity": None if "one-node" in case else "oks",
        "identities": "global" if "global" in case else "sequence",
    }
    for gt, pred in (sides, files):
        assert_as_peer(ts.evaluate(gt, pred, **options), case)


@needs_shared
@pytest.mark.parametrize("sigma", [0.025, 0.25])
def test_flies_score_as_in_sleap_nn(sigma):
    result = ts.evaluate(FLIES / "clip.2node.slp", FLIES / "clip.predictions.slp", sigma=sigma)
    assert_as_peer(result, f"flies {sigma}")


def by_oks(true, guess):
    seen = ~np.isnan(true[:, 0])
    area, gaps = np.ptp(true[seen], axis=0).prod(), np.linalg.norm(true - guess, axis=1)[seen]
    if area < 1e-9:
        return max(0, 1 - np.nanmean(gaps) / 50)
    return np.nan_to_num(np.exp(-(gaps**2) / (2 * (area + np.spacing(1)) * (2 * 0.25) ** 2))).mean()


@needs_shared
@pytest.mark.parametrize(
    ("similarity", "options"), [(pose_closeness(50), {"radius": 50}), (by_oks, {"sigma": 0.25})]
)
def test_flies_score_as_in_trackeval(similarity, options):
    files = [FLIES / "clip.2node.slp", FLIES / "clip.predictions.slp"]
    sides = [sio.load_slp(file, open_videos=False) for file in files]
    gt, pred = ({f.frame_idx: [each for each in f.instances if each.track] for f in side} for side in sides)
    ids = [[[each.track.name == "male" for each in side[t]] for t in sorted(gt)] for side in (gt, pred)]
    dense = [
        np.reshape(
            [similarity(g.numpy(), p.numpy()) for g in gt[t] for p in pred[t]], (len(gt[t]), len(pred[t]))
        )
        for t in sorted(gt)
    ]
    expected = score_arrays(ts.MOTSequence(*([np.array(step, int) for step in side] for side in ids), dense))
    ours = fields_of(ts.evaluate(*files, **options))
    assert_same_fields({field: ours[field] for field in expected}, expected)


@needs_shared
@pytest.mark.parametrize("path", REAL, ids=lambda path: path.name)
def test_real_file_is_perfect_against_itself(path):
    result = ts.evaluate(path, path)
    assert (result["HOTA"], result["MOTA"], result["IDF1"]) == (1, 1, 1)
