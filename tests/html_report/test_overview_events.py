"""Causes, kinds of error and slices in the overview, and the events that each leads to."""

from urllib.parse import parse_qsl

import polars as pl
import pytest
from playwright.sync_api import expect
from support.shared import EXAMPLES
from support.small import lanes, tracks

import trackscore as ts
from trackscore.html_report import budget

# Object a switches at 4 and 9; b is missed at 6 and 7, and at the end; track 9 is false at 2 and 3.
GT = lanes("aaaaaaaaaa", "bbbbbbbbbb")
PRED = lanes("1113333344", "22222..22.", ".99")
BASKETBALL = EXAMPLES / "basketball/gt.txt", EXAMPLES / "basketball/last-box.txt"
# Presses every count, and pages through its list.
EVERY_LIST = """async (counts) => {
  const lists = [], panel = document.getElementById("events"), later = document.getElementById("later-events");
  for (const count of counts) {
    count.click();
    while (count.ariaExpanded !== "true") await new Promise(setTimeout);
    const rows = [];
    for (let more = true; more; later.click()) {
      more = !later.disabled;
      for (const row of panel.querySelectorAll("tbody tr")) {
        rows.push([row.querySelector("a").hash, ...[...row.cells].map((cell) => cell.textContent)]);
      }
    }
    const column = count.closest("table").tHead.rows[0].cells[count.parentNode.cellIndex].textContent;
    const [table, name] = [count.closest(".leads").querySelector("h4"), count.closest("tr").cells[0]];
    lists.push({ count: +count.textContent, table: table.textContent, name: name.textContent, column, rows });
  }
  return lists;
}"""


def events(page):
    expect(page.locator("#events")).to_be_visible()
    return [row.split("\t") for row in page.locator("#events tbody tr").all_inner_texts()]


def open_cause(page, name):
    button = page.locator(".cause-bar:visible").get_by_role("button", name=name)
    button.click()
    expect(button).to_have_attribute("aria-expanded", "true")
    return [[what, frames, length] for what, _, frames, length in events(page)]


def test_the_overview_leads_with_causes_then_kinds_then_slices(opened):
    page = opened(*BASKETBALL, address="")
    order = page.locator("#overview > .card").evaluate_all("all => all.map((card) => card.id)")
    assert order[:3] == ["causes", "kinds", "slices"]
    expect(page.locator(".cause-bar")).to_be_in_viewport()


def test_each_cause_lists_its_events(opened):
    page = opened(GT, PRED, address="")
    assert open_cause(page, "Missed boxes") == [
        ["Object b is missed", "6-7", "2"],
        ["Object b is missed", "10", "1"],
    ]
    assert open_cause(page, "False boxes") == [["Track 9 is false", "2-3", "2"]]
    assert open_cause(page, "Wrong ids") == [
        ["Object a goes from track 1 to 3", "4", "5"],
        ["Object a goes from track 3 to 4", "9", "2"],
    ]
    page.keyboard.press("Escape")
    expect(page.locator("#events")).to_be_hidden()
    page.locator(".cause-bar > svg .cause-false").click()
    assert events(page)[0][0] == "Track 9 is false"


@pytest.mark.parametrize(
    ("gt", "pred", "options", "cause", "expected"),
    [
        (lanes("aabbb"), lanes("11111"), {}, "Wrong ids", ["Track 1 goes from object a to b", "3", "3"]),
        (
            lanes("aaa"),
            lanes("abb"),
            {"identities": "named"},
            "Wrong ids",
            ["Object a is reported as b", "2-3", "2"],
        ),
        # The second box is too far off for CLEAR, which then counts no switch.
        (
            lanes("aa"),
            tracks((1, "x", 0), (2, "y", 6)),
            {},
            "Wrong ids",
            ["Object a goes from track x to y", "2", "1"],
        ),
        (
            lanes("aaa"),
            tracks((1, "x", 1), (2, "x", 6), (3, "x", 0)),
            {},
            "Loose boxes",
            ["Track x lies loosely on object a", "2", "1"],
        ),
    ],
)
def test_causes_without_a_miss_or_a_switch_have_events_too(opened, gt, pred, options, cause, expected):
    assert open_cause(opened(gt, pred, address="", **options), cause) == [expected]


def test_every_count_lists_just_the_errors_that_explain_gives(opened):
    gt, pred = (
        {"one": ts.read(path), "two": small} for path, small in zip(BASKETBALL, (GT, PRED), strict=True)
    )
    why, page = ts.explain(gt, pred), opened(gt, pred, address="")
    kinds = page.locator("#kinds [data-events]").evaluate_all(EVERY_LIST)
    assert sorted(each["count"] for each in kinds) == sorted(filter(None, why.error_types["count"]))
    for each in kinds:
        kind = each["name"].lower()
        errors = why.matches.filter(switch_kind=kind)
        if "switch" not in each["table"]:
            errors = why.matches.filter(
                kind="miss" if "miss" in each["table"] else "false-positive", error_kind=kind
            )
        assert sorted(listed_errors(each)) == sorted(
            errors.select("sequence", "frame", pl.coalesce("gt", "pred")).rows()
        )

    slices = page.locator("#slices [data-events]").evaluate_all(EVERY_LIST)
    assert [len(listed_errors(each)) for each in slices] == [each["count"] for each in slices]
    by_height = {
        each["name"]: each for each in slices if (each["table"], each["column"]) == ("By height", "Misses")
    }
    bins = why.slices("size").filter(pl.col("misses") > 0)
    assert list(by_height) == bins["bin"].to_list() != []
    for name, low, high in bins.select("bin", "low", "high").rows():
        within = pl.col("gt_height").is_between(low or 0, high or 1e9, closed="right")
        misses = why.matches.filter(within, kind="miss").select("sequence", "frame", "gt")
        assert sorted(listed_errors(by_height[name])) == sorted(misses.rows())


def listed_errors(listed):
    """The sequence, frame and id of every error in a list's events, by their links."""
    errors = []
    for link, _, _, frames, _ in listed["rows"]:
        place = dict(parse_qsl(link[1:]))
        subject, last = place.get("object") or place["track"], int(frames.split("-")[-1])
        errors += [(place["sequence"], frame, subject) for frame in range(int(place["frame"]), last + 1)]
    return errors


def test_an_event_opens_in_the_player_and_back_returns_to_its_list(opened):
    page = opened({"x": GT, "y": GT}, {"old": {"x": GT, "y": GT}, "new": {"x": GT, "y": PRED}}, address="")
    page.locator("#kinds").get_by_label("Tracker to explain").select_option(label="new")
    page.locator("#kinds tr:visible", has_text="Gap").get_by_role("button").click()
    assert events(page) == [["Object b is missed", "y", "6-7", "2"]]
    expect(page.locator("#events h4")).to_have_text(
        "2 misses where the object is matched before and after · new"
    )
    page.locator("#events tbody td").last.click()
    expect(page.locator("#screens")).to_have_attribute("data-frame", "6")
    expect(page.locator(".errors").first).to_have_text("Missed: b.")
    expect(page.locator("#selection")).to_contain_text("b")
    page.go_back()
    expect(page.locator("#events tbody tr")).to_be_in_viewport()


def test_events_of_joined_videos_keep_their_own_frames(opened):
    gt = {"day": lanes("aaa"), "night": lanes("aaaa")}
    page = opened(gt, {"day": lanes("11."), "night": lanes("..11")}, address="", identities="global")
    open_cause(page, "Missed boxes")
    assert [row[1:] for row in events(page)] == [["night", "1-2", "2"], ["day", "3", "1"]]
    page.locator("#events a").first.click()
    expect(page.locator("#video-choice")).to_have_value("night")
    expect(page.locator("#frame")).to_have_value("1")


def test_past_the_budget_a_list_keeps_the_longest_and_says_so(opened, monkeypatch):
    monkeypatch.setattr(budget, "EVENTS_IN_A_LIST", 1)
    page = opened(GT, PRED, address="")
    assert open_cause(page, "Missed boxes") == [["Object b is missed", "6-7", "2"]]
    expect(page.locator("#events-note")).to_contain_text("the longest 1 of 2 events")


def test_markup_in_names_stays_text_in_the_overview(opened):
    name = "</script><img src=x onerror=alert(1)>{gt}{{7*7}}\"'&amp;"
    gt = tracks(
        (1, name, 0), (2, name, 0), (1, "b", 50), label=[name, name, "c"], attributes={name: [name, "d", "d"]}
    )
    pred = tracks((1, name, 0), label=[name])
    page = opened(
        {name: gt, "z": gt},
        {name + "1": {name: pred, "z": pred}, "b": {name: gt, "z": gt}},
        "",
        by_class=True,
    )
    assert [f"Object {name} is missed", "2", "1"] in open_cause(page, "Missed boxes")
    expect(page.locator("#slices h4:visible", has_text=f"By {name}")).to_have_count(1)
    assert page.locator("img").count() == 0
