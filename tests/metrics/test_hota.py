"""HOTA's quirks, and its matching weights, whose last bit decides tied matchings."""

from unittest.mock import patch

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linear_sum_assignment
from support import oracle
from support.graphs import graph_of, sequence_of
from support.scenes import tied_matrix

from trackscore import HOTA_ALPHAS, MOTSequence, hota_metrics
from trackscore.metrics.hota import hota_weights

# Either side of each size at which NumPy's summation changes: 8 lanes, blocks of 128, a buffer of 8,192.
LENGTHS = [1, 2, 3, 7, 8, 9, 15, 16, 17, 127, 128, 129, 136, 255, 257, 1000, 8191, 9001]
MEMORY_LAYOUTS = {
    "row-major": np.ascontiguousarray,
    "column-major": np.asfortranarray,
    "reversed": lambda matrix: matrix[::-1, ::-1],
    "strided columns": lambda matrix: np.asfortranarray(matrix.repeat(2, axis=0))[::2],
}


def assert_weights_equal_trackeval(matrices):
    """Compare with the matrices that TrackEval hands to SciPy."""
    with patch("trackeval.metrics.hota.linear_sum_assignment", wraps=linear_sum_assignment) as solver:
        oracle.HOTA().eval_sequence(oracle.sequence_data(sequence_of(matrices)))
    expected = [-call.args[0][m > 0] for call, m in zip(solver.call_args_list, matrices, strict=True)]
    graph = graph_of(matrices)
    assert_array_equal(hota_weights(graph), np.concatenate(expected))


@pytest.mark.parametrize("layout", MEMORY_LAYOUTS.values(), ids=MEMORY_LAYOUTS)
@pytest.mark.parametrize("breadth", [1, 2, 9])
@pytest.mark.parametrize("wide", [True, False], ids=["wide", "tall"])
def test_matching_weights_equal_trackeval_to_the_bit(layout, breadth, wide):
    for length in LENGTHS:
        rng, shape = np.random.default_rng(length), (breadth, length) if wide else (length, breadth)
        masks = [rng.random(shape) < share for share in (1, 0.5, 0.1, 4 / length)]
        assert_weights_equal_trackeval([layout(rng.random(shape) * mask) for mask in masks])


def test_matching_weights_as_shape_layout_and_scale_change():
    rng = np.random.default_rng(0)
    matrices = [tied_matrix(rng, rng.integers(1, 20, 2)) * rng.choice([1, 1e-16, 1e-300]) for _ in range(100)]
    assert_weights_equal_trackeval([matrix.T if rng.random() < 0.5 else matrix for matrix in matrices])


def test_nine_alphas_are_not_twentieths():
    assert_array_equal(HOTA_ALPHAS, oracle.HOTA().array_labels)
    assert np.count_nonzero(np.arange(1, 20) / 20 != HOTA_ALPHAS) == 9


@pytest.mark.parametrize(("shortfall", "kept"), [(0, 1), (1, 1), (2, 0)])
def test_a_match_may_miss_alpha_by_one_epsilon(shortfall, kept):
    for index, alpha in enumerate(HOTA_ALPHAS):
        tp = hota_metrics(sequence_of([[[alpha - shortfall * np.finfo(float).eps]]]))["HOTA_TP"]
        assert tp.tolist() == [1] * index + [kept] + [0] * (18 - index)


def test_one_matching_by_alignment_serves_every_alpha():
    """The object's usual track wins the last frame, and at 0.5 the better box is not taken instead."""
    seq = sequence_of([[[1.0]]] * 4 + [[[0.4, 0.9]]])
    assert hota_metrics(seq, alphas=[0.3, 0.5])["HOTA_TP"].tolist() == [5, 4]


def test_the_geometric_mean_is_taken_per_alpha():
    fields = hota_metrics(sequence_of([[[0.9, 0]], [[0.4, 0]]]), alphas=[0.3, 0.5])
    assert_allclose(fields["DetA"], [1 / 2, 1 / 5])
    assert_allclose(fields["AssA"], [1, 1 / 3])
    assert_allclose(fields["HOTA"], np.sqrt([1 / 2, 1 / 15]))


@pytest.mark.parametrize(("alphas", "hota", "loca"), [([0.3, 0.5], 1, 0.65), ([0.5, 0.3], 1 / 3, 0.9)])
def test_the_zero_fields_are_at_the_first_alpha(alphas, hota, loca):
    fields = hota_metrics(sequence_of([[[0.9]], [[0.4]]]), alphas)
    assert [fields["HOTA(0)"], fields["LocA(0)"]] == pytest.approx([hota, loca])
    assert fields["HOTALocA(0)"] == pytest.approx(hota * loca)


def test_loca_is_one_without_true_positives():
    assert hota_metrics(MOTSequence([[1]], [[7]], [[[0.4]]]), [0.3, 0.5])["LocA"].tolist() == [0.4, 1]
