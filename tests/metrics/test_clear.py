"""CLEAR's quirks and resets. In each matrix, row i is object i and column j is track j."""

import numpy as np
import pytest
from support import oracle
from support.graphs import sequence_of
from support.scenes import tied_sequence

from trackscore import MOTSequence, clear_metrics, combine_sequences, hota_metrics, id_metrics

EPSILON = np.finfo(float).eps
ON_FIRST, ON_SECOND, MISSED = [[1.0]], [[0.0, 1.0]], [[0.0]]
SECOND_IS_CLOSER = [[0.5, 1.0]]
NO_PREDICTION, NO_TRUTH = np.zeros((1, 0)), np.zeros((0, 1))


def clear(*matrices):
    """Our fields, once TrackEval has agreed that they are the right ones."""
    seq = sequence_of(matrices)
    fields, expected = clear_metrics(seq), oracle.score_arrays(seq)
    oracle.assert_same_fields(fields, {name: expected[name] for name in fields})
    return fields


def test_the_previous_pair_beats_a_closer_one():
    fields = clear(ON_FIRST, SECOND_IS_CLOSER)
    assert (fields["IDSW"], fields["MOTP_sum"]) == (0, 1.5)


def test_the_previous_pair_beats_two_new_ones():
    assert clear(ON_FIRST, [[0.5, 1], [1, 0]])["CLR_TP"] == 2


def test_the_previous_pair_must_still_reach_the_threshold():
    assert clear(ON_FIRST, [[0.49, 0.5]])["IDSW"] == 1


def test_the_bonus_lasts_one_timestep():
    assert clear(ON_FIRST, MISSED, SECOND_IS_CLOSER)["IDSW"] == 1


@pytest.mark.parametrize(("similarity", "matches"), [(0.5, 1), (0.5 - EPSILON, 1), (0.5 - 2 * EPSILON, 0)])
def test_a_match_may_miss_the_threshold_by_one_epsilon(similarity, matches):
    assert clear([[similarity]])["CLR_TP"] == matches


def test_a_switch_is_judged_against_the_last_match_however_old():
    assert clear(ON_FIRST, *[MISSED] * 50, ON_SECOND)["IDSW"] == 1
    assert clear(ON_FIRST, *[MISSED] * 50, ON_FIRST)["IDSW"] == 0


@pytest.mark.parametrize("gap", [NO_PREDICTION, NO_TRUTH, np.zeros((0, 0))], ids=["pred", "gt", "both"])
def test_a_timestep_with_an_empty_side_leaves_continuity_alone(gap):
    fields = clear(ON_FIRST, gap, SECOND_IS_CLOSER)
    assert (fields["Frag"], fields["IDSW"]) == (0, 0)


def test_a_gap_holding_an_unrelated_prediction_is_a_fragment():
    assert clear(ON_FIRST, MISSED, ON_FIRST)["Frag"] == 1


def test_an_object_that_leaves_while_others_stay_is_fragmented():
    assert clear(np.eye(2), np.eye(1), np.eye(2))["Frag"] == 1


@pytest.mark.parametrize(("matched", "kind"), [(0, "ML"), (1, "ML"), (2, "PT"), (8, "PT"), (9, "MT")])
def test_exactly_twenty_and_eighty_percent_are_partly_tracked(matched, kind):
    fields = clear(*[ON_FIRST] * matched, *[MISSED] * (10 - matched))
    assert [name for name in ("MT", "PT", "ML") if fields[name]] == [kind]


@pytest.mark.parametrize(
    ("matrix", "filled"),
    [(NO_PREDICTION, {"CLR_FN": 3, "ML": 1}), (NO_TRUTH, {"CLR_FP": 3})],
    ids=["pred", "gt"],
)
def test_with_one_side_empty_only_the_counts_are_filled(matrix, filled):
    fields = clear(matrix, matrix, matrix)
    assert {name: value for name, value in fields.items() if value} == filled | {"MLR": 1}


def test_empty_truth_has_mota_zero_alone_and_minus_fp_combined():
    alone = clear(NO_TRUTH, NO_TRUTH, NO_TRUTH)
    assert (alone["MOTA"], combine_sequences([alone])["MOTA"]) == (0, -3)


# TrackEval has no resets. These values agree with mot_metrics.py of sleap-nn 0.3.5.
RESETS = {
    "no switch across": ([ON_FIRST, ON_SECOND], [1], (0, 0, 2)),
    "no fragment across": ([ON_FIRST, MISSED, ON_FIRST], [2], (0, 0, 2)),
    "no bonus across": ([ON_FIRST, SECOND_IS_CLOSER], [1], (0, 0, 2)),
    "on an empty timestep": ([ON_FIRST, NO_PREDICTION, SECOND_IS_CLOSER], [1], (0, 0, 2)),
    "first match comes late": ([ON_FIRST, MISSED, MISSED, ON_SECOND], [1], (0, 0, 2)),
    "at the start": ([ON_FIRST, MISSED, ON_SECOND], [0], (1, 1, 2)),
    "errors on both sides": ([ON_FIRST, MISSED, ON_SECOND] * 2, [3], (2, 2, 4)),
    "bonus returns": ([ON_SECOND, ON_FIRST, SECOND_IS_CLOSER], [1], (0, 0, 2.5)),
    "every timestep": ([ON_FIRST, ON_SECOND, MISSED, ON_FIRST], [0, 1, 2, 3], (0, 0, 3)),
}


@pytest.mark.parametrize(("matrices", "resets", "expected"), RESETS.values(), ids=RESETS)
def test_resets(matrices, resets, expected):
    fields = clear_metrics(sequence_of(matrices, resets))
    assert (fields["IDSW"], fields["Frag"], fields["MOTP_sum"]) == expected


def test_coverage_is_judged_across_resets():
    fields = clear_metrics(sequence_of([ON_FIRST, MISSED], resets=[1]))
    assert (fields["MT"], fields["PT"], fields["ML"]) == (0, 1, 0)


@pytest.mark.parametrize("seed", range(20))
def test_resets_cut_clear_into_videos_and_leave_the_rest_alone(seed):
    whole = tied_sequence(seed, frames=12)
    columns = whole.gt_ids, whole.pred_ids, whole.similarity
    cut = MOTSequence(*columns, resets=[4, 8])
    videos = [oracle.score_arrays(MOTSequence(*(c[t : t + 4] for c in columns))) for t in (0, 4, 8)]
    for name in ("CLR_TP", "IDSW", "Frag"):
        assert clear_metrics(cut)[name] == sum(video[name] for video in videos)
    for metrics in (hota_metrics, id_metrics):
        oracle.assert_same_fields(metrics(cut), metrics(whole))
