"""VisDrone, UAVDT and UA-DETRAC: their files, their folders and their ignored regions."""

import numpy as np
import pytest
from support.command import trackscore

import trackscore as ts

pytestmark = pytest.mark.filterwarnings("ignore::trackscore.InputWarning")

DRONE = "uav0000001_00000_v"
CAR = (500, 500, 40, 40)
REGIONS = [(101, 101, 49, 99), (131, 101, 69, 99)]  # painted, they cover 100 to 200 both ways


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def visdrone(folder, regions=REGIONS, name=DRONE, more=()):
    rows = [(1, 0, *region, 0, 0, 0, 0) for region in regions]
    return save(folder / f"{name}.txt", [*rows, (1, 1, *CAR, 1, 4, 1, 2), *more])


def uavdt(folder, regions=REGIONS):
    save(folder / "M0101_gt_ignore.txt", [(1, 1, *region, 1, -1, -1) for region in regions])
    save(folder / "M0101_gt_whole.txt", [(1, 1, *CAR, 1, 4, 2)])
    return save(folder / "M0101_gt.txt", [(1, 1, *CAR, 1, 1, -1)])


def detrac(folder, regions=REGIONS, name="MVI_20011"):
    box = '<box left="{}" top="{}" width="{}" height="{}"/>'.format
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.xml").write_text(
        f'<sequence name="MVI_20011"><ignored_region>{"".join(box(*each) for each in regions)}</ignored_region>\n'
        f'<frame num="1"><target_list><target id="1">{box(*CAR)}<attribute vehicle_type="van"/>'
        '<occlusion><region_overlap left="1" top="1" width="5" height="5"/></occlusion>'
        "</target></target_list></frame></sequence>"
    )
    return folder / f"{name}.xml"


def with_boxes(path, *boxes, frame=1, label=4):
    others = [(frame, number, *box, 0.9, label, -1, -1) for number, box in enumerate(boxes, 2)]
    return save(path, [(1, 1, *CAR, 0.9, label, -1, -1), *others])


def counts(*arguments):
    document = trackscore("eval", *arguments, "--format", "json").json()
    rows = [row for row in document["results"] if row["class"] != "class-mean"]
    return document["protocol"]["name"], *(
        rows[-1]["fields"][name] for name in ("CLR_TP", "CLR_FP", "CLR_FN")
    )


@pytest.mark.parametrize(
    ("box", "in_union", "in_one"),
    [
        ((110, 110, 20, 20), True, True),
        ((101, 110, 20, 20), True, False),  # touches an edge
        ((110, 110, 80, 20), True, False),  # spans both
        ((100, 150, 100, 100), True, False),  # exactly half, and under half in each
        ((100, 151, 100, 100), False, False),  # the sum of its parts is over half
        ((100, 150.4, 100, 100), True, False),
        ((90, 110, 20, 20), True, False),  # half, with the painted edge
        ((89, 110, 20, 20), False, False),
    ],
)
@pytest.mark.parametrize("gt", [visdrone, uavdt, detrac])
def test_which_boxes_are_in_a_region(tmp_path, gt, box, in_union, in_one):
    ignored = in_one if gt is uavdt else in_union
    assert counts(gt(tmp_path), with_boxes(tmp_path / "out.txt", box)) == (
        gt.__name__,
        1,
        int(not ignored),
        0,
    )


def test_visdrone_agrees_with_a_painted_image(tmp_path):
    random = np.random.default_rng(0)
    regions, boxes = random.integers(1, 60, (8, 4)), random.integers(1, 70, (300, 4))
    image = np.zeros((200, 200))
    for x, y, width, height in regions:
        image[y : y + height + 1, x : x + width + 1] = 1
    outside = sum(image[y + 1 : y + h + 1, x + 1 : x + w + 1].mean() < 0.5 for x, y, w, h in boxes)
    assert 50 < outside < 250
    assert counts(visdrone(tmp_path, regions), with_boxes(tmp_path / "out.txt", *boxes))[2] == outside


@pytest.mark.parametrize(("gt", "false_positives"), [(visdrone, 0), (uavdt, 0), (detrac, 1)])
def test_after_the_last_labelled_frame(tmp_path, gt, false_positives):
    pred = with_boxes(tmp_path / "out.txt", CAR, (110, 110, 20, 20), frame=2)
    assert counts(gt(tmp_path), pred)[2] == false_positives


@pytest.mark.parametrize(("gt", "misses"), [(visdrone, 0), (uavdt, 1), (detrac, 1)])
def test_only_visdrone_sets_ground_truth_aside(tmp_path, gt, misses):
    path = gt(
        tmp_path,
        [(490, 490, 60, 60)],
        **({"more": [(1, 2, 9, 9, 9, 9, 1, 4, 0, 0)]} if gt is visdrone else {}),
    )
    assert counts(path, with_boxes(tmp_path / "out.txt", (9, 9, 9, 9)))[3] == misses


def test_visdrone_classes(tmp_path):
    others, bicycle, pedestrian = (
        (1, n, 300 * n, 10, 50, 50, 1, label, 0, 0) for n, label in ((2, 11), (3, 3), (4, 1))
    )
    gt = visdrone(tmp_path, more=[others, bicycle, pedestrian])
    reported = [(*row[:6], 0.9, label) for row, label in ((others, 4), (bicycle, 9), (pedestrian, 4))]
    result = ts.evaluate(gt, save(tmp_path / "out.txt", [(1, 1, *CAR, 0.9, 4), *reported]))
    result = result.select(label="pooled")
    assert (result["CLR_TP"], result["CLR_FP"], result["CLR_FN"]) == (1, 1, 1)
    assert result.set_aside == {"unlabelled-area": 1, "absent-class": 1, "gt-unscored-class": 1}


def test_visdrone_results_without_classes(tmp_path):
    gt = visdrone(tmp_path, more=[(1, 2, 9, 9, 9, 9, 1, 1, 0, 0)])
    sides = gt, with_boxes(tmp_path / "out.txt", (110, 110, 20, 20), (9, 9, 9, 9), label=-1)
    remedy = trackscore("eval", *sides).err.split()[-2:]
    assert remedy[0] == "--classes"
    assert counts(*sides, *remedy) == ("visdrone", 2, 0, 0)


def test_visdrone_is_known_by_its_name_or_its_regions(tmp_path):
    pred = with_boxes(tmp_path / "out.txt")
    assert counts(visdrone(tmp_path, []), pred)[0] == "visdrone"
    assert counts(visdrone(tmp_path, name="renamed"), pred)[0] == "visdrone"
    assert counts(visdrone(tmp_path, [], name="own"), pred)[0] == "plain"


@pytest.mark.parametrize(("style", "separator"), [("%.18e", " "), ("%.1f", ","), ("%d", ";"), ("%d", "\t")])
def test_visdrone_saved_again(tmp_path, style, separator):
    gt = visdrone(tmp_path)
    np.savetxt(gt, np.loadtxt(gt, delimiter=","), style, separator)
    assert counts(gt, with_boxes(tmp_path / "out.txt", (110, 110, 20, 20))) == ("visdrone", 1, 0, 0)


def test_visdrone_folders(tmp_path):
    gt = visdrone(tmp_path / "val/annotations")
    visdrone(gt.parent, [], name=f"{DRONE}_clean")
    save(tmp_path / f"val/sequences/{DRONE}/0000001.jpg", [])
    pred = with_boxes(tmp_path / f"run/{DRONE}.txt", (110, 110, 20, 20)).parent
    for folder in (gt.parent, gt.parent.parent):
        assert counts(folder, pred) == ("visdrone", 1, 0, 0)


@pytest.mark.parametrize("regions", [REGIONS, []])
def test_uavdt_folders(tmp_path, regions):
    gt = uavdt(tmp_path / "GT", regions)
    pred = with_boxes(tmp_path / "run/M0101.txt", (110, 110, 20, 20)).parent
    for name in ("eval.txt", "eval_M0101.txt"):
        save(pred / name, [(1, 2, 3)])
    for given in (gt.parent, gt, gt.with_name("M0101_gt_whole.txt"), ts.read(gt)):
        result = ts.evaluate(given, pred)
        assert (result["CLR_TP"], result["CLR_FP"]) == (1, int(not regions))
        assert "unpaired-prediction" not in [warning.code for warning in result.warnings]


def test_uavdt_under_another_name(tmp_path):
    gt = uavdt(tmp_path).rename(tmp_path / "road_gt.txt")
    (tmp_path / "M0101_gt_ignore.txt").rename(tmp_path / "road_gt_ignore.txt")
    assert counts(gt, with_boxes(tmp_path / "out.txt", (110, 110, 20, 20))) == ("uavdt", 1, 0, 0)


@pytest.mark.parametrize("chosen", ["4", "car"])
def test_visdrone_regions_hold_for_chosen_classes(tmp_path, chosen):
    gt = visdrone(tmp_path, more=[(1, 2, 300, 10, 50, 50, 1, 1, 0, 0), (1, 3, 600, 10, 50, 50, 1, 11, 0, 0)])
    pred = with_boxes(tmp_path / "out.txt", (110, 110, 20, 20), (600, 10, 50, 50))
    assert counts(gt, pred, "--classes", chosen) == ("visdrone", 1, 0, 0)


def test_a_fault_in_the_regions_is_placed_in_their_file(tmp_path):
    gt = uavdt(tmp_path, [(1, 1, "wide", 1)])
    with pytest.raises(ts.InputError, match=r"M0101_gt_ignore\.txt, line 1"):
        ts.read(gt)


def test_detrac_results_as_matrices(tmp_path):
    gt = detrac(tmp_path / "gt", name="MVI_20011_v3").parent
    for end, *row in zip(
        ("LX", "LY", "W", "H"), CAR, (0, 0, 0, 0), (110, 110, 20, 20), (9, 9, 9, 9), strict=True
    ):
        last = save(tmp_path / f"run/MVI_20011_{end}.txt", [row])
    save(tmp_path / "run/MVI_20011_speed.txt", [(30,)])
    assert counts(gt, last.parent) == ("detrac", 1, 1, 0)
    last.unlink()
    assert "one is missing" in trackscore("eval", gt, last.parent).err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('num="1"', "", "line 2.*lacks 'num'"),
        ('left="500"', 'left="far"', "line 2.*far"),
        ("</sequence>", "", "not well-formed"),
        ("<sequence ", '<!DOCTYPE a [<!ENTITY b "c">]><sequence ', "entities"),
    ],
)
def test_faults_in_detrac_xml(tmp_path, old, new, cause):
    gt = detrac(tmp_path)
    gt.write_text(gt.read_text().replace(old, new))
    with pytest.raises(ts.InputError, match=cause):
        ts.read(gt)


@pytest.mark.parametrize("gt", [visdrone, uavdt, detrac])
def test_a_tracker_that_found_nothing(tmp_path, gt):
    assert counts(gt(tmp_path), save(tmp_path / "out.txt", [])) == (gt.__name__, 0, 0, 1)
