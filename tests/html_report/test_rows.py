"""Every row of every table lands on a frame that shows its subject, inside the view."""

import re

import pytest
from playwright.sync_api import expect
from support.player import expect_frame, listed_rows, open_tab, painted_marks
from support.shared import DATA, needs_shared
from support.small import lanes, tracks

import trackscore as ts
from trackscore.html_report import budget

# Clicks through the open table, and notes what each click painted.
EVERY_ROW = """(screen) => {
  const titles = [...document.querySelectorAll("#listing th")].map((heading) => heading.textContent);
  const [rows, nextPage] = [document.querySelector("#listing tbody").rows, document.getElementById("next-page")];
  const visits = [];
  for (let hasMore = true; hasMore; nextPage.click()) {
    for (let at = 0; at < rows.length; at++) {
      rows[at].click();
      const cells = Object.fromEntries(titles.map((title, column) => [title, rows[at].cells[column].textContent]));
      visits.push({ ...cells, isMarked: rows[at].ariaCurrent === "true", ...seen[screen] });
    }
    hasMore = !nextPage.disabled;
  }
  return visits;
}"""


def rows_without_their_subject(page):
    """Also the number of rows by table."""
    painted_marks(page)
    faulty, counts = [], {}
    for title in page.eval_on_selector_all("#listing-tabs button", "tabs => tabs.map(tab => tab.value)"):
        open_tab(page, title)
        if page.is_visible("#listing-kind"):
            page.select_option("#listing-kind", "")
        visits = page.evaluate(EVERY_ROW, int(title == "Changes"))
        counts[title] = len(visits)
        for row in visits:
            gt, pred = (re.escape(row.get(column, "")) for column in ("Object", "Track"))
            wanted = [rf"^(miss |object )?{gt}( ·|$)"] if gt else []
            if not gt or title in ("Pairing", "Associations"):
                wanted.append(rf"(FP|track|→) {pred}$" + (rf"|^{pred}$" if gt == pred else ""))
            is_named = all(any(re.search(each, label) for label in row["labels"]) for each in wanted)
            in_view = row["brackets"] and all(
                0 <= share <= 1 for centre in row["brackets"] for share in centre
            )
            if not (is_named and in_view and row["isMarked"]):
                faulty.append((title, row))
    return faulty, counts


def test_a_pair_that_clear_never_matched_leads_to_its_first_overlap(opened):
    # Track 2 is in the picture from frame 3, and lies on the object, under track 1, from frame 5.
    pred = tracks(*((frame, 1, 0) for frame in range(1, 7)), (3, 2, 50), (4, 2, 50), (5, 2, 1), (6, 2, 1))
    page = opened(lanes("aaaaaa"), pred)
    open_tab(page, "Pairing")
    assert listed_rows(page) == [["a", "1", "6", "yes"], ["a", "2", "2", ""]]
    page.locator("#listing tbody tr").last.click()
    expect_frame(page, 5)
    expect(page.locator("#selection-name")).to_have_text("Object a and track 2")


def test_an_association_under_the_threshold_leads_to_its_first_match(opened):
    page = opened(lanes("aaaa"), tracks((2, 7, 50), (3, 7, 6), (4, 7, 6)), alpha=0.2)
    open_tab(page, "Associations")
    page.locator("#listing tbody tr").click()
    expect_frame(page, 3)


@pytest.mark.parametrize("is_zoomed", [False, True])
def test_a_subject_outside_the_view_is_brought_into_it(opened, tmp_path, is_zoomed):
    (tmp_path / "yard/gt").mkdir(parents=True)
    (tmp_path / "yard/seqinfo.ini").write_text(
        "[Sequence]\nname=yard\nseqLength=4\nimWidth=200\nimHeight=100\n"
    )
    rows = [
        f"{frame},{id},{left},5,10,10,1,1,1\n" for frame in range(1, 5) for id, left in ((1, 0), (2, 900))
    ]
    (tmp_path / "yard/gt/gt.txt").write_text("".join(rows))
    trackers = {
        "old": tracks((3, 5, -700)),
        "new": ts.Tracks(frame=[1, 2], id=[1, 2], xywh=[[900, 5, 10, 10]] * 2),
    }
    page = opened(tmp_path / "yard", trackers)
    for _ in range(4 if is_zoomed else 0):
        page.locator(".screen canvas").first.dispatch_event("wheel", {"ctrlKey": True, "deltaY": -40})
    faulty, counts = rows_without_their_subject(page)
    assert (faulty, counts["Events"], counts["Changes"]) == ([], 3, 1)


def test_a_row_whose_first_frame_was_left_out_takes_another_of_its_own(opened, monkeypatch):
    monkeypatch.setattr(budget, "COORDINATES", 100)
    page = opened(lanes("a" * 60, "b" * 60), lanes("1" * 40 + "2" * 20))
    expect(page.locator("#player-note")).to_be_visible()
    assert rows_without_their_subject(page)[0] == []


@needs_shared
@pytest.mark.parametrize(
    ("gt", "pred", "options", "pairs"),
    [
        ("mot17-halfval/gt", "mot17-halfval/trackers/BoostTrack", {"sequences": ["MOT17-04-FRCNN"]}, 136),
        ("sleap/flies-clip/clip.2node.slp", "sleap/flies-clip/clip.predictions.slp", {}, 3),
        ("davis/gt", "davis/trackers/ags", {"sequences": ["judo"]}, 3),
    ],
    ids=["MOT17", "flies", "DAVIS"],
)
def test_every_row_of_real_data(opened, gt, pred, options, pairs):
    faulty, counts = rows_without_their_subject(opened(DATA / gt, DATA / pred, **options))
    assert faulty == []
    assert counts["Pairing"] == pairs
