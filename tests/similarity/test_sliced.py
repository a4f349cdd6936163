"""Overlaps that are found a stretch of frames at a time are those found at once."""

import numpy as np
import pytest

import trackscore as ts
from trackscore import limits
from trackscore.similarity import sliced
from trackscore.tracks.geometry import boxes


def side(rng, frames):
    frame = np.sort(rng.choice(frames, 300))
    return ts.Tracks(frame=frame, id=np.arange(300) % 100, xywh=rng.integers(10, 20, (300, 4)))


@pytest.mark.parametrize("rows", [1, 7, 100])
def test_the_same_scores(monkeypatch, rows):
    rng = np.random.default_rng(rows)
    gt, pred = side(rng, np.arange(1, 60)), side(rng, np.arange(10, 80, 2))
    whole = ts.evaluate(gt, pred).to_json()
    monkeypatch.setattr(sliced, "_MOST_ROWS_AT_ONCE", 0)
    monkeypatch.setattr(sliced, "_SLICE_ROWS", rows)
    monkeypatch.setattr(boxes, "_MOST_KEPT_CORNERS", 0)
    assert ts.evaluate(gt, pred).to_json() == whole

    monkeypatch.setattr(limits, "OVERLAPPING_PAIRS", 600)
    with pytest.raises(ts.InputError, match="more pairs than the limit of 600"):
        ts.evaluate(gt, pred)
