"""The outlines that the player is sent, against the masks' own pixels."""

import numpy as np
import pytest
from matplotlib.path import Path
from pycocotools import mask as coco
from scipy import ndimage
from support.shared import DATA, needs_shared

import trackscore as ts
from trackscore.html_report.player.extent import Extent
from trackscore.html_report.player.rings import corners_allowed, drawn_rings
from trackscore.html_report.player.shapes import encoded


def geometry_of(pictures):
    return ts.Tracks(frame=range(len(pictures)), id=[1] * len(pictures), masks=pictures)._rows.geometry


def sent_rings(masks, row):
    """In pixels again, from the columns that the page gets."""
    height, width = masks.sizes[row].tolist()
    extent = Extent(0, 0, width, height, True, False, 0)
    sent = encoded(masks, extent)
    rings = np.split(np.column_stack([sent["x"], sent["y"]]) * extent.step, sent["firstCorner"][1:-1])
    return rings[sent["firstRing"][row] : sent["firstRing"][row + 1]]


def assert_true_to_a_pixel(masks, row):
    pixels, rings = coco.decode(masks.given()[row]).astype(bool), sent_rings(masks, row)
    centres, filled = np.indices(pixels.shape)[::-1].reshape(2, -1).T + 0.5, np.zeros(pixels.size, dtype=bool)
    for ring in rings:
        near = ((ring.min(axis=0) <= centres) & (centres <= ring.max(axis=0))).all(axis=1)
        filled[near] ^= Path(ring).contains_points(centres[near])
    # From a pixel's centre to the mask's edge, which lies half a pixel short of the next centre beyond it.
    framed = np.pad(pixels, 1)
    depth = (ndimage.distance_transform_edt(framed) + ndimage.distance_transform_edt(~framed))[
        1:-1, 1:-1
    ] - 0.5
    assert depth.ravel()[filled != pixels.ravel()].max(initial=0) <= 1
    assert len(rings) == len(masks.outline(row))
    assert min(map(len, rings)) >= 3


@pytest.mark.parametrize("seed", range(8))
def test_every_part_and_hole_is_drawn_true_to_a_pixel(seed):
    random = np.random.default_rng(seed)
    blobs = ndimage.gaussian_filter(random.normal(size=(240, 320)), 5 + seed) > 0
    blobs ^= random.random(blobs.shape) < 0.0003
    masks = geometry_of([blobs])
    assert len(masks.outline(0)) > 10
    assert_true_to_a_pixel(masks, 0)
    assert 2 * sum(map(len, sent_rings(masks, 0))) < sum(map(len, masks.outline(0)))


def test_a_thin_limb_and_a_single_pixel_are_kept():
    picture = np.zeros((200, 200), dtype=bool)
    picture[50:90, 50:90] = picture[70, 90:190] = picture[90:180, 60] = picture[3, 3] = True
    speck, body = sent_rings(geometry_of([picture]), 0)
    assert np.ptp(speck, axis=0) == pytest.approx([1, 1], abs=0.05)
    assert body.max(axis=0) == pytest.approx([190, 180], abs=0.05)


def test_speckle_borrows_corners_from_plain_masks_and_alone_is_drawn_coarser():
    plain = np.zeros((60, 60), dtype=bool)
    plain[10:50, 10:50] = True
    speckled = plain ^ (np.random.default_rng(0).random(plain.shape) < 0.05)
    assert_true_to_a_pixel(geometry_of([speckled, *[plain] * 9]), 0)
    alone = geometry_of([speckled])
    [rings] = drawn_rings(alone)
    assert sum(map(len, rings)) <= corners_allowed(alone)[0]
    assert max(np.ptp(ring, axis=0).min() for ring in rings) >= 40


@needs_shared
@pytest.mark.parametrize(
    ("gt", "pred", "sequence", "frame"),
    [
        ("davis/gt", "davis/trackers/ags", "soapbox", 62),
        ("mots/gt", "mots/trackers/track_rcnn", "MOTS20-05", 574),
    ],
)
def test_real_masks_are_drawn_true_to_a_pixel(gt, pred, sequence, frame):
    [part] = ts.explain(DATA / gt, DATA / pred, sequences=[sequence])._data.parts
    for rows in (part.facts.gt, part.facts.pred):
        shown = rows.where(rows.frame == frame)
        assert len(shown)
        for row in np.flatnonzero(shown.geometry.areas):
            assert_true_to_a_pixel(shown.geometry, row)
