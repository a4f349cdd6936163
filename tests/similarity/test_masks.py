import numpy as np
import pytest
from pycocotools import mask as coco
from support.shaped import assert_every_verb_works, assert_scores_as_trackeval, measured, scene

import trackscore as ts
from trackscore.similarity.masks import MaskIoU, intersections


def blobs(rng, positions):
    """Discs with holes, of which some leave the image and some are empty."""
    y, x = np.mgrid[:28, :33]
    discs = np.array([np.hypot(x - at[0], y - at[1]) < rng.uniform(4, 6) for at in positions])
    return discs & (rng.random(discs.shape) < 0.9) & (rng.random((len(discs), 1, 1)) < 0.9)


def shared_pixels(gt, pred):
    true, predicted = (coco.decode(side.masks).reshape(-1, len(side)).astype(int) for side in (gt, pred))
    return true.T @ predicted, true.sum(axis=0)[:, None] + predicted.sum(axis=0)


# pycocotools' decode predates NumPy 2.
pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation")


@pytest.mark.parametrize("seed", range(10))
def test_iou_and_scores_equal_the_references(seed):
    gt, pred = scene(seed, "masks", blobs)
    shared, both = shared_pixels(gt, pred)
    dense, ours = shared / np.maximum(both - shared, 1), measured(MaskIoU(), gt, pred)
    assert np.array_equal(ours, dense)
    assert np.array_equal(ours, coco.iou(gt.masks, pred.masks, [0] * len(pred)))
    assert_scores_as_trackeval(gt, pred, dense)


def test_intersections_of_any_pairs():
    gt, pred = scene(0, "masks", blobs)
    gt_row, pred_row = np.random.default_rng(0).integers(40, size=(2, 500))
    expected = shared_pixels(gt, pred)[0][gt_row, pred_row]
    assert np.array_equal(intersections(gt._rows, gt_row, pred._rows, pred_row), expected)
    for row in (-1, len(gt)):
        with pytest.raises(IndexError):
            intersections(gt._rows, np.array([row]), pred._rows, np.array([0]))


def test_every_verb_works():
    assert_every_verb_works(*scene(0, "masks", blobs), "masks")


def test_an_empty_mask_is_counted_but_overlaps_nothing():
    empty = ts.Tracks(frame=[1], id=[1], masks=np.zeros((1, 4, 4)))
    result = ts.evaluate(empty, empty)
    assert (result["CLR_TP"], result["CLR_FN"], result["CLR_FP"]) == (0, 1, 1)


def test_other_image_sizes_are_refused_even_where_nothing_overlaps():
    gt = ts.Tracks(frame=[1], id=[1], masks=[np.ones((2, 3))])
    pred = ts.Tracks(frame=[1, 1], id=[1, 2], masks=[np.ones((2, 3)), np.zeros((4, 6))])
    with pytest.raises(ts.InputError, match=r"row 1: .* are \[4, 6\], but the ground truth's are \[2, 3\]"):
        ts.evaluate(gt, pred)
    with pytest.raises(ts.InputError, match=r"are \[2, 3\], but the ground truth's are \[4, 6\]"):
        ts.evaluate(pred, gt)


def test_the_image_size_may_change_between_frames():
    masks = ts.Tracks(frame=[1, 2], id=[1, 1], masks=[np.ones((2, 3)), np.ones((4, 6))])
    assert ts.evaluate(masks, masks)["HOTA"] == 1
