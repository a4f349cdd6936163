"""Which files a server asks for, and where."""

import csv

import pytest
from support.shared import DATA, needs_shared
from support.submissions import as_folder, as_zip, results

from trackscore.checks.submission.checking import check_submission
from trackscore.checks.submission.problems import in_sentences
from trackscore.checks.submission.servers import SERVERS
from trackscore.errors import InputError

FILES = {"mot17": 42, "mot20": 8, "dancetrack": 35, "sportsmot": 150, "kitti": 29}


def codes(verdict):
    return [(problem.code, problem.count) for problem in verdict.problems]


@pytest.mark.parametrize("benchmark", FILES)
def test_a_whole_submission_passes(tmp_path, benchmark):
    files = results(benchmark)
    assert len(files) == FILES[benchmark]
    packed = as_zip(tmp_path / "tracker.zip", files, "tracker/" * (benchmark == "dancetrack"))
    for source in (packed, as_folder(tmp_path / "run", files)):
        verdict = check_submission(source, benchmark, {})
        assert (verdict.refused, verdict.problems, verdict.warnings) == (False, [], [])
        assert verdict.size == f"{3 * len(files)} rows in {len(files)} files"


def test_the_derived_lengths_add_up_to_the_published_totals():
    totals = [sum(video.frames for video in SERVERS[name].videos) for name in ("dancetrack", "sportsmot")]
    assert totals == [38_551, 94_835]


@needs_shared
def test_the_videos_are_those_of_the_benchmarks():
    with (DATA / "splits.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] != "half-val"]
    assert {
        (name, sequence): (video.frames, video.size, video.is_training)
        for name in FILES
        for sequence, video in SERVERS[name].sequences.items()
    } == {
        (row["benchmark"].lower(), row["sequence"]): (
            int(row["frames"]),
            (int(row["width"]), int(row["height"])) if row["width"] else None,
            row["split"] == "train",
        )
        for row in rows
    }


@pytest.mark.parametrize(
    ("benchmark", "prefix", "said"),
    [
        ("mot17", "run/", "42 files are in the folder 'run', but MOT17 wants the results at the top"),
        ("kitti", "data/", "in the folder 'data'"),
        ("dancetrack", "", "at the top, but DanceTrack wants the results in the folder 'tracker'"),
        ("dancetrack", "Tracker/", "in the folder 'Tracker'"),
        ("dancetrack", "tracker\\", "backslash"),
    ],
)
def test_a_wrong_folder_is_one_problem(tmp_path, benchmark, prefix, said):
    verdict = check_submission(as_zip(tmp_path / "tracker.zip", results(benchmark), prefix), benchmark, {})
    assert codes(verdict) == [("layout", FILES[benchmark])]
    assert said in verdict.problems[0].message


def test_all_is_said_at_once(tmp_path):
    files = results("mot17")
    for name in ("01-DPM", "01-FRCNN", "01-SDP", "02-DPM", "02-FRCNN", "02-SDP", "03-SDP"):
        del files[f"MOT17-{name}.txt"]
    files["mot17-06-dpm.txt"] = files.pop("MOT17-06-DPM.txt")
    files["MOT17-07-DPM.txt.txt"] = files.pop("MOT17-07-DPM.txt")
    files["summary.txt"] = ""
    files["MOT17-08-SDP.txt"] += "626,1,1,1,5,5,1,-1,-1,-1\n1,1,1,1,5,5,1,3,-1,-1\n"
    verdict = check_submission(as_zip(tmp_path / "a.zip", files, "run/"), "mot17", {})
    assert [(each.code, each.count, each.basis) for each in verdict.problems] == [
        ("layout", 35, "official"),
        ("file-name", 1, "official"),
        ("file-name", 1, "official"),
        ("missing-sequence", 3, "official"),
        ("missing-sequence", 3, "unconfirmed"),
        ("missing-sequence", 1, "unconfirmed"),
        ("surplus-sequence", 1, "unconfirmed"),
        ("frame-range", 1, "evaluator"),
        ("repeated-id", 1, "evaluator"),
        ("class", 1, "evaluator"),
    ]
    assert len(in_sentences(verdict.problems)) == len(verdict.table()) == 10


def test_a_fault_of_every_file_is_spelt_out_once(tmp_path):
    files = {name: text.replace(",-1,-1,-1", "") for name, text in results("sportsmot").items()}
    verdict = check_submission(as_folder(tmp_path, files), "sportsmot", {})
    first, rest = in_sentences(verdict.problems)
    assert len(verdict.problems) == 150
    assert "line 1: the row has 7 columns, but SportsMOT wants 10" in first
    assert "The same in 149 more files" in rest


def test_mot20_may_lack_its_training_sequences(tmp_path):
    files = {name: text for name, text in results("mot20").items() if name[7] in "4678"}
    verdict = check_submission(as_folder(tmp_path, files), "mot20", {})
    assert not verdict.refused
    assert "unconfirmed" in verdict.warnings[0].message
    assert check_submission(tmp_path, "mot20", {"allow": ["submission"], "strict": True}).warnings == []
    with pytest.raises(InputError, match="--strict"):
        check_submission(tmp_path, "mot20", {"strict": True})


def test_what_finder_adds_and_another_name_are_warned_of(tmp_path):
    files = {f"tracker/{name}": text for name, text in results("dancetrack").items()}
    files["__MACOSX/tracker/._dancetrack0003.txt"] = b"\x00\x05\xff"
    verdict = check_submission(as_zip(tmp_path / "mine.zip", files), "dancetrack", {})
    assert not verdict.refused
    assert ["__MACOSX" in each.message or "rename mine.zip" in each.message for each in verdict.warnings] == [
        1,
        1,
    ]


def test_one_file_is_checked_and_is_not_enough(tmp_path):
    as_folder(tmp_path, {"0003.txt": results("kitti")["0000.txt"]})
    verdict = check_submission(tmp_path / "0003.txt", "KITTI", {})
    assert codes(verdict) == [("missing-sequence", 28), ("frame-range", 1)]


@pytest.mark.parametrize(
    ("source", "benchmark", "options", "said"),
    [
        ("absent", "mot17", {}, "no such file"),
        ("broken.zip", "mot17", {}, "damaged"),
        (".", "mot71", {}, "no test server"),
        (".", "mot17", {"boxes": "xyxy"}, "--boxes does not go with --for"),
    ],
)
def test_bad_input(tmp_path, source, benchmark, options, said):
    (tmp_path / "broken.zip").write_text("PK")
    with pytest.raises(InputError, match=said):
        check_submission(tmp_path / source, benchmark, options)
