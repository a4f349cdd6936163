"""Every field of the array API against live TrackEval, on sequences full of ties."""

import numpy as np
import pytest
from support import oracle
from support.graphs import sequence_of
from support.scenes import tied_sequence

from trackscore import MOTSequence, combine_sequences, hota_metrics, mot_metrics

EMPTY = [sequence_of([np.zeros(shape)] * 3) for shape in [(0, 0), (0, 2), (2, 0), (2, 2)]] + [sequence_of([])]


@pytest.mark.parametrize(
    ("objects", "tracks", "frames", "cases"),
    [(1, 4, 6, 40), (4, 1, 6, 40), (3, 3, 12, 80), (5, 10, 4, 120), (10, 5, 4, 120), (40, 150, 3, 15)],
)
def test_every_field(objects, tracks, frames, cases):
    for seed in range(cases):
        seq = tied_sequence(seed, frames=frames, objects=objects, tracks=tracks)
        oracle.assert_same_fields(mot_metrics(seq), oracle.score_arrays(seq), f"seed {seed}")


@pytest.mark.parametrize("seed", [31, 499, 1147])
def test_a_tie_that_falls_by_memory_layout(seed):
    """`matrix.T` and `matrix[:, keep]` are column-major, and NumPy rounds their sums differently."""
    by_row = tied_sequence(seed, frames=3, objects=10, tracks=12)
    by_column = MOTSequence(by_row.gt_ids, by_row.pred_ids, map(np.asfortranarray, by_row.similarity))
    expected = [oracle.score_arrays(seq) for seq in (by_row, by_column)]
    assert not np.allclose(expected[0]["HOTA"], expected[1]["HOTA"])
    oracle.assert_same_fields(mot_metrics(by_row), expected[0])
    oracle.assert_same_fields(mot_metrics(by_column), expected[1])


@pytest.mark.parametrize("threshold", [1e-9, 0.25, 0.3, 1 / 3, 0.6, 1])
def test_other_thresholds(threshold):
    for seed in range(15):
        seq = tied_sequence(seed)
        oracle.assert_same_fields(
            mot_metrics(seq, threshold), oracle.score_arrays(seq, threshold), f"seed {seed}"
        )


@pytest.mark.parametrize("alphas", [[0.5], [1], [0.75, 0.25, 0.5], [0.5, 0.5], np.arange(1, 101) / 100])
def test_other_alphas(alphas):
    for seed in range(10):
        seq = tied_sequence(seed)
        ours, expected = hota_metrics(seq, alphas), oracle.score_arrays(seq, alphas=alphas)
        oracle.assert_same_fields(ours, {name: expected[name] for name in ours}, f"seed {seed}")


@pytest.mark.parametrize(
    "seq", EMPTY, ids=["nothing", "no truth", "no predictions", "no overlap", "no frames"]
)
def test_empty_sides_alone_and_combined(seq):
    ours, expected = mot_metrics(seq), oracle.score_arrays(seq)
    oracle.assert_same_fields(ours, expected)
    oracle.assert_same_fields(combine_sequences([ours]), oracle.combine([expected]))


@pytest.mark.parametrize("seed", range(10))
def test_the_combined_row(seed):
    sequences = [tied_sequence(3 * seed + k) for k in range(3)] + EMPTY[seed % 5 :]
    expected = oracle.combine(map(oracle.score_arrays, sequences))
    oracle.assert_same_fields(combine_sequences(map(mot_metrics, sequences)), expected)
