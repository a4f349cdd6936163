"""The causes, kinds, slices and matches of `explain` and `compare`, in every format."""

import csv
import io

import polars as pl
import pytest
from support import damage
from support.command import trackscore

FORMATS = ["table", "markdown", "latex", "csv", "json"]
BY = ["--by", "size,gap", "--by", "=SUM(A1)", "--by", "a\x1b[2Jb", "--by", "depth", "--by", "weather"]


def write(path, header, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


@pytest.fixture
def files(tmp_path):
    """Object 1 is missed in frame 2, and object 2 in frame 4. They swap tracks in frame 5."""
    header = ["frame", "id", "left", "top", "width", "height"]
    true = [[frame, who, 100 * who, 0, 10, 10] for frame in range(1, 7) for who in (1, 2)]
    pred = [[frame, who if frame < 5 else 3 - who, *box] for frame, who, *box in true if frame != 2 * who]
    for name in "ab":
        more = [[*row, "=1+1", "\x1b[2J|\\_%", "inf" if row[0] == 1 else 2.5] for row in true]
        write(tmp_path / "gt" / f"{name}.csv", [*header, "=SUM(A1)", "a\x1b[2Jb", "depth"], more)
        write(tmp_path / "old" / f"{name}.csv", header, pred)
        write(tmp_path / "new" / f"{name}.csv", header, true)
    write(tmp_path / "groups.csv", ["sequence", "weather"], [["a", "@rain"], ["b", "sun"]])
    return [tmp_path / name for name in ("gt", "old", "new", "groups.csv")]


@pytest.mark.parametrize("format", FORMATS)
def test_users_text_stays_text(files, format):
    gt, old, new, groups = files
    for command in (
        ["explain", gt, old, "--groups", groups, *BY],
        ["compare", gt, old, new, "--groups", groups, *BY],
        ["explain", gt, old, "--show", "matches"],
        ["explain", gt, old, "--show", "swaps", "--object", 2, "--kind", "switch", "--between", "3-5"],
    ):
        done = trackscore(*command, "--format", format)
        assert (done.status, done.err) == (0, "")
        assert "\x1b" not in done.out
        if format == "csv":
            assert not any(
                cell.startswith(("=", "@")) for row in csv.reader(io.StringIO(done.out)) for cell in row
            )


def test_parquet_holds_the_matches_as_they_are(files, tmp_path):
    gt, old, *_ = files
    trackscore("explain", gt, old, "--show", "matches", "--kind", "miss", "-o", tmp_path / "out.parquet")
    table = pl.read_parquet(tmp_path / "out.parquet").filter(sequence="a")
    assert table.select("frame", "gt", "error_kind", "=SUM(A1)").rows() == [
        (2, "1", "gap", "=1+1"),
        (4, "2", "gap", "=1+1"),
    ]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ([], {"gap": 4, "swap": 4}),
        (["--object", 1], {"gap": 2, "swap": 2}),
        (["--between", "1-3"], {"gap": 2}),
        (["--track", 1, "--kind", "switch"], {"swap": 4}),
    ],
)
def test_filters_narrow_the_kinds(files, filters, expected):
    command = ["explain", *files[:2], "--show", "error-types", *filters, "--format"]
    for rows in (
        trackscore(*command, "json").json()["error_types"],
        csv.DictReader(io.StringIO(trackscore(*command, "csv").out)),
    ):
        assert {row["kind"]: int(row["count"]) for row in rows if int(row["count"])} == expected


def test_a_filter_is_never_ignored_in_silence(files):
    assert "do not narrow causes" in trackscore("explain", *files[:2], "--show", "causes", "--object", 1).out
    refused = trackscore("explain", *files[:2], "--by", "size", "--between", "1-3")
    assert (refused.status, "--frames" in refused.err) == (2, True)
    [row] = trackscore("explain", *files[:2], "--by", "size", "--frames", "1-3", "--format", "json").json()[
        "slices"
    ]
    assert (row["gt"], row["misses"]) == (12, 2)


def test_the_verdict_gives_the_change_in_each_cause(files):
    [tracker] = trackscore("compare", *files[:3], "--format", "json").json()["trackers"]
    causes = trackscore("explain", *files[:2], "--format", "json").json()["causes"]
    lost = {row["cause"]: 100 * row["share"] for row in causes if row["field"] == "HOTA"}
    assert (
        f"{lost['ids']:.3f} fewer points to wrong ids and {lost['missed']:.3f} fewer to missed"
        in tracker["verdict"]
    )
    assert "precision stays at 100.0%, and recall goes from 83.3% to 100.0%" in tracker["verdict"]


def test_explain_does_not_advise_running_explain(tmp_path):
    header, rows = ["frame", "id", "left", "top", "width", "height"], damage.crowd(0)
    gt = write(tmp_path / "gt.csv", header, rows.tolist())
    pred = write(tmp_path / "pred.csv", header, rows[rows[:, 1] == 1].tolist())
    assert "trackscore explain" in trackscore("eval", gt, pred).err
    warned = trackscore("explain", gt, pred).err
    assert "poor-score" in warned
    assert "trackscore explain" not in warned


def test_a_class_without_ground_truth(tmp_path):
    header = ["frame", "id", "left", "top", "width", "height", "class"]
    cars = [[frame, 1, 0, 0, 10, 10, "car"] for frame in range(1, 120)]
    gt = write(tmp_path / "gt.csv", header, cars)
    pred = write(tmp_path / "pred.csv", header, cars + [[row[0], 2, 50, 0, 10, 10, "bus"] for row in cars])
    said = " ".join(trackscore("explain", gt, pred, "--by-class", "--class", "bus").out.split())
    assert "False boxes cost all of the 100.0 HOTA points lost." in said
    assert "Go deeper with --by sequence;" in said
