import csv
import io

import pytest
from support.command import trackscore
from support.scenes import TWO_PLAYERS, Scene, walking_scene, write_benchmark
from support.shared import DATA, needs_shared, tud_files

GT, TRACKER = TWO_PLAYERS


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "shown",
    [
        "Track 1 1 2! 1 1 - 1 2! 1 Track 2 2 1! 2 x 2 2 1! 2",
        "Object 1 1 2* 1* 1 miss 1 2* 1*",
        "1 [5] 2 2 2 [5]",
        "2 1 2 6 5 2/13 = 0.154",
        "precision = 14/15",
        "= 1 - (2 + 1 + 8) / 16 = 0.3125",
        "= 20/31",
        "= 14/17",
        "sqrt(0.824 x 0.383) = 0.562",
    ],
)
def test_the_two_player_example_is_shown_in_full(shown):
    assert shown in squeezed(trackscore("explain", GT, TRACKER).out)


@needs_shared
def test_a_benchmark_takes_one_screen():
    lines = trackscore(
        "explain", DATA / "mot17" / "gt", DATA / "mot17" / "trackers" / "MPNTrack"
    ).out.splitlines()
    assert (len(lines) <= 40, max(map(len, lines)) <= 80) == (True, True)


def test_a_long_timeline_is_compressed():
    out = trackscore("explain", *tud_files("TUD-Campus"), "--object", "4", "--show", "timeline").out
    assert "Object 4: 1-" in out
    assert len(out.splitlines()) < 12


def test_one_pair_frame_by_frame():
    assert "TPA 2, FNA 6, FPA 5: score 2/13" in trackscore("explain", GT, TRACKER, "--pair", "2,1").out


def test_events_are_filtered_and_exported():
    out = trackscore(
        "explain",
        GT,
        TRACKER,
        "--kind",
        "switch,miss",
        "--object",
        "1",
        "--between",
        "3-7",
        "--format",
        "csv",
    ).out
    rows = [
        (row["frame"], row["kind"], row["pred"], row["previous"]) for row in csv.DictReader(io.StringIO(out))
    ]
    assert rows == [("3", "switch", "1", "2"), ("5", "miss", "", ""), ("7", "switch", "2", "1")]


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "json"])
@pytest.mark.parametrize(
    "flags", [("--show", "all"), ("--track", "2"), ("--between", "500-600", "--show", "all")]
)
def test_every_section_renders_in_every_format(format, flags):
    finished = trackscore("explain", GT, TRACKER, *flags, "--format", format)
    assert (finished.status, finished.err, "protocol:plain" in finished.out) == (0, "", True)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--object", "9"), "there is no '9' among the scored boxes; there are 1 and 2"),
        (("--class", "car"), "All classes are scored as one here. Add --by-class"),
        (("--pair", "1"), "--pair must be"),
        (("--pair", "1,9"), "track '9'"),
        (("--kind", "swich"), "Did you mean switch"),
        (("--alpha", "50"), "--alpha must be"),
        (("--window", "0"), "--window must be"),
        (("--show", "all", "--format", "csv"), "holds one table"),
    ],
)
def test_bad_usage(flags, message):
    finished = trackscore("explain", GT, TRACKER, *flags)
    assert (finished.status, message in finished.err) == (2, True)


@pytest.mark.parametrize(("format", "mark"), [("table", "*"), ("markdown", "\\* |"), ("latex", "$^{*}$")])
def test_a_significant_change_is_marked(tmp_path, format, mark):
    scenes = {f"s{seed}": walking_scene(seed) for seed in range(6)}
    gt, old = write_benchmark(tmp_path / "old", scenes)
    _, new = write_benchmark(
        tmp_path / "new", {name: Scene(s.gt, s.pred[::2], s.length) for name, s in scenes.items()}
    )
    rows = [
        line
        for line in trackscore("compare", gt, old, new, "--format", format).out.splitlines()
        if line.lstrip("| ").startswith(("old/", "new/"))
    ]
    assert [row.count(mark) for row in rows[:2]] == [0, 3]


def test_one_object_in_both_runs():
    out = squeezed(trackscore("compare", GT, TRACKER, GT, "--object", "1").out)
    assert "tracker 1 5 yes tracker 2 2 gt 1 8 yes" in out


def test_narrowing_the_frames_shown_leaves_a_pairs_score():
    assert "score 2/13" in trackscore("explain", GT, TRACKER, "--pair", "2,1", "--between", "1-2").out


def test_one_class_is_explained_by_its_own_numbers(tmp_path):
    (tmp_path / "gt.txt").write_text("1,1,0,0,9,9,1,car\n1,2,50,0,9,9,1,dog\n")
    (tmp_path / "pred.txt").write_text("1,1,0,0,9,9,1,car\n")
    out = trackscore(
        "explain", tmp_path / "gt.txt", tmp_path / "pred.txt", "--by-class", "--class", "dog"
    ).out
    assert out.startswith("pred scores HOTA 0.000")
