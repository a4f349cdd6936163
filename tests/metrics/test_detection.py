import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support.oracle import box_iou
from support.scenes import BOX, FRAME, ID, TWO_PLAYERS, Scene, grid_scene, walking_scene
from support.small import tracks

import trackscore as ts


def true_positives(scene):
    return ts.evaluate(*scene.tracks(), metrics="detection")["Det_TP"]


def test_the_two_player_example():
    result = ts.evaluate(*TWO_PLAYERS, metrics="detection")
    assert (result["Det_Precision"], result["Det_Recall"]) == (14 / 15, 14 / 16)


def test_pairs_are_rejected_after_the_matching_not_before():
    # One match at 0.54 totals less than two at 0.43.
    gt, pred = tracks((1, 1, 0), (1, 2, 7)), tracks((1, 1, 3), (1, 2, -4))
    result = ts.evaluate(gt, pred, metrics="detection,clear")
    assert (result["Det_TP"], result["CLR_TP"]) == (0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_a_dense_matching(seed):
    scene, expected = walking_scene(seed), 0
    for frame in range(1, scene.length + 1):
        iou = box_iou(*(rows[rows[:, FRAME] == frame][:, BOX] for rows in (scene.gt, scene.pred)))
        expected += (iou[linear_sum_assignment(-iou)] >= 0.5).sum()
    assert true_positives(scene) == expected


@pytest.mark.parametrize("seed", range(30))
def test_ids_and_row_order_do_not_matter_even_in_ties(seed):
    scene = grid_scene(seed, frames=30)
    shuffled = np.random.default_rng(seed).permutation(scene.pred)
    shuffled[:, ID] = np.arange(len(shuffled))
    assert true_positives(Scene(scene.gt, shuffled, 30)) == true_positives(scene)
