import numpy as np
import pytest
from support.command import trackscore
from support.scenes import walking_scene
from support.shared import EXAMPLES
from support.small import lanes, tracks

import trackscore as ts
from trackscore.formats.discovery import sources

GT, DETECTIONS, MOTION = (EXAMPLES / "basketball" / f"{name}.txt" for name in ("gt", "detections", "motion"))
METRICS = "hota,clear,identity,detection"


def test_tracks_are_filtered():
    gt, pred = walking_scene(0).tracks()
    sweep = ts.sweep(gt, pred, cutoffs=[0.6, 0.3])
    assert (sweep.mode, sweep.table["cutoff"].to_list()) == ("filtered", [0.3, 0.6])
    assert "filtered by score" in repr(sweep)
    for row in sweep.table.to_dicts():
        assert row.items() >= ts.evaluate(gt, pred, min_score=row["cutoff"], metrics=METRICS).fields.items()


def test_the_default_cutoffs():
    scored = tracks((1, 1, 0), score=[0.5])
    assert ts.sweep(scored, scored).table["cutoff"].to_list() == [tenths / 10 for tenths in range(1, 10)]


def test_detections_are_tracked_afresh_within_the_frames_and_the_region():
    options = {"frames": "50-150", "region": "0,300,1280,720"}
    sweep = ts.sweep(GT, DETECTIONS, cutoffs="0.3:0.5:0.2", method="last-box,motion", max_misses=5, **options)
    assert (sweep.mode, sweep.table.height, sweep.warnings) == ("tracked", 4, [])
    assert "tracked afresh" in repr(sweep)
    for row in sweep.table.to_dicts():
        tracked = ts.track(DETECTIONS, row["method"], min_score=row["cutoff"], max_misses=5, **options)
        assert row.items() >= ts.evaluate(GT, tracked, metrics=METRICS, **options).fields.items()


def test_each_file_is_read_once(monkeypatch):
    read, names = sources.read_file, []
    monkeypatch.setattr(
        sources, "read_file", lambda entry, reading: names.append(entry.name) or read(entry, reading)
    )
    ts.sweep(GT, MOTION, cutoffs="0.1:0.9:0.1")
    assert sorted(names) == ["gt.txt", "motion.txt"]


@pytest.mark.parametrize("cutoffs", ["0.1:0.3:0.1", np.arange(0.1, 0.35, 0.1)])
def test_a_score_on_a_cutoff_is_kept(cutoffs):
    assert ts.sweep(lanes("a"), tracks((1, 1, 0), score=[0.3]), cutoffs=cutoffs).table["Dets"].to_list() == [
        1,
        1,
        1,
    ]


def test_the_best_is_bold_within_each_cutoff():
    flags = (
        "--cutoffs",
        "0.3,0.7",
        "--method",
        "last-box,motion",
        "--fields",
        "Det_Recall,IDSW",
        "--format",
        "markdown",
    )
    rows = trackscore("sweep", GT, DETECTIONS, *flags).out.splitlines()[2:6]
    assert [[cell.startswith(" **") for cell in row.split("|")[3:5]] for row in rows] == [
        [True, False],
        [True, True],
    ] * 2


def test_json_and_csv():
    command = ("sweep", GT, DETECTIONS, "--cutoffs", "0.5", "--method", "motion", "--format")
    document = trackscore(*command, "json").json()
    assert (document["mode"], document["tracking"]) == ("tracked", {"iou_threshold": 0.3, "max_misses": 3})
    assert (
        document["results"][-1].items()
        >= {"tracker": "detections", "method": "motion", "cutoff": 0.5}.items()
    )
    assert trackscore(*command, "csv").out.splitlines()[1].startswith("detections,motion,0.5,")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "raw detections"),
        (("--cutoffs", "0:1:0"), "--cutoffs must be"),
        (("--cutoffs", "0:1:1e-9"), "--cutoffs must be"),
        (("--cutoffs", "0.1:0.9"), "--cutoffs must be"),
        (("--cutoffs", "low"), "--cutoffs must be"),
        (("--method", "sort"), "--method must be"),
        (("--min-score", "0.5"), "sets --min-score itself"),
    ],
)
def test_bad_usage(flags, message):
    finished = trackscore("sweep", GT, DETECTIONS, *flags)
    assert (finished.status, message in finished.err) == (2, True)
