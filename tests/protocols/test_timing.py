"""Aligning the two sides' frame numbers, offsets by name, and frame scales."""

import pickle

import numpy as np
import pytest
from support.clocks import as_cvat, resampled, runners, shifted, written
from support.command import trackscore
from support.remedies import evaluated, hotas, messages, remedies
from support.scenes import FRAME, Scene, write_benchmark

import trackscore as ts

ROWS = runners(frames=30)
MIDDLE = ROWS[(ROWS[:, FRAME] > 5) & (ROWS[:, FRAME] < 25)]


def tracks(rows):
    return Scene(rows, rows, 0).tracks()[1]


@pytest.fixture
def beside_cvat(tmp_path):
    def files(labelled, other):
        (tmp_path / "task.xml").write_text(as_cvat(labelled, 30))
        return tmp_path / "task.xml", written(tmp_path, other, other)[1]

    return files


@pytest.mark.parametrize("order", [1, -1], ids=["cvat-is-truth", "cvat-is-prediction"])
class TestCvat:
    def test_a_side_that_reaches_past_the_last_frame_counts_from_one(self, beside_cvat, order):
        files = beside_cvat(ROWS[8:], ROWS[8:])[::order]
        result = ts.evaluate(*files)
        assert (result["HOTA"], result.warnings) == (1, [])
        assert [each["offset"] for each in result.protocol["aligned"]] == [-order]
        assert result.signature == ts.evaluate(*files, pred_frame_offset=-order).signature
        for copy in (ts.Result.from_json(result.to_json()), pickle.loads(pickle.dumps(result))):
            assert f"moved by {-order:+d}: CVAT counts from 0" in " ".join(str(copy).split())

    def test_a_side_with_frame_zero_is_left_alone(self, beside_cvat, order):
        result = ts.evaluate(*beside_cvat(ROWS, shifted(ROWS, -1))[::order])
        assert (result["HOTA"], result.protocol["aligned"]) == (1, [])

    def test_an_explicit_zero_wins(self, beside_cvat, order):
        result = ts.evaluate(*beside_cvat(ROWS, ROWS)[::order], pred_frame_offset=0)
        assert (result["HOTA"] < 0.9, result.protocol["aligned"]) == (True, [])

    @pytest.mark.parametrize("start", [0, 1])
    def test_unknown_numbering_stops_with_both_scores(self, beside_cvat, order, start):
        files = beside_cvat(MIDDLE, shifted(MIDDLE, start - 1))[::order]
        [(code, message)] = messages(evaluated(*files))
        offered = remedies(message)
        assert (code, len(offered), offered[start].hota) == (None, 2, 1)
        for remedy in offered:
            assert max(hotas(evaluated(*files, *remedy.flags)).values()) == pytest.approx(
                remedy.hota, abs=1e-5
            )


def test_only_the_tracker_of_unknown_numbering_is_asked_about(beside_cvat, tmp_path):
    xml, unknown = beside_cvat(MIDDLE, MIDDLE)
    known = written(tmp_path / "zero", ROWS, shifted(ROWS, -1))[0]
    [(_, message)] = messages(evaluated(xml, unknown, known))
    after = hotas(evaluated(xml, unknown, known, *remedies(message)[1].flags))
    assert (after["pred", None], after["gt", None]) == (1, ts.evaluate(xml, known)["HOTA"])


def test_seqinfo_says_that_a_sequence_counts_from_one(beside_cvat, tmp_path):
    gt, _ = write_benchmark(tmp_path, {"yard": Scene(MIDDLE, MIDDLE, 30)})
    assert ts.evaluate(gt / "yard", beside_cvat(MIDDLE, MIDDLE)[0])["HOTA"] == 1


@pytest.mark.parametrize(
    "rows", [ROWS, MIDDLE, ROWS[ROWS[:, FRAME] < 30]], ids=["all", "middle", "last-empty"]
)
@pytest.mark.parametrize(("start", "aligned"), [(0, [1]), (1, [])])
def test_other_formats_are_aligned_unless_their_frames_disagree(tmp_path, start, aligned, rows):
    gt, _ = write_benchmark(tmp_path, {"yard": Scene(rows, rows, 30)})
    (kitti := tmp_path / "kitti.txt").write_text(
        "".join(
            f"{frame - 1 + start:.0f} {track:.0f} Car 0 0 0 {x} {y} {x + w} {y + h} 1 1 1 0 0 0 0 1\n"
            for frame, track, x, y, w, h in rows[:, :6].tolist()
        )
    )
    result = ts.evaluate(gt / "yard", kitti)
    assert (result["HOTA"], [each["offset"] for each in result.protocol["aligned"]]) == (1, aligned)


@pytest.mark.parametrize(("start", "aligned"), [(0, []), (1, [-1])])
def test_labels_of_pictures_that_are_named_like_a_videos(beside_cvat, tmp_path, start, aligned):
    """The labels of pictures keep their names, whose numbers may count from 0."""
    (labels := tmp_path / "labels").mkdir()
    for frame, track, x, y, w, h in MIDDLE[:, :6].tolist():
        with (labels / f"clip_{frame - 1 + start:.0f}.txt").open("a") as file:
            print(0, (x + w / 2) / 1024, (y + h / 2) / 1024, w / 1024, h / 1024, int(track), file=file)
    result = ts.evaluate(beside_cvat(MIDDLE, MIDDLE)[0], labels, image_size="1024x1024")
    assert (result["HOTA"], [each["offset"] for each in result.protocol["aligned"]]) == (1, aligned)


TRUTH = {"a": tracks(ROWS), "b": tracks(ROWS)}
RUNS = {
    "old": {"a": tracks(shifted(ROWS, 1)), "b": tracks(shifted(ROWS, 1))},
    "new": {"a": tracks(ROWS), "b": tracks(shifted(ROWS, -2))},
}


@pytest.mark.parametrize(
    "offset",
    [
        "old=-1,new:b=+2",
        "-1, new=0, new:b=2,",
        ["old:=-1", "new:b=7", "new:b=2"],
        {"old": -1, "new": {"b": 2}},
        {"b": 2, "old:a": -1, "old:b": np.int64(-1)},
    ],
)
def test_offsets_by_name(offset):
    result = ts.evaluate(TRUTH, RUNS, pred_frame_offset=offset)
    assert [each["HOTA"] for each in result.trackers.values()] == [1, 1]
    signed = dict(part.split(":", 1) for part in result.signature.split("|"))["pred-offset"]
    assert ts.evaluate(TRUTH, RUNS, pred_frame_offset=signed).to_json() == result.to_json()


def test_offsets_by_name_in_a_protocol_file(tmp_path):
    (file := tmp_path / "p.toml").write_text("schema = 1\npred_frame_offset = {old = -1, new = {b = 2}}")
    assert [each["HOTA"] for each in ts.evaluate(TRUTH, RUNS, protocol=file).trackers.values()] == [1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pred_frame_offset": "olld=1"}, "no tracker or sequence 'olld'. Did you mean old"),
        ({"pred_frame_offset": {"old": {"c": 1}}}, "no tracker or sequence 'c'"),
        ({"pred_frame_offset": "old=1,b=2"}, "named 'old:b'"),
        ({"pred_frame_offset": "old=1.5"}, "whole number"),
        ({"pred_frame_offset": "old="}, "whole number"),
        ({"pred_frame_offset": {}}, "whole number"),
        *(({"pred_frame_scale": bad}, "such as 30/25") for bad in (0, -2, "1/0", "nan", "fast", True, 1e30)),
        ({"pred_frame_scale": 2, "pred_frame_offset": 2**61}, "beyond"),
    ],
)
def test_bad_values_are_refused(options, message):
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(TRUTH, RUNS, **options)


@pytest.mark.parametrize("scale", ["2", "5", "30/25", "1/3", "25/30", "29.97/25"])
@pytest.mark.parametrize(("gt_start", "pred_start"), [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_a_perfect_tracker_at_another_rate(scale, gt_start, pred_start):
    over, _, under = scale.partition("/")
    pred = resampled(ROWS, float(over) / float(under or 1), start=pred_start)
    gt, options = shifted(ROWS, gt_start - 1), {"pred_frame_offset": gt_start - pred_start}
    result = ts.evaluate(tracks(gt), tracks(pred), pred_frame_scale=scale, **options)
    shared = min(len(gt), len(pred))
    assert (result["HOTA"], result["MOTA"], result["Frag"], result.warnings) == (1, 1, 0, [])
    assert (result["CLR_TP"], result["CLR_Frames"]) == (shared, shared / 4)
    assert sum(result.set_aside.values()) == abs(len(gt) - len(pred))


def test_frames_that_a_strided_tracker_saw_and_left_empty_are_misses():
    pred = resampled(ROWS, 2)
    assert ts.evaluate(tracks(ROWS), tracks(pred[pred[:, FRAME] != 7]), pred_frame_scale=2)["CLR_FN"] == 4


@pytest.mark.parametrize("command", ["compare", "report", "sweep"])
def test_every_command_takes_values_by_name(tmp_path, command):
    gt, _ = written(tmp_path, ROWS, ROWS)
    slow, late = written(tmp_path / "runs", resampled(ROWS, 2), shifted(ROWS, 3))
    flags = [
        "--pred-frame-scale",
        "gt:=2",
        "--pred-frame-offset",
        "pred=-3",
        "--strict",
        "--allow",
        "constant-score",
    ]
    output = ["-o", tmp_path / "report.html"] if command == "report" else []
    finished = trackscore(command, gt, slow, late, *flags, *output)
    assert finished.status == 0, finished.err
