"""The overview's tables of scores and its comparison."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect
from support.json_benchmarks import write_pair
from support.open_world import burst_pair, open_world_pair, write_robmots
from support.shared import DATA, needs_shared
from support.small import lanes, tracks

import trackscore as ts
from trackscore.html_report import budget

GT = lanes("aaaaaaaaaa", "bbbbbbbbbb")
PRED = lanes("1113333344", "22222..222", ".9")
ROWS = """(table) => [...table.tBodies[0].rows].filter((row) => !row.hidden).map((row) =>
  Object.fromEntries([...row.cells].map((cell, at) =>
    [table.tHead.rows[0].cells[at].textContent, cell.textContent])))"""


def rows(page, section):
    return page.locator(f"{section} table").first.evaluate(ROWS)


def column(page, section, head):
    return [row[head] for row in rows(page, section)]


def sort_by(page, section, head):
    page.locator(section).get_by_role("button", name=head, exact=True).click()


def test_sequences_sort_by_points_lost_and_a_row_opens_its_sequence(opened):
    gt, pred = {"x": GT, "y": GT, "z": lanes("a")}, {"x": GT, "y": PRED, "z": tracks()}
    page = opened(gt, pred, address="")
    sort_by(page, "#sequence-scores", "Points lost")
    # The sequence with the lowest HOTA is too short to lose most.
    assert column(page, "#sequence-scores", "Sequence") == ["y", "z", "x"]
    lost = dict(ts.explain(gt, pred).slices("sequence").select("bin", "HOTA_lost").rows())
    assert column(page, "#sequence-scores", "Points lost") == [f"{100 * lost[name]:.3f}" for name in "yzx"]
    page.locator("#sequence-scores tbody td").last.click()
    expect(page.locator(".screen:visible .scores")).to_contain_text("HOTA 100.000")
    page.go_back()
    sort_by(page, "#sequence-scores", "Points lost")
    assert column(page, "#sequence-scores", "Sequence") == ["x", "z", "y"]


def test_sequences_sort_by_their_change_and_the_baseline_comes_last(opened):
    gt, runs = {"x": GT, "y": GT}, {"old": {"x": PRED, "y": GT}, "new": {"x": GT, "y": lanes("1" * 10)}}
    page, scores = opened(gt, runs, address=""), ts.evaluate(gt, runs)
    parts = dict(ts.compare(gt, runs).sequences.select("sequence", "HOTA").rows())
    for order in ("xy", "yx"):
        sort_by(page, "#sequence-scores", "Part of change")
        expected = [f"{100 * parts[name]:+.3f}" for name in order]
        assert column(page, "#sequence-scores", "Part of change") == [*expected, "-", "-"]
    old, new = (scores.select(tracker=name, sequence="y")["HOTA"] for name in runs)
    assert column(page, "#sequence-scores", "HOTA change")[0] == f"{100 * (new - old):+.3f}"
    page.locator("#sequence-scores tbody a").first.click()
    expect(page.locator(".tracker:visible")).to_have_text(["new", "old"])


def test_a_class_without_objects_has_no_score_and_sorts_last_either_way(opened):
    gt = tracks((1, 1, 0), (1, 2, 50), label=["car", "dog"])
    pred = tracks((1, 1, 0), (1, 2, 90), label=["car", "ape"])
    page = opened(gt, pred, address="", by_class=True)
    for section in ("#scores", "#sequence-scores"):
        for head in ("HOTA", "HOTA", "Class", "Misses FN", "Misses FN"):
            sort_by(page, section, head)
            *scored, last = rows(page, section)
            assert (last["Class"], last["HOTA"], last["MOTA"], last["False positives FP"]) == (
                "ape",
                "-",
                "-",
                "1",
            )
        assert {row["Class"]: row["HOTA"] for row in scored}["dog"] == "0.000"
    assert {row["Class"]: row["HOTA"] for row in rows(page, "#scores")}["Mean of the classes"] == "33.333"
    expect(page.locator("#scores")).to_contain_text(
        "over the 2 classes with objects, its HOTA would be 50.000"
    )
    assert page.locator("#sequence-scores tbody tr:not(:has(a))").count() == 0


@needs_shared
def test_bdd100k_ends_in_its_rows_without_objects(opened):
    page = opened(DATA / "bdd100k/gt", DATA / "bdd100k/trackers/qdtrack", address="")
    table = rows(page, "#sequence-scores")
    assert [row["HOTA"] == "-" for row in table] == [False] * 42 + [True] * 30
    for pooled in (True, False):
        lost = sum(float(row["Points lost"]) for row in table if ("pooled" in row["Class"]) == pooled)
        assert lost == pytest.approx(100 - 60.664, abs=0.01)


def test_heads_are_words_and_bold_is_explained(opened):
    page = opened(
        GT,
        {"a": PRED, "b": GT},
        address="",
        metrics=["hota", "clear", "identity", "local:horizon=10", "hota-paper"],
    )
    heads = page.locator("#overview thead th").all_text_contents()
    assert {"ID switches IDSW", "False positives FP", "Precision", "HOTA (paper)"} <= set(heads)
    assert [head for head in heads if re.search("[_@]", head)] == []
    for section in ("#scores", "#sequence-scores"):
        expect(page.locator(section)).to_contain_text("Bold marks the best")
    expect(page.locator("#scores .best").first).to_have_text("100.000")
    expect(opened(GT, PRED, address="").locator("#overview")).not_to_contain_text("Bold")


def test_runs_that_differ_only_at_the_end_are_told_apart_by_it(opened):
    names = [f"bytetrack_{'yolox_x_1440x800_' * 6}seed{seed}" for seed in (1, 2)]
    page = opened(GT, dict(zip(names, (PRED, GT), strict=True)), address="")
    labels = ["bytetrack…seed1", "bytetrack…seed2"]
    assert column(page, "#scores", "Tracker") == column(page, "#sequence-scores", "Tracker") == labels
    expect(page.locator("#chart-legend li")).to_have_text(labels)
    expect(page.locator(".comparison p").first).to_contain_text(f"{labels[1]} is")
    expect(page.locator("#full-names dd")).to_have_text(names)
    page.locator("#sequence-scores tbody a").last.click()
    expect(page.locator(".tracker:visible")).to_have_text([re.compile("seed2$"), re.compile("seed1$")])


def test_a_comparison_leads_to_its_switches_and_its_objects(opened):
    page = opened({"x": GT, "y": GT}, {"old": {"x": GT, "y": GT}, "new": {"x": GT, "y": PRED}}, address="")
    switches = page.locator(".comparison details", has_text="Switches introduced and fixed")
    switches.locator("summary").click()
    assert switches.locator("table").evaluate(ROWS) == [{"Sequence": "y", "Introduced": "2", "Fixed": "0"}]
    assert (
        switches.locator("a")
        .get_attribute("href")
        .endswith("tracker=new&beside=old&tab=Changes&kind=introduced")
    )
    page.get_by_text("The change by object").click()
    page.locator(".comparison").get_by_role("link", name="a", exact=True).click()
    expect(page.locator(".errors:visible")).to_have_count(2)
    expect(page.locator("#selection")).to_contain_text("Object a")


def test_every_link_leads_to_a_place_in_the_file(opened):
    # The baseline lacks a sequence and a class, and most ranges of these timestamps start between two frames.
    times = [7, 123_456_789, 987_654_321]
    gt = tracks(*((time, 1, 0) for time in times), label=["car"] * 3)
    more = tracks((times[0], 1, 0), (times[1], 2, 0), (times[2], 3, 50), label=["car", "car", "fox"])
    page = opened(
        {"x": gt, "y": gt}, {"old": {"x": gt}, "new": {"x": more, "y": gt}}, "", by_class=True, missing="skip"
    )
    links = set(page.locator("#overview tbody a").evaluate_all("all => all.map((link) => link.hash)"))
    assert all(
        any(part in link for link in links) for part in ("sequence=y", "class=fox", f"frame={times[1]}")
    )
    for link in links:
        page.click("#to-overview")
        expect(page.locator("#overview")).to_be_visible()
        page.evaluate("(link) => location.hash = link", link)
        expect(page.locator("#sequence")).to_be_visible()
        expect(page.locator("#failure")).to_be_hidden()


def test_past_the_budget_the_sequences_that_lose_most_are_kept(opened, monkeypatch):
    monkeypatch.setattr(budget, "SCORE_ROWS", 1)
    page = opened({"x": GT, "y": GT}, {"x": GT, "y": PRED}, address="")
    assert column(page, "#sequence-scores", "Sequence") == ["y"]
    expect(page.locator("#sequence-scores")).to_contain_text("1 of 2 rows")


@pytest.mark.parametrize("protocol", ["tao-ow", "burst", "robmots"])
def test_a_benchmarks_further_rows_are_shown_but_lose_no_points(opened, tmp_path, protocol):
    random = np.random.default_rng(0)
    if protocol == "robmots":
        gt, pred = write_robmots(tmp_path, random, "ovis")
    else:
        sides = burst_pair(random, whole=True) if protocol == "burst" else open_world_pair(random)
        gt, pred = write_pair(tmp_path, *sides)
    page, result = opened(gt, [pred, pred], "", protocol=protocol), ts.evaluate(gt, pred, protocol=protocol)
    shown = {row["Class"]: row["HOTA"] for row in rows(page, "#scores")}
    groups = result.select(class_kind="group").classes
    assert [shown[label] for label in groups] == [f"{100 * each['HOTA']:.3f}" for each in groups.values()]
    assert all(row["Points lost"] == "-" for row in rows(page, "#sequence-scores") if row["Class"] in groups)
    assert ("OWTA" in page.inner_text("#scores")) == (protocol == "tao-ow")
