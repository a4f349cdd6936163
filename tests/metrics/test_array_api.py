"""The array API's functions: what they return, what they refuse, and how results combine."""

import json
import pickle

import numpy as np
import pytest
from support import oracle
from support.graphs import sequence_of
from support.scenes import BOX, FRAME, ID, tied_sequence, two_players

import trackscore as ts
from trackscore import (
    HOTA_ALPHAS,
    InputError,
    MOTSequence,
    clear_metrics,
    combine_sequences,
    hota_metrics,
    id_metrics,
    mot_metrics,
)
from trackscore.matching.graph import track_pairs
from trackscore.matching.sequence import prepare
from trackscore.metrics.hota import associations
from trackscore.metrics.identity import identity_pairing

SEQ = tied_sequence(0)
RESULTS = {
    "ordinary": mot_metrics(SEQ),
    "no truth": mot_metrics(sequence_of([np.zeros((0, 2))])),
    "no timesteps": mot_metrics(sequence_of([])),
    "combined": combine_sequences([mot_metrics(SEQ)] * 2),
}


@pytest.fixture(scope="module")
def players():
    scene = two_players()
    gt, pred = ([rows[rows[:, FRAME] == t] for t in range(1, 9)] for rows in (scene.gt, scene.pred))
    similarity = [oracle.box_iou(g[:, BOX], p[:, BOX]) for g, p in zip(gt, pred, strict=True)]
    return MOTSequence([rows[:, ID] for rows in gt], [rows[:, ID] for rows in pred], similarity)


def test_two_players_fields(players):
    fields = mot_metrics(players)
    association = (5 / 2 + 2 / 7 + 4 / 13 + 25 / 11) / 14
    expected = {"CLR_Pr": 14 / 15, "CLR_Re": 14 / 16, "IDSW": 8, "MOTA": 0.3125}
    expected |= {"IDTP": 10, "IDFP": 5, "IDFN": 6, "IDF1": 20 / 31}
    expected |= {"DetA": 14 / 17, "AssA": association, "HOTA": (14 / 17 * association) ** 0.5}
    oracle.assert_same_fields({name: np.mean(fields[name]) for name in expected}, expected)


def test_two_players_pairing_and_associations(players):
    graph = prepare(players).graph
    pairs, pairing, found = track_pairs(graph), identity_pairing(graph, 0.5), associations(graph, (0.5,))
    names = np.array([f"G{gt + 1}-T{pred + 1}" for gt, pred in zip(pairs.gt, pairs.pred, strict=True)])
    assert dict(zip(names, pairing.overlaps, strict=True)) == {"G1-T1": 5, "G1-T2": 2, "G2-T1": 2, "G2-T2": 5}
    assert names[pairing.chosen].tolist() == ["G1-T1", "G2-T2"]
    scores = dict(zip(names[found.pairs], found.score[:, 0], strict=True))
    assert scores == {"G1-T1": 1 / 2, "G1-T2": 1 / 7, "G2-T1": 2 / 13, "G2-T2": 5 / 11}


def test_mot_metrics_is_the_three_families():
    parts = clear_metrics(SEQ, 0.3) | id_metrics(SEQ, 0.3) | hota_metrics(SEQ)
    oracle.assert_same_fields(mot_metrics(SEQ, 0.3), parts)


@pytest.mark.parametrize("fields", RESULTS.values(), ids=RESULTS)
def test_values_are_plain_numbers_or_arrays_by_alpha(fields):
    for family in (
        oracle.HOTA(),
        oracle.CLEAR({"PRINT_CONFIG": False}),
        oracle.Identity({"PRINT_CONFIG": False}),
    ):
        assert all(type(fields[name]) is int for name in family.integer_fields)
        assert all(type(fields[name]) is float for name in family.float_fields)
        assert all(
            fields[name].shape == (19,) for name in family.float_array_fields + family.integer_array_fields
        )


@pytest.mark.parametrize("metrics", [clear_metrics, id_metrics, mot_metrics])
@pytest.mark.parametrize("threshold", [0, -0.5, 1.01, 50, np.nan, "0.5", None])
def test_a_threshold_outside_the_unit_interval_is_refused(metrics, threshold):
    with pytest.raises(InputError, match=r"threshold must lie in \(0, 1\]"):
        metrics(SEQ, threshold)


@pytest.mark.parametrize("alphas", [[], [0], [0.5, 1.5], [np.nan], [[0.5]], [[0.5], 0.6], ["half"], None])
def test_bad_alphas_are_refused(alphas):
    with pytest.raises(InputError, match="alpha"):
        hota_metrics(SEQ, alphas)


def test_the_default_alphas_cannot_be_edited():
    with pytest.raises(ValueError, match="read-only"):
        HOTA_ALPHAS[0] = 0.5


def test_association_and_localisation_combine_weighted_by_matches():
    steady = hota_metrics(sequence_of([[[1.0]]] * 6), [0.5])
    split = hota_metrics(MOTSequence([[1], [1]], [[7], [8]], [[[0.6]]] * 2), [0.5])
    combined = combine_sequences([steady, split])
    found = [combined[name].item() for name in ("AssA", "AssRe", "AssPr", "LocA")]
    assert found == pytest.approx([7 / 8, 7 / 8, 1, 7.2 / 8])


@pytest.mark.parametrize("metrics", [clear_metrics, id_metrics, hota_metrics, mot_metrics])
def test_combining_keeps_the_keys_and_may_go_in_stages(metrics):
    a, b, c = (metrics(tied_sequence(seed)) for seed in range(3))
    combined = combine_sequences([a, b, c])
    assert combined.keys() == a.keys()
    oracle.assert_same_fields(combine_sequences([combine_sequences([a, b]), c]), combined)


def test_results_combine_from_a_mapping_a_generator_or_json():
    result, expected = RESULTS["ordinary"], RESULTS["combined"]
    stored = json.loads(json.dumps(result, default=np.ndarray.tolist))
    for results in ({"a": result, "b": result}, (result for _ in range(2)), [stored, stored]):
        oracle.assert_same_fields(combine_sequences(results), expected)


def test_combining_leaves_its_input_alone():
    result = mot_metrics(SEQ)
    combine_sequences([result])["HOTA_TP"][:] = -1
    combine_sequences([result, result])
    oracle.assert_same_fields(result, mot_metrics(SEQ))


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ([], "at least one result"),
        (clear_metrics(SEQ), "list of at least one result"),
        ([{}], "same metric families"),
        ([clear_metrics(SEQ), id_metrics(SEQ)], "same metric families"),
        ([clear_metrics(SEQ), mot_metrics(SEQ)], "same metric families"),
        ([hota_metrics(SEQ), hota_metrics(SEQ, [0.5])], "alpha grids"),
        ([dict(hota_metrics(SEQ)), dict(hota_metrics(SEQ, [0.5]))], "alpha grids"),
        ([hota_metrics(SEQ, [0.4]), hota_metrics(SEQ, [0.5])], "alpha grids"),
        ([combine_sequences([hota_metrics(SEQ, [0.4])]), hota_metrics(SEQ, [0.5])], "alpha grids"),
        ([pickle.loads(pickle.dumps(hota_metrics(SEQ, [0.4]))), hota_metrics(SEQ, [0.5])], "alpha grids"),
    ],
)
def test_unlike_results_do_not_combine(results, cause):
    with pytest.raises(InputError, match=cause):
        combine_sequences(results)


def test_combining_the_fields_of_results():
    gt = {name: [[1, 1, 0, 0, 9, 9], [2, 1, 0, 0, 9, 9]] for name in "abc"}
    pred = {"a": [[1, 1, 1, 0, 9, 9], [2, 2, 0, 0, 9, 9]], "b": [[1, 1, 2, 1, 9, 9]], "c": []}
    result = ts.evaluate(*({name: np.array(rows) for name, rows in side.items()} for side in (gt, pred)))
    parts = result.sequences.values()
    with pytest.raises(ts.InputError, match=r"result\.fields \| result\.curves"):
        combine_sequences([part.fields for part in parts])
    combined = combine_sequences([part.fields | part.curves for part in parts])
    for name, value in combined.items():
        assert np.mean(value) == pytest.approx(result[name], abs=1e-12)
