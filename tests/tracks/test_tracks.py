"""Building `Tracks`, refusing what is ambiguous, and writing them back."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import trackscore as ts

BOXES = [[0, 0, 4, 8], [1, 1, 4, 8]]


def tracks(**columns):
    return ts.Tracks(**({"frame": [1, 2], "id": [1, 1], "xywh": BOXES} | columns))


def test_importing_does_not_load_polars():
    code = "import sys, trackscore; print('polars' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_rows_keep_their_order_within_a_frame():
    assert ts.Tracks(frame=[2, -1, 2], id=[9, 5, 3], xywh=np.ones((3, 4))).id.tolist() == [5, 9, 3]


def test_layouts_agree():
    for layout, box in {"xyxy": [1, 2, 5, 10], "cxcywh": [3, 6, 4, 8]}.items():
        assert ts.Tracks(frame=[1], id=[1], **{layout: [box]}).xywh.tolist() == [[1, 2, 4, 8]]


def test_later_changes_to_the_arrays_do_not_reach_it():
    frame, boxes = np.array([1, 2]), np.ones((2, 4))
    built = tracks(frame=frame, xywh=boxes)
    frame[:], boxes[:] = 0, 0
    assert (built.frame.tolist(), built.xywh.min(), built.xywh.flags.writeable) == ([1, 2], 1, False)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ([7.0, "7"], [7, 7]),
        (["7e0", " +07 "], [7, 7]),
        ([None, np.nan], [-1, -1]),
        (["zoë", "zoe\u0308"], ["zoë", "zoë"]),
    ],
)
def test_spellings_of_an_id(given, meant):
    assert tracks(id=given).id.tolist() == meant


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"frame": [1, 1.5]}, "row 1: frame must be a whole number"),
        ({"frame": [1, 2**63]}, "row 1: frame must lie within"),
        ({"frame": np.array([1, 2], dtype="datetime64[ns]")}, "not a time"),
        ({"frame": [1, 1]}, "rows 0 and 1: id '1' is on two boxes in frame 1"),
        ({"id": [1]}, "one value for each of the 2 rows"),
        ({"xywh": [[0, 0, 4, 8], [0, 0, 4, None]]}, "row 1: a box must be finite"),
        ({"xywh": [[0, 0, 4, 8], [0, 0, 4, "a"]]}, "row 1: a box must be numeric"),
        ({"xywh": np.ones((2, 4), dtype=complex)}, "must be numeric"),
        ({"xyxy": BOXES}, "exactly one"),
        ({"ignore": [0, 2]}, "true or false"),
    ],
)
def test_refusals(columns, cause):
    with pytest.raises(ts.InputError, match=cause):
        tracks(**columns)


def test_ids_may_restart_in_each_class():
    assert len(tracks(frame=[1, 1], label=["car", "bus"])) == 2


def test_keep_best_keeps_the_highest_score():
    assert tracks(frame=[1, 1], score=[0.2, 0.8], duplicates="keep-best").xywh.tolist() == BOXES[1:]


@pytest.mark.parametrize("duplicates", ["error", "keep-best"])
@pytest.mark.parametrize("by_id", [False, True])
def test_two_runs_in_one_file_are_refused(duplicates, by_id, tmp_path):
    rows = sorted(((f, i) for f in range(1, 9) for i in (1, 2, 3)), key=lambda row: row[by_id])
    (tmp_path / "out.txt").write_text("".join(f"{f},{i},0,0,4,8\n" for f, i in rows) * 2)
    with pytest.raises(ts.InputError, match=r"line 25: .* two runs"):
        ts.read(tmp_path / "out.txt", duplicates=duplicates)


@pytest.mark.parametrize(
    "columns",
    [
        {},
        {"frame": [-3, 2**61], "xywh": [[0.1 + 0.2, -1e-7, 1 / 3, 1e14]] * 2},
        {"id": ['a, "b"', None], "label": ["traffic light", "car"]},
        {"score": [np.nan, -0.25], "label": [3, 0], "visibility": [0.5, 1]},
        {"frame": [], "id": [], "xywh": []},
    ],
)
def test_round_trips(columns, tmp_path):
    original = tracks(**columns)
    original.to_mot(tmp_path / "out.txt")
    for copy in (ts.read(tmp_path / "out.txt"), pickle.loads(pickle.dumps(original))):
        for name in ("frame", "id", "xywh", *columns):
            np.testing.assert_array_equal(getattr(copy, name), getattr(original, name))


def test_ignored_rows_cannot_be_written():
    with pytest.raises(ts.InputError, match="ignore="):
        tracks(ignore=[True, False]).to_mot()
