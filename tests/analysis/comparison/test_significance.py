import itertools

import numpy as np
import pytest

from trackscore.analysis.comparison.significance import permutation_test
from trackscore.analysis.shared.score_terms import ScoreTerms
from trackscore.metrics.hota import USUAL_ALPHAS

SIZES = np.array([900, 500, 300, 200, 200, 100, 50])


def terms(scores):
    """A run whose MOTA in each video is as given."""
    possible = np.repeat(SIZES[:, None], len(USUAL_ALPHAS) + 2, axis=1).astype(float)
    return ScoreTerms(np.asarray(scores)[:, None] * possible, possible)


def corrected(baseline, *rivals):
    return permutation_test(terms(baseline), [terms(each) for each in rivals]).p[:, 1]


def by_brute_force(baseline, *rivals):
    """Closed testing: a rival's p is the largest p of the maximum over any set of rivals that holds it."""
    signs = list(itertools.product((1, -1), repeat=len(SIZES)))
    extremes = []
    for rival in rivals:
        sizes = [round(abs(np.sum(SIZES * (rival - baseline) * each)), 6) for each in signs]
        extremes.append([(-sum(other >= size for other in sizes), size) for size in sizes])
    p = np.zeros(len(rivals))
    for count in range(1, len(rivals) + 1):
        for chosen in map(list, itertools.combinations(range(len(rivals)), count)):
            maxima = [max(each) for each in zip(*(extremes[at] for at in chosen), strict=True)]
            p[chosen] = np.maximum(p[chosen], np.mean([each >= maxima[0] for each in maxima]))
    return p


@pytest.mark.parametrize("seed", range(6))
def test_the_step_down_equals_closed_testing(seed):
    random = np.random.default_rng(seed)
    # Whole hundredths, so that changes tie.
    runs = [(50 + random.integers(-3, 4, 7) + gain) / 100 for gain in (0, 0, 2, 4, -6)]
    assert corrected(*runs).tolist() == by_brute_force(*runs).tolist()


def test_steady_rivals_get_the_least_p_whatever_their_size():
    baseline, random = np.full(7, 0.5), np.random.default_rng(0)
    rivals = [baseline + size * random.uniform(0.1, 1, 7) for size in (0.5, -0.4, 0.01, -1e-3, 1e-5)]
    assert corrected(baseline, *rivals).tolist() == [2 / 128] * 5


def test_erratic_rivals_do_not_hide_a_perfect_one():
    baseline, *erratic = np.random.default_rng(0).uniform(0.4, 0.6, (9, 7))
    assert corrected(baseline, np.ones(7), *erratic)[0] == 2 / 128


def test_one_erratic_rival_does_not_hide_a_small_steady_gain():
    baseline = np.full(7, 0.5)
    assert corrected(baseline, baseline + 0.001, np.array([0.9, 0.1] * 3 + [0.9]))[0] == 4 / 128


def test_false_alarms_among_five_rivals_stay_near_the_level():
    random = np.random.default_rng(0)
    alarms = [corrected(*random.uniform(0.4, 0.6, (6, 7))).min() < 0.05 for _ in range(600)]
    assert 0.02 < np.mean(alarms) < 0.07
