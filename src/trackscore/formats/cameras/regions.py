"""CityFlow's regions of interest: for each camera, an image that is white where vehicles were labelled."""

import io
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import field

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.errors import InputError, needing_extra
from trackscore.formats.files.paths import InputPath, refusing
from trackscore.immutable import immutable_value
from trackscore.wording import counted, listed

FOLDER = "ROIs"
REGIONS = "regions-of-interest"  # a key of `Origin.facts`: the `RegionImage` of every camera, by its number
CAMERA = "camera"  # another: the number of the rows' own camera
_IMAGE = "roi.jpg"
_SPLITS = {"train": ("s01", "s03", "s04"), "validation": ("s02", "s05"), "test": ("s06",)}
_DEEPEST = 3  # as in ROIs/validation/c006, or validation/S02/c006


@immutable_value
class RegionImage:
    """It holds the file's bytes, so that a worker needs no access to the file."""

    path: InputPath
    content: bytes = field(repr=False)

    def pixels(self) -> NDArray[np.uint8]:
        """Decoded by Pillow, as in the official script, since the noise of JPEG counts."""
        with needing_extra("masks", "Reading CityFlow's regions of interest"):
            from PIL import Image

        if not self.content.startswith((b"\xff\xd8", b"\x89PNG")):
            raise InputError(f"{self.path}: this is not a JPEG image. Copy it from the data set again.")
        with refusing(self.path, "an image"), Image.open(io.BytesIO(self.content)) as image:
            limits.refuse_past(limits.MASK_PIXELS, image.width * image.height, "pixels", str(self.path))
            return np.asarray(image.convert("L"))


def camera_number(name: str) -> int | None:
    """
    >>> camera_number("6"), camera_number("c006"), camera_number("door")
    (6, 6, None)
    """
    match = re.fullmatch(r"c?([0-9]{1,18})(?:\.0*)?", name, re.IGNORECASE)
    return int(match[1]) if match else None


def find_regions(folder: InputPath, cameras: Collection[int], truth: str) -> dict[int, RegionImage]:
    """Of the splits under a folder, the one that has these cameras. `truth` is the name of the ground truth."""
    sets = list(_sets_of_images(folder, 0))
    whole = [images for images in sets if images.keys() >= set(cameras)]
    if not whole:
        # The data set keeps each scenario's cameras in a folder of their own.
        together = {camera: path for images in sets for camera, path in images.items()}
        if missing := sorted(set(cameras) - together.keys()):
            raise InputError(
                f"{folder} has no region of interest for {counted(len(missing), 'camera')}: {listed(missing)}. "
                f"CityFlow's scores need them, as in {FOLDER}/validation/c{missing[0]:03}/{_IMAGE}. Give their "
                "folder with --rois, or score whole images with --rois none."
            )
        whole = [together]
    # Some cameras serve in two splits.
    words = set(re.findall(r"[a-z0-9]+", truth.lower()))
    splits = {split for split, scenarios in _SPLITS.items() if words & {split, *scenarios}}
    named = [images for images in whole if _folder_of(images).name.lower() in splits | words]
    first, *others = ({n: RegionImage(p, p.read()) for n, p in each.items()} for each in named or whole)
    for other in others:
        for camera in cameras:
            if other[camera].content != first[camera].content:
                raise InputError(
                    f"Camera {camera} has two regions of interest: {first[camera].path} and {other[camera].path}. "
                    f"Give the folder of the split that you mean, as in --rois {first[camera].path.parent.parent}"
                )
    return first


def _folder_of(images: Mapping[int, InputPath]) -> InputPath:
    return next(iter(images.values())).parent.parent


def _sets_of_images(folder: InputPath, depth: int) -> Iterator[dict[int, InputPath]]:
    """By camera, for each folder that holds cameras' folders."""
    images = {}
    for name, child in folder.children().items():
        if not child.is_folder:
            continue
        if (camera := camera_number(name)) is not None and (image := child.child(_IMAGE)):
            images[camera] = image
        elif camera is None and depth < _DEEPEST - 1:
            yield from _sets_of_images(child, depth + 1)
    if images:
        yield images
