"""What is refused in one file, held to what TrackEval refuses; and what would score badly."""

import numpy as np
import pytest
from support.shared import DATA, needs_shared
from support.submissions import as_folder, results
from trackeval.datasets import Kitti2DBox, MotChallenge2DBox
from trackeval.metrics import HOTA

from trackscore.checks.submission.checking import check_submission

MOT = "1,1,300,200,40,90,0.9,-1,-1,-1\n"
KITTI = "0 1 Car -1 -1 -10 300 100 360 150 -1 -1 -1 -1000 -1000 -1000 -10 0.9\n"
NAMES = {"mot20": "MOT20-07", "kitti": "0027"}

# The text, and each problem's code and line.
REFUSED_BY_TRACKEVAL = [
    ("mot20", MOT + "\n", [("text", 2)]),
    ("mot20", MOT.replace("\n", "\r\r\n"), [("text", 2)]),
    ("mot20", "\ufeff" + MOT, [("text", 1)]),
    ("mot20", "frame,id,x,y,w,h,s,a,b,c\n" + MOT, [("text", 1)]),
    ("mot20", MOT + "# done\n", [("text", 2)]),
    ("mot20", MOT.encode("utf-16"), [("unreadable", 1)]),
    ("mot20", MOT + "2,1,300,200,40,90\n", [("columns", 2)]),
    ("mot20", MOT + "2,1,30", [("columns", 2)]),
    ("mot20", MOT + "0" + MOT[1:], [("frame-range", 2)]),
    ("mot20", MOT + "586" + MOT[1:], [("frame-range", 2)]),
    ("mot20", MOT + "2" + MOT[1:] + MOT.replace("1,1,", "1.0,1.0,"), [("repeated-id", 3)]),
    ("mot20", MOT.replace("0.9,-1", "0.9,2"), [("class", 1)]),
    ("mot20", MOT.replace("1,1,", "1,-1,"), [("id-range", 1)]),
    ("mot20", MOT.replace("1,1,", "1,1e17,"), [("id-range", 1)]),
    ("mot20", MOT.replace("1,1,", "1,ant,"), [("not-a-number", 1)]),
    ("mot20", MOT.replace("300", "nan"), [("not-a-number", 1)]),
    ("mot20", MOT.replace("0.9", ""), [("not-a-number", 1)]),
    ("mot20", MOT.replace("300", "tensor(300.)"), [("not-a-number", 1)]),
    ("kitti", KITTI + "85" + KITTI[1:], [("frame-range", 2)]),
    ("kitti", KITTI.replace("\n", "\t\n"), [("columns", 1), ("columns", 1), ("not-a-number", 1)]),
    ("kitti", KITTI.replace("Car", "Car\xa0"), [("class", 1)]),
    ("kitti", KITTI * 2, [("repeated-id", 2)]),
    ("kitti", KITTI.replace("Car", "2"), [("class", 1)]),
    ("kitti", KITTI.replace("Car", "Person_sitting"), [("class", 1)]),
]
REFUSED_BY_THE_PAGES_ALONE = [
    ("mot20", MOT.replace(",", " "), [("columns", 1)]),
    ("mot20", MOT.replace(",-1\n", "\n"), [("columns", 1)]),
    ("mot20", "1.5" + MOT[1:], [("not-a-number", 1)]),
    ("kitti", KITTI.replace(" 0.9", ""), [("columns", 1)]),
]
ACCEPTED = [
    ("mot20", "", []),
    ("mot20", MOT.strip(), []),
    ("mot20", MOT.replace("\n", "\r\n"), []),
    ("mot20", MOT.replace(",", ", "), []),
    ("mot20", MOT.replace("\n", ",\n"), []),
    ("mot20", "585" + MOT[1:] + MOT.replace("1,1,", "1.000e+00,0.0,"), []),
    ("mot20", MOT.replace("0.9,-1", "0.9,1"), []),
    ("kitti", KITTI.replace("\n", " \n").replace(" 300", "  300") + "84" + KITTI[1:], []),
    ("kitti", KITTI + KITTI.replace("Car", "pedestrian") + KITTI.replace("Car", "Van") * 2, []),
    ("kitti", KITTI.replace("0 1 ", "0 -1 ") * 2, []),
]


def checked(tmp_path, benchmark, text, name=None):
    files = results(benchmark) | {f"{name or NAMES[benchmark]}.txt": text}
    return check_submission(as_folder(tmp_path / "trackers/run/data", files), benchmark, {})


def trackeval_refuses(tmp_path, benchmark):
    name, folders = (
        NAMES[benchmark],
        {"GT_FOLDER": f"{tmp_path}/gt", "TRACKERS_FOLDER": f"{tmp_path}/trackers"},
    )
    truth = {
        "MOT20-07/gt/gt.txt": "1,1,300,200,40,90,1,1,1\n",
        "label_02/0027.txt": KITTI.replace(" 0.9", ""),
        "evaluate_tracking.seqmap.training": "0027 empty 000000 000085\n",
    }
    as_folder(tmp_path / "gt", truth)
    if benchmark == "kitti":
        dataset = Kitti2DBox(folders)
    else:
        dataset = MotChallenge2DBox(folders | {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {name: 585}})
    try:
        raw = dataset.get_raw_seq_data("run", name)
        for label in dataset.class_list:
            HOTA().eval_sequence(dataset.get_preprocessed_seq_data(raw, label))
    except Exception:
        return True
    return False


@pytest.mark.parametrize("case", REFUSED_BY_TRACKEVAL + REFUSED_BY_THE_PAGES_ALONE + ACCEPTED)
def test_problems(tmp_path, case):
    benchmark, text, expected = case
    assert [(each.code, each.line) for each in checked(tmp_path, benchmark, text).problems] == expected
    assert trackeval_refuses(tmp_path, benchmark) == (case in REFUSED_BY_TRACKEVAL)


def walkers(frames=range(1, 586)):
    """Twelve people, spread over an image of 1920 x 1080."""
    rows = [
        [f, i, 5.5 + 150 * i + f / 9, 80 * i, 60, 180, 0.9, -1, -1, -1] for f in frames for i in range(12)
    ]
    return np.array(rows)


def text_of(rows):
    return "".join(",".join(f"{value:.10g}" for value in row) + "\n" for row in rows)


def changed(columns, change):
    rows = walkers()
    rows[:, columns] = change(rows)
    return rows


@pytest.mark.parametrize(
    ("rows", "code", "said"),
    [
        (changed([4, 5], lambda rows: rows[:, 2:4] + rows[:, 4:6]), "box-format", "--boxes xyxy"),
        (changed([2, 3], lambda rows: rows[:, 2:4] + rows[:, 4:6] / 2), "box-format", "--boxes cxcywh"),
        (changed([2, 3, 4, 5], lambda rows: rows[:, 2:6] / 1920), "scale", "--scale image"),
        (changed([2, 3, 4, 5], lambda rows: rows[:, 2:6] * 2), "scale", "outside the image"),
        (changed(4, lambda rows: 60 * (rows[:, 0] != 2)), "empty-boxes", "12 of 7,020 boxes"),
        (changed(1, lambda rows: np.arange(len(rows))), "one-frame-tracks", "7,020 of"),
        (changed(7, lambda rows: rows[:, 1] % 2), "other-classes", "both 0 and 1"),
        (walkers(range(1, 586, 2)), "frame-rate", "one frame in 2"),
        (walkers(range(1, 200)), "stopped-early", "frame 199 of 585"),
        (walkers(range(300, 586)), "partial-coverage", "frame 300 of 585"),
        ([], "empty-prediction", "empty"),
    ],
)
def test_warnings(tmp_path, rows, code, said):
    verdict = checked(tmp_path, "mot20", text_of(rows))
    assert not verdict.refused
    assert [(each.code, each.sequence, said in each.message) for each in verdict.warnings] == [
        (code, "MOT20-07", True)
    ]


def test_good_results_earn_no_warning(tmp_path):
    assert checked(tmp_path, "mot20", text_of(walkers())).warnings == []


def test_kitti_boxes_with_sizes(tmp_path):
    (warning,) = checked(tmp_path, "kitti", KITTI.replace("360 150", "60 50")).warnings
    assert warning.code == "box-format"


@pytest.mark.parametrize(
    ("benchmark", "shift", "skipped", "refused"),
    [("mot20", -1, 0, True), ("mot20", -1, 1, False), ("kitti", 1, 0, True)],
)
def test_frames_counted_otherwise(tmp_path, benchmark, shift, skipped, refused):
    def shifted(line):
        frame, separator, rest = line.partition(" " if benchmark == "kitti" else ",")
        return f"{int(frame) + shift}{separator}{rest}"

    files = {
        name: "".join(map(shifted, text.splitlines(keepends=True)[skipped:]))
        for name, text in results(benchmark).items()
    }
    verdict = check_submission(as_folder(tmp_path, files), benchmark, {})
    assert verdict.refused == refused
    assert [each.message.endswith(f"--frame-offset {-shift}.") for each in verdict.warnings] == [True]


def test_smaller_images_and_copies_of_another_video(tmp_path):
    files = results("mot17")
    for name, frames in (("01", 450), ("07", 500), ("08", 500)):
        rows = walkers(range(1, frames + 1))
        rows[:, 2:6] /= 2
        files[f"MOT17-{name}-DPM.txt"] = text_of(rows)
    small, same = check_submission(as_folder(tmp_path, files), "mot17", {}).warnings
    assert (small.code, "top left 49%" in small.message) == ("scale", True)
    assert "MOT17-07 and MOT17-08" in same.message


def test_an_appended_run_is_not_to_be_thinned(tmp_path):
    (problem,) = checked(tmp_path, "mot20", text_of(walkers()) * 2).problems
    assert (problem.line, problem.count, "second run" in problem.message) == (7021, 7020, True)


@pytest.mark.parametrize(("name", "expected"), [("MOT20-02", ["ground-truth"]), ("MOT20-07", [])])
def test_only_a_training_video_has_ground_truth(tmp_path, name, expected):
    verdict = checked(tmp_path, "mot20", "1,1,300,200,40,90,1,1,0.83,-1\n", name)
    assert [each.code for each in verdict.problems] == expected


@needs_shared
def test_real_results_lack_only_the_test_set():
    verdict = check_submission(DATA / "mot17/trackers/MPNTrack", "mot17", {})
    assert ([(each.code, each.count) for each in verdict.problems], verdict.warnings) == (
        [("missing-sequence", 21)],
        [],
    )


@needs_shared
def test_real_ground_truth_is_known_in_a_trackers_columns(tmp_path):
    rows = np.loadtxt(DATA / "mot17/gt/MOT17-09-DPM/gt/gt.txt", delimiter=",")
    rows = rows[rows[:, 6] == 1, :7]
    text = text_of(np.hstack([rows, np.full((len(rows), 3), -1)]))
    assert [each.code for each in checked(tmp_path, "mot17", text, "MOT17-09-SDP").problems] == [
        "ground-truth"
    ]
