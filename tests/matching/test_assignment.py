"""Both solvers against SciPy: the same matching where ties are official, the same weight otherwise."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from support.graphs import graph_of
from support.scenes import tied_matrix

from trackscore.matching.assignment import assign_rows, match_rows, match_tracks
from trackscore.matching.graph import track_pairs

SHAPES = [(1, 1), (1, 7), (7, 1), (2, 2), (3, 8), (8, 3), (6, 6), (20, 21), (21, 20), (40, 90), (90, 40)]


def scipy_pairs(weights):
    rows, cols = linear_sum_assignment(-weights)
    return [
        (row, col) for row, col in zip(rows.tolist(), cols.tolist(), strict=True) if weights[row, col] > 0
    ]


def official_pairs(matrices, floor=0.0, bonus=0, unit=1):
    """Solved as the timesteps of one graph, so that anything left over from a timestep would show."""
    # A graph holds only similarities up to 1, and a power of two scales without rounding.
    graph = graph_of([matrix / unit for matrix in matrices])
    gt, pred, edges = graph.gt, graph.pred, graph.edges
    chosen = match_rows(gt.starts, pred.starts, edges, edges.similarity * unit + bonus, floor)
    pairs = [[] for _ in matrices]
    for row, step in enumerate(gt.steps()):
        if chosen[row] >= 0:
            pairs[step].append((gt.track[row], pred.track[edges.pred_row[chosen[row]]]))
    return pairs


def sparse_pairs(weights):
    graph = graph_of([weights])
    pairs = track_pairs(graph)
    chosen = match_tracks(graph, weights[pairs.gt, pairs.pred])
    return list(zip(pairs.gt[chosen].tolist(), pairs.pred[chosen].tolist(), strict=True))


def tied_matrices(shape, count=120):
    rng = np.random.default_rng(shape)
    return [tied_matrix(rng, shape) for _ in range(count)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_ties_fall_as_in_scipy(shape):
    matrices = tied_matrices(shape)
    assert official_pairs(matrices) == [scipy_pairs(matrix) for matrix in matrices]


def test_those_ties_need_the_dense_solver():
    differing = [sparse_pairs(matrix) != scipy_pairs(matrix) for matrix in tied_matrices((8, 3))]
    assert sum(differing) >= 10


@pytest.mark.parametrize("filled", [0.02, 0.1, 0.3, 0.9])
@pytest.mark.parametrize("parts", [2, 7, 10])
def test_rows_paired_through_zeros_get_scipys_columns(filled, parts):
    """The dense solver watches only some columns. Sevenths and tenths round, which can raise a column's dual."""
    rng = np.random.default_rng(parts)
    shapes = [rng.integers(1, side, 2) for side in (6, 16, 50) for _ in range(100)]
    matrices = [rng.integers(1, parts + 1, shape) / parts * (rng.random(shape) < filled) for shape in shapes]
    graph = graph_of(matrices)
    gt, pred, edges = graph.gt, graph.pred, graph.edges
    expected = np.full(len(gt), -1)
    for step, matrix in enumerate(matrices):
        rows, cols = linear_sum_assignment(-matrix)
        expected[gt.starts[step] + rows] = pred.starts[step] + cols
    matched = match_rows(gt.starts, pred.starts, edges, edges.similarity)
    assert assign_rows(graph, edges.similarity, matched).tolist() == expected.tolist()


@pytest.mark.parametrize("shape", [(40, 40), (45, 38), (38, 45), (90, 30)], ids=str)
def test_crowded_frames_without_ties(shape):
    rng = np.random.default_rng(shape)
    matrices = [
        rng.random(shape) * (rng.random(shape) < 0.9) * (rng.random((shape[0], 1)) < 0.9) for _ in range(30)
    ]
    assert official_pairs(matrices) == [scipy_pairs(matrix) for matrix in matrices]


def test_shapes_may_change_between_timesteps():
    rng = np.random.default_rng(0)
    matrices = [tied_matrix(rng, rng.integers(0, 12, 2)) for _ in range(1500)]
    assert official_pairs(matrices) == [scipy_pairs(matrix) for matrix in matrices]


@pytest.mark.parametrize("shape", [(2, 3), (3, 2), (3, 3)], ids=str)
def test_every_small_matrix_of_three_values(shape):
    matrices = np.indices([3] * (shape[0] * shape[1])).reshape(*shape, -1).transpose(2, 0, 1) / 2
    assert official_pairs(matrices) == [scipy_pairs(matrix) for matrix in matrices]


@pytest.mark.parametrize("shape", [(5, 7), (7, 5)], ids=str)
def test_weights_below_the_floor_count_as_zeros(shape):
    matrices = tied_matrices(shape)
    assert official_pairs(matrices, floor=0.5) == [scipy_pairs(m * (m >= 0.5)) for m in matrices]


@pytest.mark.parametrize("shape", [(5, 7), (7, 5), (30, 30)], ids=str)
def test_ties_under_a_large_bonus(shape):
    rng, matrices = np.random.default_rng(0), tied_matrices(shape)
    bonuses = 1000 * (rng.random((len(matrices), *shape)) < 0.15) * (np.array(matrices) > 0)
    expected = [scipy_pairs(weights) for weights in matrices + bonuses]
    assert official_pairs(matrices, bonus=bonuses[np.array(matrices) > 0]) == expected


@pytest.mark.parametrize("speck", [1e-12, 1e-200, 5e-324])
def test_a_vanishing_weight_still_steers_a_tie(speck):
    """Keypoint similarities fall off exponentially, so distant pairs have such weights."""
    rng = np.random.default_rng(0)
    matrices = [rng.choice([0, 0, speck, 1], (4, 4)) for _ in range(300)]
    assert official_pairs(matrices) == [scipy_pairs(matrix) for matrix in matrices]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_the_sparse_solver_finds_a_heaviest_matching(shape):
    for weights in tied_matrices(shape, 60):
        pairs = sparse_pairs(weights)
        assert len({row for row, _ in pairs}) == len({col for _, col in pairs}) == len(pairs)
        best = sum(weights[pair] for pair in scipy_pairs(weights))
        assert sum(weights[pair] for pair in pairs) == pytest.approx(best, rel=0, abs=1e-12)


@pytest.mark.parametrize("scale", [1e-7, 0.5, 1000])
@pytest.mark.parametrize("lead", [-1e-5, -1e-12, 0, 1e-16, 1e-12, 1e-8, 1e-6, 1e-5])
def test_one_pair_that_barely_outweighs_two_falls_as_in_scipy(scale, lead):
    rng = np.random.default_rng(0)
    matrices = []
    for _ in range(100):
        one, other = rng.integers(1, 10, 2) / 10 * scale
        matrix = np.zeros(rng.integers(3, 6, 2))
        matrix[:3, :3] = [[max(one + other + lead, 0), one, 0], [other, 0, 0], [0, 0, scale]]
        matrices.append(rng.permutation(rng.permutation(matrix), axis=1))
    assert official_pairs(matrices, unit=2048) == [scipy_pairs(matrix) for matrix in matrices]


def test_one_heavy_pair_beats_two_light_ones():
    assert sparse_pairs(np.array([[1.0, 0.4], [0.4, 0.0]])) == [(0, 0)]


def test_the_last_row_can_displace_every_other():
    n = 300
    weights = np.eye(n) * 0.501 + np.eye(n, k=1) * 0.5
    weights[-1] = np.eye(n)[0]
    assert sparse_pairs(weights) == [(row, (row + 1) % n) for row in range(n)]


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 3)], ids=str)
def test_nothing_to_match(shape):
    assert official_pairs([np.zeros(shape)]) == [[]]
    assert sparse_pairs(np.zeros(shape)) == []
