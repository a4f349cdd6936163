"""`check --for`, as a command and in Python."""

import csv
import io

import pytest
from support.command import trackscore
from support.submissions import as_folder, as_zip, results

import trackscore as ts


@pytest.fixture
def faulty(tmp_path):
    files = results("mot20")
    files["MOT20-04.txt"] *= 2
    files["MOT20-07.txt"] = ""
    del files["MOT20-06.txt"]
    return as_zip(tmp_path / "run.zip", files)


def test_what_convert_packs_passes(tmp_path):
    run, packed = as_folder(tmp_path / "run", results("dancetrack")), tmp_path / "tracker.zip"
    assert "still to be zipped" in " ".join(trackscore("check", run, "--for", "dancetrack").out.split())
    assert trackscore("convert", run, "--for", "dancetrack", "-o", packed).status == 0
    finished = trackscore("check", packed, "--for", "dancetrack", "--strict")
    assert (finished.status, finished.err) == (0, "")
    assert "breaks none of the known rules of DanceTrack" in " ".join(finished.out.split())


def test_every_form_names_the_problems_and_exits_with_1(faulty):
    text, as_json, as_csv = (
        trackscore("check", faulty, "--for", "mot20", "--format", form) for form in ("table", "json", "csv")
    )
    codes = ["missing-sequence", "repeated-id"]
    assert (text.status, as_json.status, as_csv.status) == (1, 1, 1)
    assert all(f"[{code}]" in text.out for code in codes)
    assert "warning: [empty-prediction] sequence MOT20-07" in text.err
    assert [each["code"] for each in as_json.json()["problems"]] == codes
    assert [each["code"] for each in as_json.json()["warnings"]] == ["empty-prediction"]
    assert [(row["code"], row["line"]) for row in csv.DictReader(io.StringIO(as_csv.out))] == [
        ("missing-sequence", ""),
        ("repeated-id", "4"),
    ]
    assert ts.check(faulty, benchmark="mot20").problems["code"].to_list() == codes


def test_a_warning_is_no_refusal(tmp_path):
    run = as_folder(tmp_path, results("kitti") | {"0003.txt": ""})
    flags = ([], ["--strict"], ["--strict", "--allow", "empty-prediction"])
    assert [trackscore("check", run, "--for", "kitti", *each).status for each in flags] == [0, 2, 0]


def test_the_submission_is_not_written_over(faulty):
    before = faulty.read_bytes()
    assert trackscore("check", faulty, "--for", "mot20", "-o", faulty).status == 2
    assert faulty.read_bytes() == before
