import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.scenes import TWO_PLAYERS

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="Needs Linux's devices and a shell.")

PASSING, FAILING = (["eval", *TWO_PLAYERS, "--format", "json", "--require", f"HOTA>={n}%"] for n in (5, 99))


def run(arguments, redirection="", before="", **streams):
    code = f"{before}\nfrom trackscore.cli.launch import launch; launch()"
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-c", code, *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, text=True, timeout=60, check=False, **streams)


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "2</dev/null"])
def test_lost_messages_change_neither_the_status_nor_the_result(redirection):
    passed, failed = run(PASSING, redirection), run(FAILING, redirection)
    assert (passed.returncode, failed.returncode) == (0, 1)
    assert json.loads(passed.stdout)["results"] == json.loads(failed.stdout)["results"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(PASSING, 0), (FAILING, 1), (["--help"], 0), (["eval"], 2), (["trackeval", "--help"], 0)],
)
def test_pipes_that_nobody_reads(arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert run(arguments, stdout=pipe, stderr=pipe).returncode == status


def test_every_stream_closed():
    assert run(PASSING, "<&- >&- 2>&-").returncode == 0


@pytest.mark.parametrize("arguments", [PASSING, ["--version"], ["trackeval", "--help"]])
def test_a_result_that_cannot_be_written(arguments):
    finished = run(arguments, ">/dev/full")
    assert finished.returncode == 2
    assert finished.stderr == "error: standard output cannot be written: No space left on device.\n"


@pytest.mark.parametrize("error", ["KeyError(7)", "EOFError(7)", "SystemExit('7')", "BaseException(7)"])
def test_a_bug_has_its_own_status_and_a_traceback(error):
    before = f"from trackscore.evaluation.jobs import Job\ndef fail(job): raise {error}\nJob.run = fail"
    finished = run(PASSING, before=before)
    assert (finished.returncode, f"{error.partition('(')[0]}: 7" in finished.stderr) == (3, True)


def test_a_broken_installation():
    assert run(PASSING, before="import sys; sys.modules['click'] = None").returncode == 3


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", -signal.SIGTERM)])
def test_a_signal_between_two_files_leaves_the_folder_as_it_was(tmp_path, name, status):
    for path in ("in/a.txt", "in/b.txt", "in/c.txt", "out/a.txt"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text("1,-1,0,0,9,9,1\n")
    before = f"""
import pathlib, signal
move = pathlib.Path.replace
def replace(draft, target):
    move(draft, target)
    if target.name == "b.txt":
        signal.raise_signal(signal.{name})
pathlib.Path.replace = replace
"""
    finished = run(["track", tmp_path / "in", "-o", tmp_path / "out"], before=before)
    assert (finished.returncode, finished.stderr) == (status, "")
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "a.txt": "1,-1,0,0,9,9,1\n"
    }


def test_a_closed_pipe_as_windows_reports_it():
    before = """
import errno, io, sys
class Closed(io.TextIOWrapper):
    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")
sys.stdout = Closed(open(1, "wb", closefd=False))
"""
    finished = run(["eval", *TWO_PLAYERS], before=before)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "", "")


def test_redirected_output_is_utf_8_whatever_the_system_s_encoding(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    finished = run(["eval", *TWO_PLAYERS, "--names", "Zoë-跟踪"], encoding="utf-8")
    assert "Zoë-跟踪" in finished.stdout


@pytest.mark.parametrize("flag", ["--version", "--help"])
def test_the_version_and_the_help_load_no_heavy_library(flag):
    before = "import sys; sys.modules['numpy'] = sys.modules['polars'] = None"
    finished = run([flag], before=before)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert "trackscore" in finished.stdout
