"""Tables that could be misread. Each is read rightly, or the remedy in its message gives the right score."""

import re
import warnings

import numpy as np
import pandas as pd
import pytest

import trackscore as ts

BOX = ["left", "top", "width", "height"]


@pytest.fixture
def scene():
    """Five objects of two classes, which wander for twelve frames."""
    random = np.random.default_rng(0)
    frame, track = np.repeat(np.arange(1, 13), 5), np.tile(np.arange(5), 12)
    left = 100 + 300 * track + 3 * frame + random.integers(0, 3, 60)
    top = 400 - 60 * track + 2 * frame + random.integers(0, 3, 60)
    columns = {"frame": frame, "id": track + 1, "left": left, "top": top, "width": 60, "height": 110}
    extra = {"score": random.uniform(0.55, 0.95, 60).round(2), "kind": track % 2, "one": 1, "none": -1}
    return pd.DataFrame(columns | extra).assign(
        word=lambda t: t.kind.map({0: "goat", 1: "sheep"}),
        cx=lambda t: t.left + 30,
        cy=lambda t: t.top + 55,
        angle=0.3 + frame / 10,
        wx=left / 40 + 0.01,
        wy=top / 40 + 0.01,
    )


@pytest.fixture
def truth(scene):
    return scene[["frame", "id", *BOX]]


@pytest.fixture(params=["text", "array"])
def bare(request, write):
    def bare(table, name="a.txt"):
        if request.param == "array":
            return table.to_numpy()
        return write(name, table.to_csv(header=False, index=False))

    return bare


@pytest.fixture(params=["csv", "parquet", "jsonl", "memory"])
def named(request, write):
    savers = {
        "csv": lambda table: write("a.csv", table.to_csv(index=False)),
        "parquet": lambda table: write("a.parquet", table.to_parquet()),
        "jsonl": lambda table: write("a.jsonl", table.to_json(orient="records", lines=True)),
        "memory": lambda table: table,
    }
    return savers[request.param]


def remedy(message, last=True):
    found = re.findall(r"--(gt|pred)-columns (\S+)", str(message))
    return {f"{side}_columns": choice for side, choice in (found if last else reversed(found))}


def refusal(gt, pred, cause, **options):
    with pytest.raises(ts.InputError, match=cause) as caught:
        ts.evaluate(gt, pred, **options)
    assert "keep-best" not in str(caught.value)
    return str(caught.value)


def warning(gt, pred, code, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (message,) = [each.message for each in ts.evaluate(gt, pred, **options).warnings if each.code == code]
    return message


@pytest.mark.parametrize("duplicates", ["error", "keep-best"])
@pytest.mark.parametrize("by", ["frame", "id"])
@pytest.mark.parametrize(
    "layout",
    [
        "id frame BOX",
        "id frame BOX score none none none",
        "one id frame BOX none none",
        "one frame id BOX score",
        "frame kind id BOX",
        "frame word id BOX score",
        "frame id kind BOX score",
        "frame id word BOX",
        "word frame id BOX",
        "frame kind BOX id",
    ],
)
def test_other_orders(scene, truth, bare, layout, by, duplicates):
    pred = bare(scene.sort_values(by, kind="stable")[layout.replace("BOX", " ".join(BOX)).split()])
    fix = remedy(refusal(truth, pred, "columns", duplicates=duplicates))
    if layout.startswith("word"):
        fix["pred_columns"] = fix["pred_columns"].replace("sequence", "class")
    assert ts.evaluate(truth, pred, **fix)["HOTA"] == 1


@pytest.mark.parametrize(
    ("layout", "objects"), [("id frame cx cy", 5), ("id frame left top width height", 1)]
)
def test_id_and_frame_exchanged(scene, write, layout, objects):
    rows = scene[scene.id <= objects]
    pred = write("a.txt", rows[layout.split()].to_csv(header=False, index=False))
    truth = rows[["frame", "id", "cx", "cy"]]
    fix = remedy(refusal(truth, pred, "exchanged", radius=1))
    assert ts.evaluate(truth, pred, radius=1, **fix)["HOTA"] == 1


@pytest.mark.parametrize("duplicates", ["error", "keep-best"])
def test_a_class_in_place_of_the_id(scene, truth, bare, duplicates):
    refusal(
        truth, bare(scene[["frame", "kind", *BOX, "score"]]), "other than track ids", duplicates=duplicates
    )


def test_the_true_id_under_an_unknown_name(scene, truth, named):
    pred = named(scene[["frame", "kind", *BOX, "id"]].rename(columns={"kind": "id", "id": "goat"}))
    assert (
        ts.evaluate(truth, pred, **remedy(refusal(truth, pred, "goat", duplicates="keep-best")))["HOTA"] == 1
    )


def test_a_camera_under_an_unknown_name(truth, named):
    both = pd.concat([truth.assign(view="a"), truth.assign(view="b", top=truth.top + 500)])
    gt, pred = named(both), both.rename(columns={"view": "camera"})
    assert ts.evaluate(gt, pred, **remedy(refusal(gt, truth, "view")))["HOTA"] == 1


def test_true_duplicates_may_still_be_dropped(scene, truth, bare):
    rows = scene[["frame", "id", *BOX, "score"]]
    doubled = pd.concat([rows, rows.assign(left=rows.left + 9, score=0.1)]).sort_values("frame")
    assert ts.evaluate(truth, bare(doubled), duplicates="keep-best")["HOTA"] == 1


@pytest.mark.parametrize("objects", [1, 5])
def test_an_index(scene, bare, objects):
    rows = scene[scene.id <= objects][["frame", "id", *BOX]].reset_index(drop=True)
    assert ts.evaluate(rows, bare(rows.reset_index()))["HOTA"] == 1


def test_scores_in_percent_are_not_heights(scene, truth, bare):
    assert ts.evaluate(truth, bare(truth.assign(score=(100 * scene.score).round())))["HOTA"] == 1


def test_unknown_names_are_not_taken_for_a_box(truth, named):
    pred = named(truth.set_axis(["frame", "id", "links", "oben", "breite", "hoehe"], axis=1))
    assert ts.evaluate(truth, pred, **remedy(refusal(truth, pred, "no column gives")))["HOTA"] == 1


@pytest.mark.parametrize("names", ["pos_x pos_y vx vy", "posX posY vel_x vel_y", "x_px y_px speed heading"])
def test_positions_beside_velocities(scene, named, names):
    table = scene[["frame", "id", "cx", "cy", "width", "height"]].set_axis(
        ["frame", "id", *names.split()], axis=1
    )
    assert ts.evaluate(scene[["frame", "id", "cx", "cy"]], named(table), radius=1)["LocA"] == 1


def test_velocities_without_names_are_no_sizes(scene, bare):
    points = scene[["frame", "id", "cx", "cy"]]
    pred = bare(points.assign(vx=scene.id - 3.5, vy=2))
    assert (
        ts.evaluate(points, pred, radius=1, **remedy(refusal(points, pred, "negative", radius=1)))["LocA"]
        == 1
    )


def corners(scene):
    cos, sin, points = np.cos(scene.angle), np.sin(scene.angle), {}
    for number, (x, y) in enumerate([(-30, -55), (30, -55), (30, 55), (-30, 55)], start=1):
        points |= {f"x{number}": scene.cx + x * cos - y * sin, f"y{number}": scene.cy + x * sin + y * cos}
    return pd.concat([scene[["frame", "id"]], pd.DataFrame(points)], axis=1)


def scores_as_centres(scene, pred):
    centres = scene[["frame", "id", "cx", "cy"]]
    message = refusal(centres, pred, "rotated")
    (radius,) = re.findall(r"--radius (\S+)", message)
    assert radius == "30"
    return ts.evaluate(centres, pred, radius=radius, **remedy(message, last=False))["HOTA"] == 1


def test_rotated_boxes_on_both_sides_and_alone(scene, truth):
    turned = corners(scene)
    from_another_corner = turned.iloc[:, [0, 1, 4, 5, 6, 7, 8, 9, 2, 3]].set_axis(turned.columns, axis=1)
    fix = remedy(refusal(turned, from_another_corner, "--radius 30 --gt-columns"))
    fix |= remedy(refusal(turned, from_another_corner, "--radius 30 --pred-columns", radius=30, **fix))
    assert ts.evaluate(turned, from_another_corner, radius=30, **fix)["LocA"] == pytest.approx(1)
    assert ts.evaluate(truth, turned, radius=30, pred_columns=fix["pred_columns"])["LocA"] == pytest.approx(1)
    with pytest.raises(ts.InputError, match="positions, pass --columns frame,id,corner1_x"):
        ts.Tracks.from_table(turned)


def test_rotated_boxes_by_position(scene, bare):
    assert scores_as_centres(scene, bare(corners(scene)))
    assert scores_as_centres(
        scene, bare(scene[["frame", "id", "cx", "cy", "width", "height", "angle", "score"]])
    )


def test_rotated_boxes_by_name(scene, truth, named):
    assert scores_as_centres(scene, named(corners(scene)))
    assert scores_as_centres(scene, named(scene[["frame", "id", "cx", "cy", "width", "height", "angle"]]))
    assert ts.evaluate(truth, named(truth.assign(angle=0)))["HOTA"] == 1


def test_rotated_boxes_in_one_cell(scene, truth, named):
    turned = corners(scene).iloc[:, 2:]
    rings = turned.to_numpy().reshape(-1, 4, 2).tolist()
    pred = named(truth.assign(xyxyxyxy=rings))
    assert ts.evaluate(truth, pred, **remedy(refusal(truth, pred, "rotated")))["HOTA"] == 1
    for cells in (rings, turned.to_dict("records"), scene[[*BOX, "angle"]].to_numpy().tolist()):
        refusal(truth, named(scene[["frame", "id"]].assign(box=cells)), "rotated")


def test_supervisions_rotated_boxes_span_lines(scene, truth, write):
    rings = list(map(str, corners(scene).iloc[:, 2:].to_numpy().reshape(-1, 4, 2)))
    refusal(truth, write("a.csv", truth.assign(xyxyxyxy=rings).to_csv(index=False)), "rotated")


def test_world_positions_in_place_of_boxes(scene, bare, named):
    world = scene[["frame", "id", "wx", "wy"]].set_axis(["frame", "id", "x", "y"], axis=1)
    rows = scene[["frame", "id", *["none"] * 4, "one", "wx", "wy", "none"]]
    header = ["frame", "id", *BOX, "conf", "x", "y", "z"]
    for pred in (bare(rows), named(rows.set_axis(header, axis=1))):
        assert ts.evaluate(world, pred, radius=0.01)["HOTA"] == 1
    pred = bare(scene[["one", "frame", "id", *["none"] * 4, "one", "wx", "wy", "none"]])
    assert (
        ts.evaluate(world, pred, radius=0.01, **remedy(refusal(world, pred, "columns", radius=1)))["HOTA"]
        == 1
    )


def test_world_positions_beside_boxes(scene, bare, named):
    rows = scene[["frame", "id", *BOX, "one", "wx", "wy", "none"]]
    gt = bare(rows, "gt.txt")
    pred = named(
        rows.assign(left=rows.left + 5).set_axis(["frame", "id", *BOX, "conf", "x", "y", "z"], axis=1)
    )
    fix = remedy(warning(gt, pred, "world-positions", radius=1))
    assert ts.evaluate(gt, pred, radius=1, **fix)["HOTA"] == 1


@pytest.mark.parametrize("flags", [[0, 0, 0, 0, 1], [0, 1, 2, 2, 1], [35.5, 12, -40, 80, 3]])
def test_a_flag_that_is_something_else(truth, bare, flags):
    gt = bare(truth.assign(flag=flags * 12))
    assert ts.evaluate(gt, truth, **remedy(warning(gt, truth, "odd-flag")))["HOTA"] == 1


@pytest.mark.parametrize("layout", ["one kind score", "kind score", "one none none score"])
def test_a_score_in_another_column(scene, truth, bare, layout):
    pred = bare(scene[["frame", "id", *BOX, *layout.split()]])
    fix = remedy(warning(truth, pred, "constant-score", min_score=0.6))
    assert ts.evaluate(truth, pred, min_score=0.6, **fix)["CLR_FN"] == (scene.score < 0.6).sum()


def test_a_score_under_an_unknown_name(scene, truth, named):
    pred = named(truth.assign(conf=1, certainty=scene.score))
    fix = remedy(warning(truth, pred, "constant-score", min_score=0.6))
    assert ts.evaluate(truth, pred, min_score=0.6, **fix)["CLR_FN"] == (scene.score < 0.6).sum()


def test_a_flag_beside_a_score(scene, truth):
    table = truth.assign(active=(scene.id > 1).astype(int), score=scene.score)
    assert ts.evaluate(table, truth)["CLR_FP"] == 12
    assert ts.evaluate(truth, table, min_score=0.6)["CLR_FN"] == (scene.score < 0.6).sum()
    assert "active" in warning(ts.Tracks.from_table(table), truth, "odd-flag")


def test_a_video_and_a_camera(truth, write):
    table = pd.concat([truth.assign(video="v", camera=camera) for camera in ("01", "02")])
    assert list(ts.read(write("a.csv", table.to_csv()))) == ["v/01", "v/02"]


def test_deepstreams_id_for_no_track(truth, named):
    table = truth.assign(id=np.array([2**64 - 1, 2**64 - 1, 3, 4, 5] * 12, dtype=np.uint64))
    assert "24 rows" in warning(truth, named(table), "untracked")
