"""Writing the report, without a browser."""

import re
import subprocess
import sys

import numpy as np
import pytest
from support.command import trackscore
from support.shared import DATA, EXAMPLES, needs_shared
from support.small import lanes

import trackscore as ts
from trackscore.html_report import budget

GT, PRED = (EXAMPLES / "two-players" / name for name in ("gt.txt", "tracker.txt"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


def test_the_command_and_the_function_write_the_same_file(tmp_path, path):
    finished = trackscore("report", GT, PRED, "-o", tmp_path / "command.html", "--title", "Two players")
    result = ts.report(GT, PRED, path=path, title="Two players")
    assert (finished.status, finished.out) == (0, "")
    assert path.read_bytes() == (tmp_path / "command.html").read_bytes()
    assert result["HOTA"] == ts.evaluate(GT, PRED)["HOTA"]
    assert all(text in path.read_text("utf-8") for text in (f"{100 * result['HOTA']:.3f}", result.signature))


def test_an_input_is_never_replaced(path):
    path.write_bytes(PRED.read_bytes())
    assert trackscore("report", GT, path, "-o", path).status == 2
    with pytest.raises(ts.InputError, match="one of the inputs"):
        ts.report(GT, path, path)
    assert path.read_bytes() == PRED.read_bytes()


def test_the_file_refers_to_nothing_outside_itself(path):
    ts.report(GT, PRED, path)
    html = path.read_text("utf-8")
    assert "default-src &#39;none&#39;" in html
    assert re.findall(r"https?:|@import|url\(|\ssrc=", html) == []


def test_trackers_keep_their_own_sequences_and_are_compared_on_the_common_ones(path):
    one = lanes("aa")
    trackers = {"whole": {"x": one, "y": one}, "half": {"x": lanes("12")}}
    result = ts.report({"x": one, "y": one}, trackers, path, missing="skip")
    assert list(result.trackers["whole"].sequences) == ["x", "y"]
    # Scores over different sequences are no rivals, so none is marked best.
    assert " best" not in path.read_text("utf-8").partition('id="scores"')[2].partition("</section>")[0]
    assert "Compared on the 1 sequence that every tracker has" in path.read_text("utf-8")
    ts.report({"x": one, "y": one}, {"a": {"x": one}, "b": {"y": one}}, path, missing="skip")
    assert "no sequence in common" in path.read_text("utf-8")


@pytest.mark.parametrize("per_frame", [1, 100])
def test_the_size_stops_growing_with_boxes_and_ids(path, monkeypatch, per_frame):
    for name in ("COORDINATES", "NAMES", "TIMELINE_RUNS", "TABLE_ROWS", "ERROR_BINS", "EVENTS"):
        monkeypatch.setattr(budget, name, 400)
    random, sizes = np.random.default_rng(0), []
    for rows in (2_000, 20_000):
        frame, xywh = np.arange(rows) // per_frame * 10**9, random.uniform(10, 1000, (rows, 4))
        gt, pred = (
            ts.Tracks(frame=frame, id=random.integers(2**60, size=rows), xywh=xywh + d) for d in (0, 30)
        )
        ts.report(gt, pred, path)
        sizes.append(path.stat().st_size)
    assert sizes[1] < sizes[0] + 3_000


def test_only_the_worst_sequences_can_be_opened_when_there_are_too_many(path, monkeypatch):
    monkeypatch.setattr(budget, "VIEWS", 1)
    ts.report({"good": lanes("aa"), "bad": lanes("aa")}, {"good": lanes("11"), "bad": lanes("12")}, path)
    html = path.read_text("utf-8")
    assert re.findall(r'<a href="#sequence=[^>]*>(\w+)', html) == ["bad"]
    assert "the 1 with most errors" in html


def test_eval_loads_neither_jinja_nor_the_report():
    script = (
        "import sys, trackscore.cli.main as m; m.load_command('eval'); "
        "print({'jinja2', 'trackscore.html_report'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@needs_shared
def test_a_real_benchmark_fits_whole_in_a_small_file(path):
    ts.report(DATA / "mot17/gt", DATA / "mot17/trackers/BoT-SORT", path, missing="skip")
    assert path.stat().st_size < 2e6
    assert "around errors" not in path.read_text("utf-8")
