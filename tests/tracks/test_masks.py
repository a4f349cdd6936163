import pickle
import subprocess
import sys

import numpy as np
import pytest
from pycocotools import mask as coco

import trackscore as ts

GOOD = {"size": [2, 3], "counts": "141"}


def tracks(masks, rows=None):
    return ts.Tracks(frame=np.arange(len(masks) if rows is None else rows), masks=masks)


def noise(seed):
    """From empty to full, and down to one pixel."""
    rng = np.random.default_rng(seed)
    return rng.random((12, *rng.integers(1, 14, 2))) < np.linspace(0, 1, 12)[:, None, None]


def rle(image):
    return coco.encode(np.asfortranarray(image, dtype=np.uint8))


def uncompressed(image):
    changes = np.flatnonzero(np.diff(image.T.ravel(), prepend=False))
    return {"size": image.shape, "counts": np.diff([0, *changes, image.size]).tolist()}


class Tensor:
    def __init__(self, array):
        self.array = array

    def __iter__(self):
        return map(Tensor, self.array)

    def cpu(self):
        return self.array


@pytest.mark.parametrize(
    "form",
    [
        lambda images: images,
        lambda images: images.astype(np.float32),
        lambda images: images.astype(int).tolist(),
        lambda images: map(rle, images),
        lambda images: map(uncompressed, images),
        lambda images: [mask | {"counts": mask["counts"].decode()} for mask in map(rle, images)],
        Tensor,
    ],
)
def test_every_form_becomes_cocos_rle(form):
    images = noise(0).repeat(9, axis=1).repeat(5, axis=2)
    assert tracks(form(images), len(images)).masks == [rle(image) for image in images]


@pytest.mark.parametrize("seed", range(10))
def test_measures_equal_those_of_the_images(seed):
    images = noise(seed)
    masks = tracks(images)._rows.geometry
    assert masks.areas.tolist() == images.sum(axis=(1, 2)).tolist()
    assert masks.sizes.tolist() == [list(images.shape[1:])] * len(images)
    for row, image in enumerate(images):
        y, x = image.nonzero()
        if len(x):
            assert masks.bounds[row].tolist() == [x.min(), y.min(), x.max() + 1, y.max() + 1]
            assert masks.centres[row].tolist() == [x.mean() + 0.5, y.mean() + 0.5]
            assert masks.feet[row].tolist() == [(x.min() + x.max() + 1) / 2, y.max() + 1]
        else:
            assert not masks.bounds[row].any()
            assert np.isnan([masks.centres[row], masks.feet[row]]).all()


@pytest.mark.parametrize("seed", range(10))
def test_outlines_fill_to_the_mask(seed):
    images = noise(seed)
    masks = tracks(images)._rows.geometry
    for row, image in enumerate(images):
        filled = np.zeros_like(image)
        for ring in masks.outline(row):
            for (x, y), (next_x, next_y) in zip(ring, np.roll(ring, -1, axis=0), strict=True):
                assert (x == next_x) != (y == next_y)
                filled[min(y, next_y) : max(y, next_y), x:] ^= True
        assert np.array_equal(filled, image)


def test_the_largest_image_needs_no_decoding():
    masks = tracks([{"size": [2**14, 2**14], "counts": [0, 2**28]}])._rows.geometry
    assert (masks.areas.tolist(), masks.centres.tolist()) == ([2**28], [[2**13, 2**13]])
    assert [len(ring) for ring in masks.outline(0)] == [4]


def test_the_digest_follows_the_pixels_not_the_writing():
    def digest(counts, size=(2, 3)):
        return tracks([{"size": size, "counts": counts}])._rows.digest()

    assert digest("141") == digest([1, 1, 0, 3, 1, 0])
    assert len({digest("141"), digest([2, 4]), digest("141", (3, 2))}) == 3


def test_masks_follow_their_rows_through_sorting_and_pickling():
    images = noise(1)
    backwards = pickle.loads(pickle.dumps(ts.Tracks(frame=-np.arange(12), masks=images)))
    assert backwards.masks == tracks(images[::-1]).masks


@pytest.mark.parametrize(
    ("mask", "message"),
    [
        *((GOOD | {"counts": text}, "only the characters") for text in ("1 1", "1é1", "1\ud8001", b"141\0")),
        *((GOOD | {"counts": text}, "cut short or too long") for text in ("14a", "o" * 99 + "0")),
        (GOOD | {"counts": "7O"}, "negative length"),
        *((GOOD | {"counts": text}, "add up to its size, 2 by 3") for text in ("", "14", "142", "1411", [])),
        *(
            (GOOD | {"counts": counts}, "list of whole numbers")
            for counts in ([7, -1], [2.5, 3.5], [2**32 + 6], [2**70], [np.nan], [[6], []], None, ["6"])
        ),
        *((GOOD | {"size": size}, "two integers") for size in (6, [6], [2.5, 3], "23", None)),
        *((GOOD | {"size": size}, "sides must be") for size in ([0, 3], [-2, -3], [2**70, 1], [2**16] * 2)),
        ({"counts": "141"}, "must have 'size' and 'counts'"),
        (np.full((2, 3), 0.7), "only 0 and 1; found '0.7'. Threshold"),
        (np.full((2, 3), np.nan), "only 0 and 1"),
        (np.full((2, 3), 2), "only 0 and 1"),
        (np.zeros((1, 2, 3)), r"found shape \(1, 2, 3\)"),
        *((mask, "COCO RLE dict, or") for mask in (None, "141", [[1], [1, 0]])),
    ],
)
def test_a_bad_mask_is_named_by_its_row(mask, message):
    with pytest.raises(ts.InputError, match=f"^Tracks, row 1: .*{message}"):
        tracks([GOOD, mask, GOOD])


@pytest.mark.parametrize("masks", [[GOOD], [GOOD] * 3, GOOD, "ab", 2, np.ones((2, 3)), np.array(1)])
def test_each_row_needs_one_mask(masks):
    with pytest.raises(ts.InputError, match="one mask for each of the 2 rows"):
        tracks(masks, 2)


def test_damaged_counts_are_refused_or_read_as_pycocotools_reads_them():
    rng, refused = np.random.default_rng(0), 0
    sound = rle(noise(0)[6].repeat(9, axis=0))
    for _ in range(1000):
        text = bytearray(sound["counts"])
        text[rng.integers(len(text))] = rng.integers(40, 120)
        mask = sound | {"counts": bytes(text)}
        try:
            assert tracks([mask])._rows.geometry.areas[0] == coco.area(mask)
        except ts.InputError:
            refused += 1
    assert 0 < refused < 1000


def test_only_arrays_need_the_extra():
    script = f"""
import sys
sys.modules["pycocotools"] = None
import trackscore as ts
masks = ts.Tracks(frame=[1], id=[1], masks=[{GOOD}])
print(ts.evaluate(masks, masks)["HOTA"])
try:
    ts.Tracks(frame=[1], masks=[[[1]]])
except ts.InputError as error:
    print(error)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == [
        "1.0",
        "Encoding masks from arrays needs pycocotools, which is not installed. "
        'For trackscore[masks], run: pip install "pillow>=10" "pycocotools>=2.0.8"',
    ]
