"""`trackscore check` without --for."""

import csv
import io

import pytest
from support.arena import apart, renamed, tracks_of
from support.command import trackscore

import trackscore as ts


@pytest.fixture
def file(tmp_path):
    """Track a has a gap, and b becomes =c."""
    rows = [row for row in renamed(apart(), {"b": "=c"}, 50) if row[1] != "a" or not 20 <= row[0] < 25]
    (tmp_path / "yard.csv").write_text(
        "frame,id,x,y\n" + "".join(f"{f},{id},{x},{y}\n" for f, id, x, y, _ in rows)
    )
    return tmp_path / "yard.csv"


def test_json(file):
    document = trackscore("check", file, "--format", "json").json()
    first, second = document["suspects"]
    assert (
        first.items()
        >= {"sequence": "yard", "frame": 50, "track": "=c", "other": "b", "kind": "join"}.items()
    )
    assert (second["kind"], document["problems"], document["schema"]) == ("gap", [], 1)
    assert document["summary"] == [
        {
            "sequence": "yard",
            "first": 1,
            "last": 80,
            "tracks": 3,
            "shortest": 31,
            "median_length": 49,
            "longest": 75,
        }
        | {
            "gaps": 1,
            "missing": 5,
            "suspects": 2,
            "count_over_time": [[2, 2], [1, 2], [2, 2], [2, 2], [2, 2]],
        }
    ]
    assert trackscore("check", file, "--format", "json", "--top", 1).json()["suspects"] == [first]


def test_text_says_that_it_is_no_score(file):
    finished = trackscore("check", file, "--top", 1)
    text = " ".join(finished.out.split())
    assert (finished.status, finished.err) == (0, "")
    assert "1 proposed join, which would leave 2 of 3 tracks - Track b with =c." in text
    assert "and 1 more row" in text
    assert "no measure of quality" in text


def test_several_outputs_and_text_that_stays_text(file, tmp_path):
    assert trackscore("check", file, "-o", tmp_path / "a.csv", "-o", tmp_path / "a.html").status == 0
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert [row["track"] for row in rows] == ["'=c", "a"]
    assert (tmp_path / "a.html").read_text().startswith("<!doctype html>")


def test_options_for_reading(file):
    arguments = ("--frames", "30-", "--frame-offset", 1, "--format", "json")
    assert [each["frame"] for each in trackscore("check", file, *arguments).json()["suspects"]] == [51]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--animals", "0"], "--animals"),
        (["--metrics", "hota"], "which check does not do"),
        (["--for", "mot17", "--animals", "2"], "--animals does not go with --for"),
        (["--for", "mot17", "-o", "a.html"], "no HTML"),
    ],
)
def test_refusals(file, arguments, message):
    finished = trackscore("check", file, *arguments)
    assert finished.status == 2
    assert message in finished.err


def test_the_input_is_not_written_over(file):
    before = file.read_bytes()
    assert (trackscore("check", file, "-o", file).status, file.read_bytes()) == (2, before)


def test_rows_without_an_id(tmp_path):
    path = tmp_path / "det.txt"
    path.write_text("1,-1,0,0,9,9,1\n2,-1,0,0,9,9,1\n")
    assert "no row has an id" in trackscore("check", path).err
    path.write_text(path.read_text() + "2,5,0,0,9,9,1\n")
    assert "2 of 3 rows have no id" in trackscore("check", path).err
    assert trackscore("check", path, "--strict").status == 2


def test_no_tracks(tmp_path):
    (tmp_path / "empty.txt").write_text("")
    assert "no tracks to check" in trackscore("check", tmp_path / "empty.txt").out
    assert trackscore("check", tmp_path / "empty.txt", "-o", tmp_path / "a.html").status == 0
    assert trackscore("check", tmp_path / "empty.txt", "--format", "json").json()["suspects"] == []


def test_ids_that_restart_in_each_class_are_told_apart():
    rows = [(frame, 1, *rest) for frame, _, *rest in apart()]
    checked = ts.check(tracks_of(rows, label=["cat"] * 80 + ["dog"] * 80))
    assert (checked.tracks["track"].to_list(), checked.suspects.height) == (["cat:1", "dog:1"], 0)


@pytest.mark.parametrize("animals", [0, 2.5, "2", True])
def test_animals_must_be_a_count(animals):
    with pytest.raises(ts.InputError, match="whole number"):
        ts.check(tracks_of(apart()), animals=animals)
