"""The overview on paper, on a phone, in both themes and without scripts."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect
from support.small import lanes

import trackscore as ts

A4_WITHOUT_MARGINS = round(190 / 25.4 * 96)
SEQUENCES = ["b1c81faa-3df17267", "a_long_name_of_a_sequence_with_no_place_to_break_it_" * 2]
GT = dict.fromkeys(SEQUENCES, lanes("a" * 1500, "b" * 10))
RUNS = {
    "first_tracker_with_a_long_name": dict.fromkeys(SEQUENCES, lanes("1" * 45, "2222233333")),
    "second_tracker_with_a_long_name": dict.fromkeys(SEQUENCES, lanes("1" * 90, "2" * 1500, "3" * 1500)),
}
# What is cut off, or runs over the edge of the page or of its own cell.
CUT_OFF = """() => [...document.querySelectorAll("#overview :is(.scroller, table, th, td, svg, p)")]
  .filter((each) => each.checkVisibility())
  .filter((each) => each.getBoundingClientRect().right > innerWidth + 0.5
    || each.matches(".scroller, td")
      && (each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1))
  .map((each) => each.textContent.slice(0, 80))"""


@pytest.mark.parametrize("metrics", [["hota"], ["hota", "vace", "local:horizon=10", "hota-paper", "ideucl"]])
def test_on_a4_every_column_and_every_digit_is_printed(opened, metrics):
    page = opened(GT, RUNS, address="", metrics=metrics)
    numbers = page.locator(":is(#scores, #sequence-scores) td.number:visible")
    on_screen = numbers.all_inner_texts()
    page.set_viewport_size({"width": A4_WITHOUT_MARGINS, "height": 300})
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate(CUT_OFF) == []
    assert "1455" in on_screen
    assert numbers.all_inner_texts() == on_screen
    assert (page.locator("#scores table").count() > 1) == (len(metrics) > 1)
    expect(page.locator("#causes h3:visible")).to_have_text(list(RUNS))
    expect(page.locator("body")).to_have_css("color", "rgb(27, 34, 48)")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_a_table_that_runs_over_pages_has_its_heads_on_each(opened, tmp_path):
    names = [f"clip{number}" for number in range(70)]
    page = opened(dict.fromkeys(names, lanes("aa")), dict.fromkeys(names, lanes("1")), address="")
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "report.pdf", "-"], text=True)
    pages = [each for each in text.split("\f") if re.search(r"clip\d+ +0\.\d{3}", each)]
    assert len(pages) > 1
    assert all(re.search(r"Sequence +Points lost .* Recall", each) for each in pages)


def test_on_a_phone_row_names_stay_while_the_numbers_scroll(opened):
    page = opened(GT, RUNS, address="")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for section in ("#scores", "#sequence-scores"):
        row = page.locator(f"{section} tbody tr").last
        row.locator("td").last.scroll_into_view_if_needed()
        assert page.locator(f"{section} .scroller").evaluate("table => table.scrollLeft") > 100
        name, number = row.locator("th").bounding_box(), row.locator("td").last.bounding_box()
        assert 0 < name["x"] < name["x"] + name["width"] < number["x"] < 360 - number["width"]
    also = row.locator("th").evaluate("name => getComputedStyle(name, '::after').content")
    assert also == '"second_tracker_with_a_long_name"'


@pytest.mark.parametrize("width", [1280, 360])
def test_jump_links_lead_to_every_section_and_stay_in_reach(opened, width):
    page = opened(GT, RUNS, address="")
    page.set_viewport_size({"width": width, "height": 700})
    links, headings = page.locator("#toolbar nav a").all(), page.locator("#overview > .card h2").all()
    for link, heading in reversed(list(zip(links, headings, strict=True))):
        link.click()
        expect(heading).to_be_in_viewport()
        toolbar = page.locator("#toolbar").bounding_box()
        assert 0 <= toolbar["y"] < toolbar["y"] + toolbar["height"] <= heading.bounding_box()["y"]
    expect(page.locator("#failure")).to_be_hidden()
    ids = page.locator("[id]").evaluate_all("all => all.map((each) => each.id)")
    assert len(ids) == len(set(ids))


def test_the_theme_is_remembered(opened):
    page = opened(lanes("aa"), lanes("12"), address="")
    page.get_by_role("button", name="Dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 19, 24)")
    expect(page.locator("#theme")).to_have_text("Light")


def test_the_page_works_in_a_frame_that_has_no_storage(opened, tmp_path):
    page = opened(lanes("aa"), lanes("12"), address="")
    (tmp_path / "frame.html").write_text(
        '<iframe sandbox="allow-scripts" src="report.html" width=900></iframe>'
    )
    page.goto((tmp_path / "frame.html").as_uri())
    report = page.frame_locator("iframe")
    report.get_by_role("button", name="Dark").click()
    expect(report.locator("body")).to_have_css("background-color", "rgb(16, 19, 24)")


def test_without_scripts_every_tracker_is_explained(browser, tmp_path):
    ts.report(lanes("aa"), {"a": lanes("12"), "b": lanes("1")}, tmp_path / "report.html")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("#causes h3:visible")).to_have_text(["a", "b"])
        expect(page.locator("#scores tbody tr:visible")).to_have_count(2)
        expect(page.locator("#overview :is(select, .picker, .chart):visible")).to_have_count(0)


def test_back_returns_to_the_row_that_was_opened(opened):
    names = [f"clip{number}" for number in range(40)]
    page = opened(dict.fromkeys(names, lanes("aa")), dict.fromkeys(names, lanes("1")), address="")
    page.set_viewport_size({"width": 1280, "height": 600})
    page.get_by_role("link", name="By sequence").click()
    row = page.locator("#sequence-scores tbody a").nth(35)
    row.scroll_into_view_if_needed()
    top = row.bounding_box()["y"]
    for _ in range(2):
        row.click()
        expect(page.locator("#sequence")).to_be_visible()
        page.go_back()
        expect(row).to_be_in_viewport()
        assert row.bounding_box()["y"] == pytest.approx(top, abs=1)
