"""Every option takes effect or is refused, and is signed if it can change a score: alone, and beside any other."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

import trackscore as ts
from trackscore.protocols.options import OPTIONS

NODES = ["nose", "neck", "tail"]
# Each changes the score of some scene below by itself.
SAMPLES = {
    "protocol": "mot17",
    "threshold": 0.9,
    "alphas": "0.1,0.9",
    "by_class": True,
    "frames": "3-25",
    "min_score": 0.3,
    "min_visibility": 0.3,
    "region": "0,0,420,2000",
    "ignore_region": "0,0,150,2000",
    "similarity": "oks",
    "radius": 4,
    "sigma": 0.1,
    "nodes": "nose,tail",
    "columns": "id=raw",
    "pred_columns": "id=raw",
    "min_node_score": 0.3,
    "identities": "global",
    "gt_boxes": "cxcywh",
    "pred_boxes": "cxcywh",
    "pred_scale": 1.02,
    "pred_frame_offset": 1,
    "pred_frame_scale": 2,
    "sequences": "a",
}
# These turn a refusal into a score, choose what is shown or how the work is done; other tests hold their effects.
OTHERS = {
    "duplicates": "keep-best",
    "missing": "empty",
    "fps": 25,
    "classes": "1",
    "gt_classes": "1",
    "pred_classes": "1",
    "gt_columns": "id=raw",
    "image_size": "1000x1000",
    "metrics": "hota,clear,ospa:c=0.5:p=1",
}
OTHERS |= {"gt_format": "parquet", "pred_format": "parquet", "rois": "none"}
UNSIGNED = {"strict", "allow", "jobs"}


def table(seed, noise):
    """Five walkers in thirty frames, with every column that an option reads."""
    rng, (frame, walker) = np.random.default_rng(seed), np.divmod(np.arange(150), 5)
    x, y = np.array([100 * walker + frame + 50, 100 + 2 * frame]) + rng.normal(0, noise, (2, 150))
    return {
        "frame": frame + 1,
        "id": walker + 10 * seed * (frame > 15),
        "raw": walker + 10 * (frame // 4) * bool(noise),
        "class": 1 + (rng.random(150) < 0.1),
        "score": rng.uniform(0.1, 1, 150) if noise else np.ones(150),
        "visibility": rng.random(150),
        **{"left": x, "top": y, "width": np.full(150, 60.0), "height": np.full(150, 80.0)},
    }


def poses(columns):
    rng, centres = (
        np.random.default_rng(int(columns["left"][0] * 1e6)),
        np.column_stack([columns["left"], columns["top"]]),
    )
    keypoints = centres[:, None] + np.array([[0, 0], [30, 40], [10, 80]]) + rng.normal(0, 1, (150, 3, 2))
    shared = {name: columns[name] for name in ("frame", "id", "score", "visibility")}
    return ts.Tracks(
        **shared, label=columns["class"], keypoints=keypoints, nodes=NODES, node_scores=rng.random((150, 3))
    )


BOXES = {"a": table(0, 0), "b": table(0, 0)}, {"a": table(1, 3), "b": table(2, 3)}
SCENES = {"boxes": BOXES, "poses": [{name: poses(held) for name, held in side.items()} for side in BOXES]}


@cache
def outcome(scene, *names):
    try:
        return ts.evaluate(*SCENES[scene], **{name: (SAMPLES | OTHERS)[name] for name in names})
    except ts.InputError:
        return None


def scores(result):
    return [
        (row["class"], row["sequence"], row["HOTA"], row.get("MOTA")) for row in result.to_polars().to_dicts()
    ]


def test_every_option_is_tried():
    assert set(OPTIONS) <= {*SAMPLES, *OTHERS, *UNSIGNED}


@pytest.mark.parametrize("name", SAMPLES)
def test_alone(name):
    results = [(outcome(scene), result) for scene in SCENES if (result := outcome(scene, name))]
    assert results
    for without, result in results:
        assert scores(result) != scores(without)
        assert result.signature != without.signature


@pytest.mark.parametrize("scene", SCENES)
def test_in_pairs(scene):
    idle, unsigned, scored = [], [], 0
    for pair in combinations([name for name in SAMPLES | OTHERS if name in OPTIONS], 2):
        both = outcome(scene, *pair)
        scored += both is not None
        for name, other in (pair, pair[::-1]) if both else ():
            without = outcome(scene, other)
            # --sigma chooses OKS by itself.
            if without is None or (name, other) == ("similarity", "sigma"):
                continue
            # A stricter threshold has no match to take where boxes are misread.
            can_act = name in SAMPLES and (name != "threshold" or without.to_polars()["CLR_TP"].sum() > 0)
            can_act &= {name, other} != {"columns", "pred_columns"}  # both name one column
            if can_act and scores(both) == scores(without):
                idle.append((name, other))
            if both.signature == without.signature:
                unsigned.append((name, other))
    assert (idle, unsigned, scored > 100) == ([], [], True)
