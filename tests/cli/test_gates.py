import json
import shutil

import pytest
from support.command import trackscore
from support.scenes import TWO_PLAYERS, walking_scene, write_benchmark

GT, TRACKER = TWO_PLAYERS


@pytest.fixture
def baseline(tmp_path):
    """A perfect tracker under another name."""
    trackscore("eval", GT, GT, "-o", tmp_path / "main.json")
    return tmp_path / "main.json"


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("HOTA>=56%", 0),
        ("HOTA>=57%", 1),
        ("hota >= 0.56", 0),
        ("MOTA>=31.25%", 0),
        ("MOTA>31.25%", 1),
        ("MOTA>=-0.5", 0),
        ("IDSW<=8", 0),
        ("IDSW<8", 1),
        ("FP==1", 0),
        ("GT_IDs=3", 1),
        ("HOTA>0", 0),
        ("HOTA<100%", 0),
        ("HOTA>=0.006", 0),
        ("MOTA>=0", 0),
        ("MLR<=0.5%", 0),
        ("IDSW<=0", 1),
    ],
)
def test_require(rule, status):
    finished = trackscore("eval", GT, TRACKER, "--require", rule)
    assert (finished.status, "FAILED: 1 of 1 gate" in finished.out) == (status, bool(status))


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("MOTA=68.75%", 0),
        ("MOTA=68.7%", 1),
        ("HOTA=0.005", 1),
        ("MOTA=100%", 0),
        ("IDSW=8", 0),
        ("IDSW=7", 1),
    ],
)
def test_max_drop(baseline, rule, status):
    assert trackscore("eval", GT, TRACKER, "--baseline", baseline, "--max-drop", rule).status == status


def test_an_improvement_passes(tmp_path):
    trackscore("eval", GT, TRACKER, "-o", tmp_path / "main.json")
    assert (
        trackscore(
            "eval",
            GT,
            GT,
            "--baseline",
            tmp_path / "main.json",
            "--max-drop",
            "HOTA=0",
            "--max-drop",
            "IDSW=0",
        ).status
        == 0
    )


def test_every_gate_applies_to_every_tracker():
    finished = trackscore(
        "eval", GT, GT, TRACKER, "--require", "HOTA>=60%", "--require", "FP<=1", "--format", "json"
    )
    assert [gate["passed"] for gate in finished.json()["gates"]] == [True, True, False, True]
    assert (finished.status, "FAILED: 1 of 4 gates" in finished.err) == (1, True)


def test_the_summary_for_a_pull_request(baseline):
    out = trackscore(
        "eval", GT, TRACKER, "--baseline", baseline, "--max-drop", "HOTA=0.5%", "--format", "markdown"
    ).out
    assert "| **FAIL** | HOTA drops at most 0.5 points | 56.183 | 100.000 | -43.817 |" in out


def test_gates_on_classes(tmp_path):
    (tmp_path / "gt.txt").write_text("1,1,0,0,9,9,1,car\n1,2,50,0,9,9,1,dog\n")
    (tmp_path / "pred.txt").write_text("1,1,0,0,9,9,1,car\n")
    command = ("eval", tmp_path / "gt.txt", tmp_path / "pred.txt", "--by-class", "--require")
    assert [
        trackscore(*command, rule).status for rule in ("MOTA=50%", "car:MOTA=1", "dog:MOTA>0", "cat:MOTA>0")
    ] == [0, 0, 1, 2]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--require", "HOTA>=60"), "Did you mean HOTA>=60%?"),
        (("--require", "HOTA"), "in quotes for the shell"),
        (("--require", "HOTA>=nan"), "is not a rule"),
        (("--require", "HOTAA>=1"), "Did you mean HOTA?"),
        (("--require", "IDSW<=5%"), "not a ratio"),
        (("--require", "HOTA>=1%", "--metrics", "clear"), "needs hota"),
        (("--max-drop", "HOTA=1%"), "needs a --baseline"),
        (("--max-drop", "HOTA=1"), "Did you mean HOTA=1%?"),
        (("--max-drop", "Dets=1"), "no better side"),
        (("--baseline", TRACKER, "--max-drop", "HOTA=1%"), "not the JSON of a trackscore result"),
        (("--baseline", TRACKER), "needs a --max-drop"),
        (("--max-drop", "HOTA=0.5"), "Did you mean HOTA=0.5%? For 50 points, write HOTA=50%."),
        (("--max-drop", "each-class:HOTA=0.2"), "Did you mean each-class:HOTA=0.2%?"),
        (("--max-drop", "HOTA=100%"), "cannot fail"),
        (("--require", "HOTA>=0"), "Did you mean HOTA>0,"),
        (("--require", "HOTA>-1%"), "cannot fail"),
        (("--require", "HOTA<=100%"), "Did you mean a floor"),
        (("--require", "MOTA<101%"), "cannot fail"),
        (("--require", "MLR<=1"), "Did you mean MLR<=1%?"),
        (("--require", "IDSW>=0"), "Did you mean IDSW<=0,"),
        (("--require", "MOTA>=-20"), "Did you mean MOTA>=-20%?"),
        (("--require", "HOTA>=0.6%"), "Did you mean HOTA>=60%? For so low a floor, write HOTA>=0.006."),
        (("--require", "each-class:HOTA>=40%"), "Add --by-class"),
        (("--require", "each-class:car:HOTA>=40%"), "is followed by a field"),
        (("--require", "each-sequence:HOTA>=40%", "--identities", "global"), "joins them"),
    ],
)
def test_a_bad_rule_is_refused(flags, message):
    finished = trackscore("eval", GT, TRACKER, *flags)
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err


@pytest.mark.parametrize(
    ("gt", "flags", "message"),
    [
        (GT, ("--threshold", "0.6"), "thr is 0.5 there and 0.6 here"),
        (GT, ("--protocol", "mot15"), "protocol is plain there and mot15 here"),
        (TRACKER, (), "the ground truth differs"),
    ],
)
def test_an_unlike_baseline_is_refused(baseline, gt, flags, message):
    finished = trackscore("eval", gt, TRACKER, "--baseline", baseline, "--max-drop", "HOTA=99%", *flags)
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err


def test_a_baseline_over_other_sequences_is_refused(tmp_path):
    sides = write_benchmark(tmp_path, {name: walking_scene(0, frames=3) for name in "ab"})
    trackscore("eval", *sides, "-o", tmp_path / "main.json")
    finished = trackscore(
        "eval", *sides, "--sequences", "a", "--baseline", tmp_path / "main.json", "--max-drop", "HOTA=1%"
    )
    assert "only the baseline has the sequences b" in finished.err


def test_moved_ground_truth_is_the_same_and_another_version_only_warns(baseline, tmp_path):
    document = json.loads(baseline.read_text())
    baseline.write_text(
        json.dumps(document | {"signature": "trackscore:0.0.1|" + document["signature"].partition("|")[2]})
    )
    finished = trackscore(
        "eval", shutil.copy(GT, tmp_path / "truth.txt"), GT, "--baseline", baseline, "--max-drop", "HOTA=0"
    )
    assert (finished.status, "[baseline-version]" in finished.err) == (0, True)


def test_the_baseline_is_never_overwritten(baseline):
    before = baseline.read_text()
    assert (
        trackscore(
            "eval", GT, TRACKER, "--baseline", baseline, "--max-drop", "HOTA=1%", "-o", baseline
        ).status
        == 2
    )
    assert baseline.read_text() == before
