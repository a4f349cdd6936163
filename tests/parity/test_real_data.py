"""`evaluate` against live TrackEval on real trackers' output."""

import pytest
from support import oracle
from support.shared import DATA, TUD_SEQUENCES, needs_shared, tud_files

import trackscore as ts

RUNS = [
    ("mot15", "CEM", "mot15"),
    ("mot15", "MPNTrack", "mot15"),
    ("mot17", "BoT-SORT", "mot17"),
    ("mot17", "MPNTrack", "mot17"),
    ("mot17", "moving-things", "mot17"),
    ("mot17-halfval", "BoostTrack", "mot17"),
    ("mot17-halfval", "BoostTrack_post_gbi", "mot17"),
    ("mot20", "MPNTrack", "mot20"),
    ("sportsmot", "POSE-TRACK", "sportsmot"),
]


@pytest.mark.parametrize("sequence", TUD_SEQUENCES)
def test_tud(sequence):
    files = tud_files(sequence)
    oracle.assert_parity(ts.evaluate(*files), oracle.score_files(*files, "mot15"))


@needs_shared
@pytest.mark.parametrize(("dataset", "tracker", "protocol"), RUNS)
def test_benchmarks(dataset, tracker, protocol):
    gt, pred = DATA / dataset / "gt", DATA / dataset / "trackers" / tracker
    expected = oracle.score_folders(gt, pred, protocol)
    for choice in (protocol, "auto"):
        oracle.assert_parity(ts.evaluate(gt, pred, protocol=choice, missing="skip"), expected)
