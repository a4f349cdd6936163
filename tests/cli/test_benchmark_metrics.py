"""The metrics that a benchmark adds, such as TAO's Track mAP, serve in every command."""

import numpy as np
import pytest
from support.command import trackscore
from support.json_benchmarks import tao_pair, write_pair

import trackscore as ts


@pytest.fixture
def tao(tmp_path):
    return write_pair(tmp_path, *tao_pair(np.random.default_rng(1), crowded=False))


@pytest.mark.parametrize("flags", [(), ("--protocol", "tao")])
@pytest.mark.parametrize(("rule", "status"), [("TrackmAP>=24%", 0), ("TrackmAP>=25%", 1)])
def test_gates_and_fields(tao, flags, rule, status):
    run = trackscore("eval", *tao, *flags, "--require", rule, "--fields", "TrackmAP")
    assert run.status == status
    assert "24.723" in run.out


def test_chosen_metrics_replace_them(tao):
    run = trackscore("eval", *tao, "--metrics", "hota", "--require", "TrackmAP>=24%")
    assert "needs track-map" in run.err


@pytest.mark.parametrize("flags", [(), ("--fields", "TrackmAP"), ("--metrics", "track-map")])
def test_a_sweep_shows_them(tao, flags):
    assert "24.723" in trackscore("sweep", *tao, "--cutoffs", "0", *flags).out


def test_a_comparison_shows_them(tao):
    gt, pred = tao
    assert "24.723" in repr(ts.compare(gt, {"old": pred, "new": pred}))
