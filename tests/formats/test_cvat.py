"""CVAT's XML, MOT and COCO exports."""

import shutil

import numpy as np
import pytest
from support.labelled_scenes import as_json, box_at, errors, mot_text, refusal, scored

import trackscore as ts
from trackscore.tracks.api import rows_in

SAME_NUMBERS = ("--pred-frame-offset", "0")


def header(tag, frames, name="clip", task=1, subset="default", width=1280):
    step = f"step={frames.step}" if frames.step > 1 else ""
    size = f"<original_size><width>{width}</width><height>720</height></original_size>"
    return (
        f"<{tag}><id>{task}</id><labels><label><name>car</name></label></labels><name>{name}</name>"
        f"<size>{len(frames)}</size><subset>{subset}</subset><start_frame>{frames[0]}</start_frame>"
        f"<stop_frame>{frames[-1]}</stop_frame><frame_filter>{step}</frame_filter>"
        "<segments><segment><id>99</id><start>0</start><stop>1</stop></segment></segments>"
    ) + (f"</job>{size}" if tag == "job" else f"{size}</task>")


def box(frame, offset=0, marks='occluded="0"', **attributes):
    left, top, width, height = box_at(frame)
    held = "".join(f'<attribute name="{name}">{value}</attribute>' for name, value in attributes.items())
    corners = f'xtl="{left}" ytl="{top}" xbr="{left + width}" ybr="{top + height}"'
    return f'<box frame="{frame + offset}" label="car" {marks} {corners}>{held}</box>\n'


def track(boxes, task=None):
    of_task = f' task_id="{task}"' if task else ""
    return f'<track id="0" label="car"{of_task}>{"".join(boxes)}</track>'


def xml(meta, body):
    return f"<annotations><version>1.1</version><meta>{meta}</meta>{body}</annotations>"


@pytest.mark.parametrize("tag", ["job", "task"])
@pytest.mark.parametrize("frames", [range(10, 30), range(0, 40, 5), range(7, 30, 3), range(20)])
def test_frames_that_were_not_labelled_are_not_scored(tag, frames, write):
    gt = write("gt.xml", xml(header(tag, frames), track(map(box, frames[1:]))))
    pred = write("pred.txt", mot_text(range(40)))
    # The first frame was labelled as empty, so the box there is false.
    assert errors(gt, pred, *SAME_NUMBERS) == (len(frames) - 1, 0, 1)
    assert scored(gt, pred, *SAME_NUMBERS)[0]["CLR_Frames"] == len(frames)
    assert errors(gt, pred, *SAME_NUMBERS, "--frames", "all")[2] == 41 - len(frames)
    assert errors(gt, pred, *SAME_NUMBERS, "--frames", "15-") == (sum(f >= 15 for f in frames), 0, 0)


def test_a_header_that_the_boxes_contradict_leaves_no_frame_out(write):
    gt = write("gt.xml", xml(header("task", range(2)), track(map(box, range(10)))))
    assert errors(gt, write("pred.txt", mot_text(range(12))), *SAME_NUMBERS) == (10, 0, 2)


def test_each_task_of_a_project_has_its_own_frames_and_image_size(write, tmp_path):
    tasks = [
        header("task", range(4, 20, 2), "a.mp4", 1, "train"),
        header("task", range(5), "unlabelled", 2, "train"),
        header("task", range(3, 9), "b", 3, "train", width=640),
        header("task", range(6), "c", 4, "val"),
    ]
    tracks = [
        track(map(box, range(4, 20, 2)), 1),
        track((box(frame, 25) for frame in range(3, 9)), 3),
        track(map(box, range(6)), 4),
    ]
    gt = write(
        "export/annotations.xml", xml(f"<project><tasks>{''.join(tasks)}</tasks></project>", "".join(tracks))
    )
    for name in "ac":
        write(f"run/{name}.txt", mot_text(range(20)))
    in_fractions = [np.divide(box_at(frame), [640, 720] * 2) for frame in range(20)]
    lone = write(
        "b.txt", "".join(f"{n},1,{','.join(map(str, each))}\n" for n, each in enumerate(in_fractions))
    )
    write("run/b.txt", mot_text(range(20)))
    for given in (gt, gt.parent, shutil.make_archive(tmp_path / "project", "zip", gt.parent)):
        assert errors(given, tmp_path / "run", *SAME_NUMBERS) == (20, 0, 0)
    assert errors(gt, lone, *SAME_NUMBERS, "--sequences", "b", "--pred-scale", "image") == (6, 0, 0)


def test_a_project_whose_header_does_not_fit_is_refused(write):
    tasks = header("task", range(5), "a", 1) + header("task", range(5), "b", 2)
    meta, pred = f"<project><tasks>{tasks}</tasks></project>", write("pred.txt", mot_text(range(5)))
    assert "lie outside the frames" in refusal(write("gt.xml", xml(meta, track([box(0)], 2))), pred)
    assert "does not list the task '3'" in refusal(write("gt.xml", xml(meta, track([box(0)], 3))), pred)


def test_occlusion_is_visibility_and_other_attributes_are_kept(read):
    boxes = [
        box(0, marks='occluded="1"', parked="true", speed="1.5", colour="red"),
        box(1, marks='occluded="1"', parked="false", speed="2", visibility="0.25"),
        box(2, parked="false", speed="3", colour="blue"),
    ]
    rows = rows_in(read(xml("", track(boxes)), "gt.xml"))
    assert rows.flags["visibility"].tolist() == [0, 0.25, 1]
    assert {name: column.tolist() for name, column in rows.attributes.items()} == {
        "parked": [True, False, False],
        "speed": [1.5, 2, 3],
        "colour": ["red", None, "blue"],
    }


def test_an_export_for_images_needs_an_attribute_with_the_id(write):
    def export(**attributes):
        images = (f'<image id="{n}" name="{n}.jpg">{box(n, **attributes)}</image>' for n in (0, 1, 3, 4))
        return write("gt.xml", xml(header("task", range(5)), "".join(images)))

    pred = write("pred.txt", mot_text(range(5)))
    assert "attribute called track_id" in refusal(export(), pred)
    # Frame 2 was deleted.
    assert errors(export(track_id=3), pred, *SAME_NUMBERS) == (4, 0, 0)


def mot_export(write, folder="export", labels="car\ntruck\n", place="gt/"):
    write(f"{folder}/{place}labels.txt", labels)
    return write(
        f"{folder}/gt/gt.txt", "1,1,103,50,40,80,1,1,1.0\n2,1,106,50,40,80,0,1,1.0\n1,2,5,5,9,9,1,2,0.0\n"
    )


@pytest.mark.parametrize("place", ["gt/", ""])
@pytest.mark.parametrize("labels", ["car\ntruck", "\ufeffcar\r\ntruck\r\n\r\n"])
def test_the_mot_export_has_named_classes_and_ignored_rows(place, labels, write):
    gt = mot_export(write, labels=labels, place=place)
    assert ts.read(gt).label.tolist() == ["car", "truck", "car"]
    assert errors(gt.parent.parent, write("pred.txt", mot_text([1, 2]))) == (1, 1, 0)


def test_classes_stay_numbers_where_labels_txt_is_not_cvats(write):
    assert ts.read(mot_export(write, "MOT17-02")).label.tolist() == [1, 2, 1]
    assert ts.read(mot_export(write, "a", "pedestrian\nperson on vehicle")).label.tolist() == [1, 2, 1]
    assert ts.read(mot_export(write, "b", "car")).label.tolist() == [1, 2, 1]


def coco_export(frames, name="frame_{:06}.PNG", **attributes):
    images = [{"id": n, "file_name": name.format(frame)} for n, frame in enumerate(frames, 1)]
    annotations = [
        {"image_id": n, "category_id": 1, "bbox": box_at(frame), "segmentation": [], "iscrowd": 0}
        | {"attributes": {"track_id": 0, "keyframe": True, "occluded": n == 1, "rotation": 0.0} | attributes}
        for n, frame in enumerate(frames, 1)
    ]
    return as_json({"categories": [{"id": 1, "name": "car"}], "images": images, "annotations": annotations})


def test_the_coco_export_has_tracks_frames_and_attributes(write):
    gt, pred = (
        write("gt.json", coco_export(range(10, 30, 5), colour="red")),
        write("p.txt", mot_text(range(40))),
    )
    assert errors(gt, pred, *SAME_NUMBERS) == (4, 0, 0)
    assert errors(gt, pred, *SAME_NUMBERS, "--min-visibility", "0.5") == (3, 0, 0)
    assert {name: list(column) for name, column in rows_in(ts.read(gt)).attributes.items()} == {
        "colour": ["red"] * 4
    }
    assert ts.read(write("b.json", coco_export([5, 9], "shot{}.jpg"))).frame.tolist() == [0, 1]
    assert "number 1: the box is rotated" in refusal(write("c.json", coco_export([0], rotation=30)), pred)


def test_results_may_refer_to_the_images_of_the_coco_export(write):
    results = [{"image_id": n, "track_id": 4, "category_id": 1, "bbox": box_at(n + 9)} for n in (1, 2, 3)]
    fields, document = scored(write("gt.json", coco_export([10, 11, 12])), write("p.json", as_json(results)))
    assert (fields["HOTA"], document["warnings"]) == (1, [])


@pytest.mark.parametrize(
    "row", ["1;1;0,5;0;9;9;1;2;1", '"1","1","0","0","9","9","1","2","1"', "1, 1, 0, 0, 9, 9, 1, 2, 1,"]
)
@pytest.mark.parametrize("title", ["", "Task 12\n\n"])
def test_a_mot_export_that_was_saved_again_keeps_its_class_names(write, row, title):
    write("gt/labels.txt", "car\ntruck\n")
    assert ts.read(write("gt/gt.txt", f"{title}{row}\n")).label.tolist() == ["truck"]
