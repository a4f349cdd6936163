"""Real data: against the files that others' runs of TrackEval wrote, and against a live one."""

from pathlib import Path

import numpy as np
import pytest
import trackeval as original
from support.drop_in import (
    USUAL,
    assert_same_details,
    assert_same_files,
    assert_same_results,
    cells_of,
    in_place,
    script,
)
from support.shared import DATA, needs_shared

from trackscore.compat import trackeval

pytestmark = needs_shared


def rerun(folder, tracker, dataset, label, metrics=USUAL):
    """Our files and the published ones, for the sequences that those cover."""
    published = DATA / folder / "published" / tracker
    config = in_place(DATA / folder / "gt", DATA / folder / "trackers" / tracker) | {
        "CLASSES_TO_EVAL": [label]
    }
    if dataset == "MotChallenge2DBox":
        names = [row[0] for row in cells_of(published / f"{label}_detailed.csv")[1:-1]]
        config |= {"SKIP_SPLIT_FOL": True, "SEQ_INFO": dict.fromkeys(names)}
    script(trackeval, dataset, config, metrics, "ours")
    return [
        [root / f"{label}_{name}" for root in (Path("ours", tracker), published)]
        for name in ("summary.txt", "detailed.csv")
    ]


@pytest.mark.parametrize(
    "case",
    [
        ("mot17", "MPNTrack", "MotChallenge2DBox", "pedestrian"),
        ("mot17", "BoT-SORT", "MotChallenge2DBox", "pedestrian", (*USUAL, "VACE")),
        ("kitti", "CIWT", "Kitti2DBox", "car"),
    ],
    ids=lambda case: case[1],
)
def test_published_files(case):
    summaries, details = rerun(*case)
    assert cells_of(summaries[0], " ") == cells_of(summaries[1], " ")
    assert_same_details(*details)


@pytest.mark.parametrize("tracker", ["BoostTrack", "BoostTrack_post_gbi"])
def test_boosttracks_files(tracker):
    """Its copy of TrackEval reads boxes in single precision, and has OWTA's older name."""
    summaries, details = rerun("mot17-halfval", tracker, "MotChallenge2DBox", "pedestrian")
    assert summaries[0].read_text() == summaries[1].read_text().replace("RHOTA", "OWTA")
    ours, theirs = map(cells_of, details)
    assert ours[0] == [name.replace("RHOTA", "OWTA") for name in theirs[0]]
    numbers = (np.array([row[1:] for row in rows[1:]], dtype=float) for rows in (ours, theirs))
    np.testing.assert_allclose(*numbers, rtol=1e-6)


@pytest.mark.parametrize(
    ("dataset", "folder", "tracker", "options", "more"),
    [
        ("KittiMOTS", "kitti-mots", "track_rcnn", {"SEQ_INFO": {"0002": 234}}, ()),
        (
            "MOTSChallenge",
            "mots",
            "track_rcnn",
            {"SEQ_INFO": {"MOTS20-05": None}, "SKIP_SPLIT_FOL": True},
            (),
        ),
        ("DAVIS", "davis", "ags", {"SEQ_INFO": {"judo": None}}, ("JAndF",)),
        ("BDD100K", "bdd100k", "qdtrack", {"CLASSES_TO_EVAL": ["rider", "truck", "bicycle"]}, ()),
    ],
)
def test_against_a_live_run(dataset, folder, tracker, options, more):
    config = in_place(DATA / folder / "gt", DATA / folder / "trackers" / tracker) | options
    ours, _ = script(trackeval, dataset, config, USUAL + more, "ours")
    assert_same_results(ours, script(original, dataset, config, USUAL + more, "theirs")[0])
    assert_same_files(Path("ours"), Path("theirs"))
