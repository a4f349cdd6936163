import pickle
import subprocess
import sys

import polars as pl
import pytest
from support.scenes import TWO_PLAYERS, walking_scene, write_benchmark
from support.small import codes, lanes, tracks

import trackscore as ts

GT = {"a": lanes("xx"), "b": lanes("xx")}


def test_a_missing_sequence_is_an_error_unless_a_rule_is_given():
    pred = {"a": lanes("11")}
    with pytest.raises(ts.InputError, match=r"no predictions for 1 sequence of 2: b\."):
        ts.evaluate(GT, pred)
    empty, skipped = (ts.evaluate(GT, pred, missing=rule) for rule in ("empty", "skip"))
    assert (empty["MOTA"], codes(empty)) == (0.5, ["empty-prediction"])
    assert (skipped["MOTA"], codes(skipped)) == (1, ["skipped-sequence"])
    assert codes(ts.evaluate(GT, pred, sequences="a")) == []


def test_nothing_paired_is_an_error_whatever_the_rule():
    with pytest.raises(ts.InputError, match="Nothing pairs"):
        ts.evaluate(GT, {"c": lanes("11")}, missing="empty")


def test_a_prediction_without_ground_truth_is_reported():
    assert codes(ts.evaluate(GT, GT | {"c": lanes("1")})) == ["unpaired-prediction"]


def test_an_unknown_sequence_is_an_error():
    with pytest.raises(ts.InputError, match="no sequence 'z'"):
        ts.evaluate(GT, GT, sequences=["a", "z"])


def test_ways_to_give_several_trackers():
    gt, good, bad = lanes("xx"), lanes("11"), lanes("12")
    assert list(ts.evaluate(gt, good, bad).trackers) == ["tracker-1", "tracker-2"]
    assert ts.evaluate(gt, [good, bad]).trackers["tracker-2"]["IDSW"] == 1
    assert ts.evaluate(gt, {"good": good, "bad": bad}).select(tracker="bad")["IDSW"] == 1
    assert ts.evaluate(GT, {"old": GT, "new": {"a": bad, "b": bad}}).select(tracker="new")["IDSW"] == 2


def test_trackers_are_named_after_their_paths(tmp_path):
    scenes = {"s": walking_scene(0, frames=3)}
    (gt, first), (_, second) = (write_benchmark(tmp_path / run, scenes) for run in ("one", "two"))
    names = list(ts.evaluate(gt, first, second, first / "s.txt").trackers)
    assert names == ["one/tracker", "two/tracker", "s"]


def test_threads_change_nothing(tmp_path):
    gt, pred = write_benchmark(tmp_path, {f"s{seed}": walking_scene(seed) for seed in range(6)})
    assert ts.evaluate(gt, pred, jobs=1) == ts.evaluate(gt, pred, jobs=4)


def test_a_scorer_reads_its_ground_truth_once_and_equals_evaluate(tmp_path):
    gt, pred = walking_scene(1).write(tmp_path)
    scorer, expected = ts.Scorer(gt, threshold=0.6), ts.evaluate(gt, pred, threshold=0.6)
    copy = pickle.loads(pickle.dumps(scorer))
    assert copy(pred) == expected
    gt.unlink()
    assert scorer(pred) == scorer(pred) == expected


def test_strict_makes_a_warning_fatal():
    with pytest.raises(ts.InputError, match="empty-prediction"):
        ts.evaluate(lanes("xx"), lanes(".."), strict=True)


def test_the_library_prints_nothing(capsys):
    assert codes(ts.evaluate(lanes("xx"), lanes(".."))) == ["empty-prediction"]
    assert capsys.readouterr() == ("", "")


def test_importing_and_scoring_arrays_load_no_heavy_library():
    code = (
        "import sys, trackscore as ts; t = ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 1, 1]]); ts.evaluate(t, t);"
        "print(sorted({'polars', 'scipy', 'typer', 'rich', 'trackeval'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_digest_follows_the_content_of_the_ground_truth(tmp_path):
    def digest(text):
        (tmp_path / "gt.txt").write_text(text)
        return ts.evaluate(tmp_path / "gt.txt", TWO_PLAYERS[1])._digests.popitem()[1]

    text = TWO_PLAYERS[0].read_text()
    assert digest(text) == digest("\n".join(reversed(text.replace(",", ", ").splitlines())))
    assert digest(text) != digest(text.replace("1,1,", "1,3,", 1))


def test_a_table_without_rows_is_missing_every_camera(tmp_path):
    gt, pred = tmp_path / "gt.csv", tmp_path / "pred.csv"
    gt.write_text("camera,frame,id,x,y\ndoor,1,1,0,0\nhall,1,1,0,0\n")
    pred.write_text("camera,frame,id,x,y\n")
    with pytest.raises(ts.InputError, match="no predictions for 2 sequences of 2: door and hall"):
        ts.evaluate(gt, pred, radius=1)
    result = ts.evaluate(gt, pred, radius=1, missing="empty")
    assert (result["CLR_FN"], set(codes(result))) == (2, {"empty-prediction"})
    with pytest.raises(ts.InputError, match="Nothing pairs"):
        ts.evaluate(gt, pred, radius=1, missing="skip")


def test_trackers_by_name_may_each_be_one_table_of_several_cameras(tmp_path):
    (tmp_path / "all.csv").write_text("camera,frame,id,x,y\ndoor,1,1,0,0\nhall,1,1,0,0\n")
    (tmp_path / "one.csv").write_text("frame,id,x,y\n1,1,0,0\n")
    both = tmp_path / "all.csv"
    result = ts.evaluate(both, {"old": both, "new": pl.read_csv(both)}, radius=1)
    assert {name: each["CLR_TP"] for name, each in result.trackers.items()} == {"old": 2, "new": 2}
    with pytest.raises(ts.InputError, match="Nothing pairs"):
        ts.evaluate(both, {"hall": tmp_path / "one.csv"}, radius=1, sequences=["door"])


@pytest.mark.parametrize("suffix", [".pq", ".jsonl", ".txt"])
def test_a_dict_of_trackers_whose_files_hold_several_sequences(suffix, tmp_path):
    table = pl.DataFrame({"video": ["a", "b"], "frame": 1, "id": 1, "x": 0, "y": 0, "w": 10, "h": 10})
    write = {".pq": table.write_parquet, ".jsonl": table.write_ndjson, ".txt": table.write_csv}[suffix]
    write(path := tmp_path / f"run{suffix}")
    result = ts.evaluate(table, {"old": path, "new": path})
    assert {name: each["HOTA"] for name, each in result.trackers.items()} == {"old": 1, "new": 1}


def test_a_users_attributes_change_neither_a_score_nor_a_digest():
    rows = (2, 1, 0), (1, 1, 0)
    marked = tracks(
        *rows, attributes={"region": [True, False], "ignore": ["yes", "no"], "visibility": [0, 0]}
    )
    assert marked.attributes["ignore"].tolist() == ["no", "yes"]
    assert ts.evaluate(marked, marked).to_json() == ts.evaluate(tracks(*rows), tracks(*rows)).to_json()
    with pytest.raises(ts.InputError, match="'team' must have one value for each of the 2 rows"):
        tracks(*rows, attributes={"team": ["red"]})
