"""CityFlow, WILDTRACK and MultiviewX, against py-motmetrics run as their scripts run it."""

import json
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor

import motmetrics as mm
import numpy as np
import pytest
from distributed import Client, LocalCluster
from PIL import Image
from support.command import trackscore
from support.results import assert_same_result
from support.shared import DATA, needs_shared

import trackscore as ts

pytestmark = pytest.mark.filterwarnings("ignore::trackscore.InputWarning")
THEIRS = {
    "IDF1": "idf1",
    "IDP": "idp",
    "IDR": "idr",
    "MOTA": "mota",
    "MOTP_distance": "motp",
    "IDSW": "num_switches",
}
THEIRS |= {"CLR_FP": "num_false_positives", "CLR_FN": "num_misses", "Frag": "num_fragmentations"}
THEIRS |= {"MT": "mostly_tracked", "ML": "mostly_lost"}
FAMILIES = "clear,identity,motp"
COLUMNS = ("camera", "id", "frame", "left", "top", "width", "height")


def assert_equal(result, official):
    assert {name: result[name] for name in THEIRS} == pytest.approx(
        {name: official[key] for name, key in THEIRS.items()}, abs=1e-12
    )


def summary(accumulators):
    return (
        mm.metrics.create()
        .compute_many(accumulators, metrics=list(THEIRS.values()), generate_overall=True)
        .iloc[-1]
    )


def codes(result):
    return sorted({each.code for each in result.warnings})


def save_region(path, dark_from=150):
    path.parent.mkdir(parents=True, exist_ok=True)
    y, x = np.mgrid[:120, :200]
    Image.fromarray(np.where(x + y / 3 < dark_from, 255, 0).astype(np.uint8)).save(path)


def traffic(seed):
    """Camera 11 has no ground truth and camera 7 no predictions. Some ids repeat, and some stay in one camera."""
    rng, gt, pred = np.random.default_rng(seed), [], []
    for camera in (10, 9, 7, 11):
        for vehicle in range(1, 7):
            start, track = rng.integers((-10, -5), (150, 90)), vehicle + 100 * camera * (rng.random() < 0.25)
            for frame in range(1, 16):
                box = np.array([*(start + 2 * frame), 30, 24])
                gt += [(camera, vehicle, frame, *box)] if camera != 11 else []
                track = rng.integers(1, 12) if rng.random() < 0.05 else track
                pred += [(camera, track, frame, *(box + rng.integers(-4, 5, 4)))] if camera != 7 else []
    return np.array(gt), np.array(pred)


def write_traffic(folder, gt, pred):
    for camera in {*gt[:, 0], *pred[:, 0]}:
        save_region(folder / f"eval/ROIs/validation/c{camera:03}/roi.jpg")
    for path, rows in ((folder / "eval/ground_truth_validation.txt", gt), (folder / "track3.txt", pred)):
        np.savetxt(path, np.column_stack([rows, np.full((len(rows), 2), -1)]), "%d")
    return folder / "eval/ground_truth_validation.txt", folder / "track3.txt"


def official_cityflow(gt, pred, image):
    pixels = np.asarray(Image.open(image))

    def is_inside(left, top, width, height):
        corners = [(x, y) for x in (left, left + width) for y in (top, top + height)]
        return all(pixels[y, x] == 255 for x, y in corners if 0 <= x < 200 and 0 <= y < 120)

    pred = [row for row in pred.tolist() if is_inside(*row[3:])]
    pred = [row for row in pred if len({other[0] for other in pred if other[1] == row[1]}) > 1]
    pred = np.array([row for at, row in enumerate(pred) if row[:3] not in [each[:3] for each in pred[:at]]])
    accumulator = mm.MOTAccumulator(auto_id=True)
    for camera in np.unique(gt[:, 0]):
        for frame in range(1, 16):
            true, found = (rows[(rows[:, 0] == camera) & (rows[:, 2] == frame)] for rows in (gt, pred))
            accumulator.update(true[:, 1], found[:, 1], overlap_distances(true[:, 3:], found[:, 3:]))
    return summary([accumulator])


def overlap_distances(true, found):
    distances = 1 - mm.distances.boxiou(true[:, None].astype(float), found[None].astype(float))
    return np.where(distances > 0.5, np.nan, distances)


@pytest.fixture
def city(tmp_path):
    return write_traffic(tmp_path, *traffic(0))


@pytest.mark.parametrize("seed", range(4))
def test_cityflow_equals_its_script(tmp_path, seed):
    result = ts.evaluate(*write_traffic(tmp_path, *traffic(seed)), metrics=FAMILIES)
    assert_equal(result, official_cityflow(*traffic(seed), tmp_path / "eval/ROIs/validation/c009/roi.jpg"))
    assert {"unpaired-prediction", "empty-prediction"} <= {*codes(result)}
    assert ("repeated-ids" in codes(result)) == ("repeated" in result.set_aside)


def test_the_filters_run_in_order(tmp_path):
    inside, outside = (10, 10, 30, 24), (160, 60, 30, 24)
    gt = np.array([(1, 1, 1, *inside), (1, 2, 2, *inside), (1, 3, 3, *inside)])
    # Id 1 is first outside, and then repeated inside; id 2 is in camera 2 only outside; camera 2 has no truth.
    rows = [(1, 1, 1, outside), (1, 1, 1, inside), (2, 1, 1, inside), (1, 2, 2, inside), (2, 2, 2, outside)]
    result = ts.evaluate(*write_traffic(tmp_path, gt, np.array([(*row[:3], *row[3]) for row in rows])))
    assert (result["CLR_TP"], result["CLR_FP"], result.set_aside) == (
        1,
        0,
        {"outside-roi": 1, "one-camera": 1},
    )


def test_cityflow_from_the_data_set_and_from_tables(city, tmp_path):
    expected, (gt, pred) = ts.evaluate(*city), traffic(0)
    for camera in (7, 9, 10, 11):
        save_region(tmp_path / f"S02/c{camera:03}/roi.jpg")
        if len(rows := gt[gt[:, 0] == camera]):
            (tmp_path / f"S02/c{camera:03}/gt").mkdir()
            text = np.column_stack([rows[:, [2, 1, 3, 4, 5, 6]], np.tile([1, -1, -1, -1], (len(rows), 1))])
            np.savetxt(tmp_path / f"S02/c{camera:03}/gt/gt.txt", text, "%d", ",")
    tables = [dict(zip(COLUMNS, rows.T, strict=True)) for rows in (gt, pred)]
    for sides, rois in (
        ((tmp_path / "S02", city[1]), None),
        (tables, tmp_path / "eval"),
        ((city[0].parent, city[1]), None),
    ):
        found = ts.evaluate(*sides, protocol="cityflow", rois=rois)
        assert [found[name] for name in ("HOTA", "IDF1", "IDSW")] == [
            expected[name] for name in ("HOTA", "IDF1", "IDSW")
        ]


def test_missing_regions_are_refused_with_remedies_that_work(city, tmp_path):
    expected = ts.evaluate(*city)
    shutil.move(tmp_path / "eval/ROIs", tmp_path / "elsewhere")
    with pytest.raises(ts.InputError, match=r"--columns sequence,id,frame|--protocol cityflow"):
        ts.evaluate(*city)
    with pytest.raises(ts.InputError, match=r"no folder ROIs lies beside it.*--rois none"):
        ts.evaluate(*city, protocol="cityflow")
    assert (
        ts.evaluate(*city, protocol="cityflow", rois=tmp_path / "elsewhere").signature == expected.signature
    )
    whole = ts.evaluate(*city, protocol="cityflow", rois="none")
    assert ("rois:none" in whole.signature, whole["Dets"] > expected["Dets"]) == (True, True)
    (tmp_path / "elsewhere/validation/c009/roi.jpg").write_bytes(b"\xff\xd8 damaged")
    with pytest.raises(ts.InputError, match=r"c009/roi\.jpg: this cannot be read"):
        ts.evaluate(*city, protocol="cityflow", rois=tmp_path / "elsewhere")
    (tmp_path / "elsewhere/validation/c009/roi.jpg").unlink()
    with pytest.raises(ts.InputError, match="no region of interest for 1 camera: 9"):
        ts.evaluate(*city, protocol="cityflow", rois=tmp_path / "elsewhere")


def test_the_split_is_told_by_name_or_else_asked_for(city, tmp_path):
    expected = ts.evaluate(*city)
    for camera in (7, 9, 10):
        save_region(tmp_path / f"eval/ROIs/train/c{camera:03}/roi.jpg", dark_from=100)
    assert ts.evaluate(*city)["IDF1"] == expected["IDF1"]
    with pytest.raises(ts.InputError, match="two regions of interest"):
        ts.evaluate(city[0].rename(city[0].with_name("ground_truth.txt")), city[1])


def test_a_gate_knows_that_the_regions_have_changed(city, tmp_path):
    baseline = ts.evaluate(*city)
    ts.gate(ts.evaluate(*city), baseline=baseline, max_drop={"IDF1": "1%"})
    save_region(tmp_path / "eval/ROIs/validation/c009/roi.jpg", dark_from=160)
    with pytest.raises(ts.InputError, match=r"region.of.interest"):
        ts.gate(ts.evaluate(*city), baseline=baseline, max_drop={"IDF1": "1%"})


def test_ids_of_single_cameras_are_warned_of(tmp_path):
    gt = traffic(0)[0]
    sides = write_traffic(tmp_path, gt, gt + np.outer(gt[:, 0], [0, 100, 0, 0, 0, 0, 0]))
    result = ts.evaluate(*sides)
    assert (result["IDF1"], codes(result)) == (0, ["one-camera-ids"])
    assert ts.evaluate(*sides, protocol="plain", gt_format="cityflow", pred_format="cityflow")["IDF1"] == 1


def test_named_columns_outrank_the_format(city):
    result = ts.evaluate(city[0], city[0], columns="sequence,id,frame,left,top,width,height")
    assert (result.protocol["name"], result["IDF1"]) == ("plain", 1)


def test_a_title_and_other_separators_change_nothing(city):
    expected = ts.evaluate(*city).to_json()
    city[1].write_text("My results\r\n\r\n" + city[1].read_text().replace(" ", ";"))
    assert json.loads(ts.evaluate(*city).to_json())["results"] == json.loads(expected)["results"]


def test_trackers_merge_but_cameras_do_not(city):
    runs = {"one": city[1], "other": city[0]}
    apart = [ts.evaluate(city[0], {name: run}) for name, run in runs.items()]
    assert_same_result(ts.merge(apart), ts.evaluate(city[0], runs))
    with pytest.raises(ts.InputError, match="across all videos"):
        ts.merge([ts.evaluate(*city, sequences=name) for name in ("9", "10")])


def test_a_bad_row_is_placed(city):
    city[1].write_text("9 1 1 5 5 30 24 -1 -1\n9.5 1 2 5 5 30 24 -1 -1\n")
    with pytest.raises(ts.InputError, match=r"track3\.txt, line 2: the camera"):
        ts.evaluate(*city)
    city[1].write_text("n/a 1 1 5 5 30 24 -1 -1\n9 1 2 5 5 30 24 -1 -1\n")
    with pytest.raises(ts.InputError, match=r"track3\.txt, line 1: "):
        ts.evaluate(*city)


def walkers(seed):
    """On whole cells, so that many pairs are exactly 1 m apart. Sequence 1 has no truth in frames 0 and 1."""
    rng, gt, pred = np.random.default_rng(seed), [], []
    steps = np.array([(40, 0), (24, 32), (0, -40), (-32, 24), (3, 5), (11, -7), (41, 0)])
    for sequence in range(2):
        for person in range(5):
            start, track = rng.integers(100, 260, 2), person
            for frame in range(14):
                place = start + 3 * frame
                gt += [(sequence, frame, person, *place)] if 2 * sequence <= frame < 12 else []
                track += 10 * (rng.random() < 0.1)
                pred.append((sequence, frame, track, *(place + steps[rng.integers(len(steps))])))
    return np.array(gt, dtype=float), np.array(pred, dtype=float)


def write_walkers(folder, gt, pred, first=0):
    for name, rows in (("gt", gt), ("pred", pred)):
        fill = np.full((len(rows), 1), -1)
        text = np.hstack([rows[:, :3], fill, fill, fill, fill, -fill, rows[:, 3:], fill])
        np.savetxt(folder / f"mota_{name}.txt", text[:, first:], "%f", ",")
    return folder / "mota_gt.txt", folder / "mota_pred.txt"


def official_ground_plane(gt, pred):
    accumulators = []
    for sequence in np.unique(gt[:, 0]):
        accumulators.append(mm.MOTAccumulator(auto_id=True))
        for frame in np.unique(gt[:, 1]):
            true, found = (rows[(rows[:, 0] == sequence) & (rows[:, 1] == frame)] for rows in (gt, pred))
            squared = np.square(true[:, None, 3:] * 0.025 - found[None, :, 3:] * 0.025).sum(axis=2)
            accumulators[-1].update(true[:, 2], found[:, 2], np.sqrt(np.where(squared > 1, np.nan, squared)))
    return summary(accumulators)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("protocol", ["wildtrack", "multiviewx"])
def test_the_ground_plane_equals_its_script(tmp_path, seed, protocol):
    sides = walkers(seed)
    if is_early_bird := protocol == "wildtrack":
        sides = [rows[rows[:, 0] == 0] for rows in sides]
    files = write_walkers(tmp_path, *sides, first=int(is_early_bird))
    assert_equal(ts.evaluate(*files, protocol=protocol), official_ground_plane(*sides))
    with pytest.raises(ts.InputError, match="--protocol wildtrack or --protocol multiviewx"):
        ts.evaluate(*files)


@pytest.mark.parametrize(
    ("gt_unit", "remedy"), [(0.025, "--protocol plain --radius 1"), (1, "--pred-scale 40")]
)
def test_metres_are_warned_of(tmp_path, gt_unit, remedy):
    gt = walkers(0)[0]
    files = write_walkers(tmp_path, gt * [1, 1, 1, gt_unit, gt_unit], gt * [1, 1, 1, 0.025, 0.025])
    result = ts.evaluate(*files, protocol="wildtrack")
    assert (codes(result), remedy in result.warnings[0].message) == (["scale"], True)


def test_ground_plane_shards_merge(tmp_path):
    files = write_walkers(tmp_path, *walkers(0))
    shards = [ts.evaluate(*files, protocol="wildtrack", sequences=name) for name in "01"]
    assert_same_result(ts.merge(shards), ts.evaluate(*files, protocol="wildtrack"))


def test_executors_agree(city, tmp_path):
    runs = {"cityflow": city, "wildtrack": write_walkers(tmp_path, *walkers(0))}

    def results(**options):
        return [ts.evaluate(*sides, protocol=name, **options).to_json() for name, sides in runs.items()]

    expected = results(jobs=1)
    assert results(jobs=3) == expected
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert results(executor=pool) == expected
    options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        assert results(executor=client) == expected


@pytest.mark.parametrize("protocol", ["cityflow", "wildtrack"])
def test_commands(city, tmp_path, protocol):
    gt, pred = city if protocol == "cityflow" else write_walkers(tmp_path, *walkers(0))
    given, result = (pred, "--protocol", protocol), ts.evaluate(gt, pred, protocol=protocol)
    explained = " ".join(trackscore("explain", gt, *given).out.split())
    assert f"MOTA {100 * result['MOTA']:.3f} and IDF1 {100 * result['IDF1']:.3f}" in explained
    assert trackscore("compare", gt, pred, *given).status == 0
    assert trackscore("report", gt, *given, "-o", tmp_path / "report.html").status == 0
    assert trackscore("eval", gt, *given, "--require", "IDF1>=99%").status == 1


@needs_shared
@pytest.mark.parametrize(
    ("folder", "run", "protocol"),
    [("cityflow-s02", "yolov7-w6-resnet50", "auto"), ("multiviewx", "segnet", "multiviewx")],
)
def test_official_values(folder, run, protocol):
    result = ts.evaluate(
        DATA / folder / "gt", DATA / folder / "trackers" / run, protocol=protocol, metrics=FAMILIES
    )
    assert_equal(result, json.loads((DATA / folder / "expected" / f"{run}.json").read_text())["results"])
