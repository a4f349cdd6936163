"""The page of `check`, in a browser."""

import pytest
from playwright.sync_api import expect
from support.arena import GEOMETRIES, apart, renamed, tracks_of
from support.command import trackscore
from support.player import expect_frame, listed_rows, open_tab, painted_marks, press

import trackscore as ts
from trackscore.html_report import budget

# The two trade places in frame 40, and b has a gap before frame 20.
ROWS = [row for row in renamed(apart(), {"a": "b", "b": "a"}, 40) if row[1] != "b" or not 15 <= row[0] < 20]


@pytest.fixture
def checked(watched, tmp_path):
    def open_check(tracks, *arguments):
        ts.convert(tracks, tmp_path / "yard.parquet")
        assert (
            trackscore("check", tmp_path / "yard.parquet", "-o", tmp_path / "c.html", *arguments).status == 0
        )
        page = watched.new_page()
        page.goto((tmp_path / "c.html").as_uri())
        return page

    return open_check


@pytest.mark.parametrize("geometry", GEOMETRIES[:4])
def test_it_opens_on_the_likeliest_suspect(checked, geometry):
    page = checked(tracks_of(ROWS, geometry))
    expect_frame(page, 40, "Tracks a and b trade places.")
    assert {"a · swap", "b"} <= set(painted_marks(page)["labels"])
    assert [row[:4] for row in listed_rows(page)] == [["40", "swap", "a", "b"], ["20", "gap", "b", ""]]


def test_keys_and_links_lead_to_the_suspects(checked):
    page = checked(tracks_of(ROWS))
    expect_frame(page, 40)
    press(page, "j")
    expect_frame(page, 20, "Track b returns after a gap of 5 frames.")
    expect(page.locator("#selection-name")).to_have_text("Track b")
    press(page, "Escape", "n")
    expect_frame(page, 40)
    open_tab(page, "Tracks")
    assert listed_rows(page) == [["a", "1", "80", "80", "0", "0"], ["b", "1", "80", "75", "1", "5"]]
    page.click("#to-overview")
    page.click("#suspects a:text('20')")
    expect_frame(page, 20)


def test_a_suspect_without_a_track(checked):
    page = checked(tracks_of(apart()), "--animals", 3)
    expect_frame(page, 1, "Frames 1 to 80: 2 tracks for 3 animals.")
    press(page, "End", "p")
    expect_frame(page, 1)
    press(page, "End")
    page.click("#listing tbody tr")
    expect_frame(page, 1)


def test_without_suspects_the_tracks_still_play(checked):
    page = checked(tracks_of(apart()))
    expect(page.locator("#suspects h2")).to_have_text("No suspects")
    page.click("#to-sequences")
    expect_frame(page, 1, "No suspect in this frame.")


def test_names_stay_text(checked):
    name = "<img src=x onerror=alert(1)>"
    page = checked(tracks_of(renamed(ROWS, {"a": name}, 1)))
    expect_frame(page, 40, f"Tracks {name} and b trade places.")
    assert page.locator("img").count() == 0


def test_past_the_budget_the_frames_around_suspects_are_kept(checked, monkeypatch):
    monkeypatch.setattr(budget, "COORDINATES", 31 * 2 * 4)
    page = checked(tracks_of(ROWS))
    expect_frame(page, 40)
    expect(page.locator("#player-note")).to_contain_text("31 of 80")
    press(page, "Home")
    expect_frame(page, 25)
