"""The report in Chromium: the player, the timeline and the tables."""

import pytest
from playwright.sync_api import expect
from support.player import expect_frame, listed_rows
from support.small import lanes, tracks

import trackscore as ts
from trackscore.html_report import budget

# Object a switches at frames 4 and 9; b is missed at 6 and 7; track 9 is false at 2.
GT = lanes("aaaaaaaaaa", "bbbbbbbbbb")
PRED = lanes("1113333344", "22222..222", ".9")


def test_clicking_an_event_shows_its_frame(opened):
    page = opened(GT, PRED)
    assert listed_rows(page) == [
        ["2", "FP", "ghost", "", "", "9"],
        ["4", "switch", "split", "a", "1", "3"],
        ["6-7", "miss", "gap", "b", "", ""],
        ["8", "fragment", "", "b", "", "2"],
        ["9", "switch", "split", "a", "3", "4"],
    ]
    for row, frame, errors in [
        (1, 4, "Switch: object a from track 1 to 3."),
        (2, 6, "Missed: b."),
        (0, 2, "False: 9."),
    ]:
        page.locator("#listing tbody tr").nth(row).click()
        expect_frame(page, frame, [errors])


def test_the_tables_filter_and_hold_the_explanation(opened):
    page = opened(GT, PRED)
    page.fill("#listing-filter", "b")
    page.get_by_role("button", name="Pairing").click()
    assert listed_rows(page) == [["b", "2", "8", "yes"]]
    page.get_by_role("button", name="Associations").click()
    assert listed_rows(page) == [["b", "2", "8", "2", "0", "80.000"]]


def test_keys_step_by_frame_and_by_switch(opened):
    page = opened(GT, PRED)
    keys = {"ArrowRight": 2, "n": 4, "N": 9, "p": 4, "z": 4, "ArrowLeft": 3, "End": 10, "Home": 1, " ": 10}
    for key, frame in keys.items():
        page.keyboard.press(key)
        expect_frame(page, frame)


def test_the_timeline_jumps_and_zooms(opened):
    page = opened(lanes("a" * 100), lanes("1" * 50 + "2" * 50))
    canvas, gutter = page.locator("#lanes canvas"), 76
    width = canvas.bounding_box()["width"] - gutter
    canvas.click(position={"x": gutter + 0.795 * width, "y": 10})
    expect_frame(page, 80)
    canvas.click(position={"x": gutter + 0.5 * width - 4, "y": 10})
    expect_frame(page, 51, ["Switch: object a from track 1 to 2."])
    page.keyboard.press("+")
    canvas.click(position={"x": gutter + 5, "y": 10})
    expect_frame(page, 26)


def test_two_trackers_side_by_side(opened):
    page = opened(GT, {"old": PRED, "new": GT}, address="#sequence=&frame=4")
    expect(page.locator(".comparison h3")).to_have_text("new against old")
    expect_frame(page, 4, ["Switch: object a from track 1 to 3.", "No errors in this frame."])
    page.locator("#listing-tabs").get_by_role("button", name="Changes").click()
    assert [row[:2] for row in listed_rows(page)] == [["4", "fixed"], ["9", "fixed"]]
    page.select_option("#tracker-choice", label="new")
    expect(page.locator(".tracker:visible")).to_have_text(["new", "old"])
    page.select_option("#beside-choice", "")
    expect_frame(page, 4, ["No errors in this frame."])


def test_markup_in_names_stays_text(opened):
    name = "</script><img src=x onerror=alert(1)>{{7*7}}\"'&amp;"
    gt, pred = tracks((1, name, 0), (2, name, 0)), tracks((1, name, 0), (2, "__proto__", 0))
    page = opened({name: gt}, {name + "1": {name: pred}, "b": {name: gt}}, title=name)
    page.keyboard.press("n")
    expect(page.locator(".errors").first).to_have_text(
        f"Switch: object {name} from track {name} to __proto__."
    )
    assert listed_rows(page) == [["2", "switch", "split", name, name, "__proto__"]]
    assert page.inner_text("h1") == page.text_content("#scene-choice option") == name
    assert page.locator("img").count() == 0


def test_timestamps_and_long_ids_keep_every_digit(opened):
    frames, big = [-5, 2**62 - 3, 2**62 - 2], 2**63 - 1
    pred = tracks(*zip(frames, [big - 1, big - 1, big], [0, 0, 0], strict=True))
    page = opened(tracks(*((frame, "ann", 0) for frame in frames)), pred)
    page.keyboard.press("n")
    expect_frame(page, frames[2], [f"Switch: object ann from track {big - 1} to {big}."])
    page.fill("#frame", str(frames[1]))
    page.keyboard.press("Enter")
    expect_frame(page, frames[1], ["No errors in this frame."])


@pytest.mark.parametrize(("sequence", "errors"), [("x", "Missed: a, b."), ("y", "Nothing in this frame.")])
def test_empty_predictions_and_sequences(opened, sequence, errors):
    page = opened({"x": GT, "y": tracks()}, {"x": tracks(), "y": tracks()}, f"#sequence={sequence}")
    page.keyboard.press("n")
    expect_frame(page, 1, [errors])


def test_each_class_has_its_own_view(opened):
    def labelled(*labels):
        return ts.Tracks(frame=[1, 1], id=[1, 2], xywh=[[0, 0, 9, 9], [50, 0, 9, 9]], label=labels)

    trackers = {"right": labelled("car", "dog"), "wrong": labelled("car", "fox")}
    page = opened(labelled("car", "dog"), trackers, by_class=True)
    page.select_option("#scene-choice", "1")
    expect_frame(page, 1, ["No errors in this frame.", "Missed: 2."])
    page.select_option("#scene-choice", "2")
    expect_frame(page, 1, ["False: 2."])


def test_past_the_budget_the_player_keeps_the_frames_around_errors(opened, monkeypatch):
    monkeypatch.setattr(budget, "COORDINATES", 40)
    page = opened(lanes("a" * 100), lanes("1" * 9 + "." + "1" * 40 + "2" * 50))
    expect(page.locator("#player-note")).to_contain_text("only the frames around errors: 5 of 100")
    expect_frame(page, 49)
    page.keyboard.press("n")
    expect_frame(page, 51, ["Switch: object a from track 1 to 2."])
    page.locator("#listing tbody tr").first.click()
    expect(page.locator("#player-status")).to_contain_text("not in this file")


def test_light_dark_and_narrow(opened):
    page = opened(GT, {"a" * 300: PRED, "b": GT})
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 19, 24)")
    page.get_by_role("button", name="Light").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(244, 245, 247)")
    page.set_viewport_size({"width": 360, "height": 700})
    for shown in ("sequences", "overview"):
        page.click(f"#to-{shown}")
        expect(page.locator(f"#to-{shown}")).to_have_attribute("aria-current", "page")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_sequence_whose_name_is_not_utf8(opened):
    page = opened({"caf\udce9": GT}, {"caf\udce9": PRED})
    assert (page.text_content("#scene-choice option"), len(listed_rows(page))) == ("caf\\udce9", 5)


def test_the_frames_to_check_go_object_by_object(opened):
    page = opened(GT, PRED)
    page.get_by_role("button", name="To check").click()
    assert [row[:3] for row in listed_rows(page)] == [
        ["a", "4", "switch"],
        ["a", "9", "switch"],
        ["b", "6-7", "miss"],
    ]
    page.fill("#listing-filter", "b")
    page.locator("#listing tbody tr").click()
    expect_frame(page, 6, ["Missed: b."])


@pytest.mark.parametrize("spacing", [1, 10**6])
def test_global_identities_show_each_video_with_its_own_frames(opened, spacing):
    def video(ids):
        return tracks(*((at * spacing, name, 0) for at, name in enumerate(ids, start=1)))

    gt = {"day": video("aaa"), "night": video("aaaa")}
    # The second tracker runs on past the first video's end, which moves its second video.
    trackers = {
        "short": {"day": video("111"), "night": video("1122")},
        "long": {"day": video("11111"), "night": video("1133")},
    }
    page = opened(gt, trackers, identities="global")
    assert listed_rows(page) == [["night", str(3 * spacing), "switch", "split", "a", "1", "2"]]
    page.locator("#listing tbody tr").click()
    expect_frame(page, 3 * spacing, [f"Switch: object a from track 1 to {track}." for track in (2, 3)])
    page.wait_for_url(f"**video=night&frame={3 * spacing}&object=a*")
    page.reload()
    expect(page.locator("#video-choice")).to_have_value("night")
    page.select_option("#video-choice", "day")
    page.fill("#frame", str(99 * spacing))
    page.keyboard.press("Enter")
    expect_frame(page, 5 * spacing, ["Nothing in this frame.", "False: 1."])
    page.click("#next-frame")
    expect(page.locator("#scrubber")).to_have_attribute("aria-valuetext", f"night, frame {spacing}")
    page.locator("#listing-tabs").get_by_role("button", name="Objects").click()
    assert listed_rows(page)[0][:3] == ["a", f"day {spacing}", f"night {4 * spacing}"]
