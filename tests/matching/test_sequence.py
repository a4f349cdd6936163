"""What `MOTSequence` accepts, how it normalises it, and what it refuses."""

import pickle

import numpy as np
import pytest
from support.oracle import assert_same_fields
from support.scenes import tied_sequence

from trackscore import InputError, MOTSequence, mot_metrics, relabel_contiguous


def three_steps(gt=(1, 2), pred=(7,), similarity=((0.5,), (0.0,)), resets=()):
    """A sound sequence, but for whatever is given for timestep 1."""
    return MOTSequence([[1], gt, [1]], [[7], pred, [7]], [[[1]], similarity, [[1]]], resets)


def test_values_are_normalised():
    seq = three_steps(np.array([1, 2], np.uint8), [7.0], np.float32([[0.5], [0]]), [2, np.int32(0), 2])
    assert {ids.dtype for ids in seq.gt_ids + seq.pred_ids} == {np.dtype(np.int64)}
    assert {matrix.dtype for matrix in seq.similarity} == {np.dtype(np.float64)}
    assert seq.resets == (0, 2)
    assert len(seq) == 3


@pytest.mark.parametrize("empty", [[], [[]], np.empty((0, 0)), np.empty((5, 0)), np.empty((0, 3, 1))])
def test_an_empty_matrix_may_have_any_shape(empty):
    assert three_steps(pred=[], similarity=empty).similarity[1].shape == (2, 0)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"similarity": [[0.5, 0.0]]}, r"shape \(1, 2\), but the ids need \(2, 1\)"),
        ({"similarity": [0.5, 0.0]}, "shape"),
        ({"similarity": []}, "shape"),
        ({"pred": []}, "shape"),
        ({"similarity": [[0.5], []]}, "not a matrix of numbers"),
        ({"similarity": [["high"], ["low"]]}, "not a matrix of numbers"),
        ({"similarity": [[0.5], [np.nan]]}, "finite"),
        ({"similarity": [[np.inf], [0]]}, "finite"),
        ({"similarity": [[0.5], [1.001]]}, r"in \[0, 1\], not 1.001"),
        ({"similarity": [[-0.001], [0]]}, r"in \[0, 1\], not -0.001"),
        ({"gt": [1, 2.5]}, "gt_ids must be .* integers"),
        ({"gt": [1, np.nan]}, "gt_ids must be .* integers"),
        ({"gt": [1, None]}, "gt_ids must be .* integers"),
        ({"gt": [True, False]}, "gt_ids must be .* integers"),
        ({"gt": [[1], [2]]}, "gt_ids must be a one-dimensional"),
        ({"pred": 7}, "pred_ids must be a one-dimensional"),
        ({"pred": ["7"]}, "pred_ids must be .* integers"),
        ({"pred": [2**63]}, "pred_ids must be .* 64-bit"),
        ({"pred": [2**70]}, "pred_ids must be .* 64-bit"),
        ({"gt": [2, 2]}, "gt_ids repeats the id 2"),
        ({"gt": [1], "pred": [-1, -1], "similarity": [[0, 0]]}, "pred_ids repeats the id -1"),
    ],
)
def test_a_fault_is_refused_with_its_timestep(fault, cause):
    with pytest.raises(InputError, match=f"^timestep 1: .*{cause}"):
        three_steps(**fault)


def test_empty_timesteps_count_towards_the_one_named():
    with pytest.raises(InputError, match=r"^timestep 2: "):
        MOTSequence([[], [1], [1]], [[7], [], [7]], [[], [], [[2]]])


@pytest.mark.parametrize("lengths", [(1, 2, 2), (2, 1, 2), (2, 2, 1)])
def test_lists_of_unequal_length_are_refused(lengths):
    with pytest.raises(InputError, match=r"^timestep 1: .*same length"):
        MOTSequence(*([[]] * length for length in lengths))


@pytest.mark.parametrize("reset", [-1, 3, 1.5])
def test_a_reset_outside_the_sequence_is_refused(reset):
    with pytest.raises(InputError, match=f"^timestep {reset}: a reset must be"):
        three_steps(resets=[reset])


def test_a_similarity_may_stray_by_rounding():
    assert mot_metrics(three_steps(similarity=[[1 + 1e-7], [-1e-7]]))["CLR_TP"] == 3


def test_minus_one_and_huge_ids_are_ids_like_any_other():
    ids = [[-1], [-1], [2**63 - 1], [2**63 - 2], [-(2**63)]]
    fields = mot_metrics(MOTSequence([[0]] * 5, ids, [[[1]]] * 5))
    assert (fields["IDSW"], fields["IDTP"]) == (3, 2)


def test_edits_are_scored_and_checked_again():
    seq = three_steps()
    seq.similarity[1][0, 0] = 0.4
    assert mot_metrics(seq)["CLR_TP"] == 2
    seq.similarity[1][0, 0] = np.nan
    with pytest.raises(InputError, match=r"^timestep 1: .*finite"):
        mot_metrics(seq)


def test_an_edit_that_changes_a_shape_is_refused():
    seq = three_steps()
    seq.similarity[1] = seq.similarity[1].T
    with pytest.raises(InputError, match=r"^timestep 1: .*shape"):
        mot_metrics(seq)


def test_an_edit_that_changes_a_length_is_refused():
    seq = three_steps()
    seq.gt_ids.append(np.array([1]))
    with pytest.raises(InputError, match=r"^timestep 3: .*same length"):
        mot_metrics(seq)


def test_a_sequence_pickles():
    seq = tied_sequence(0)
    assert_same_fields(mot_metrics(pickle.loads(pickle.dumps(seq))), mot_metrics(seq))


def test_relabelling_numbers_ids_in_sorted_order():
    seq = MOTSequence([[70, -5], [], [9]], [[3], [10**15], []], [[[0.1], [0.2]], [], []], resets=[2])
    relabelled = relabel_contiguous(seq)
    assert [ids.tolist() for ids in relabelled.gt_ids] == [[2, 0], [], [1]]
    assert [ids.tolist() for ids in relabelled.pred_ids] == [[0], [1], []]
    assert relabelled.similarity[0].tolist() == [[0.1], [0.2]]
    assert relabelled.resets == (2,)
    assert seq.gt_ids[0].tolist() == [70, -5]


def test_relabelling_no_timesteps():
    assert len(relabel_contiguous(MOTSequence([], [], []))) == 0
