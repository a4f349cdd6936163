"""Each geometry in the player, judged by what is painted at known coordinates."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import trackscore as ts
from trackscore.html_report import budget
from trackscore.html_report.player import shapes as drawings
from trackscore.tracks.geometry.boxes import Boxes

NAN = (np.nan, np.nan)
# Notes where paths go, since the page's own variables are private to it.
SPY = """() => {
  const painter = CanvasRenderingContext2D.prototype;
  const canvas = document.querySelector(".screen canvas");
  const spy = (owner, name, note) => {
    const real = owner[name];
    owner[name] = function (...given) { note(this, given); return real.apply(this, given); };
  };
  for (const name of ["moveTo", "lineTo", "arc", "rect"]) {
    spy(Path2D.prototype, name, (path, given) => (path.calls ??= []).push([name, ...given]));
  }
  spy(painter, "scale", (context) => context.canvas === canvas && (window.painted = new Map()));
  for (const name of ["stroke", "fill"]) {
    spy(painter, name, (context, [path]) => context.canvas === canvas && painted.set(path, context[`${name}Style`]));
  }
  dispatchEvent(new Event("themechange"));
}"""
COLOURS = {"truth": "#c4cad4", "match": "#56b4e9", "miss": "#ff8c3a"}


def painted(page, role, call):
    """The first three numbers of each such call, in the paths of one role."""
    page.evaluate("window.painted ? null : (" + SPY + ")()")
    paths = page.evaluate("[...painted].map(([path, colour]) => [colour, path.calls ?? []])")
    calls = [each for colour, calls in paths if colour == COLOURS[role] for each in calls]
    return np.array([numbers[:3] for name, *numbers in calls if name == call])


def still(frames=1, **shapes):
    """Objects that stay where they are."""
    form = next(iter(shapes))
    frame, ids = np.divmod(np.arange(frames * len(shapes[form])), len(shapes[form]))
    return ts.Tracks(frame=frame, id=ids, **shapes | {form: list(shapes[form]) * frames})


def test_a_geometry_without_a_drawing_is_drawn_at_its_centres(opened, monkeypatch):
    monkeypatch.delitem(drawings._DRAWINGS, Boxes)
    boxes = still(xywh=[(0, 0, 10, 10), (20, 0, 50, 10), (0, 10, 10, 30)])
    first, right, below = painted(opened(boxes, boxes), "match", "arc")[:, :2]
    scale = (right - first)[0] / 40
    assert scale > 1
    assert np.array([right, below]) - first == pytest.approx(scale * np.array([(40, 0), (0, 20)]), abs=0.5)


def test_each_side_has_its_own_skeleton_without_the_missing_nodes(opened):
    chain = {"nodes": list("abcd"), "skeleton": ["ab", "bc", "cd"]}
    gt = still(keypoints=[[(0, 0), (40, 0), (40, 20), NAN]], **chain)
    pred = still(keypoints=[[(40, 20), (0, 0)]], nodes=["c", "a"], skeleton=["ac"])
    page = opened(
        gt, {"one": pred, "other": still(keypoints=[[(41, 20), (0, 0)]], nodes=["c", "a"])}, similarity="oks"
    )
    (a, b, c), ends = (painted(page, role, "arc")[:, :2] for role in ("truth", "match"))
    assert painted(page, "truth", "lineTo") == pytest.approx(np.array([b, c]))
    assert ends == pytest.approx(np.array([c, a]))
    assert painted(page, "match", "lineTo") == pytest.approx(np.array([c]))
    expect(page.locator(".match-rule:visible")).to_contain_text("OKS")
    words = page.inner_html("main")
    assert "add missed poses" in words
    assert re.findall(r".{0,30}\bbox(?:es)?\b.{0,30}", words, re.IGNORECASE) == []


@pytest.mark.parametrize(("height", "downwards"), [((), 1), ((1.5,), -1)])
def test_points_in_metres_have_their_match_radius(opened, height, downwards):
    gt = still(points=[(-3, -2, *height), (-1, -1, *height)])
    page = opened(gt, still(points=[(-3.1, -2, *height)]), radius=0.5, threshold=0.75)
    ((*found, radius),), (missed, *_) = (painted(page, role, "arc") for role in ("truth", "miss"))
    metre = radius / 0.25
    assert (missed[:2] - found) / metre == pytest.approx([2, downwards], abs=0.01)
    assert (painted(page, "match", "arc")[0, :2] - found) / metre == pytest.approx([-0.1, 0], abs=0.01)
    expect(page.locator(".match-rule:visible")).to_contain_text("distance <= 0.25")


@pytest.mark.parametrize(
    ("similarity", "key"),
    [("distance", "Match radius; height counts too"), ("ground-distance", "Match radius")],
)
def test_the_key_says_whether_height_counts(opened, similarity, key):
    page = opened(still(points=[(0, 0, 1)]), still(points=[(0, 0, 9)]), similarity=similarity, radius=2)
    expect(page.locator("#reach-key")).to_have_text(key)


def test_a_mask_is_outlined_with_its_hole_and_an_empty_one_is_only_named(opened):
    ring, empty = np.zeros((2, 30, 40), dtype=bool)
    ring[5:25, 10:30] = True
    ring[10:20, 15:25] = False
    page = opened(still(masks=[ring, empty]), still(masks=[ring]))
    outer, inner = np.ptp(painted(page, "match", "lineTo").reshape(2, 3, 2), axis=1)
    assert outer == pytest.approx(2 * inner, abs=0.5)
    assert outer == pytest.approx(
        page.locator(".screen canvas").first.bounding_box()["height"] * 2 / 3, abs=1
    )
    expect(page.locator(".errors:visible")).to_have_text("Missed: 1.")


def test_a_3d_box_points_along_its_heading(opened):
    northwards = still(boxes3d=[(-20, 5, 0, 4, 2, 1.5, np.pi / 2)])
    corners = painted(opened(northwards, northwards), "match", "lineTo")
    footprint, tip = corners[:3], corners[3]
    width, length = np.ptp(footprint, axis=0)
    assert length == pytest.approx(2 * width, abs=0.5)
    assert tip == pytest.approx([footprint[:, 0].min() + width / 2, footprint[:, 1].min()], abs=0.5)


def test_unlike_kinds_meet_at_their_centres(opened):
    page = opened(still(xywh=[(0, 0, 40, 20)]), still(points=[(20, 10)]), similarity="distance", radius=10)
    ((left, _, width),), ((x, y, radius),) = (painted(page, "truth", call) for call in ("rect", "arc"))
    assert (x, radius) == pytest.approx((left + width / 2, width / 4), abs=0.5)
    assert painted(page, "match", "arc")[0, :2] == pytest.approx([x, y])


def test_a_small_animal_is_followed_closely_and_the_picture_zooms(opened):
    poses = np.array([[(0, 0), (3, 1)]]) + np.array([0, 50_000, 100_000])[:, None, None]
    gt, pred = (
        ts.Tracks(frame=[1, 2, 3], id=ids, keypoints=poses, skeleton=[(0, 1)]) for ids in ([1] * 3, [1, 2, 2])
    )
    page = opened(gt, pred, similarity="oks")

    def body():
        return painted(page, "truth", "lineTo")[0] - painted(page, "truth", "moveTo")[0]

    whole = body()[0]
    page.keyboard.press("n")
    page.keyboard.press("ArrowRight")
    assert body()[0] > 15
    assert body()[0] == pytest.approx(3 * body()[1], rel=0.1)
    page.keyboard.press("Escape")
    page.locator(".screen canvas").first.dispatch_event("wheel", {"ctrlKey": True, "deltaY": -40})
    assert body()[0] > 1.3 * whole
    page.click("#whole")
    assert body()[0] == pytest.approx(whole, rel=0.05)


@pytest.mark.parametrize("form", ["keypoints", "masks"])
def test_heavier_shapes_do_not_make_a_larger_file(tmp_path, monkeypatch, form):
    monkeypatch.setattr(budget, "COORDINATES", 4_000)
    random, path, sizes = np.random.default_rng(0), tmp_path / "report.html", []
    for detail in (10, 60):
        masks = random.random((100, detail, detail)) < 0.5
        shapes = {form: masks if form == "masks" else random.uniform(0, 999, (100, 3 * detail, 2))}
        ts.report(*(ts.Tracks(frame=range(100), id=ids, **shapes) for ids in ([1] * 100, range(100))), path)
        sizes.append(path.stat().st_size)
        assert "only the frames around errors" in path.read_text("utf-8")
    assert sizes[1] < sizes[0] + 3_000
