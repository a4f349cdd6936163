"""The summary names a condition that was planted, and none where errors fall at random."""

import numpy as np
import pytest
from support.damage import as_tracks, crowd
from support.shared import DATA, needs_shared

import trackscore as ts

FRAMES, OBJECTS = 120, 20


def said(gt, pred):
    return " ".join(repr(ts.explain(gt, pred)).split())


def scene(seed):
    rng, rows = np.random.default_rng(seed), crowd(seed, FRAMES, OBJECTS)
    columns = {
        "visibility": rng.random(len(rows)),
        "attributes": {"team": np.array([*"abcd"])[who(rows) % 4]},
    }
    return rng, rows, columns


def who(rows):
    return rows[:, 1].astype(int) - 1


def when(rows):
    return rows[:, 0].astype(int) - 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("inside", "outside"), [(0.6, 0.05), (1, 0)])
@pytest.mark.parametrize("planted", ["visibility is up to 0.25", "team is a", "height is up to"])
def test_a_planted_condition_is_found(seed, planted, inside, outside):
    rng, rows, columns = scene(seed)
    rows[:, 5] *= np.where((when(rows) // 10 + who(rows)) % 5, 1, 0.3)
    hard = {"v": columns["visibility"] <= 0.25, "t": who(rows) % 4 == 0, "h": rows[:, 5] < 40}[planted[0]]
    kept = rng.random(len(rows)) >= np.where(hard, inside, outside)
    assert f"are boxes whose {planted}" in said(as_tracks(rows, **columns), as_tracks(rows[kept]))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("errors", ["boxes", "runs", "objects", "switches"])
def test_errors_at_random_have_no_condition(seed, errors):
    rng, rows, columns = scene(seed)
    pred = {
        "boxes": rows[rng.random(len(rows)) > 0.015],
        "runs": rows[(rng.random((OBJECTS, FRAMES)) > 0.08)[who(rows), when(rows) // 20]],
        "objects": rows[~np.isin(who(rows), rng.choice(OBJECTS, 2))],
        "switches": rows.copy(),
    }[errors]
    if errors == "switches":
        pred[:, 1] += OBJECTS * (rng.random((OBJECTS, FRAMES)) < 0.006).cumsum(axis=1)[who(rows), when(rows)]
    assert "Of its" not in said(as_tracks(rows, **columns), as_tracks(pred))


@pytest.mark.parametrize("lost_after", ["short", "middling", "long", "all"])
def test_gaps_are_named_only_if_long_ones_are_worse(lost_after):
    rows = crowd(0, FRAMES, 24)
    length = np.array([3, 10, 40])[who(rows) % 3]
    losing = {"short": length == 3, "middling": length == 10, "long": length == 40, "all": True}[lost_after]
    pred = rows.copy()
    pred[(when(rows) > 40) & losing, 1] += 100
    text = said(as_tracks(rows), as_tracks(pred[(when(rows) <= 40) | (when(rows) > 40 + length)]))
    assert ("keeps its id" in text) == (lost_after == "long")
    if lost_after == "long":
        assert "after 100% of gaps up to 5 frames, but after 0% of those over 30." in text


@needs_shared
def test_boosttrack_misses_hidden_people_and_forgets_them():
    text = said(DATA / "mot17-halfval/gt", DATA / "mot17-halfval/trackers/BoostTrack")
    assert "53% are boxes whose visibility is up to 0.1: it misses 70% of those" in text
    assert "after 87% of gaps up to 5 frames, but after 17% of those over 60" in text
