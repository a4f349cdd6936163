"""The half-val protocols, against ground truth that is cut beforehand as the converters cut it."""

import pickle
import re
import warnings

import numpy as np
import pytest
from support.command import trackscore
from support.shared import DATA, needs_shared

import trackscore as ts
from trackscore.protocols.half_val import OFFICIAL_LENGTHS, training_frames, validation_frames

LENGTHS = {"MOT17-02": 600, "MOT17-09": 525}
DETECTORS = ("-DPM", "-FRCNN", "-SDP")


def whole_truth(length):
    frame, track = (each.ravel() for each in np.mgrid[1 : length + 1, 1:4])
    # 120.999999 is 121 as a float32, and 50.7 is cut to 50.
    columns = [frame, track, 2.5 * frame + 100 * track, 200 * track, 50.7, 120.999999, 1, 1, 0.24999999]
    return np.column_stack(np.broadcast_arrays(*columns))


def converted(rows, length):
    half = rows[rows[:, 0] >= length // 2 + 2].astype(np.float32)
    half[:, 0] -= length // 2 + 1
    return np.array([[*map(int, row[:8]), float(f"{row[8]:.6f}")] for row in half])


def results(length, first=None):
    """In the whole video's frame numbers, with one switch."""
    rows = whole_truth(length)[:, :7] + [0, 0, 3, 2, 0, 0, -0.1]
    rows[(rows[:, 0] > 0.8 * length) & (rows[:, 1] == 2), 1] = 9
    return rows[rows[:, 0] >= (first or length // 2 + 2)]


def renumbered(length):
    return results(length) - [length // 2 + 1, 0, 0, 0, 0, 0, 0]


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, rows, "%.10g", ",")
    return path


def truth(folder, rows=whole_truth, stated=lambda length: length, copies=DETECTORS, lengths=LENGTHS):
    for video, length in lengths.items():
        for copy in copies:
            save(folder / f"{video}{copy}/gt/gt.txt", rows(length))
            if stated:
                (folder / f"{video}{copy}/seqinfo.ini").write_text(
                    f"[Sequence]\nseqLength={stated(length)}\n"
                )
    return folder


def cut(length):
    return converted(whole_truth(length), length)


def run(folder, rows=renumbered, copies=("-FRCNN",), lengths=LENGTHS):
    for video, length in lengths.items():
        for copy in copies:
            save(folder / f"{video}{copy}.txt", rows(length))
    return folder


def scored(*arguments):
    return trackscore("eval", *arguments, "--format", "json").json()


def fields(document):
    return [row["fields"] for row in document["results"]]


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    """The whole ground truth, the half cut beforehand, and renumbered results."""
    folder = tmp_path_factory.mktemp("half-val")
    half = truth(folder / "half", cut, validation_frames, ["-FRCNN"])
    return truth(folder / "whole"), half, run(folder / "run")


@pytest.fixture(scope="module")
def right(usual):
    return fields(scored(*usual[1:], "--protocol", "mot17"))


TRUTHS = {
    "whole": {},
    "whole without seqinfo": {"stated": None},
    "whole without detectors": {"copies": [""]},
    "cut": {"rows": cut, "stated": validation_frames},
    "cut beside the whole seqinfo": {"rows": cut},
    "cut without seqinfo": {"rows": cut, "stated": None},
}
RUNS = {
    "renumbered": {},
    "numbered as the video": {"rows": results},
    "of the whole video": {"rows": lambda length: results(length, first=1)},
    "without detectors": {"copies": [""]},
    "of another detector": {"copies": ["-SDP"]},
}


@pytest.mark.parametrize("kind", TRUTHS)
def test_every_way_to_bring_the_split_scores_alike(tmp_path, right, kind):
    gt = truth(tmp_path / "gt", **TRUTHS[kind])
    for name, how in RUNS.items():
        document = scored(gt, run(tmp_path / name, **how), "--protocol", "mot17-halfval")
        assert fields(document) == right, name
        assert not document["warnings"], name


def test_visibility_has_six_decimals(usual, right):
    document = scored(usual[0], usual[2], "--protocol", "mot17-halfval", "--min-visibility", "0.25")
    assert fields(document) == right


@pytest.mark.parametrize("name", ["gt.txt", "gt_val_half.txt"])
@pytest.mark.parametrize("stated", [None, lambda length: length])
def test_one_file_of_any_length(tmp_path, name, stated):
    folder = truth(tmp_path, stated=stated, copies=[""], lengths={"clip": 41}) / "clip/gt"
    half, pred = save(folder / "gt_val_half.txt", cut(41)), save(tmp_path / "out.txt", renumbered(41))
    wanted = scored(save(tmp_path / "cut.txt", cut(41)), pred, "--protocol", "mot20")
    assert fields(scored(half.with_name(name), pred, "--protocol", "mot20-halfval")) == fields(wanted)


def test_a_half_that_cannot_be_told_from_a_whole_is_warned_of(tmp_path):
    gt, pred = save(tmp_path / "a.txt", cut(81)), save(tmp_path / "b.txt", renumbered(81))
    [warning] = scored(gt, pred, "--protocol", "mot17-halfval")["warnings"]
    assert "cut already" in warning["message"]
    assert "--protocol mot17 " in warning["message"]


def test_the_training_half_is_refused(tmp_path):
    gt, pred = save(tmp_path / "a.txt", whole_truth(301)), save(tmp_path / "b.txt", renumbered(600))
    assert "only the training half" in trackscore("eval", gt, pred, "--protocol", "mot17-halfval").err


def test_a_length_tells_whether_a_video_is_cut():
    wholes = OFFICIAL_LENGTHS
    assert len({*wholes, *map(training_frames, wholes), *map(validation_frames, wholes)}) == 3 * len(wholes)


def test_an_offset_is_not_applied_twice(tmp_path, usual, right):
    pred = run(tmp_path, results) / "MOT17-02-FRCNN.txt"
    options = ["--protocol", "mot17-halfval", "--sequences", "MOT17-02", "--pred-frame-offset", "-301"]
    assert fields(scored(usual[0], pred, *options))[0] == right[0]


def test_a_missing_video_or_copy_is_refused(tmp_path, usual):
    pred = run(tmp_path, copies=["-DPM", "-SDP"])
    assert len(fields(scored(usual[0], pred, "--protocol", "mot17-halfval"))) == 4 + 1
    for name in ("MOT17-09-SDP", "MOT17-09-DPM"):
        (pred / f"{name}.txt").unlink()
        assert name in trackscore("eval", usual[0], pred, "--protocol", "mot17-halfval").err


def test_a_scorer_cuts_once_wherever_it_is_sent(usual, right):
    scorer = ts.Scorer(ts.read(usual[0]), protocol="mot17-halfval")
    pred = {name.removesuffix("-FRCNN"): tracks for name, tracks in ts.read(usual[2]).items()}
    for each in (scorer, scorer, pickle.loads(pickle.dumps(scorer))):
        assert each(pred)["HOTA"] == right[-1]["HOTA"]


def test_a_baseline_holds_for_whole_and_cut_ground_truth(tmp_path, usual):
    whole, half, pred = usual
    trackscore("eval", whole, pred, "--protocol", "mot17-halfval", "-o", tmp_path / "base.json")
    gate = ["--baseline", tmp_path / "base.json", "--max-drop", "HOTA=0%"]
    assert trackscore("eval", half, pred, "--protocol", "mot17-halfval", *gate).status == 0


@pytest.mark.parametrize("copies", [DETECTORS, ["-FRCNN"]])
@pytest.mark.parametrize("kind", ["renumbered", "numbered as the video", "without detectors"])
def test_other_protocols_name_it_once(tmp_path, right, kind, copies):
    sides = truth(tmp_path / "gt", copies=copies), run(tmp_path / "run", **RUNS[kind])
    said = " ".join(trackscore("eval", *sides).err.split())
    [protocol] = re.findall(r"--protocol ([\w-]+)", said)
    assert said.count("warning:") + said.count("error:") == 1
    assert fields(scored(*sides, "--protocol", protocol)) == right


def test_a_run_that_stopped_halfway_is_not_taken_for_it(usual):
    first_half = results(600, first=1)[: 3 * 299]
    with warnings.catch_warnings(action="ignore"):
        result = ts.evaluate(usual[0] / "MOT17-02-DPM", first_half)
    assert result.warnings
    assert "half-val" not in [warning.code for warning in result.warnings]


@needs_shared
def test_boosttrack_on_the_whole_ground_truth():
    pred = DATA / "mot17-halfval/trackers/BoostTrack"
    whole = scored(DATA / "mot17/gt", pred, "--protocol", "mot17-halfval")
    assert whole["results"] == scored(DATA / "mot17-halfval/gt", pred)["results"]
    assert round(100 * fields(whole)[-1]["HOTA"], 3) == 68.525
