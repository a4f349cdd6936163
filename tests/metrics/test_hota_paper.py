"""The paper's HOTA against a search through every matching."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from support.graphs import sequence_of
from support.oracle import assert_same_fields
from support.scenes import walking_scene

import trackscore as ts
from trackscore.matching.sequence import MOTSequence, prepare
from trackscore.metrics.hota import HOTA_ALPHAS, Hota
from trackscore.metrics.hota_paper import HotaPaper


def fields_by(family, seq):
    return family.derive(family.count(prepare(seq)))


def brute_force(seq, alpha):
    n, m = Counter(np.concatenate(seq.gt_ids).tolist()), Counter(np.concatenate(seq.pred_ids).tolist())
    frames = [
        [
            [(i, j, s) for j, s in zip(pred, row, strict=True) if s >= alpha]
            for i, row in zip(gt, matrix, strict=True)
        ]
        for gt, pred, matrix in zip(seq.gt_ids, seq.pred_ids, seq.similarity, strict=True)
    ]
    possible = Counter((i, j) for frame in frames for row in frame for i, j, _ in row)

    def merit(matching):
        alignment = sum(Fraction(possible[i, j], n[i] + m[j] - possible[i, j]) for i, j, _ in matching)
        return len(matching), alignment, sum(s for _, _, s in matching)

    matches = []
    for frame in frames:
        choices = (list(filter(None, choice)) for choice in product(*([None, *row] for row in frame)))
        matches += max((each for each in choices if len({j for _, j, _ in each}) == len(each)), key=merit)
    tpa, tp = Counter((i, j) for i, j, _ in matches), len(matches)
    association = [tpa[i, j] / (n[i] + m[j] - tpa[i, j]) for i, j, _ in matches]
    return {
        "HOTA": (sum(association) / (n.total() + m.total() - tp)) ** 0.5,
        "DetA": tp / (n.total() + m.total() - tp),
        "AssA": sum(association) / max(1, tp),
        "DetRe": tp / n.total(),
        "DetPr": tp / m.total(),
        "AssRe": sum(tpa[i, j] / n[i] for i, j, _ in matches) / max(1, tp),
        "AssPr": sum(tpa[i, j] / m[j] for i, j, _ in matches) / max(1, tp),
        "LocA": np.mean([s for _, _, s in matches] or [1]),
        "HOTA_TP": tp,
        "HOTA_FN": n.total() - tp,
        "HOTA_FP": m.total() - tp,
    }


@pytest.mark.parametrize("seed", range(20))
def test_brute_force(seed):
    rng = np.random.default_rng(seed)
    gt, pred = ([np.flatnonzero(rng.random(ids) < 0.8) for _ in range(5)] for ids in (3, 4))
    shapes = [(len(g), len(p)) for g, p in zip(gt, pred, strict=True)]
    seq = MOTSequence(gt, pred, [rng.random(shape) * (rng.random(shape) < 0.8) for shape in shapes])
    expected = [brute_force(seq, alpha) for alpha in HOTA_ALPHAS]
    curves = {f"{name}_paper": np.array([each[name] for each in expected]) for name in expected[0]}
    assert_same_fields(fields_by(HotaPaper(), seq), curves)


def test_two_poor_matches_beat_a_good_one():
    seq = sequence_of([np.array([[0.9, 0.22], [0.22, 0]])])
    assert fields_by(HotaPaper(), seq)["HOTA_TP_paper"].tolist() == [2] * 4 + [1] * 14 + [0]
    assert fields_by(Hota(), seq)["HOTA_TP"][0] == 1


def test_never_fewer_matches_than_trackeval():
    curves = ts.evaluate(*walking_scene(1, objects=20).tracks(), metrics="hota,hota-paper").curves
    assert (curves["HOTA_TP_paper"] >= curves["HOTA_TP"]).all()
    assert (curves["HOTA_TP_paper"] > curves["HOTA_TP"]).any()
