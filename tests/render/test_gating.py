import pickle

import pytest
from support.command import trackscore
from support.results import classed_sides
from support.shared import EXAMPLES

import trackscore as ts

GT, BETTER, WORSE = (EXAMPLES / "basketball" / f"{name}.txt" for name in ("gt", "motion", "last-box"))


def test_a_failure_holds_the_summary_of_the_command(tmp_path):
    stored = tmp_path / "main.json"
    trackscore("eval", GT, BETTER, "-o", stored)
    flags = ("--baseline", stored, "--max-drop", "HOTA=0.5%", "--require", "MOTA>=80%")
    printed = trackscore("eval", GT, WORSE, *flags).out
    for baseline in (stored, str(stored), ts.evaluate(GT, BETTER)):
        with pytest.raises(AssertionError, match=r"^FAILED: 1 of 2 gates on last-box") as failure:
            ts.gate(ts.evaluate(GT, WORSE), require="MOTA>=80%", baseline=baseline, max_drop={"HOTA": "0.5%"})
        assert str(failure.value) in printed
    assert isinstance(pickle.loads(pickle.dumps(failure.value)), ts.GateFailed)


@pytest.mark.parametrize("max_drop", [{"HOTA": 0.08}, "HOTA=8%", ["HOTA=8%", "IDSW=1000"]])
def test_a_drop_may_be_given_in_any_form(max_drop):
    better, worse = ts.evaluate(GT, BETTER), ts.evaluate(GT, WORSE)
    assert ts.gate(worse, baseline=better, max_drop=max_drop) is None
    with pytest.raises(ts.GateFailed):
        ts.gate(worse, baseline=ts.evaluate(GT, GT), max_drop=max_drop)


@pytest.mark.parametrize(
    ("gates", "cause"),
    [
        ({}, "nothing can fail"),
        ({"require": ["HOTA>=60"]}, "HOTA>=60%"),
        ({"require": {"HOTA": 0.6}}, "needs its sign"),
        ({"max_drop": {"HOTA": "1%"}}, "needs a --baseline"),
        ({"max_drop": {"HOTA": 0.5}, "baseline": GT}, "50 points"),
        ({"max_drop": {"HOTA": "1%"}, "baseline": GT}, "not the JSON"),
        ({"max_drop": {"HOTA": "1%"}, "baseline": "absent.json"}, "absent.json"),
    ],
)
def test_a_mistaken_gate_is_an_error_and_no_failure(gates, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.gate(ts.evaluate(GT, WORSE), **gates)


def test_a_narrowed_result_is_judged_by_itself():
    result = ts.evaluate(*classed_sides(), by_class=True)
    ts.gate(result.sequences["yard"], require="MOTA>=50%")
    with pytest.raises(ts.GateFailed):
        ts.gate(result.sequences["hall"], require="MOTA>=50%")
    with pytest.raises(ts.InputError, match="give the whole result"):
        ts.gate(result.classes["class-mean"], require="MOTA>=50%")
