"""VACE against live TrackEval."""

from dataclasses import replace

import pytest
from support.dense import labelled, scene_data, scored
from support.golden import GOLDEN_CASES, golden_scene
from support.oracle import assert_same_fields
from support.scenes import grid_scene, walking_scene
from support.small import lanes, tracks
from trackeval.metrics import VACE

import trackscore as ts


def assert_agrees(result, expected):
    assert_same_fields({name: result[name] for name in expected}, expected)


def test_sequences_and_their_combination():
    scenes = {case: golden_scene(case) for case in GOLDEN_CASES}
    scenes |= {f"grid{seed}": grid_scene(seed) for seed in range(40)}
    scenes |= {f"walk{seed}": walking_scene(seed, duplicates=0.2) for seed in range(5)}
    expected = {name: VACE().eval_sequence(scene_data(scene)) for name, scene in scenes.items()}
    result = scored(scenes, "vace")
    for name in scenes:
        assert_agrees(result.sequences[name], expected[name])
    assert_agrees(result, VACE().combine_sequences(expected))


def test_classes():
    scenes = [walking_scene(0), grid_scene(1), replace(grid_scene(2), pred=grid_scene(2).pred[:0])]
    expected = {label: VACE().eval_sequence(scene_data(scene)) for label, scene in enumerate(scenes)}
    result = ts.evaluate(*labelled(scenes), metrics="vace", by_class=True)
    assert_agrees(result.classes["pooled"], VACE().combine_classes_det_averaged(expected))
    assert_agrees(result.classes["class-mean"], VACE().combine_classes_class_averaged(expected))


def test_a_sequence_with_nothing_has_no_score():
    both = {"full": lanes("aa"), "void": tracks()}
    result = ts.evaluate(both, both, metrics="vace")
    assert (result.sequences["void"]["ATA"], result.sequences["void"]["SFDA"]) == (None, None)
    assert (result["ATA"], result["SFDA"]) == (1, 1)


@pytest.mark.parametrize(("threshold", "ata"), [(0.5, 0), (0.3, 1)])
def test_the_threshold_moves_only_ata(threshold, ata):
    result = ts.evaluate(tracks((1, 1, 0)), tracks((1, 1, 5)), metrics="vace", threshold=threshold)
    assert (result["ATA"], result["SFDA"]) == (ata, pytest.approx(1 / 3))
