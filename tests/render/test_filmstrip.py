"""Which frames a filmstrip shows, and what it draws in them."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from support.command import trackscore
from support.filming import drawn, frames_shown, labels_in
from support.scenes import TWO_PLAYERS
from support.small import lanes, tracks

import trackscore as ts
from trackscore import plots
from trackscore.render.figures.film import shapes
from trackscore.tracks.geometry.boxes import Boxes

ARROW = " \u2192 "
NAN = (np.nan, np.nan)


def strip(gt, pred, *arguments, scoring=None, **options):
    return plots.frames(ts.explain(gt, pred, **scoring or {}), *arguments, **options)


def switching(scoring=None, **shape):
    """One still shape, whose track changes in the second of two frames."""
    form = next(iter(shape))
    shape[form] = [shape[form]] * 2
    gt, pred = (ts.Tracks(frame=[1, 2], id=ids, **shape) for ids in (["a", "a"], [1, 2]))
    return strip(gt, pred, scoring=scoring).axes[1]


@pytest.mark.parametrize(
    ("pred", "frame", "switch"),
    [
        (("111211111111", "333333344444"), 8, f"3{ARROW}4"),  # a lasting switch, not a flicker
        (("111111111112", "333333333444"), 10, f"3{ARROW}4"),
        (("111111233333", "444444444455"), 8, f"2{ARROW}3"),  # by way of a short track
        (("111122221111", "333333333444"), 5, f"1{ARROW}2"),  # there and back
    ],
)
def test_the_costliest_switch_is_shown(pred, frame, switch):
    figure = strip(lanes("a" * 12, "b" * 12), lanes(*pred), count=1)
    assert (frames_shown(figure), labels_in(figure.axes[0])) == ([frame], [switch])


def test_a_switch_after_a_gap_shows_both_ends_and_the_middle():
    figure = strip(lanes("a" * 60), lanes("1" * 20 + "." * 9 + "2" * 31))
    assert frames_shown(figure) == [14, 20, 25, 30, 36]
    assert list(map(labels_in, figure.axes)) == [["1"], ["1"], ["miss a"], [f"1{ARROW}2"], ["2"]]
    colours = [
        drawn(figure.axes[at], f"MATCH {track}")[0].get_edgecolor() for at, track in ((0, 1), (1, 1), (4, 2))
    ]
    assert colours[0] == colours[1] != colours[2]


def test_each_tracker_has_a_row_and_a_switch_between_columns_is_marked():
    gt, runs = lanes("aaaaaaa"), {"one": "1111111", "other": "5566666"}
    figure = plots.frames({name: ts.explain(gt, lanes(ids)) for name, ids in runs.items()}, at=[1, 5, 7])
    assert [axes.get_title("left") for axes in figure.axes[:2]] == ["one", "other"]
    assert list(map(labels_in, figure.axes[1::2])) == [["5"], [f"5{ARROW}6"], ["6"]]
    assert list(map(labels_in, figure.axes[::2])) == [["1"]] * 3


@pytest.mark.parametrize(
    ("pred", "options", "frames"),
    [
        ("1" * 21, {}, [1, 11, 21]),
        ("1" * 9 + "." + "1" * 11, {}, [4, 10, 16]),
        ("." * 21, {"count": 1}, [1]),
        ("1" * 21, {"at": 12}, [6, 12, 18]),
        ("1" * 21, {"at": 1}, [1, 7, 13]),
        ("1" * 21, {"between": (5, 9)}, [5, 7, 9]),
        ("1" * 21, {"between": "20-500"}, [20, 21]),
        ("1" * 21, {"object": "a"}, [1, 6, 11, 16, 21]),
    ],
)
def test_frames_without_a_switch(pred, options, frames):
    assert frames_shown(strip(lanes("a" * 21), lanes(pred), **options)) == frames


def test_timestamps_are_shown_exactly():
    times = [1_700_000_000_000_000_001 + 33_000_000 * step for step in range(4)]
    gt, pred = (tracks(*zip(times, ids, [0, 4, 8, 12], strict=True)) for ids in ("aaaa", "1122"))
    assert frames_shown(strip(gt, pred)) == times


def test_the_close_up_follows_a_fast_object():
    gt, pred = (
        tracks(*((f, name(f), 300 * f) for f in range(1, 30))) for name in (lambda _: 1, lambda f: f // 15)
    )
    figure = strip(gt, pred)
    for frame, axes in zip(frames_shown(figure), figure.axes, strict=True):
        left, right = axes.get_xlim()
        assert left < 300 * frame < 300 * frame + 10 < right < left + 100


def test_a_camera_is_shown_in_its_own_frames():
    gt = {"north": lanes("aaaa"), "south": lanes("..aaaa")}
    pred = {"north": lanes("1111"), "south": lanes("..2233")}
    explanation = ts.explain(gt, pred, identities="global")
    figure = plots.frames(explanation)
    assert (frames_shown(figure), labels_in(figure.axes[2])) == ([3, 4, 5, 6], [f"2{ARROW}3"])
    assert list(map(labels_in, plots.frames(explanation, "north", at=[1, 4]).axes)) == [["1"], ["1"]]


def test_all_classes_are_drawn_unless_one_is_chosen():
    both = tracks((1, 1, 0), (1, 2, 50), label=["car", "bus"])
    explanation = ts.explain(both, both, by_class=True)
    assert labels_in(plots.frames(explanation).axes[0]) == ["1", "2"]
    assert labels_in(plots.frames(explanation, label="bus").axes[0]) == ["2"]


def test_a_box_is_drawn_at_its_corners_with_y_down():
    axes = switching(xywh=(10, 20, 30, 60))
    assert drawn(axes, "MATCH 2")[0].get_path().get_extents().bounds == (10, 20, 30, 60)
    assert axes.yaxis_inverted()
    on_paper = np.ptp(axes.transData.transform([(10, 20), (40, 80)]), axis=0)
    assert on_paper[1] == pytest.approx(2 * on_paper[0])


def test_a_pose_is_drawn_without_its_missing_nodes():
    axes = switching(keypoints=[(0, 0), (40, 0), NAN, (9, 30)], skeleton=[(0, 1), (1, 2), (2, 3)])
    bones, nodes = drawn(axes, "MATCH 2")
    assert bones.get_path().vertices.tolist() == [[0, 0], [40, 0]]
    assert nodes.get_xydata().tolist() == [[0, 0], [40, 0], [9, 30]]


@pytest.mark.parametrize(("point", "y_is_down"), [((3, 4), True), ((3, 4, 1), False)])
def test_points(point, y_is_down):
    axes = switching({"radius": 1}, points=point)
    assert drawn(axes, "MATCH 2")[0].get_xydata().tolist() == [[3, 4]]
    assert axes.yaxis_inverted() == y_is_down


def test_a_3d_box_is_seen_from_above_with_its_heading():
    axes = switching(boxes3d=(-20, 5, 0, 4, 2, 1.5, np.pi / 2))
    path = drawn(axes, "MATCH 2")[0].get_path()
    assert path.get_extents().bounds == pytest.approx((-21, 3, 2, 4))
    assert path.vertices[-2:] == pytest.approx(np.array([(-20, 5), (-20, 7)]))
    assert not axes.yaxis_inverted()


def test_a_mask_is_filled_around_its_hole():
    mask = np.zeros((90, 90), dtype=bool)
    mask[10:80, 10:80], mask[22:68, 22:68], mask[38:52, 38:52] = True, False, True
    axes = switching(masks=mask)
    canvas = FigureCanvasAgg(axes.figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    places = axes.transData.transform([(5, 45), (15, 45), (31, 45), (45, 45)]).astype(int)
    outside, rim, hole, island = (tuple(pixels[y, x]) for x, y in places)
    assert outside == hole != rim == island


def test_an_empty_mask_is_passed_over():
    empty = np.zeros((2, 8, 8), dtype=bool)
    both = ts.Tracks(frame=[1, 2], id=[1, 1], masks=empty)
    assert list(map(labels_in, strip(both, both, object=1).axes)) == [[], []]


def test_a_geometry_without_a_drawing_is_drawn_at_its_centre(monkeypatch):
    monkeypatch.delitem(shapes._DRAWINGS, Boxes)
    assert drawn(switching(xywh=(10, 20, 30, 60)), "MATCH 2")[0].get_xydata().tolist() == [[25, 50]]


def test_names_stay_text(tmp_path):
    odd = r"$\bad{$"
    gt, pred = tracks((1, odd, 0), (2, odd, 0)), tracks((1, odd, 0), (2, "<b>\x1b", 0))
    figure = plots.frames({odd: ts.explain(gt, pred)})
    figure.savefig(tmp_path / "strip.svg")
    assert labels_in(figure.axes[0]) == [r"\$\bad{\$"]
    assert "\x1b" not in (tmp_path / "strip.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": 2}, "Choose one or other with --sequence"),
        ({"object": "a"}, "object 'a' in one and other"),
        ({"object": "z"}, "there is no 'z'"),
        ({"sequence": "third"}, "Choose from one or other"),
        ({"sequence": "one", "at": 9}, "no frame 9.*The nearest is 3"),
        ({"sequence": "one", "between": (8, 9)}, "holds no frame.*from 1 to 3"),
        ({"at": "1-3"}, "a range goes to --between"),
        ({"at": 1, "between": (1, 2)}, "only one"),
        ({"count": 13}, "at most 12"),
        ({"first_frame": 0}, "--video, which is not given"),
        ({"label": "cat"}, "--class: there is no 'cat'"),
    ],
)
def test_bad_choices(options, message):
    both = {"one": lanes("aaa"), "other": lanes("aaa")}
    with pytest.raises(ts.InputError, match=message):
        strip(both, both, **options)


def test_only_explanations_with_names_of_their_own_are_taken():
    explanation = ts.explain(lanes("a"), lanes("1"))
    with pytest.raises(ts.InputError, match="dict of explanations"):
        plots.frames([explanation, explanation])
    with pytest.raises(ts.InputError, match=r"ts\.explain"):
        plots.frames(explanation.result)


def test_the_command_says_what_it_shows_and_writes_each_file(tmp_path):
    finished = trackscore("plot", "frames", *TWO_PLAYERS, "-o", tmp_path / "a.pdf", "-o", tmp_path / "a.png")
    assert (finished.status, "The costliest switch of tracker" in finished.err) == (0, True)
    assert [(tmp_path / name).read_bytes()[1:4] for name in ("a.pdf", "a.png")] == [b"PDF", b"PNG"]


def test_an_option_of_another_kind_is_refused(tmp_path):
    finished = trackscore("plot", "alpha", *TWO_PLAYERS, "--at", 3, "-o", tmp_path / "a.png")
    assert (finished.status, finished.err) == (2, "error: --at is for plot frames, not alpha.\n")
