"""Picking trackers and classes, and the charts that follow the choice."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect
from support.small import lanes, tracks

from trackscore.html_report import budget

# Each curve's first point, in pixels on the screen and in the units of the axis.
FIRST_POINTS = """(chart) => {
  const ticks = [...chart.querySelectorAll(".y")].map((tick) => Number(tick.textContent));
  return [...chart.querySelectorAll(".curve")].map(({ points: [{ y }] }) => ({
    pixel: y * chart.getScreenCTM().d, value: ticks.at(-1) - (y / 200) * (ticks.at(-1) - ticks[0]),
  }));
}"""
ANIMALS = tracks((1, 1, 0), (2, 1, 0), (1, 2, 50), (2, 2, 50), label=["cat", "cat", "dog", "dog"])
NO_DOG = tracks((1, 1, 0), (2, 1, 0), label=["cat", "cat"])


def first_points(page, key):
    return [point[key] for point in page.locator(".chart").first.evaluate(FIRST_POINTS)]


def only(page, picker, name):
    page.locator(f"#pick-{picker} summary").click()
    page.get_by_role("button", name=f"Only {name}", exact=True).click()
    page.keyboard.press("Escape")


def test_twelve_similar_runs_have_twelve_curves_apart(opened):
    gt = tracks(*((frame, 1, 0) for frame in range(1, 1001)))
    runs = {f"run{n}": tracks(*((frame, 1, 1) for frame in range(1, 1001 - n))) for n in range(12)}
    page = opened(gt, runs, address="")
    expect(page.locator("#chart-subject")).to_contain_text("difference from run0")
    assert first_points(page, "value") == pytest.approx([-0.1 * n for n in range(12)], abs=0.001)
    assert min(low - high for high, low in pairwise(first_points(page, "pixel"))) > 10
    page.get_by_label("Differences").uncheck()
    assert first_points(page, "value") == pytest.approx([100 - 0.1 * n for n in range(12)], abs=0.01)
    balance = [mark.bounding_box()["x"] for mark in page.locator(".chart").last.locator(".marker").all()]
    assert max(balance) - min(balance) > 100
    page.locator("#chart-legend li").nth(3).hover()
    expect(page.locator(".chart").first.locator("g:not(.dimmed) title").first).to_contain_text(
        "run3: HOTA 99.700"
    )


def test_of_many_trackers_a_printout_explains_the_chosen_one(opened):
    page = opened(lanes("aa"), dict.fromkeys("abcd", lanes("1")), address="")
    page.locator("#causes").get_by_label("Tracker to explain").select_option(label="c")
    page.emulate_media(media="print")
    expect(page.locator("#causes h3:visible")).to_have_text(["c"])
    expect(page.locator("#side-by-side tbody th:visible")).to_have_text(list("abcd"))


def test_the_trackers_that_are_picked_are_shown_everywhere(opened):
    page = opened(lanes("aaaa"), {"a": lanes("1111"), "b": lanes("111."), "c": lanes("11..")}, address="")
    page.locator("#pick-tracker summary").click()
    page.locator("#pick-tracker").get_by_label("a", exact=True).uncheck()
    for names in (
        "#scores tbody th",
        "#sequence-scores td.name",
        "#side-by-side tbody th",
        "#chart-legend li",
    ):
        expect(page.locator(f"{names}:visible")).to_have_text(["b", "c"])
    expect(page.locator(".cause-bar:visible")).to_contain_text("HOTA 75.000")
    page.locator("#side-by-side").get_by_role("button", name="c", exact=True).click()
    expect(page.locator(".cause-bar:visible")).to_contain_text("HOTA 50.000")
    expect(page.locator("#kinds h4:visible").first).to_have_text("2 misses")
    expect(page.locator(".comparison h3:visible")).to_have_text("c against a")
    only(page, "tracker", "b")
    page.locator("#pick-tracker summary").click()
    page.locator("#pick-tracker").get_by_label("b", exact=True).click()
    expect(page.locator("#pick-tracker summary")).to_have_text("Trackers: 1 of 3")
    page.locator("#pick-tracker").get_by_role("button", name="All").click()
    expect(page.locator("#scores tbody tr:visible")).to_have_count(3)


def test_each_class_has_its_curve_and_its_causes(opened):
    page = opened(ANIMALS, NO_DOG, address="", by_class=True)
    expect(page.locator("#chart-legend li")).to_have_text(
        ["All classes, pooled", "Mean of the classes", "cat", "dog"]
    )
    assert first_points(page, "value") == pytest.approx([70.711, 50, 100, 0], abs=0.01)
    only(page, "label", "dog")
    expect(page.locator("#chart-legend li")).to_have_text(["dog"])
    expect(page.locator("#scores tbody th:visible")).to_have_text(["dog"])
    expect(page.locator(".cause-bar:visible li")).to_have_text(["HOTA 0.000", "Missed boxes 100.000"])


def test_several_trackers_curves_say_that_classes_are_pooled(opened):
    page = opened(ANIMALS, {"all": ANIMALS, "cats": NO_DOG}, address="", by_class=True)
    expect(page.locator("#chart-subject")).to_contain_text("All classes, pooled.")
    assert first_points(page, "value") == pytest.approx([100, 70.711], abs=0.01)
    page.get_by_label("Class to draw").select_option(label="dog")
    expect(page.locator("#chart-subject")).to_contain_text("dog.")
    assert first_points(page, "value") == pytest.approx([100, 0], abs=0.01)


def test_a_class_past_the_budget_is_not_mistaken_for_the_pool(opened, monkeypatch):
    monkeypatch.setattr(budget, "CLASSES_EXPLAINED", 1)
    page = opened(ANIMALS, NO_DOG, address="", by_class=True)
    only(page, "label", "dog")
    expect(page.locator("#unexplained")).to_be_visible()
    expect(page.locator("#kinds").get_by_label("Class to explain")).to_have_text("All classes, pooled")


def test_the_axes_fit_the_alphas_and_the_scores(opened):
    page = opened(lanes("a" * 10), {"a": lanes("1" * 9), "b": lanes("1" * 8)}, address="", alphas=[0.5, 0.7])
    ticks = [float(tick) for tick in page.locator(".chart").first.locator(".y").all_text_contents()]
    assert 75 <= ticks[0] <= 80 < 90 <= ticks[-1] <= 95
    assert 0.4 <= float(page.locator(".chart .x").first.text_content()) <= 0.5
