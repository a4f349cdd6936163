"""`Tracks.from_frames` with masks, poses and class names."""

from types import SimpleNamespace

import numpy as np
import pytest
import supervision as sv

import trackscore as ts

BOX = [[8.0, 4.0, 24.0, 12.0]]


class OnAnotherDevice:
    def __init__(self, values):
        self.values = np.array(values)

    def cpu(self):
        return self.values


def mask():
    image = np.zeros((1, 20, 40), bool)
    image[0, 4:12, 8:12] = image[0, 10:12, 8:24] = True
    return image


def detections(**more):
    return sv.Detections(np.array(BOX), class_id=np.array([2]), tracker_id=np.array([5]), **more)


def results(**more):
    boxes = SimpleNamespace(xyxy=OnAnotherDevice(BOX), id=OnAnotherDevice([5.0]), cls=OnAnotherDevice([2.0]))
    fields = {"boxes": boxes, "masks": None, "keypoints": None, "obb": None, "names": {0: "person", 2: "car"}}
    return SimpleNamespace(**fields | more)


def truth(**columns):
    return ts.Tracks(frame=[1], id=[1], **columns)


@pytest.mark.parametrize("compact", [False, True])
def test_masks_are_copied_and_serve_against_masks(compact):
    given = sv.CompactMask.from_dense(mask(), np.array(BOX), (20, 40)) if compact else mask()
    tracks = ts.Tracks.from_frames([detections(mask=given), sv.Detections.empty()])
    if not compact:
        given[:] = False
    assert ts.evaluate(truth(masks=mask()), tracks)["MOTP"] == 1
    assert ts.evaluate(truth(xyxy=BOX), tracks)["MOTP"] == 1
    assert ts.evaluate(tracks, tracks, similarity="mask-iou")["MOTP"] == 1


def test_letterboxed_masks_are_put_on_the_image():
    small = np.pad(mask()[:, ::2, ::2], ((0, 0), (3, 3), (0, 0))).astype(np.float32)
    frame = results(masks=SimpleNamespace(data=OnAnotherDevice(small), orig_shape=(20, 40)))
    assert ts.evaluate(truth(masks=mask()), ts.Tracks.from_frames([frame]))["MOTP"] == 1


def test_keypoints_serve_against_poses():
    keypoints = SimpleNamespace(data=OnAnotherDevice([[[9, 5, 0.9], [20, 11, 0.2], [0, 0, 0.1]]]))
    tracks = ts.Tracks.from_frames([results(keypoints=keypoints)])
    assert ts.evaluate(truth(keypoints=[[[9, 5], [20, 11], [np.nan] * 2]]), tracks, radius=0.1)["MOTA"] == 1
    first_only = truth(keypoints=[[[9, 5], [np.nan] * 2, [np.nan] * 2]])
    assert ts.evaluate(first_only, tracks, radius=0.1, min_node_score=0.5)["MOTA"] == 1
    assert ts.evaluate(truth(xyxy=BOX), tracks)["MOTA"] == 1


@pytest.mark.parametrize("frame", [detections(data={"class_name": np.array(["car"])}), results()])
def test_classes_go_by_name_or_by_number(frame):
    assert ts.Tracks.from_frames([frame, detections()]).label.tolist() == ["car", "car"]
    tracks = ts.Tracks.from_frames([frame])
    for label in ("car", 2):
        assert ts.evaluate(truth(xyxy=BOX, label=[label]), tracks, by_class=True)["CLR_TP"] == 1
        assert ts.evaluate(truth(xyxy=BOX), tracks, pred_classes=[label])["CLR_TP"] == 1


@pytest.mark.parametrize(
    "frame", [detections(data={"xyxyxyxy": np.zeros((1, 4, 2))}), results(boxes=None, obb=SimpleNamespace())]
)
def test_oriented_boxes_are_refused(frame):
    with pytest.raises(ts.InputError, match="frame 2: these are oriented"):
        ts.Tracks.from_frames([None, frame])
