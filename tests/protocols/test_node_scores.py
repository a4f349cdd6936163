"""--min-node-score, and the scores that poses carry for it."""

import numpy as np
import pytest

import trackscore as ts
from trackscore.tracks.api import rows_in

TRUE = np.tile([[0.0, 0], [20, 0]], (4, 1, 1))
STRAY = np.tile([[0.0, 0], [900, 900]], (4, 1, 1))


def poses(keypoints, frame=range(4), nodes=("nose", "tail"), **more):
    return ts.Tracks(frame=list(frame), id=[1] * 4, keypoints=keypoints, nodes=nodes, **more)


def test_unsure_nodes_are_hidden_and_a_pose_without_any_is_counted():
    scores = np.float32([[0.7, 0.1], [0.9, 0.2], [np.nan, 0.1], [0.3, 0.3]])
    pred = poses(STRAY, frame=[3, 2, 1, 0], node_scores=scores)
    assert ts.evaluate(poses(TRUE), pred)["CLR_TP"] == 0
    result = ts.evaluate(poses(TRUE), pred, min_node_score=0.7)
    assert (result["CLR_TP"], result["CLR_FP"], result["CLR_FN"]) == (3, 0, 1)
    assert result.set_aside == {"min-node-score": 1}
    assert "node-score:0.7" in result.signature


def test_deeplabcut_likelihoods_are_node_scores(tmp_path):
    head = (
        "scorer,m,m,m,m,m,m\nbodyparts,nose,nose,nose,tail,tail,tail\ncoords,x,y,likelihood,x,y,likelihood\n"
    )
    (pred := tmp_path / "a.csv").write_text(head + "".join(f"{f},0,0,0.9,900,900,0.01\n" for f in range(4)))
    assert ts.evaluate(poses(TRUE), pred, min_node_score=0.6)["CLR_TP"] == 4


@pytest.mark.parametrize("pred", [poses(TRUE), ts.Tracks(frame=[0], id=[1], points=[[10, 0]])])
def test_predictions_without_node_scores_are_refused(pred):
    with pytest.raises(ts.InputError, match="needs poses with a score for each node"):
        ts.evaluate(poses(TRUE), pred, min_node_score=0.5)


def test_node_scores_change_no_digest():
    assert rows_in(poses(TRUE, node_scores=np.zeros((4, 2)))).digest() == rows_in(poses(TRUE)).digest()


def test_scores_follow_their_nodes_onto_another_skeleton():
    scored = rows_in(poses(TRUE, nodes=("tail", "ear"), node_scores=[[0.25, 0.5]] * 4)).geometry
    joined = rows_in(poses(TRUE)).geometry.joined(scored)
    np.testing.assert_array_equal(joined.node_scores, [[np.nan, np.nan]] * 4 + [[np.nan, 0.25]] * 4)


def test_scores_of_another_shape_are_refused():
    with pytest.raises(ts.InputError, match=r"node_scores must have shape \(4, 2\)"):
        poses(TRUE, node_scores=[1, 1, 1, 1])
