"""A folder of indexed PNGs, one for each frame, in which a pixel's value is its object's id, as in DAVIS."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.errors import InputError, needing_extra
from trackscore.formats.declaration import Children, Claim, FileGroups, FolderLayout, Format
from trackscore.formats.files.paths import InputPath, refusing
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.geometry.spans import counts_of
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

_VOID = 255
_ONE_BYTE_MODES = ("P", "L", "1")


def frame_images(children: Children) -> tuple[InputPath, ...]:
    """The PNGs of a folder, if they are numbered like frames."""
    images = tuple(
        child for name, child in children.items() if name.lower().endswith(".png") and not child.is_folder
    )
    return images if any(image.stem[-1:].isdecimal() for image in images) else ()


def _find(children: Children) -> tuple[Claim, dict[str, tuple[InputPath, ...]]]:
    """The claim is general, since numbered images are far more often a video's frames."""
    images = frame_images(children)
    return Claim.GENERAL, {"": images} if images else {}


def read_images(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    """As in TrackEval, frames are counted from 0 in the order of the files, whatever their numbers."""
    folder, shape, held = str(files[0].parent), None, 0
    frames: list[int] = []
    ids, masks = [], []
    for frame, file in enumerate(files):
        image = _pixels(file)
        shape = shape or image.shape
        if image.shape != shape:
            raise InputError(
                f"{file}: the height and width are {list(image.shape)}, but those of {files[0].name} are "
                f"{list(shape)}. A sequence's images must be of one size."
            )
        for value, counts in _objects(image):
            frames.append(frame)
            ids.append(value)
            masks.append({"size": shape, "counts": counts})
            held += len(counts)
        limits.refuse_past(limits.LOOSE_ROWS, len(masks), "masks", folder)
        limits.refuse_past(limits.UNPACKED_BYTES, held, "bytes of masks", folder)
    origin = Origin(
        folder,
        format="davis",
        length=len(files),
        image_size=(image.shape[1], image.shape[0]),
        first_frame=0,
        places=tuple(file.name for file in files),
    )
    source_line = np.array(frames, dtype=np.int32)
    rows = build_rows(origin, frame=source_line, ids=ids, shapes=masks, form="masks", source_line=source_line)
    return replace(rows, flags={"region": np.array(ids) == _VOID})


def _pixels(file: InputPath) -> NDArray[np.uint8]:
    with needing_extra("masks", "Reading PNG masks"):
        from PIL.PngImagePlugin import PngImageFile

    with refusing(file, "a PNG image"), PngImageFile(io.BytesIO(file.read())) as image:
        limits.refuse_past(limits.MASK_SIDE, max(image.size), "pixels on a side", str(file))
        limits.refuse_past(limits.MASK_PIXELS, image.width * image.height, "pixels", str(file))
        if image.mode not in _ONE_BYTE_MODES:
            raise InputError(
                f"{file}: a mask must be an indexed or 8-bit grey PNG whose values are ids, with 0 for the "
                f"background, but this image's mode is {image.mode}. Save the ids, not their colours."
            )
        return np.asarray(image).astype(np.uint8, copy=False)


def _objects(image: NDArray[np.uint8]) -> Iterator[tuple[int, bytes]]:
    """Each id with its mask, from one pass over the pixels."""
    pixels = image.ravel(order="F")
    cuts = np.concatenate([[0], np.flatnonzero(pixels[1:] != pixels[:-1]) + 1, [pixels.size]])
    values = pixels[cuts[:-1]]
    for value in np.unique(values[values > 0]).tolist():
        runs = np.flatnonzero(values == value)
        yield value, counts_of(np.column_stack([cuts[runs], cuts[runs + 1]]), pixels.size)


DAVIS = Format("davis", "indexed PNG masks", layout=FolderLayout(groups=FileGroups(_find, read_images)))
