import subprocess
import sys

import pytest
from support.command import trackscore
from support.scenes import TWO_PLAYERS, walking_scene
from support.small import lanes, tracks

import trackscore as ts
from trackscore import plots


def legend(figure):
    return [text.get_text().strip() for text in figure.legends[0].get_texts()]


def test_alpha_curves_draw_the_curves():
    result = ts.evaluate(*walking_scene(0).tracks())
    drawn = {axes.get_title(): axes.lines[0].get_ydata() for axes in plots.alpha_curves(result).axes}
    assert {name: curve.tolist() for name, curve in drawn.items()} == {
        name: (100 * result.curves[name]).tolist() for name in ("HOTA", "DetA", "AssA")
    }


@pytest.mark.parametrize(("pred", "point"), [("1122", [100, 50]), ("....", [0, 0]), ("1111", [100, 100])])
def test_deta_against_assa_has_each_tracker_in_view(pred, point):
    [axes] = plots.deta_vs_assa(ts.evaluate(lanes("aaaa"), lanes(pred))).axes
    assert axes.lines[0].get_xydata().tolist() == [point]
    assert axes.viewLim.contains(*point)


def test_the_timeline_marks_each_switch():
    [axes] = plots.timeline(ts.explain(lanes("aaaa", "bbbb"), lanes("1122", "3.34"))).axes
    switches = [
        segment[0, 0]
        for lines in axes.collections
        if hasattr(lines, "get_segments")
        for segment in lines.get_segments()
    ]
    assert (switches, [text.get_text() for text in axes.get_yticklabels()]) == ([2.5, 3.5], ["a", "b"])


def test_a_timeline_needs_one_sequence():
    both = {"a": lanes("x"), "b": lanes("x")}
    with pytest.raises(ts.InputError, match="Choose from a or b"):
        plots.timeline(ts.explain(both, both))


def test_sweep_curves():
    sweep = ts.sweep(
        lanes("aa"), tracks((1, 1, 0), (2, 1, 0), score=[0.2, 0.8]), cutoffs=[0.1, 0.5], method="motion"
    )
    figure = plots.sweep_curves(sweep, ["MOTA"])
    assert (figure.axes[0].lines[0].get_xydata().tolist(), legend(figure)) == (
        [[0.1, 100], [0.5, 50]],
        ["motion"],
    )


def test_names_stay_text(tmp_path):
    figure = plots.alpha_curves(ts.evaluate(lanes("a"), {r"_$\bad{$": lanes("1")}))
    figure.savefig(tmp_path / "figure.png")
    assert legend(figure) == [r"_\$\bad{\$ (HOTA 100.0)"]


@pytest.mark.parametrize(
    ("kind", "name", "start"),
    [("alpha", "a.png", b"\x89PNG"), ("deta-assa", "a.pdf", b"%PDF"), ("timeline", "a.svg", b"<?xml")],
)
def test_the_command_writes_each_format(tmp_path, kind, name, start):
    assert trackscore("plot", kind, *TWO_PLAYERS, "-o", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_sweep_draws_its_curves(tmp_path):
    assert trackscore("sweep", *TWO_PLAYERS, "--plot", tmp_path / "a.pdf").status == 0
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_missing_extra_gives_one_line(tmp_path):
    code = "import sys; sys.modules['matplotlib'] = None; from trackscore.cli.main import main; main()"
    command = [sys.executable, "-c", code, "plot", "alpha", *TWO_PLAYERS, "-o", tmp_path / "a.png"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert 'trackscore[plots], run: pip install "matplotlib' in finished.stderr


def widths(bars):
    return [bar.get_width() for bar in bars]


@pytest.mark.parametrize("field", ["HOTA", "MOTA", "IDF1"])
def test_the_causes_fill_the_gap_to_100(field):
    explanations = {seed: ts.explain(*walking_scene(seed).tracks()) for seed in (0, 1)}
    [axes] = plots.causes(explanations, field.lower()).axes
    for at, explanation in enumerate(explanations.values()):
        shares = dict(explanation.causes.filter(field=field).select("cause", "share").rows())
        drawn = [widths(bars)[at] for bars in axes.containers]
        assert drawn == pytest.approx([100 * shares[cause] for cause in ("ids", "missed", "false", "loose")])
        assert f"{field} {100 * explanation.result[field]:.1f}" in [text.get_text() for text in axes.texts]


def test_a_perfect_score_has_no_causes():
    [axes] = plots.causes(ts.explain(lanes("aa"), lanes("11"))).axes
    assert [widths(bars) for bars in axes.containers] == [[0]] * 4


def test_a_slice_draws_its_table():
    explanation = ts.explain(*walking_scene(0).tracks())
    table, figure = explanation.slices("size"), plots.slices(explanation, "size")
    columns = (100 * table["miss_rate"].fill_null(0), table["switches"], 100 * table["HOTA_lost"])
    for axes, column in zip(figure.axes, columns, strict=True):
        assert widths(axes.containers[0]) == pytest.approx(column.to_list())
    assert figure.axes[0].get_yticklabels()[0].get_text() == f"{table['bin'][0]} ({table['gt'][0]:,})"


def test_trackers_share_the_bins_of_gaps():
    gt = lanes("aaaaaaa")
    figure = plots.slices(
        {"keeps": ts.explain(gt, lanes("11..111")), "loses": ts.explain(gt, lanes("11..222"))}, "gap"
    )
    assert [text.get_text() for text in figure.axes[0].get_yticklabels()] == ["up to 1", "2 to 5"]
    assert [widths(bars) for bars in figure.axes[0].containers] == [
        pytest.approx([100, 100]),
        pytest.approx([100, 0]),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["causes", "--field", "mota"], ""),
        (["slices", "--by", "size:0:50:inf"], ""),
        (["slices"], "needs a condition"),
        (["slices", "--by", "size,gap"], "one condition"),
        (["slices", "--by", "colour"], "no condition 'colour'"),
        (["causes", "--field", "IDSW"], "HOTA, MOTA or IDF1"),
    ],
)
def test_the_command_draws_causes_and_slices(tmp_path, arguments, message):
    finished = trackscore("plot", *arguments, *TWO_PLAYERS, "-o", tmp_path / "a.png")
    assert (finished.status, (tmp_path / "a.png").exists()) == (2 * bool(message), not message)
    assert message in finished.err
