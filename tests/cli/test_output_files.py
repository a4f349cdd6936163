from pathlib import Path

import pytest
from support.command import trackscore
from support.scenes import TWO_PLAYERS, walking_scene

import trackscore as ts
from trackscore.evaluation.jobs import Job
from trackscore.output_files import write_together

GT, PRED = TWO_PLAYERS


@pytest.fixture
def read_only(tmp_path):
    path = tmp_path / "kept.svg"
    path.write_text("old")
    path.chmod(0o444)
    yield path
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    "arguments",
    [
        *([command, GT, PRED, "-o"] for command in ("eval", "explain", "report", "sweep")),
        ["compare", GT, PRED, GT, "-o"],
        ["sweep", GT, PRED, "--plot"],
        ["plot", "alpha", GT, PRED, "-o"],
        ["track", PRED, "-o"],
    ],
)
def test_a_read_only_file_is_refused_before_any_scoring(read_only, arguments, monkeypatch):
    monkeypatch.delattr(Job, "run")
    finished = trackscore(*arguments, read_only)
    assert (finished.status, f"{read_only} is read-only" in finished.err) == (2, True)


def test_python_refuses_a_read_only_file(read_only):
    with pytest.raises(ts.InputError, match="read-only"):
        ts.read(PRED).to_mot(read_only)
    with pytest.raises(ts.InputError, match="read-only"):
        ts.report(GT, PRED, read_only)


def test_an_error_leaves_no_new_file_or_folder(tmp_path):
    with pytest.raises(ts.InputError, match="cannot be written"):
        write_together({tmp_path / "new" / "a.txt": "a", tmp_path / "new" / ("b" * 300): "b"})
    assert not [*tmp_path.iterdir()]


def test_replacing_several_files_leaves_no_backups(tmp_path):
    for text in ("old", "new"):
        write_together({tmp_path / "a": text, tmp_path / "b": text})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new", "new"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Needs a device that is always full.")
def test_a_sweep_that_cannot_write_its_table_leaves_no_plot(tmp_path):
    plot = tmp_path / "curves.svg"
    finished = trackscore(
        "sweep", *walking_scene(0, frames=5).write(tmp_path), "--plot", plot, "-o", "/dev/full"
    )
    assert (finished.status, "No space left" in finished.err, plot.exists()) == (2, True, False)
