"""Label Studio's video rectangles, and the annotation exports that are only recognised."""

import numpy as np
import pytest
from support.labelled_scenes import as_json, errors, mot_text, refusal

import trackscore as ts


def keyframe(frame, enabled=True, **others):
    return {
        "frame": frame,
        "enabled": enabled,
        "x": 10 + 0.3 * frame,
        "y": 5,
        "width": 4,
        "height": 8,
    } | others


def region(*keyframes):
    return {"framesCount": 10, "sequence": keyframes, "labels": ["car"]}


def annotation(*keyframes, **others):
    return {"result": [{"id": "aB3", "type": "videorectangle", "value": region(*keyframes)}], **others}


def task(*annotations, video="/data/upload/3/0a1b2c3d-yard.mp4", number=1):
    return {"id": number, "annotations": annotations, "data": {"video": video}}


@pytest.mark.parametrize("minimal", [False, True])
@pytest.mark.parametrize(
    ("keyframes", "frames"),
    [
        ([keyframe(2), keyframe(5, False)], [2, 3, 4, 5]),
        ([keyframe(9, False), keyframe(1), keyframe(3, False), keyframe(7)], [1, 2, 3, 7, 8, 9]),
        ([keyframe(4, False)], [4]),
    ],
)
def test_boxes_are_interpolated_from_enabled_keyframes(minimal, keyframes, frames, read):
    record = {"video": "yard.mp4", "id": 1, "box": [region(*keyframes)], "annotator": 1}
    tracks = read(
        as_json([record if minimal else task(annotation(*keyframes))]), "a.json", image_size="1000x1000"
    )
    assert (tracks.frame.tolist(), set(tracks.label)) == (frames, {"car"})
    np.testing.assert_allclose(tracks.xywh, [[100 + 3 * frame, 50, 40, 80] for frame in frames])


def test_the_last_enabled_keyframe_lasts_to_the_end(read):
    tracks = read(as_json([task(annotation(keyframe(8)))]), "a.json", image_size="1000x1000")
    assert tracks.frame.tolist() == [8, 9, 10]
    np.testing.assert_allclose(tracks.xywh[:, 0], 124)


def test_tasks_are_sequences_named_after_their_videos(write, tmp_path):
    whole = annotation(keyframe(1), keyframe(10))
    tasks = [
        task(number=1, video="not-labelled.mp4"),
        task(whole, annotation(keyframe(1), was_cancelled=True), number=2),
        task(whole, number=3, video="/data/local-files/?d=videos%2Fback%20door.mp4"),
        task(whole, number=4, video="https://example.com/gate.webm?signature=a.b"),
    ]
    for name in ("yard", "back door", "gate"):
        write(f"run/{name}.txt", mot_text(range(1, 11)))
    gt = write("gt.json", as_json(tasks))
    assert "--image-size" in refusal(gt, tmp_path / "run")
    assert errors(gt, tmp_path / "run", "--image-size", "1000x1000") == (30, 0, 0)


def test_of_several_annotations_one_must_be_the_ground_truth(write):
    def export(**marks):
        rivals = annotation(keyframe(1, False)), annotation(keyframe(1), keyframe(10), **marks)
        return write("gt.json", as_json([task(*rivals)]))

    rest = write("pred.txt", mot_text(range(1, 11))), "--image-size", "1000x1000"
    assert 'has 2 annotations, each of the whole video. Set "ground_truth": true' in refusal(export(), *rest)
    assert errors(export(ground_truth=True), *rest) == (10, 0, 0)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (
            annotation(keyframe(1), keyframe(2, rotation=15)),
            "region number 1, keyframe number 2: the box is rotated",
        ),
        (annotation(keyframe(1, x=None)), '"x" must be a number'),
        (annotation(keyframe(1), keyframe(1)), "its frame is the same"),
        (annotation(keyframe(1), keyframe(10**12)), "limit"),
        ({"result": [{"type": "rectanglelabels", "value": {"x": 1}}]}, "without video rectangles"),
    ],
)
def test_refusals(given, cause, read):
    with pytest.raises(ts.InputError, match=cause):
        read(as_json([task(given)]), "a.json", image_size="10x10")


@pytest.mark.parametrize(
    ("name", "content", "tool"),
    [
        ("a.csv", "#filename,file_size,region_shape_attributes,region_attributes\n", "VIA"),
        ("a.csv", "# Exported using VGG Image Annotator (http://example.com)\n", "VIA"),
        ("a.json", '{"a.png1": {"regions": [{"shape_attributes": {"name": "rect"}}]}}', "VIA"),
        ("a.json", '{"project": {"pid": "__VIA_PROJECT_ID__"}}', "VIA"),
        ("a.csv", '"annotation_id","annotator","box","id","lead_time","video"\n', "Label Studio's CSV"),
        ("a.json", '[{"version": 0, "tags": [], "shapes": [], "tracks": []}]', "CVAT backup"),
        ("a.json", '{"categories": {"label": {}}, "items": [{"annotations": []}]}', "Datumaro"),
        ("a.xml", "<annotation><filename>a.jpg</filename></annotation>", "Pascal VOC"),
        ("a.json", '{"flags": {}, "shapes": [{"shape_type": "rectangle"}]}', "LabelMe"),
        ("a.json", '{"objects": [{"classTitle": "car"}], "frames": [], "framesCount": 9}', "Supervisely"),
        ("a.json", '{"schema_ref": "https://example.com/darwin-json/2.0", "annotations": []}', "Darwin"),
        ("a.ndjson", '{"data_row": {"id": "a"}}\n', "Labelbox"),
    ],
)
def test_other_tools_are_called_by_name(name, content, tool, read):
    with pytest.raises(ts.InputError, match=f"this is .*{tool}.*; .*(export|write)"):
        read(content, name)
