"""Ground truth is damaged in known ways, and the explanation must name them."""

from functools import cache

import numpy as np
import pytest
from support import damage
from support.damage import as_tracks
from support.scenes import TWO_PLAYERS
from support.shared import DATA, EXAMPLES, needs_shared, tud_files

import trackscore as ts

CAUSE_OF = {
    "swaps": "ids",
    "splits": "ids",
    "merges": "ids",
    "dropped": "missed",
    "ghosts": "false",
    "shrunken": "loose",
    "jitter": "loose",
    "duplicates": "false",
}
NAMES = {"ids": "Wrong ids", "missed": "Missed boxes", "false": "False boxes", "loose": "Loose boxes"}
BASKETBALL = DATA / "sportsmot/gt/v_00HRwkvvjtQ_c001/gt/gt.txt"
TRUTHS = ["generated", "TUD-Stadtmitte", pytest.param("basketball", marks=needs_shared)]


@cache
def truth(name):
    if name == "generated":
        return damage.crowd(0)
    rows = np.loadtxt(BASKETBALL if name == "basketball" else tud_files(name)[0], delimiter=",")[:, :6]
    return rows[np.argsort(rows[:, 0], kind="stable")][:2000]


def explained(name, **amounts):
    gt = pred = truth(name)
    rng = np.random.default_rng(0)
    for kind in sorted(amounts, key=list(CAUSE_OF).index):
        if kind == "merges":
            gt = damage.splits(gt, rng, amounts[kind])
        else:
            pred = getattr(damage, kind)(pred, rng, amounts[kind])
    return ts.explain(as_tracks(gt), as_tracks(pred), protocol="plain")


def printed(explanation):
    return " ".join(repr(explanation).split())


@pytest.mark.parametrize("name", TRUTHS)
@pytest.mark.parametrize("amount", [0.1, 0.8])
@pytest.mark.parametrize("kind", CAUSE_OF)
def test_one_damage_takes_all_the_blame(name, kind, amount):
    explanation = explained(name, **{kind: amount})
    if (name, kind, amount) == ("basketball", "shrunken", 0.8):
        # Here a few shrunken boxes fit the player behind better than their own, and CLEAR counts switches.
        assert explanation.result["IDSW"]
        assert "Loose boxes cost nearly all of" in printed(explanation)
        return
    assert f"{NAMES[CAUSE_OF[kind]]} cost all of" in printed(explanation)
    for cause, field, alone, share in explanation.causes.select("cause", "field", "alone", "share").rows():
        lost = pytest.approx(1 - explanation.result[field], abs=1e-12)
        assert alone == share == (lost if cause == CAUSE_OF[kind] else 0)


@pytest.mark.parametrize("name", TRUTHS)
@pytest.mark.parametrize("heavy", CAUSE_OF)
def test_the_headline_names_the_heavier_of_two(name, heavy):
    for light in (kind for kind in CAUSE_OF if CAUSE_OF[kind] != CAUSE_OF[heavy]):
        explanation = explained(name, **{heavy: 0.9, light: 0.1})
        assert f"{NAMES[CAUSE_OF[heavy]]} cost most" in printed(explanation), light
        # A neighbour's box or a duplicate can stand in for a damaged box, and then there is a switch indeed.
        if name == "generated" and "duplicates" not in (heavy, light):
            blamed = {cause for cause, share in explanation.causes.select("cause", "share").rows() if share}
            assert blamed == {CAUSE_OF[heavy], CAUSE_OF[light]}, light


def assert_reference(explanation, hota, **expected):
    assert 100 * explanation.result["HOTA"] == pytest.approx(hota, abs=5e-4)
    for cause, *values in explanation.causes.filter(field="HOTA").select("cause", "alone", "share").rows():
        points = [100 * value for value in values]
        assert points == (pytest.approx(expected[cause], abs=5e-4) if cause in expected else [0, 0])


def test_the_examples():
    explanation = ts.explain(*TWO_PLAYERS)
    assert_reference(explanation, 56.183, ids=[26.313, 28.483], missed=[11.429, 12.138], false=[3.059, 3.196])
    folder = EXAMPLES / "three-trackers"
    assert_reference(ts.explain(folder / "gt.txt", folder / "splits.txt"), 76.376, ids=[23.624, 23.624])


def test_boxes_that_are_too_short_are_loose():
    rows = np.loadtxt(EXAMPLES / "basketball" / "gt.txt", delimiter=",")[:, :6]
    explanation = ts.explain(as_tracks(rows), as_tracks(rows * [1, 1, 1, 1, 1, 0.45]))
    assert_reference(explanation, 47.328, loose=[52.672, 52.672])


@needs_shared
@pytest.mark.parametrize(
    ("run", "hota", "ids", "missed", "false", "loose"),
    [
        (
            "sportsmot/trackers/POSE-TRACK",
            75.622,
            [15.1, 16.356],
            [1.303, 1.727],
            [0.043, 0.051],
            [5.349, 6.244],
        ),
        (
            "mot17-halfval/trackers/BoostTrack",
            68.128,
            [2.133, 5.583],
            [9.911, 12.953],
            [1.28, 1.617],
            [10.388, 11.718],
        ),
    ],
)
def test_real_trackers(run, hota, ids, missed, false, loose):
    explanation = ts.explain(DATA / run.partition("/")[0] / "gt", DATA / run, protocol="plain")
    assert_reference(explanation, hota, ids=ids, missed=missed, false=false, loose=loose)
