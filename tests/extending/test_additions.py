"""Each kind of addition takes one module and one line of a table. The modules are beside this file."""

import importlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from extending import toy_benchmark, toy_geometry, toy_metrics, toy_option
from support.command import trackscore
from support.small import lanes, tracks

import trackscore as ts
from trackscore.cli.commands import eval as eval_command
from trackscore.metrics.catalogue import FAMILIES
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.options import OPTIONS
from trackscore.tracks.geometry.catalogue import GEOMETRIES


@pytest.fixture
def min_height():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(OPTIONS, "min_height", toy_option.MIN_HEIGHT)
        # A command takes its flags from the table when it is imported.
        importlib.reload(eval_command)
        yield
    importlib.reload(eval_command)


@pytest.mark.usefixtures("min_height")
def test_an_option_is_a_keyword_a_flag_a_key_and_a_part_of_the_signature(tmp_path):
    gt, pred, rules = tmp_path / "gt.txt", tmp_path / "pred.txt", tmp_path / "rules.toml"
    gt.write_text("1,1,0,0,10,30\n1,2,50,0,10,5\n")
    pred.write_text("1,1,0,0,10,30\n")
    rules.write_text("schema = 1\nmin_height = 20\n")
    result = ts.evaluate(gt, pred, min_height=20)
    assert (ts.evaluate(gt, pred)["MOTA"], result["MOTA"]) == (0.5, 1)
    assert result.signature.endswith("|height:20")
    assert "1 row under --min-height" in repr(result)
    assert ts.evaluate(gt, pred, protocol=rules).fields == result.fields
    assert trackscore("eval", gt, pred, "--min-height", 20, "--format", "json").json() == json.loads(
        result.to_json()
    )
    assert "Leave out shorter boxes." in trackscore("eval", "--help").out
    assert "--min-height must be a positive number" in trackscore("eval", gt, pred, "--min-height", -1).err
    trackscore("eval", gt, pred, "--min-height", 20, "-o", tmp_path / "main.json")
    gated = trackscore("eval", gt, pred, "--baseline", tmp_path / "main.json", "--max-drop", "HOTA=1%")
    assert (gated.status, "with --min-height 20" in gated.err) == (2, True)


def test_a_geometry_is_scored_explained_and_drawn(monkeypatch, tmp_path):
    monkeypatch.setitem(GEOMETRIES, "circles", toy_geometry.Circles)
    gt = ts.Tracks(frame=[1, 2, 3], id=[1, 1, 1], circles=[[0, 0, 4]] * 3)
    pred = ts.Tracks(frame=[1, 2, 3], id=[7, 8, 8], circles=[[0, 0, 4], [3, 0, 4], [5, 0, 4]])
    result = ts.evaluate(gt, pred)
    assert (result["CLR_TP"], result["IDSW"], "|sim:distance|radius:4|" in result.signature) == (2, 1, True)
    assert repr(gt) == "<Tracks: 3 circles, 1 track, frames 1-3>"
    assert "misses 1 of 3 true circles, reports 1 false circle " in " ".join(
        repr(ts.explain(gt, pred)).split()
    )
    assert ts.report(gt, pred, tmp_path / "report.html").fields["MOTA"] == 0


@pytest.fixture
def families(monkeypatch):
    for family in (toy_metrics.ConfidentRecall, toy_metrics.WrongLabels):
        monkeypatch.setitem(FAMILIES, family.name, f"{family.__module__}:{family.__name__}")


@pytest.mark.usefixtures("families")
@pytest.mark.parametrize("options", [{}, {"identities": "global"}, {"executor": ThreadPoolExecutor(2)}])
def test_a_survey_is_pooled_over_the_sequences(options):
    gt = {"dim": lanes("aa"), "bright": lanes("aa")}
    scores = {"dim": [0.1, 0.3], "bright": [0.5, 0.9]}
    pred = {name: tracks((1, 1, 0), (2, 1, 0), score=score) for name, score in scores.items()}
    result = ts.evaluate(gt, pred, metrics="confident", **options)
    # The mean is 0.45. By its own mean, each sequence would keep one prediction.
    by_sequence = [each["ConfidentRecall"] for each in result.sequences.values()]
    assert (result["ConfidentRecall"], by_sequence) == (0.5, [0.5] if "identities" in options else [0, 1])
    assert "ConfidentRecall" in repr(result)


@pytest.mark.usefixtures("families")
def test_each_cutoff_of_a_sweep_has_its_own_survey():
    pred = tracks(*((frame, 1, 0) for frame in (1, 2, 3, 4)), score=[0.1, 0.1, 0.7, 0.9])
    swept = ts.sweep(lanes("aaaa"), pred, cutoffs=[0, 0.5], metrics="confident")
    assert swept.table["ConfidentRecall"].to_list() == [0.5, 0.25]


@pytest.mark.usefixtures("families")
@pytest.mark.parametrize("identities", ["sequence", "global"])
def test_a_family_may_see_all_classes(identities):
    gt = tracks((1, 1, 0), (1, 2, 100), label=["cat", "dog"])
    pred = tracks((1, 1, 0), (1, 2, 100), label=["dog", "dog"])
    result = ts.evaluate(
        {"a": gt, "b": gt}, {"a": pred, "b": gt}, metrics="wrong-labels", by_class=True, identities=identities
    )
    assert [result.classes[label]["WrongLabels"] for label in ("cat", "dog", "pooled")] == [1, 0, 1]


@pytest.mark.parametrize("protocol", ["auto", "toy"])
def test_a_benchmark_sets_any_default(protocol, monkeypatch, tmp_path):
    monkeypatch.setitem(BENCHMARKS, "toy", toy_benchmark.BENCHMARK)
    gt, pred = tmp_path / "toy-1.txt", tmp_path / "pred.txt"
    gt.write_text("1,1,10,10,20,20,1,1\n1,2,50,10,60,20,1,2\n")
    pred.write_text("1,7,11,10,10,10,0.9\n1,7,90,90,10,10,0.1\n1,8,50,10,10,10,0.9\n")
    result = ts.evaluate(gt, pred, protocol=protocol)
    assert (result.protocol["name"], result["CLR_TP"], "HOTA" in result.fields) == ("toy", 0, False)
    assert result.set_aside == {"duplicate": 1, "distractor": 1, "gt-distractor-class": 1}
    (tmp_path / "loose.toml").write_text(f"schema = 1\nextends = '{protocol}'\nthreshold = 0.5\n")
    assert ts.evaluate(gt, pred, protocol=tmp_path / "loose.toml")["MOTA"] == 1
    assert ts.evaluate(gt, pred, protocol=tmp_path / "loose.toml", threshold=0.95)["MOTA"] == -1
