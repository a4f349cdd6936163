"""The open world, BURST and RobMOTS together with the options and commands that all protocols share."""

import numpy as np
import pytest
from support.command import trackscore
from support.json_benchmarks import write_pair
from support.open_world import burst_pair, open_world_pair, write_robmots

import trackscore as ts


@pytest.fixture
def tao(tmp_path):
    return write_pair(tmp_path, *open_world_pair(np.random.default_rng(0)))


@pytest.fixture
def burst(tmp_path):
    return write_pair(tmp_path, *burst_pair(np.random.default_rng(0), whole=True))


@pytest.fixture
def waymo(tmp_path):
    return write_robmots(tmp_path, np.random.default_rng(0), "waymo")


@pytest.mark.parametrize("name", ["car", "Car", "3"])
def test_a_class_of_robmots_is_chosen_by_name_or_number(waymo, name):
    chosen = ts.evaluate(*waymo, classes=[name])
    assert list(chosen.classes) == ["car"]
    assert chosen.fields == ts.evaluate(*waymo).classes["car"].fields


def test_a_class_that_is_not_scored_is_named_as_the_cause(waymo):
    with pytest.raises(ts.InputError, match="no rows that protocol robmots scores under --classes zebra"):
        ts.evaluate(*waymo, classes=["zebra"])


def test_a_gate_refuses_a_baseline_of_another_seqmap(waymo):
    baseline, seqmap = ts.evaluate(*waymo), waymo[0] / "seqmap.txt"
    ts.gate(ts.evaluate(*waymo), baseline=baseline, max_drop={"HOTA": 0})
    seqmap.write_text(seqmap.read_text().replace(" 3\n", " 1\n"))
    with pytest.raises(ts.InputError, match="ground truth"):
        ts.gate(ts.evaluate(*waymo), baseline=baseline, max_drop={"HOTA": 0})


def test_waymo_s_labels_under_another_name_are_refused(waymo):
    gt, pred = waymo
    with pytest.raises(ts.InputError, match=r"as cars in waymo, but not in tao\. Give the folder 'labels'"):
        ts.evaluate(gt.rename(gt.with_name("labels")), pred)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"classes": "object"}, "scores every prediction, whatever its class"),
        ({"classes": "baby"}, "scores every prediction, whatever its class"),
        ({"gt_classes": "baby=child"}, "chosen but not renamed"),
    ],
)
def test_the_open_world_refuses_what_would_empty_its_rows(tao, option, message):
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(*tao, protocol="tao-ow", **option)


def two_objects(**columns):
    return ts.Tracks(frame=[1, 1], id=[1, 2], xywh=[[0, 0, 9, 9], [20, 0, 9, 9]], **columns)


def test_classes_in_arrays_are_the_ids_of_tao_s_categories():
    gt = two_objects(label=[805, 1])
    pred = ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 9, 9]], label=[805], score=[1])
    rows = ts.evaluate(gt, pred, protocol="tao-ow").classes
    assert (rows["known"]["OWTA"], rows["unknown"]["OWTA"]) == (1, 0)
    rows = ts.evaluate(gt, pred, protocol="burst").classes
    assert (rows["common"]["HOTA"], rows["uncommon"]["HOTA"]) == (1, 0)


@pytest.mark.parametrize(
    ("columns", "message"), [({}, "but it has none"), ({"label": ["cat", "dog"]}, "but a class is 'cat'")]
)
def test_the_open_world_refuses_other_classes(columns, message):
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(two_objects(**columns), two_objects(), protocol="tao-ow")


def test_teta_adds_no_distractor_to_burst_s_means(burst):
    alone, beside = (ts.evaluate(*burst, metrics=each).classes for each in ("hota", "hota,teta"))
    assert {name: row["HOTA"] for name, row in beside.items()} == {
        name: row["HOTA"] for name, row in alone.items()
    }


def test_the_notes_say_what_teta_still_sees(tao):
    assert "TETA still sees" in trackscore("eval", *tao, "--metrics", "teta").out
    assert "TETA" not in trackscore("eval", *tao).out


def test_flat_has_the_open_world_s_own_scores_without_a_class(tao):
    result = ts.evaluate(*tao, protocol="tao-ow")
    flat = result.flat("val/")
    assert (flat["val/OWTA"], flat["val/known/OWTA"]) == (result["OWTA"], result.classes["known"]["OWTA"])


def test_table_compare_and_sweep_show_owta(tao):
    table = ts.table(ts.evaluate(*tao, protocol="tao-ow"))
    assert str(table).splitlines()[1].split()[:2] == ["Tracker", "OWTA"]
    compared = trackscore("compare", *tao, tao[1], "--names", "a,b", "--protocol", "tao-ow")
    assert "b has the same OWTA" in compared.out
    assert "OWTA" in trackscore("sweep", *tao, "--protocol", "tao-ow").out


def test_a_table_shows_the_rows_that_papers_report(burst, tmp_path):
    assert {"common", "uncommon"} <= set(str(ts.table(ts.evaluate(*burst))).split())
    sides = write_robmots(tmp_path / "robmots", np.random.default_rng(0), "ovis", classes=(1, 3, 6, 17))
    shown = set(str(ts.table(ts.evaluate(*sides))).split())
    assert ("final" in shown, "car" in shown) == (True, False)


def test_robmots_is_drawn_against_alpha(waymo, tmp_path):
    assert trackscore("plot", "alpha", *waymo, "-o", tmp_path / "alpha.svg").status == 0
    assert "class-agnostic" in (tmp_path / "alpha.svg").read_text()


def test_converted_labels_are_not_said_to_keep_their_protocol(tao, waymo, tmp_path):
    for gt, lost in ((tao[0], "lists of absent and partly labelled classes"), (waymo[0], "the seqmap")):
        said = trackscore("convert", gt, "-o", tmp_path / f"{gt.stem}.csv").err
        assert lost in said
        assert "Score it with" not in said
