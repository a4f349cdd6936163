"""Addresses name their place, follow the player, and say when the file lacks it."""

from playwright.sync_api import expect
from support.player import expect_frame, listed_rows, open_tab, press
from support.small import lanes

import trackscore as ts
from trackscore.html_report.addresses import address

GT = lanes("aaaaaaaaaa", "..bbbbbbbb")
PRED = lanes("1113333344", "..222..222", ".9")


def go_to(page, place):
    page.evaluate("place => { location.hash = place; }", place)


def test_an_address_holds_names_and_the_selection_and_outlasts_other_inputs(opened):
    yard, run = "yard & lane #2/é=1%", "sort+reid v2"
    page = opened({yard: GT}, {"base": {yard: GT}, run: {yard: PRED}}, address(yard, tracker=run, beside=""))
    open_tab(page, "To check")
    page.locator("#listing tbody tr").last.click()
    place = address(yard, tracker=run, beside="", frame=6, gt="b", tab="To check")
    page.wait_for_function("place => location.hash === place", arg=place)

    trackers = {run: {"alley": GT, yard: PRED}, "base": {"alley": GT, yard: GT}}
    page = opened({"alley": GT, yard: GT}, trackers, place)
    expect_frame(page, 6, ["Missed: b."])
    expect(page.locator("#selection-name")).to_have_text("Object b")
    expect(page.locator("#listing-count")).to_have_text("3 of 3")


def test_links_lead_to_an_event_an_object_or_a_filtered_table(opened):
    page = opened({"x": GT}, {"old": {"x": GT}, "new": {"x": PRED}})
    for place, frame, row in [
        (address("x", tracker="new", frame=7, gt="b"), 7, ["6-7", "miss", "gap", "b", "", ""]),
        (address("x", tracker="new", pred="9"), 2, ["2", "FP", "ghost", "", "", "9"]),
        (address("x", tracker="new", gt="b", tab="Objects"), 3, ["b", "3-10", "2", "0"]),
        (address("x", tracker="new", kind="miss:gap"), 6, ["6-7", "miss", "gap", "b", "", ""]),
        (address("x", beside="", tab="Changes", kind="introduced"), 4, ["4", "introduced", "a", "1", "3"]),
    ]:
        go_to(page, place)
        expect_frame(page, frame)
        assert [marked[: len(row)] for marked in listed_rows(page, "tr[aria-current]")] == [row]


def test_a_track_of_the_second_tracker_stays_selected_after_a_reload(opened):
    page = opened(GT, {"old": GT, "new": PRED})
    page.select_option("#listing-tracker", label="new")
    press(page, "j")
    page.wait_for_url("**track=9&of=new&tab=Events&list=new")
    page.reload()
    expect(page.locator("#listing-count")).to_have_text("1 of 5")
    expect(page.locator("#selection-name")).to_have_text("Track 9")


def test_a_place_that_the_file_lacks_is_named(opened):
    def labelled(label):
        return ts.Tracks(frame=[1, 2], id=[1, 1], xywh=[[0, 0, 9, 9]] * 2, label=[label] * 2)

    page = opened({"x": labelled("car")}, {"x": labelled("dog")}, by_class=True)
    for place, lacking, shown in [
        ("#sequence=0", "sequence “0”", "overview"),
        (address("x", label="cat"), "class “cat” in x", "overview"),
        (address("x", tracker="other"), "tracker “other” on x", "overview"),
        (address("x", frame=99), "frame 99 in x", "sequence"),
        ("#sequence=x&frame=two", "frame “two” in x", "sequence"),
        (address("x", gt="z"), "object “z” in x", "sequence"),
        (address("x", pred="z"), "track “z” in x", "sequence"),
        (address("x", video="night"), "video “night” in x", "sequence"),
        (address("x", tab="Changes"), "table “Changes”", "sequence"),
        (address("x", kind="odd"), "kind “odd”", "sequence"),
    ]:
        go_to(page, place)
        expect(page.locator("#failure")).to_have_text(
            f"This address is not in the file: it has no {lacking}."
        )
        expect(page.locator(f"#{shown}")).to_be_visible()
    go_to(page, address("x", label="dog", frame=2))
    expect_frame(page, 2, ["False: 1."])
    expect(page.locator("#failure")).to_be_hidden()


def test_back_returns_to_where_the_overview_was_scrolled(opened):
    names = [f"clip{number}" for number in range(6)]
    page = opened(dict.fromkeys(names, GT), dict.fromkeys(names, PRED), address="")
    page.set_viewport_size({"width": 1280, "height": 600})
    for turn, name in enumerate(names):
        if turn == 3:
            go_to(page, "#causes")
            expect(page.locator("#causes h2")).to_be_in_viewport()
        link = page.locator("#sequence-scores").get_by_role("link", name=name)
        link.evaluate("(link, turn) => scrollBy(0, link.getBoundingClientRect().top - 500 + 5 * turn)", turn)
        scrolled = page.evaluate("scrollY")
        assert scrolled > 500
        link.click()
        page.wait_for_url(f"**{name}&frame=1*")
        page.go_back() if turn % 2 else page.click("#to-overview")
        expect(page.locator("#overview")).to_be_visible()
        assert page.evaluate("scrollY") == scrolled
