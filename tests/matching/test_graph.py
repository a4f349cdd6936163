"""The sparse graph, against the dense matrices that it stands for."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.linalg import block_diag
from support.graphs import dense, graph_of
from support.scenes import tied_sequence

from trackscore.matching.graph import (
    frames_in_common,
    offsets,
    once_per_graph,
    owners,
    rows_reaching,
    track_pairs,
)
from trackscore.matching.sequence import prepare

seeded = pytest.mark.parametrize("seed", range(10))


@seeded
def test_the_edges_are_the_non_zero_similarities_in_order(seed):
    seq = tied_sequence(seed)
    graph, expected = prepare(seq).graph, block_diag(*seq.similarity)
    assert_array_equal((graph.edges.gt_row(), graph.edges.pred_row), np.nonzero(expected))
    assert_array_equal(dense(graph, graph.edges.similarity), expected)


@seeded
def test_the_rows_that_reach_a_floor(seed):
    """The kernel works in blocks of edges, which a row may span."""
    rng = np.random.default_rng(seed)
    shapes = [(3, 0), (60, 40), (2, 3000), (0, 5), (300, 4), (4, 0)]
    matrices = [rng.random(shape) * rng.choice([0, 0.9, 1], (shape[0], 1)) for shape in shapes]
    reaches = block_diag(*matrices) >= 0.95
    close, gt, pred = rows_reaching(graph_of(matrices), 0.95)
    assert close == reaches.sum()
    assert_array_equal(gt, reaches.any(axis=1))
    assert_array_equal(pred, reaches.any(axis=0))


@seeded
def test_restricting_drops_rows_and_columns(seed):
    graph, rng = prepare(tied_sequence(seed)).graph, np.random.default_rng(seed)
    keep_gt, keep_pred = rng.random(len(graph.gt)) < 0.7, rng.random(len(graph.pred)) < 0.7
    expected = dense(graph, graph.edges.similarity)[keep_gt][:, keep_pred]
    kept = graph.edges.restricted(keep_gt, keep_pred)
    assert len(kept.indptr) == len(expected) + 1
    assert_array_equal((kept.gt_row(), kept.pred_row), np.nonzero(expected))
    assert_array_equal(kept.similarity, expected[expected > 0])


@seeded
def test_each_pair_of_tracks_is_numbered_once(seed):
    graph = prepare(tied_sequence(seed)).graph
    edges, pairs = graph.edges, track_pairs(graph)
    ends = list(zip(graph.gt.track[edges.gt_row()], graph.pred.track[edges.pred_row], strict=True))
    numbered = list(zip(pairs.gt, pairs.pred, strict=True))
    assert sorted(numbered) == sorted(set(ends))
    assert [numbered[pair] for pair in pairs.of_edge] == ends
    close = Counter(pair for pair, value in zip(ends, edges.similarity, strict=True) if value >= 0.5)
    assert frames_in_common(graph, 0.5).tolist() == [close[pair] for pair in numbered]


def test_offsets_and_owners_allow_empty_runs():
    starts = offsets(np.array([0, 2, 0, 1, 0]))
    assert starts.tolist() == [0, 0, 2, 2, 3, 3]
    assert owners(starts).tolist() == [1, 1, 3]


def test_a_result_is_kept_per_graph_and_argument():
    token = once_per_graph(lambda graph, threshold: object())
    graph = graph_of([np.eye(2)])
    assert token(graph, 0.5) is token(graph, 0.5)
    assert token(graph, 0.5) is not token(graph, 0.6)


def test_new_predicted_ids_forget_old_results():
    graph = graph_of([np.eye(2)])
    assert track_pairs(graph).pred.tolist() == [0, 1]
    assert track_pairs(graph.with_pred_tracks(np.array([1, 0], dtype=np.int32), 2)).pred.tolist() == [1, 0]
