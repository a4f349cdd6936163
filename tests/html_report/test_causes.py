"""The overview's bar of causes, measured as Chromium draws it."""

import pytest
from playwright.sync_api import expect
from support.shared import EXAMPLES
from support.small import lanes, tracks

import trackscore as ts

TWO_PLAYERS = EXAMPLES / "two-players/gt.txt", EXAMPLES / "two-players/tracker.txt"
# By cause, where its part of the bar starts and ends, in points along the bar's own scale.
SPANS = """(bar) => {
  const zero = bar.getBoundingClientRect().left, hundred = bar.querySelector("line").getBoundingClientRect().left;
  const points = (x) => (100 * (x - zero)) / (hundred - zero);
  return Object.fromEntries([...bar.querySelectorAll("rect")].map((part) => {
    const { left, right } = part.getBoundingClientRect();
    return [part.classList[0].replace("cause-", ""), [points(left), points(right)]];
  }));
}"""


def spans(page):
    return page.locator(".cause-bar > svg").first.evaluate(SPANS)


def near(*points):
    return pytest.approx(points, abs=0.25)


@pytest.mark.parametrize(
    ("width", "media", "theme"), [(1280, "screen", "light"), (360, "screen", "dark"), (700, "print", "dark")]
)
def test_the_bar_adds_up_and_agrees_with_the_headline(opened, width, media, theme):
    page = opened(*TWO_PLAYERS, address="")
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media, color_scheme=theme)
    assert spans(page) == {
        "score": near(0, 56.183),
        "ids": near(56.183, 84.666),
        "missed": near(84.666, 96.804),
        "false": near(96.804, 100),
    }
    expect(page.locator(".cause-bar li")).to_have_text(
        ["HOTA 56.183", "Wrong ids 28.483", "Missed boxes 12.138", "False boxes 3.196"]
    )
    expect(page.locator("#causes")).to_contain_text("Wrong ids cost most")
    fills = page.locator(".cause-bar > svg rect").evaluate_all(
        "all => all.map(r => getComputedStyle(r).fill)"
    )
    assert len(set(fills)) == 4
    assert page.locator("#causes").bounding_box()["y"] < page.locator("#repairs").bounding_box()["y"]
    expect(page.locator("#repairs tbody tr").first).to_contain_text("+11.429")
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_negative_share_runs_back_to_100(opened):
    # Giving track 2 the object's id gives it that track's long false tail too.
    gt, pred = lanes("a" * 10), lanes("1" * 9 + "2" * 30)
    share = 100 * ts.explain(gt, pred).causes.filter(field="HOTA", cause="ids")["share"].item()
    page = opened(gt, pred, address="")
    assert share < -1
    assert (spans(page)["false"][1], *spans(page)["ids"]) == near(100 - share, 100, 100 - share)
    expect(page.locator(".cause-bar .note")).to_contain_text("negative share")


def test_a_share_too_small_to_see_is_still_named(opened):
    page = opened(lanes("a" * 2000), lanes("1" * 1999), address="")
    expect(page.locator(".cause-bar li")).to_have_text(["HOTA 99.950", "Missed boxes 0.050"])


def test_an_empty_prediction_is_all_missed(opened):
    page = opened(lanes("aaa"), tracks(), address="")
    assert spans(page) == {"score": near(0, 0), "missed": near(0, 100)}


def test_a_comparison_gives_the_change_in_each_cause(opened):
    gt, pred = TWO_PLAYERS
    page = opened(gt, {"old": pred, "new": ts.read(gt)}, address="")
    expect(page.locator(".cause-bar").last.locator("li")).to_have_text(["HOTA 100.000"])
    first_row = page.locator(".cause-changes tbody tr").first.locator("th, td")
    expect(first_row).to_have_text(["Wrong ids", "28.483", "0.000", "-28.483", "-50.000", "-25.420"])
