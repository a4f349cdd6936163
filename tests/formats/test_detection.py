"""Every sample is claimed by exactly one format, in any order of the table; and a user may name the format."""

import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image
from support import sleap_projects
from support.command import trackscore
from support.shared import CASES, DATA, needs_shared

import trackscore as ts
from trackscore.formats import catalogue
from trackscore.formats.declaration import Glance
from trackscore.formats.discovery.detection import (
    file_claims,
    object_claims,
    readable_formats,
    readable_suffixes,
    strongest,
)
from trackscore.formats.files.paths import InputPath

MOT = "1,1,0,0,10,10,1,1,1\n"
RECORD = {"frame": 1, "id": 1, "bbox": [0, 0, 10, 10]}
FRAME = {
    "videoName": "v",
    "frameIndex": 0,
    "labels": [{"id": "1", "category": "car", "box2d": {"x1": 0, "y1": 0, "x2": 9, "y2": 9}}],
}
RESULT = {"image_id": 1, "video_id": 1, "track_id": 1, "category_id": 1, "bbox": [0, 0, 10, 10], "score": 1}
COCO = {
    "videos": [{"id": 1, "name": "v"}],
    "images": [{"id": 1, "video_id": 1, "frame_index": 0}],
    "categories": [{"id": 1, "name": "car"}],
    "annotations": [RESULT],
}
BURST = {"dataset": "d", "seq_name": "v", "width": 9, "height": 9, "annotated_image_paths": ["frame0001.jpg"]}
BURST |= {"track_category_ids": {"1": 805}, "segmentations": [{"1": {"rle": "d0540000000`0"}}]}
# By the name of each file: its format, and its content.
TEXTS = {
    "mot.txt": ("mot", MOT),
    "named.csv": ("mot", "frame,id,x,y,w,h\n1,1,0,0,10,10\n"),
    "kitti.txt": ("kitti", "0 1 Car 0 0 0 0 0 90 90 1 1 1 0 0 0 0\n"),
    "mots.txt": ("mots", "1 2001 2 9 9 d0540000000`0\n"),
    "robmots.txt": ("robmots", "0 1 3 0.9 9 9 d0540000000`0\n"),
    "burst.json": ("burst", json.dumps({"sequences": [BURST], "split": "val"})),
    "dlc.csv": ("deeplabcut", "scorer,s,s\nbodyparts,nose,nose\ncoords,x,y\n0,1,2\n"),
    "lines.jsonl": ("json", json.dumps(RECORD)),
    "array.json": ("json", json.dumps([RECORD])),
    "bdd.json": ("bdd100k", json.dumps([FRAME])),
    "scalabel.json": (
        "bdd100k",
        json.dumps({"frames": [FRAME], "config": {"categories": [{"name": "car"}]}}),
    ),
    "coco.json": ("coco", json.dumps(COCO)),
    "results.json": ("coco-results", json.dumps([RESULT])),
    "mm.json": ("mmtracking", json.dumps({"track_bboxes": [[[[1, 0, 0, 9, 9, 1]]]]})),
    "cvat.xml": (
        "cvat",
        '<annotations><track id="1" label="a"><box frame="1" xtl="0" ytl="0" xbr="9" ybr="9"/></track></annotations>',
    ),
}
# By format: a case of the field that holds it, and on which side.
IN_THE_FIELD = {
    "cvat-mot": ("cvat-mot-export", "gt"),
    "deepstream": ("deepstream-kitti-folder", "pred"),
    "detrac": ("detrac-xml", "gt"),
    "idtrackerai": ("idtrackerai-h5", "pred"),
    "label-studio": ("label-studio-export", "gt"),
    "labels-with-ids": ("labels-with-ids-folder", "gt"),
    "movement": ("movement-netcdf", "pred"),
    "numpy": ("numpy-poses", "pred"),
    "sleap-analysis": ("sleap-analysis-written", "pred"),
    "trex": ("trex-file-per-animal", "pred"),
    "uavdt": ("uavdt-folder", "gt"),
    "ultralytics-pose-xyv": ("ultralytics-pose-labels", "pred"),
    "ultralytics-segment": ("ultralytics-segment-labels", "pred"),
    "visdrone": ("visdrone-ignored-region", "gt"),
}
FOLDERS = {"labels": "ultralytics", "masks": "davis"}
FILES = {name: format for name, (format, _) in TEXTS.items()} | {
    "table.parquet": "parquet",
    "project.slp": "sleap",
    "dlc.h5": "deeplabcut",
}


def labels():
    return sleap_projects.scene()[0]


def deeplabcut_frame():
    columns = pd.MultiIndex.from_product(
        [["s"], ["nose"], ["x", "y"]], names=["scorer", "bodyparts", "coords"]
    )
    return pd.DataFrame([[1.0, 2.0]], columns=columns)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for name, (_, content) in TEXTS.items():
        (folder / name).write_text(content)
    pl.DataFrame([RECORD]).write_parquet(folder / "table.parquet")
    sleap_projects.saved(labels(), folder / "project.slp")
    deeplabcut_frame().to_hdf(folder / "dlc.h5", key="df")
    for name in FOLDERS:
        (folder / name).mkdir()
    (folder / "labels/v_1.txt").write_text("0 0.5 0.5 0.1 0.1 0.9 1\n")
    Image.fromarray(np.ones((4, 4), dtype=np.uint8)).save(folder / "masks/00000.png")
    return folder


@pytest.fixture(params=["as-written", "reversed", "shuffled"])
def any_order(request, monkeypatch):
    formats = list(catalogue.FORMATS)
    if request.param == "reversed":
        formats.reverse()
    elif request.param == "shuffled":
        random.Random(0).shuffle(formats)
    monkeypatch.setattr(catalogue, "FORMATS", tuple(formats))


def claimants(path):
    return [format.name for format in strongest(file_claims(Glance(InputPath.at(path))))]


def test_every_format_has_a_sample_and_a_name_of_its_own():
    # These are folders that their own tests write, and results that need one.
    sampled = {*FILES.values(), *FOLDERS.values(), *IN_THE_FIELD, "detrac-results", "ultralytics-pose-xy"}
    sampled |= {"nuscenes", "nuscenes-results"}
    sampled |= {"cityflow", "wildtrack"}  # known by their files' names; see test_cameras.py
    assert sampled == set(readable_formats())
    assert len({format.name for format in catalogue.FORMATS}) == len(catalogue.FORMATS)


def test_one_format_claims_each_sample_with_or_without_its_suffix(samples, any_order, write):
    for name, format in FILES.items():
        assert claimants(samples / name) == [format]
        assert claimants(write("odd.dat", (samples / name).read_bytes())) == [format]


def test_one_format_claims_each_object(any_order):
    for given, format in ((labels(), "sleap"), (deeplabcut_frame(), "deeplabcut"), ([RECORD], "table")):
        assert [each.name for each in strongest(object_claims(given))] == [format]


def test_one_format_claims_each_folder(samples, any_order):
    for name, format in FOLDERS.items():
        assert ts.read(samples / name, image_size="9x9")._rows.origin.format == format


def test_the_order_does_not_choose_among_folders_or_files(any_order, write, tmp_path):
    write("a/label_02/0000.txt", TEXTS["kitti.txt"][1])
    write("a/instances_txt/0000.txt", TEXTS["mots.txt"][1])
    assert ts.evaluate(tmp_path / "a", tmp_path / "a/label_02").select(label="car")["HOTA"] == 1
    write("b/gt.xml", TEXTS["cvat.xml"][1])
    pred = write("b/gt.jsonl", TEXTS["lines.jsonl"][1])
    with pytest.raises(ts.InputError, match=r"could be gt\.jsonl or gt\.xml.*--gt-format"):
        ts.evaluate(tmp_path / "b", pred)
    assert ts.evaluate(tmp_path / "b", pred, gt_format="json")["HOTA"] == 1


@pytest.mark.parametrize("root", [CASES, pytest.param(DATA, marks=needs_shared)], ids=["cases", "real"])
def test_one_format_claims_each_stored_file(root, any_order):
    suffixes = readable_suffixes()
    files = [path for path in root.rglob("*") if path.suffix in suffixes]
    assert files
    assert {path: names for path in files if len(names := claimants(path)) != 1} == {}


@pytest.mark.parametrize("name", [*FILES, *FOLDERS])
def test_the_right_name_scores_and_any_other_is_refused(name, samples):
    right, path = (FILES | FOLDERS)[name], samples / name
    gt = samples / "coco.json" if right == "coco-results" else path
    options = {"ultralytics": {"image_size": "99x99"}, "robmots": {"protocol": "plain"}}.get(right, {})
    result = ts.evaluate(gt, path, pred_format=right, jobs=1, **options)
    assert (result.select(label="car") if right in ("kitti", "bdd100k") else result)["HOTA"] == 1
    # Without a file of annotations to refer to, a list of results is read as an object for each box.
    alike = {"json": {"coco-results"}, "coco-results": {"json"}}.get(right, set())
    # BURST's files may begin like COCO's, whose reader therefore hands them on.
    alike |= {"coco"} if right == "burst" else set()
    # These read MOTChallenge's nine columns too, each in its own way.
    alike |= {"cvat-mot", "uavdt"} if name == "mot.txt" else set()
    for wrong in set(readable_formats()) - {right} - alike:
        with pytest.raises(ts.InputError, match=f"--pred-format {wrong}"):
            ts.evaluate(gt, path, pred_format=wrong, jobs=1, **options)


@pytest.mark.parametrize("format", IN_THE_FIELD)
def test_a_case_of_the_field_is_read_as_its_format(format, any_order, monkeypatch):
    case, side = IN_THE_FIELD[format]
    monkeypatch.chdir(CASES / "field" / case)
    command = ["eval", *json.loads(Path("expect.json").read_text())["args"], "--format", "json"]
    told, named = (trackscore(*command, *more).json() for more in ((), (f"--{side}-format", format)))
    assert told["results"] == named["results"]


def test_a_name_reads_what_cannot_be_told(write):
    late = write("late.json", json.dumps({"notes": "x" * 5000} | COCO))
    with pytest.raises(ts.InputError):
        ts.evaluate(late, late)
    result = trackscore(
        "eval", late, late, "--gt-format", "coco", "--pred-format", "COCO", "--format", "json"
    ).json()
    assert result["results"][-1]["fields"]["HOTA"] == 1
    assert "gt-format:coco|pred-format:coco" in result["signature"]


def test_a_name_picks_among_a_folders_files(write, tmp_path):
    gt = write("gt.txt", MOT)
    write("run/a.txt", MOT.replace("0,0", "50,50"))
    write("run/a.jsonl", json.dumps(RECORD))
    assert [ts.evaluate(gt, tmp_path / "run", pred_format=name)["CLR_TP"] for name in ("mot", "json")] == [
        0,
        1,
    ]


@pytest.mark.filterwarnings("ignore::trackscore.InputWarning")
@pytest.mark.parametrize("format", sorted(set(FILES.values())))
def test_an_empty_file_is_empty_in_any_format(format, write):
    assert ts.evaluate(write("gt.txt", MOT), write("pred.txt", "\n"), pred_format=format)["CLR_FN"] == 1


@pytest.mark.parametrize("format", sorted(set(FILES.values())))
@pytest.mark.parametrize("content", ["# nothing\n", "frame,id\n", "7", "{}"])
def test_a_named_format_meets_anything_without_a_traceback(format, content, write):
    finished = trackscore("eval", write("gt.txt", MOT), write("pred.txt", content), "--pred-format", format)
    assert finished.status == 0 or (finished.status == 2 and "pred.txt" in finished.err)


def test_objects_in_memory_refuse_another_format():
    tracks = ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]])
    for given in (tracks, [RECORD], {"a": tracks}):
        with pytest.raises(ts.InputError, match="--gt-format mot says how to read files"):
            ts.evaluate(given, tracks, gt_format="mot")
    assert ts.evaluate(labels(), labels(), gt_format="sleap")["HOTA"] == 1


def test_the_table_imports_no_heavy_library():
    code = "import sys, trackscore.formats.catalogue; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"polars", "pandas", "h5py", "sleap_io", "PIL", "pycocotools", "scipy", "jiter"} & set(loaded)
