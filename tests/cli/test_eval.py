import os
import shutil
import subprocess
import sys
import time

import pytest
from support.command import trackscore
from support.scenes import TWO_PLAYERS
from support.shared import DATA, needs_shared

import trackscore as ts

GT, TRACKER = TWO_PLAYERS


def test_json_equals_the_library():
    finished = trackscore("eval", GT, TRACKER, "--format", "json", "--threshold", "0.6", "--frames", "2-7")
    assert ts.Result.from_json(finished.out) == ts.evaluate(GT, TRACKER, threshold=0.6, frames=(2, 7))
    assert finished.err == ""


@pytest.mark.parametrize(
    ("name", "start"), [("a.json", '{"schema"'), ("a.csv", "tracker,"), ("a.md", "| Tr"), ("a.tex", "% ")]
)
def test_an_output_file_takes_its_format_from_its_suffix(tmp_path, name, start):
    assert trackscore("eval", GT, TRACKER, "-o", tmp_path / name).out == ""
    assert (tmp_path / name).read_text().startswith(start)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("target", ["pred.txt", "link.txt", "rules.toml"])
def test_an_input_is_never_overwritten(tmp_path, target):
    pred = shutil.copy(TRACKER, tmp_path / "pred.txt")
    (tmp_path / "link.txt").symlink_to(pred)
    (tmp_path / "rules.toml").write_text("schema = 1")
    before = (tmp_path / target).read_text()
    finished = trackscore("eval", GT, pred, "--protocol", tmp_path / "rules.toml", "-o", tmp_path / target)
    assert (finished.status, (tmp_path / target).read_text()) == (2, before)
    assert "one of the inputs" in finished.err


def test_a_failed_run_leaves_the_old_output(tmp_path):
    (tmp_path / "out.json").write_text("old")
    assert trackscore("eval", GT, TRACKER, "--frames", "50-60", "-o", tmp_path / "out.json").status == 2
    assert (tmp_path / "out.json").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("nowhere.txt",), "nowhere.txt: there is no such file"),
        ((TRACKER, "--format", "xml"), "--format: there is no 'xml'"),
        ((TRACKER, "--fields", "HOTTA"), "Did you mean HOTA"),
        ((TRACKER, "--fields", "MOTP", "--metrics", "hota"), "needs clear"),
        ((TRACKER, "--threshold", "half"), "--threshold must be a number"),
        ((TRACKER, "--no-such-flag"), "No such option"),
    ],
)
def test_bad_usage_exits_with_2(arguments, message):
    finished = trackscore("eval", GT, *arguments)
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err


def test_warnings_go_to_standard_error_and_strict_makes_them_fatal(tmp_path):
    (tmp_path / "empty.txt").touch()
    lenient, strict = (
        trackscore("eval", GT, tmp_path / "empty.txt", *flags) for flags in ((), ("--strict",))
    )
    assert (lenient.status, strict.status, strict.out) == (0, 2, "")
    assert "[empty-prediction]" in lenient.err
    assert "[empty-prediction]" in strict.err
    assert "empty-prediction" not in lenient.out


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a pseudo-terminal.")
def test_a_long_run_shows_progress_on_a_terminal():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "trackscore", "eval", GT, "/dev/stdin"]
    environment = os.environ | {"TERM": "xterm", "TTY_INTERACTIVE": "1"}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=theirs, env=environment
    ) as run:
        # The run waits for its predictions, and so is long.
        os.set_blocking(ours, False)
        shown, deadline = b"", time.monotonic() + 60
        while b"0:00:0" not in shown and time.monotonic() < deadline:
            time.sleep(0.1)
            shown += open(ours, "rb", buffering=0, closefd=False).read() or b""  # noqa: SIM115
        out, _ = run.communicate(TRACKER.read_bytes())
    os.close(ours)
    os.close(theirs)
    assert b"0:00:0" in shown
    assert b"56.183" in out
    assert b"\x1b" not in out


@needs_shared
def test_the_published_numbers():
    out = trackscore("eval", DATA / "mot17" / "gt", DATA / "mot17" / "trackers" / "MPNTrack").out
    assert [out.splitlines()[1].split()[at] for at in (1, 5, 6)] == ["61.904", "64.399", "71.206"]
    assert "protocol mot17" in out
    assert "22 rows on distractors" in out


def test_an_input_that_is_not_scored_is_not_overwritten_either(tmp_path):
    for name in "ab":
        shutil.copy(GT, tmp_path / f"{name}.txt")
    assert trackscore("eval", tmp_path, TRACKER, "--sequences", "a", "-o", tmp_path / "b.txt").status == 2


def test_a_closed_pipe_does_not_pass_for_a_failed_gate():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "trackscore", "eval", GT, TRACKER, "--require", "HOTA>=1%"]
    finished = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (0, b"")


def test_a_name_of_both_a_family_and_another_familys_field_means_the_field():
    finished = trackscore("eval", *TWO_PLAYERS, "--metrics", "clear,motp", "--fields", "motp")
    assert finished.out.split()[:2] == ["Tracker", "MOTP"]
