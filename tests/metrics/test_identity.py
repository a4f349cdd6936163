"""Identity's quirks. In each matrix, row i is object i and column j is track j."""

import numpy as np
from support.graphs import sequence_of

from trackscore import id_metrics


def idtp(*matrices):
    return id_metrics(sequence_of(matrices))["IDTP"]


def test_the_threshold_has_no_epsilon():
    assert (idtp([[0.5]]), idtp([[np.nextafter(0.5, 0)]])) == (1, 0)


def test_a_pair_counts_even_where_a_closer_one_would_win_the_frame():
    assert idtp([[0.6]], [[0.6]], [[0.6, 1.0]]) == 3


def test_the_pairing_is_the_best_overall_and_not_greedy():
    assert idtp(*[[[1]]] * 3, *[[[0, 1], [1, 0]]] * 2) == 4


def test_a_track_serves_one_object():
    assert idtp([[1], [1]], [[1], [1]]) == 2
