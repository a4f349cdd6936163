"""`convert --for`."""

import json

import numpy as np
import pytest
from support.command import trackscore
from support.shared import DATA, needs_shared
from support.submissions import as_folder, as_json, nuscenes_results, results, unzipped

import trackscore as ts
from trackscore.checks.submission.checking import check_submission

ROW = "1,1,300,200,40,90,0.9,-1,-1,-1\n"


@pytest.fixture
def pack(tmp_path):
    """Gives how the command ended, and what the zip holds: None if none was written."""

    def run(benchmark, files, *flags):
        path = tmp_path / "tracker.zip"
        finished = trackscore(
            "convert", as_folder(tmp_path / "run", files), "-o", path, "--for", benchmark, *flags
        )
        assert finished.status == (0 if path.exists() else 2), finished.err
        if path.exists():
            assert check_submission(path, benchmark, {}).problems == []
        return finished.err, unzipped(path) if path.exists() else None

    return run


def one_for_each_video(ending=".txt"):
    return {name[:8] + ending: text for name, text in results("mot17").items()}


@pytest.mark.parametrize("benchmark", ["mot17", "mot20", "dancetrack", "sportsmot", "kitti"])
def test_fit_files_are_packed_byte_for_byte(pack, benchmark):
    files = {name: text.replace("300.5", "300.500") for name, text in results(benchmark).items()}
    said, held = pack(benchmark, files | {"notes.md": "mine"}, "--strict")
    assert held == {"tracker/" * (benchmark == "dancetrack") + name: text for name, text in files.items()}
    assert "breaks none of the known rules" in said


@pytest.mark.parametrize("ending", [".txt", "-FRCNN.txt", "-sdp.csv"])
def test_mot17_gets_a_copy_for_each_detector(pack, ending):
    said, held = pack("mot17", one_for_each_video(ending))
    assert held == results("mot17")
    assert f"{42 if ending == '.txt' else 28} files are copies" in said


def test_public_detections_are_not_copied(pack):
    files = results("mot17") | {"MOT17-01-DPM.txt": ROW}
    del files["MOT17-03-SDP.txt"], files["MOT17-03-DPM.txt"]
    said, held = pack("mot17", files)
    assert held is None
    assert "no results for MOT17-03-DPM and MOT17-03-SDP" in said


def test_training_files_are_empty_only_when_asked(pack):
    test_set = dict(list(one_for_each_video().items())[:7])
    said, held = pack("mot17", test_set)
    assert (held, "21 training sequences" in said, "--missing empty" in said) == (None, True, True)
    _, held = pack("mot17", test_set, "--missing", "empty")
    assert (len(held), sum(not text for text in held.values()), held["MOT17-02-SDP.txt"]) == (42, 21, "")


def test_a_test_sequence_is_never_made_up(pack):
    said, held = pack("mot17", dict(list(one_for_each_video().items())[1:]), "--missing", "empty")
    assert (held, "3 test sequences: MOT17-01-DPM" in said) == (None, True)


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        ("\ufeffframe;id;left;top;width;height;score\r\n1;1;300;200;40;90;0,9\r\n\r\n", [], ROW),
        ("1 1 300 200 40 90 0.9\n", [], ROW),
        ("1,1,300,200,40,90\n", [], ROW.replace("0.9", "1")),
        ("frame,id,x1,y1,x2,y2,score,class\n1,ant,300,200,340,290,0.9,person\n", [], ROW),
        (ROW + ROW.replace("1,1,", "1,-1,"), [], ROW),
        (ROW.replace("1,1,", "1,99999999999,"), [], ROW),
        (ROW.replace("-1,-1,-1", "12.5,3.25,0"), [], ROW),
        (ROW.replace("0.9", "0.2") + ROW, ["--duplicates", "keep-best"], ROW),
        (ROW.replace(".9,-1", ".9,0") + "1,2,9,9,9,9,0.9,2,-1,-1\n", ["--classes", "0"], ROW),
        ("0" + ROW[1:], ["--frame-offset", "MOT20-07=1"], ROW),
        ("\n", [], ""),
    ],
)
def test_other_files_are_rewritten(pack, text, flags, expected):
    said, held = pack("mot20", results("mot20") | {"MOT20-07.txt": text}, *flags)
    assert held, said
    assert held["MOT20-07.txt"] == expected


def test_the_remedies_for_boxes(pack):
    names = results("mot20")
    _, held = pack("mot20", dict.fromkeys(names, "1,1,300,200,340,290,0.9,-1,-1,-1\n"), "--boxes", "xyxy")
    assert held == dict.fromkeys(names, ROW)
    _, held = pack("mot20", dict.fromkeys(names, "1,1,0.5,0.5,0.25,0.5,1,-1,-1,-1\n"), "--scale", "image")
    assert held["MOT20-06.txt"] == "1,1,960,367,480,367,1,-1,-1,-1\n"


def test_kitti_from_motchallenge_text(pack):
    files = {f"{number}.txt": ROW for number in range(29)}
    assert "--classes Car" in pack("kitti", files)[0]
    assert "add --frame-offset -1" in pack("kitti", files, "--classes", "Car", "--strict")[0]
    _, held = pack("kitti", files, "--classes", "Car", "--frame-offset", "-1")
    assert held["0028.txt"] == "0 1 Car -1 -1 -10 300 200 340 290 -1 -1 -1 -1000 -1000 -1000 -10 0.9\n"


def test_kitti_types_are_renamed(pack):
    files = {name: text.replace("Car", "vehicle") for name, text in results("kitti").items()}
    assert "no class 'vehicle'" in pack("kitti", files)[0]
    assert pack("kitti", files, "--classes", "vehicle=Car")[1] == results("kitti")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"MOT20-07.txt": "0" + ROW[1:]}, "MOT20-07.txt, line 1: there is a frame 0"),
        ({"MOT20-07.txt": "# run\n\n586" + ROW[1:] + ROW}, "MOT20-07.txt, line 3: there is a frame 586"),
        ({"MOT20-07.txt": ROW * 2}, "--duplicates keep-best"),
        ({"MOT20-07.txt": ROW.replace(".9,-1", ".9,2")}, "--classes 2"),
        ({"MOT20-07.txt": ROW.replace("1,1,", "1,-1,")}, "detections"),
        ({"mot20-07.csv": ROW}, "Move one away"),
        ({"MOT20-02.txt": "1,1,300,200,40,90,1,1,0.83\n"}, "Ground truth is never packed"),
        ({"MOT20-02.txt": "frame,id,left,top,width,height,visibility\n1,1,3,2,4,9,0.8\n"}, "never packed"),
    ],
)
def test_nothing_is_written_if_it_would_be_refused(pack, files, cause):
    said, held = pack("mot20", results("mot20") | files)
    assert held is None
    assert cause in said


def test_a_data_sets_folder_is_not_packed(pack):
    said, held = pack("mot20", {f"{name[:-4]}/gt/gt.txt": text for name, text in results("mot20").items()})
    assert (held, "Ground truth is never packed" in said) == (None, True)


def test_other_sequences_are_left_out(pack):
    said, held = pack("dancetrack", results("dancetrack") | {"dancetrack0004.txt": ROW})
    assert (len(held), "[not-kept]" in said and "dancetrack0004" in said) == (35, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "out.txt"], "takes a zip"),
        (["-o", "run/out.zip"], "lies in the input"),
        (["-o", "out.zip", "--to", "csv"], "--to does not go with --for"),
        (["-o", "out.zip", "--missing", "skip"], "--missing"),
        (["-o", "out.zip", "--metrics", "hota"], "how to score"),
    ],
)
def test_bad_options(tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(as_folder(tmp_path / "run", results("mot20")).parent)
    finished = trackscore("convert", "run", "--for", "mot20", *flags)
    assert (finished.status, cause in finished.err, list(tmp_path.rglob("out.*"))) == (2, True, [])


def test_from_memory_into_a_folder(tmp_path):
    tracks = ts.Tracks(frame=[1], id=[1], xywh=[[300, 200, 40, 90]], score=[0.9])
    given = {name[:-4]: tracks for name in results("dancetrack")}
    assert ts.convert(given, tmp_path, benchmark="dancetrack") == [tmp_path / "tracker.zip"]
    assert set(unzipped(tmp_path / "tracker.zip").values()) == {ROW}


def test_nuscenes(tmp_path):
    file = as_json(tmp_path / "mine.json", nuscenes_results())
    assert trackscore("convert", file, "-o", tmp_path / "a.zip", "--for", "nuscenes").status == 0
    assert unzipped(tmp_path / "a.zip") == {"results.json": file.read_text()}
    ts.convert(nuscenes_results(size=np.array([2, 4, 1.5])), tmp_path / "b.zip", benchmark="nuscenes")
    assert json.loads(unzipped(tmp_path / "b.zip")["results.json"]) == nuscenes_results()
    with pytest.raises(ts.InputError, match="does not track 'barrier'"):
        ts.convert(nuscenes_results(tracking_name="barrier"), tmp_path / "c.zip", benchmark="nuscenes")
    assert not (tmp_path / "c.zip").exists()


@needs_shared
def test_real_results_keep_every_number(pack):
    real = DATA / "mot17/trackers/MPNTrack/MOT17-09-SDP.txt"
    files = one_for_each_video() | {"MOT17-09.txt": real.read_text().replace(",", "\t")}
    rows = np.loadtxt(pack("mot17", files)[1]["MOT17-09-DPM.txt"].splitlines(), delimiter=",")
    assert np.array_equal(rows, np.loadtxt(real, delimiter=","))
