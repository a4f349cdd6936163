import pickle

import numpy as np
import pytest

import trackscore as ts

CAR = [10, 20, 1, 4, 2, 1.5, np.pi / 2]


def test_a_quarter_turn_lays_the_length_along_y():
    boxes = ts.Tracks(frame=[1], boxes3d=[CAR])._rows.geometry
    assert boxes.footprints.round(12).tolist() == [[[9, 22], [9, 18], [11, 18], [11, 22]]]
    assert (boxes.centres.tolist(), boxes.feet.tolist()) == ([[10, 20, 1]], [[10, 20]])


def test_boxes_follow_their_rows_through_sorting_and_pickling():
    tracks = pickle.loads(pickle.dumps(ts.Tracks(frame=[2, 1], boxes3d=[CAR, [1] * 7])))
    assert tracks.boxes3d.tolist() == [[1] * 7, CAR]


def test_scaling_leaves_the_yaw_and_takes_one_factor():
    boxes = ts.Tracks(frame=[1], boxes3d=[CAR])._rows.geometry
    assert boxes.scaled((2, 2)).given().tolist() == [[20, 40, 2, 8, 4, 3, np.pi / 2]]
    with pytest.raises(ts.InputError, match="one factor"):
        boxes.scaled((2, 3))


@pytest.mark.parametrize(
    ("boxes", "message"),
    [
        ([CAR[:6]] * 2, r"boxes3d must have shape \(2, 7\)"),
        ([CAR, [np.nan] * 7], "row 1: a 3D box must be finite"),
        ([CAR, [*CAR[:6], np.inf]], "row 1: a 3D box must be finite"),
        ([CAR, [1e300] * 7], "row 1: a 3D box must lie within"),
        ([CAR, ["car"] * 7], "row 1: a 3D box must be numeric"),
    ],
)
def test_bad_boxes_are_refused(boxes, message):
    with pytest.raises(ts.InputError, match=message):
        ts.Tracks(frame=[1, 2], boxes3d=boxes)
