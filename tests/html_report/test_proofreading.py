"""Working through a table beside the player."""

import pytest
from playwright.sync_api import expect
from support.player import expect_frame, listed_rows, open_tab, painted_marks, press, type_frame
from support.small import lanes, tracks

import trackscore as ts
from trackscore.html_report import budget

# Object a switches at 4 and 9, and b at 8. b is missed from 5 to 7, and track 9 is false at 2.
GT = lanes("aaaaaaaaaa", "bbbbbbbbbb")
PRED = lanes("1113333344", "2222...555", ".9")
# Thirty objects, each with a switch in a frame of its own.
CROWD = tracks(*((frame, id, 20 * id) for frame in range(1, 41) for id in range(30)))
CROWD_PRED = tracks(
    *((f, id + (200 if f > id + 1 else 100), 20 * id) for f in range(1, 41) for id in range(30))
)


def count(page):
    return page.inner_text("#listing-count")


def seen_marks(page):
    return page.eval_on_selector_all(
        "#listing tbody input", "marks => marks.map(mark => +mark.checked).join('')"
    )


def test_the_picture_the_lanes_and_the_clicked_row_are_in_view_together(opened):
    page = opened(CROWD, {"old": CROWD_PRED, "new": CROWD})
    for beside in ("new", ""):
        page.select_option("#beside-choice", beside)
        expect(page.locator(".screen:visible")).to_have_count(1 + bool(beside))
        for width, height in [(1280, 800), (1024, 680), (1920, 1080)]:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            page.locator("#listing tbody tr").last.click()
            for part in (".screen canvas", "#lanes", "#listing tr[aria-current]", "#play"):
                expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)
            assert page.evaluate("document.documentElement.scrollHeight") == height
            picture = page.locator(".screen canvas").first.bounding_box()
            assert picture["width"] * picture["height"] > width * height / 20
            assert page.locator("#lanes").bounding_box()["height"] > 60
    page.set_viewport_size({"width": 390, "height": 800})
    page.locator("#listing tbody tr").nth(5).click()
    for part in (".screen canvas", "#listing tr[aria-current]"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)


def test_a_row_stays_marked_through_its_run(opened):
    page = opened(GT, PRED)
    open_tab(page, "To check")
    page.locator("#listing tbody tr").nth(2).click()
    for frame, row in [(5, "5-7"), (6, "5-7"), (7, "5-7"), (8, "8")]:
        expect_frame(page, frame)
        assert [marked[1] for marked in listed_rows(page, "tr[aria-current]")] == [row]
        assert count(page) == ("3 of 4" if frame < 8 else "4 of 4")
        press(page, "ArrowRight")
    assert (listed_rows(page, "tr[aria-current]"), seen_marks(page)) == ([], "0011")


def test_the_list_turns_its_page_to_follow_the_player(opened):
    page = opened(CROWD, CROWD_PRED)
    page.set_viewport_size({"width": 1280, "height": 600})
    type_frame(page, 30)
    assert (listed_rows(page, "tr[aria-current]")[0][:4], count(page)) == (
        ["30", "switch", "split", "28"],
        "29 of 30",
    )
    assert "1" not in seen_marks(page)
    press(page, "j")
    assert (count(page), page.inner_text("#selection-name")) == ("29 of 30", "Object 28")


def test_keys_go_row_by_row_and_marks_outlast_a_reload(opened):
    page = opened(GT, PRED)
    for key, frame, place in [("j", 2, 1), ("ArrowDown", 4, 2), ("j", 5, 3), ("k", 4, 2), ("u", 8, 4)]:
        press(page, key)
        expect_frame(page, frame)
        assert count(page) == f"{place} of 6"
    press(page, "m")
    page.locator("#listing tbody input").last.click()
    expect_frame(page, 8)
    assert (seen_marks(page), page.inner_text("#listing-seen")) == ("111001", "4 seen")
    # The same events, in another table.
    open_tab(page, "To check")
    assert seen_marks(page) == "1110"
    page.goto(page.url.partition("#")[0] + "#sequence=&tab=To check")
    page.reload()
    expect(page.locator("#listing-seen")).to_have_text("3 seen")
    page.click("#forget-seen")
    assert seen_marks(page) == "0000"


def test_a_mark_that_was_taken_off_stays_off_within_its_run(opened):
    page = opened(GT, PRED)
    page.locator("#listing tbody tr").nth(2).click()
    press(page, "m", "ArrowRight")
    assert (count(page), seen_marks(page)) == ("3 of 6", "000000")


def test_playing_through_later_rows_skips_none_between(opened):
    page = opened(GT, PRED)
    page.locator("#listing tbody tr").nth(1).click()
    press(page, *["ArrowRight"] * 5)
    assert count(page) == "6 of 6"
    press(page, "j")
    assert count(page) == "3 of 6"


def test_filter_page_and_tab_survive_a_change_of_tab_or_sequence(opened):
    page = opened({"x": CROWD, "y": CROWD}, {"x": CROWD_PRED, "y": CROWD_PRED})
    page.set_viewport_size({"width": 1280, "height": 600})
    open_tab(page, "To check")
    page.select_option("#listing-kind", "switch:split")
    page.click("#next-page")
    second_page = listed_rows(page)
    open_tab(page, "Objects")
    open_tab(page, "To check")
    assert listed_rows(page) == second_page
    for sequence in ("y", "x"):
        page.select_option("#scene-choice", label=sequence)
        page.wait_for_url(f"**sequence={sequence}&frame=1&tab=To%20check&kind=switch:split")
    assert listed_rows(page) == second_page
    assert page.inner_text("#listing-range").startswith("Page 2 ")
    page.fill("#listing-filter", "7")
    page.select_option("#scene-choice", label="y")
    page.wait_for_url("**sequence=y*only=object:7")
    open_tab(page, "Pairing")
    assert [row[:2] for row in listed_rows(page)] == [["7", "207"], ["7", "107"]]


def test_the_filter_is_by_object_or_by_track(opened):
    page = opened(lanes("1111", "2222"), lanes("2233", "1144"))
    page.fill("#listing-filter", "1")
    assert [row[3:] for row in listed_rows(page)] == [["1", "2", "3"]]
    page.select_option("#listing-side", "track")
    assert [row[3:] for row in listed_rows(page)] == [["2", "1", "4"]]
    open_tab(page, "Objects")
    assert [row[0] for row in listed_rows(page)] == ["2"]
    page.fill("#listing-filter", "8")
    page.click("#clear-filter")
    page.locator("#listing tbody tr").first.click()
    for rows in (1, 2):
        press(page, "f")
        assert len(listed_rows(page)) == rows


def test_a_kind_or_a_bin_leads_to_the_part_of_the_run_that_has_it(opened):
    """The object is missed from 2 to 7. It is tall from 4, and the tracker is near it at 6 and 7."""
    heights = [10, 10, 10, 40, 40, 40, 40, 40]
    gt = ts.Tracks(frame=range(1, 9), id=["a"] * 8, xywh=[[0, 0, 10, height] for height in heights])
    pred = ts.Tracks(
        frame=[1, 6, 7, 8], id=[1] * 4, xywh=[[0, 0, 10, 10], *[[6, 0, 10, 40]] * 2, [0, 0, 10, 40]]
    )
    page = opened(gt, pred)
    assert listed_rows(page)[0][:3] == ["2-7", "miss", "gap +"]
    for choice, label, frame in [
        ("kind", "Misses: loose (1)", 6),
        ("kind", "Misses (1)", 2),
        ("slice", "size: 40", 4),
    ]:
        page.select_option(f"#listing-{choice}", label=label)
        page.locator("#listing tbody tr").click()
        expect_frame(page, frame)


def test_n_and_p_stay_on_the_selected_object(opened):
    page = opened(GT, PRED)
    for key, frame in [("n", 4), ("n", 8), ("p", 4), ("s", 4), ("n", 9), ("n", 9)]:
        press(page, key)
        expect_frame(page, frame)
    expect(page.locator("#player-status")).to_contain_text("Object a has no later switch.")
    press(page, "Shift+P")
    expect_frame(page, 8)
    page.locator("#listing tbody tr").nth(1).click()
    press(page, "n")
    expect_frame(page, 9)


def test_a_matched_animal_shows_its_own_name(opened):
    gt = tracks((1, "female", 0), (1, "pup", 50), (1, "564a231d1db6d9251da1eac2639a2b3c", 100))
    page = opened(gt, tracks((1, "male", 0), (1, "pup", 50), (1, "7", 100)))
    assert sorted(painted_marks(page)["labels"]) == ["7", "female · track male", "pup"]


def test_the_selection_stands_out_in_a_crowd(opened):
    page = opened(CROWD, CROWD_PRED, "#sequence=&frame=40")
    assert painted_marks(page)["brackets"] == []
    assert "229" in painted_marks(page)["labels"]
    page.goto(page.url.partition("#")[0] + "#sequence=&frame=40&object=29")
    expect(page.locator("#selection")).to_be_visible()
    marks = painted_marks(page)
    assert marks["labels"][0] == "object 29 · track 229"
    assert [x for x, _ in marks["brackets"]] == [pytest.approx(0.94, abs=0.02)]


def test_changes_are_offered_beside_the_baseline_and_filter_to_the_introduced(opened):
    page = opened(GT, {"old": lanes("1111111144", "2222255555"), "new": lanes("1333333333", "2222255555")})
    page.select_option("#beside-choice", "")
    expect(page.locator(".tracker:visible")).to_have_text(["old"])
    expect(page.locator(".badge")).to_have_text("+1")
    open_tab(page, "Changes")
    expect(page.locator(".tracker:visible")).to_have_text(["old", "new"])
    assert [row[:2] for row in listed_rows(page)] == [["2", "introduced"], ["9", "fixed"]]
    page.select_option("#listing-kind", "introduced")
    assert listed_rows(page) == [["2", "introduced", "a", "1", "3"]]


def test_keys_work_whichever_control_was_used_last(opened):
    page = opened(GT, {"old": PRED, "new": GT})
    page.select_option("#speed", "0.1")
    menus = ["#scene-choice", "#tracker-choice", "#listing-kind", "#listing-side", "#speed"]
    for control in [
        *menus,
        "#frame",
        "#scrubber",
        "#lanes",
        "#next-frame",
        '[value="Events"]',
        "#listing-filter",
    ]:
        page.locator("#listing tbody tr").nth(1).click()
        before = page.eval_on_selector_all("#sequence select", "menus => menus.map(menu => menu.value)")
        for key, frame in [("n", 9), ("ArrowUp", 8), (" ", 8)]:
            page.focus(control)
            if control == "#listing-filter":
                press(page, "Enter")
            press(page, key)
            if key != " ":
                expect_frame(page, frame)
        expect(page.locator("#play")).to_have_text("Pause")
        assert (
            page.eval_on_selector_all("#sequence select", "menus => menus.map(menu => menu.value)") == before
        )


def test_a_control_reached_by_tab_keeps_its_own_keys(opened):
    page = opened(GT, PRED)
    page.focus("#play")
    press(page, "Tab", "ArrowUp")
    expect(page.locator("#speed")).to_have_value("0.5")
    press(page, "Tab", "Tab", "Tab", " ")
    expect_frame(page, 2)
    expect(page.locator("#play")).to_have_text("Play")


def test_typing_a_frame_during_play_goes_there(opened):
    page = opened(lanes("a" * 900), lanes("1" * 900))
    page.click("#play")
    expect(page.locator("#frame")).not_to_have_value("1")
    page.click("#frame")
    page.keyboard.type("700\n", delay=120)
    expect_frame(page, 700)
    press(page, "g")
    page.keyboard.type("999\n")
    expect_frame(page, 900)
    expect(page.locator("#player-status")).to_contain_text("Frame 999 is not in this file")


def click_at(page, x, y):
    """In an image of 200 by 100."""
    canvas = page.locator(".screen canvas").first
    size = canvas.bounding_box()
    scale = min(size["width"] / 200, size["height"] / 100)
    canvas.click(
        position={"x": size["width"] / 2 + (x - 100) * scale, "y": size["height"] / 2 + (y - 50) * scale}
    )


@pytest.fixture
def with_distractor(tmp_path):
    """A pedestrian at the left and a static person at the right, in each of four frames."""
    (tmp_path / "yard/gt").mkdir(parents=True)
    (tmp_path / "yard/seqinfo.ini").write_text(
        "[Sequence]\nname=yard\nseqLength=4\nimWidth=200\nimHeight=100\n"
    )
    rows = "".join(f"{frame},1,0,0,10,10,1,1,1\n{frame},2,150,0,10,12,0,7,1\n" for frame in range(1, 5))
    (tmp_path / "yard/gt/gt.txt").write_text(rows)
    return tmp_path / "yard"


def test_rows_that_were_set_aside_can_be_shown_with_their_reasons(opened, with_distractor):
    pred = tracks((1, 5, 0), (1, 6, 150), (1, 8, 80), (2, 8, 80), score=[1, 1, 0.1, 0.1])
    page = opened(with_distractor, pred, protocol="mot17", min_score=0.5)
    click_at(page, 85, 5)
    expect(page.locator("#player-status")).to_have_text("")
    page.check("#show-left-out")
    for frame, x, words in [
        (1, 85, "Prediction 8 was set aside: under --min-score."),
        (1, 155, "Prediction 6 was set aside: on distractors."),
        (2, 155, "Ground truth 2 was set aside: with flag 0."),
    ]:
        type_frame(page, frame)
        click_at(page, x, 5)
        expect(page.locator("#player-status")).to_have_text(words)


def test_past_the_budget_rows_set_aside_are_kept_near_errors(opened, with_distractor, monkeypatch):
    monkeypatch.setattr(budget, "LEFT_OUT_COORDINATES", 8)
    page = opened(with_distractor, lanes("111."), protocol="mot17")
    press(page, "i")
    omitted = (
        "No errors in this frame. To bound the file's size, what was set aside in this frame is not drawn."
    )
    for frame, errors in [(2, omitted), (3, "No errors in this frame."), (4, "Missed: 1.")]:
        type_frame(page, frame)
        expect_frame(page, frame, [errors])


def test_ignored_regions_can_be_shown(opened, tmp_path):
    unknown = "-1 -1 -1 -1000 -1000 -1000 -10"
    lines = [f"0 1 Car 0 0 0 0 0 200 100 {unknown}", f"0 -1 DontCare -1 -1 -10 20 20 60 60 {unknown}"]
    (tmp_path / "0000.txt").write_text("\n".join(lines))
    (tmp_path / "run.txt").write_text(f"{lines[0]} 1")
    options = {"ignore_region": "140,20,180,60", "image_size": (200, 100)}
    page = opened(tmp_path / "0000.txt", tmp_path / "run.txt", **options)
    brightness = """(x) => {
      const canvas = document.querySelector(".screen canvas");
      const scale = Math.min(canvas.width / 200, canvas.height / 100);
      const across = canvas.width / 2 + (x - 100) * scale;
      return canvas.getContext("2d").getImageData(across, canvas.height / 2, 1, 1).data[0];
    }"""
    plain = page.evaluate(brightness, 100)
    assert [page.evaluate(brightness, x) for x in (40, 160)] == [plain, plain]
    press(page, "i")
    assert [page.evaluate(brightness, x) > plain for x in (40, 100, 160)] == [True, False, True]
    click_at(page, 40, 40)
    expect(page.locator("#player-status")).to_have_text("An ignored region.")
