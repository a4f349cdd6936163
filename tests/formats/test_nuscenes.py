"""Reading nuScenes' tables and results: layouts, splits, and what is refused."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from support.command import trackscore
from support.drives import META, MINI_VAL, busy, one_car, token, turned

import trackscore as ts
from trackscore.formats.files import json_pieces

FIRST = token(MINI_VAL[0], 0)


def amota(*sides, **options):
    return ts.evaluate(*sides, **options).classes["car"]["AMOTA"]


def refusal(*arguments):
    finished = trackscore("eval", *arguments)
    assert finished.status == 2, finished.out
    return finished.err


def with_box(**changes):
    def change(document):
        box = document["results"][FIRST][0]
        box.update(changes)
        for key in (key for key, value in changes.items() if value is None):
            del box[key]

    return change


def with_copies(count, **changes):
    def change(document):
        boxes = document["results"][FIRST]
        boxes += [
            boxes[0] | {"tracking_id": f"x{at}", "tracking_score": 0.1} | changes for at in range(count)
        ]

    return change


def edited(tmp_path, change):
    gt, results = one_car().write(tmp_path)
    document = json.loads(results.read_text())
    change(document)
    results.write_text(json.dumps(document))
    return gt, results


REFUSED = {
    "no meta": (lambda document: document.pop("meta"), 'no object "meta"'),
    "no results": (lambda document: document.pop("results"), 'expected "results"'),
    "sample missing": (lambda document: document["results"].pop(FIRST), f"1 sample: {FIRST} of scene-0103"),
    "extra sample": (
        lambda document: document["results"].update(other=[]),
        "lack 1 of its 13 samples: 'other'",
    ),
    "501 boxes": (with_copies(500, translation=[0, 0, 0]), f"sample {FIRST}: there are 501 boxes"),
    "barrier": (with_box(tracking_name="barrier"), "has class 'barrier'"),
    "no velocity": (with_box(velocity=None), f'sample {FIRST}, box number 1: "velocity" must be a list'),
    "NaN translation": (with_box(translation=[np.nan, 0, 0]), '3 finite numbers as "translation"'),
    "endless size": (with_box(size=[10**400, 0, 0]), '3 finite numbers as "size"'),
    "short rotation": (with_box(rotation=[0.3]), '4 finite numbers as "rotation"'),
    "NaN score": (with_box(tracking_score=np.nan), '"tracking_score" must be a finite number'),
    "no boxes": (
        lambda document: [boxes.clear() for boxes in document["results"].values()],
        "no sample has a box",
    ),
    "id twice": (with_copies(1, tracking_id="1"), "id '1' is on two 3D boxes"),
    "id in two classes": (with_copies(1, tracking_id="1", tracking_name="bus"), "on boxes of two classes"),
    "detections": (with_box(tracking_id=None, detection_name="car"), "this is a detection"),
}
ACCEPTED = {
    "empty meta": lambda document: document.update(meta={}),
    "meta last": lambda document: document.update(meta=document.pop("meta")),
    "500 boxes": with_copies(499),
    "NaN velocity": with_box(velocity=[np.nan, np.nan]),
    "no score": with_box(tracking_score=None),
    "score as text": with_box(tracking_score="7"),
    "id as a number": with_box(tracking_id=1),
    "wrong inner token": with_box(sample_token="other"),
    "false box without points": with_copies(1, tracking_score=0.9, num_pts=0),
}


@pytest.mark.parametrize(("change", "message"), REFUSED.values(), ids=REFUSED)
def test_refused_results(change, message, tmp_path):
    error = refusal(*edited(tmp_path, change))
    assert message in error
    assert "results.json" in error


@pytest.mark.parametrize("change", ACCEPTED.values(), ids=ACCEPTED)
def test_accepted_results(change, tmp_path):
    assert amota(*edited(tmp_path, change), strict=True) == 1


def test_the_remedies_work(tmp_path):
    assert amota(*edited(tmp_path, with_copies(1, tracking_name="barrier")), pred_classes="car") == 1
    assert amota(*edited(tmp_path, with_copies(1, tracking_id="1")), duplicates="keep-best") == 1


def test_every_way_to_give_the_sides(tmp_path):
    drives = one_car()
    root, results = drives.write(tmp_path)
    for other in ("maps", "samples", "sweeps"):
        (root / other).mkdir()
    tables, archive = root / "v1.0-mini", shutil.make_archive(tmp_path / "meta", "zip", root)
    with zipfile.ZipFile(tmp_path / "run.zip", "w") as packed:
        packed.write(results, "results.json")
    drives.results[FIRST][0] |= {"translation": np.float32([610, 1603.5, 0]), "velocity": (0, np.float32(0))}
    pairs = [
        (gt, results) for gt in (root, tables, tables / "sample_annotation.json", archive, ts.read(root))
    ]
    pairs += [
        (root, pred) for pred in (tmp_path / "run.zip", drives.submission(), {"a": drives.submission()}, root)
    ]
    assert [amota(*pair) for pair in pairs] == [1] * len(pairs)


def test_a_box_keeps_its_length_and_heading(tmp_path):
    drives = one_car()
    drives.annotations[0]["rotation"] = turned(2.5)
    scene = ts.read(drives.write(tmp_path)[0])[MINI_VAL[0]]
    assert scene.boxes3d[0].tolist() == pytest.approx([610, 1603, 0, 4, 2, 1.5, 2.5])


@pytest.mark.parametrize("indent", [None, 1])
def test_pieces_give_what_the_whole_does(indent, tmp_path, monkeypatch):
    drives = busy(0)
    for record in drives.annotations[::3]:
        record["remark"] = "},{"
    for boxes in drives.results.values():
        for box in boxes[::4]:
            box |= {"corners": [], "more": [{}]}
    gt, results = drives.write(tmp_path)
    results.write_text(
        json.dumps({"results": drives.results, "meta": META}, indent=indent), encoding="utf-8-sig"
    )
    whole = ts.evaluate(gt, results).to_json()
    monkeypatch.setattr(json_pieces, "_PIECE_BYTES", 50)
    assert ts.evaluate(gt, results).to_json() == whole


@pytest.mark.parametrize("indent", [None, 1])
def test_a_fault_in_a_later_piece_keeps_its_place(indent, tmp_path, monkeypatch):
    gt, results = one_car().write(tmp_path)
    before, _, after = json.dumps(one_car().submission(), indent=indent).rpartition('"size"')
    results.write_text(f"{before}size{after}")
    monkeypatch.setattr(json_pieces, "_PIECE_BYTES", 50)
    lines = before.split("\n")
    assert f"line {len(lines)}, column {len(lines[-1]) + 1}: this is not valid JSON" in refusal(gt, results)


@pytest.mark.parametrize(
    ("table", "change", "message"),
    [
        ("sample_annotation", list.clear, "v1.0-test are withheld"),
        ("sample_annotation", lambda rows: rows[9].pop("size"), 'record number 10: "size" must be a list'),
        ("sample_annotation", lambda rows: rows[9].update(instance_token="x"), "not among instance.json"),
        ("sample_data", lambda rows: rows.pop(1), f"sample {FIRST} has no key frame of LIDAR_TOP"),
        ("ego_pose", lambda rows: rows.pop(1), f"which sample {FIRST} needs"),
        ("sample", lambda rows: rows[1].update(timestamp=rows[0]["timestamp"]), "timestamp is the same"),
        ("scene", list.clear, "not among scene.json"),
    ],
)
def test_damaged_tables(table, change, message, tmp_path, monkeypatch):
    monkeypatch.setattr(json_pieces, "_PIECE_BYTES", 50)
    gt, results = one_car().write(tmp_path)
    file = gt / "v1.0-mini" / f"{table}.json"
    change(records := json.loads(file.read_text()))
    file.write_text(json.dumps(records))
    assert message in refusal(gt, results)


def test_a_missing_table_is_named_and_none_is_overwritten(tmp_path):
    gt, results = one_car().write(tmp_path)
    assert "is one of the inputs" in refusal(gt, results, "-o", gt / "v1.0-mini" / "scene.json")
    (gt / "v1.0-mini" / "ego_pose.json").unlink()
    assert "lack ego_pose.json" in refusal(gt, results)


VAL, TRAIN = ("scene-0003", *MINI_VAL), ("scene-0001", "scene-0004")


def for_scenes(scenes, tmp_path):
    return one_car((*VAL, *TRAIN)).write(tmp_path, "v1.0-trainval")[0], one_car(scenes).submission()


@pytest.mark.parametrize(("scenes", "split"), [(VAL, "val"), (TRAIN, "train"), (MINI_VAL, "mini_val")])
def test_the_split_is_found(scenes, split, tmp_path):
    result = ts.evaluate(*for_scenes(scenes, tmp_path), strict=True)
    assert (tuple(result.sequences), result.protocol["notes"]) == (
        scenes,
        [f"The results are for the split {split}."],
    )


def test_a_split_without_one_scene(tmp_path):
    sides = for_scenes(VAL[:2], tmp_path)
    with pytest.raises(ts.InputError, match="split val, but lacks 1 of its 3 scenes: scene-0916"):
        ts.evaluate(*sides)
    assert amota(*sides, missing="skip", allow="skipped-sequence") == amota(*sides, sequences=VAL[:2]) == 1
    assert amota(*sides, missing="empty", allow="empty-prediction") == 25 / 40


def test_one_scene_never_stands_for_another(tmp_path):
    with pytest.raises(ts.InputError, match="Nothing pairs"):
        ts.evaluate(*for_scenes(VAL[:1], tmp_path), sequences=VAL[1])


def test_scenes_of_no_split_are_scored_with_a_warning_until_declared(tmp_path):
    scenes = (VAL[0], TRAIN[0])
    gt, results = for_scenes(scenes, tmp_path)
    with pytest.warns(ts.InputWarning, match="No split holds its 2 scenes"):
        assert amota(gt, results) == 1
    (gt / "v1.0-trainval" / "splits.json").write_text(json.dumps({"mine": scenes}))
    assert "split mine" in ts.evaluate(gt, results, strict=True).protocol["notes"][0]


def test_a_conversion_does_not_promise_the_protocol(tmp_path):
    finished = trackscore("convert", one_car().write(tmp_path)[0], "-o", tmp_path / "gt.csv")
    assert "lacks the vehicle's path" in " ".join(finished.err.split())
