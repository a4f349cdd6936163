"""Segmentation masks, held as COCO run-length encodings."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from itertools import islice
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Ints
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry import _rle
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.outlines import outline
from trackscore.tracks.geometry.rle import BadMaskError, encoded

# By the kernel's code for each, from 1.
_FAULTS = (
    "must hold only the characters from '0' to 'o'",
    "hold a number that is cut short or too long",
    "hold a run of negative length",
    "must add up to its size, {} by {}",
)


@immutable
class Masks(Geometry):
    """Pixel (x, y) is the square from there to (x + 1, y + 1). An empty mask is a row that overlaps nothing."""

    counts: NDArray[np.object_]  # compressed, as bytes
    sizes: Ints  # (rows, 2) the height and width of each image
    areas: Ints  # in pixels
    bounds: Floats  # (rows, 4) left, top, right and bottom; zeros for an empty mask
    centroids: Floats  # (rows, 2); NaN for an empty mask
    checksums: NDArray[np.uint64]

    kind, noun, similarity = "masks", "mask", "mask-iou"
    extent = "size (the root of the area)"
    forms = ("masks",)

    @classmethod
    def checked(cls, given: Any, form: str, columns: Columns, **details: Any) -> Self:
        counts, sizes = _each_encoded(given, columns)
        faults, areas, bounds, centroids, checksums = _rle.survey(*_packed(counts), sizes)
        if faults.any():
            row = int(np.flatnonzero(faults)[0])
            cause = _FAULTS[faults[row] - 1].format(*sizes[row])
            raise columns.error(row, counts, f"a mask's counts {cause}")
        return cls(counts, sizes, areas, bounds, centroids, checksums)

    def take(self, rows: Ints) -> Self:
        return type(self)(*(column.take(rows, axis=0) for column in self._columns()))

    def joined(self, other: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self._columns(), other._columns(), strict=True)))

    def numbers(self) -> Iterable[NDArray[Any]]:
        return [self.sizes, self.checksums]

    def extents(self) -> Floats:
        return np.sqrt(self.areas)

    def given(self) -> NDArray[np.object_]:
        pairs = zip(self.sizes.tolist(), self.counts, strict=True)
        return np.fromiter(({"size": size, "counts": counts} for size, counts in pairs), dtype=object)

    @property
    def centres(self) -> Floats:
        """The centroids, which a stray pixel moves far less than it moves the bounds."""
        return self.centroids

    @property
    def feet(self) -> Floats:
        """The bottom centres of the bounds. An empty mask has NaN, and so lies in no region."""
        feet = np.column_stack([self.bounds[:, ::2].mean(axis=1), self.bounds[:, 3]])
        feet[self.areas == 0] = np.nan
        return feet

    def outline(self, row: int) -> list[Ints]:
        """Rings of (corners, 2) x and y, around each part and each hole: fill them by the even-odd rule."""
        return outline(_rle.spans(self.counts[row]), int(self.sizes[row, 0]))

    def packed(self) -> tuple[bytes, Ints]:
        """For kernels: all the counts end to end, and where each row's begin and the last one's end."""
        return _packed(self.counts)

    def _columns(self) -> list[NDArray[Any]]:
        return [getattr(self, field.name) for field in fields(self)]


def _each_encoded(given: Any, columns: Columns) -> tuple[NDArray[np.object_], Ints]:
    rows = len(columns.source_line)
    wanted = f"{columns.origin.name}: masks must have one mask for each of the {rows:,} rows"
    dimensions = getattr(given, "ndim", None)
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable) or dimensions in (0, 2):
        raise InputError(f"{wanted}, in a list or a (rows, height, width) array.")
    masks, counts, sizes = iter(given), [], []
    try:
        # One at a time, so that a generator of images need never hold more than one.
        for mask in islice(masks, rows):
            text, size = encoded(mask)
            counts.append(text)
            sizes.append(size)
    except BadMaskError as error:
        raise InputError(f"{columns.origin.at(int(columns.source_line[len(counts)]))}: {error}.") from None
    if len(counts) < rows or list(islice(masks, 1)):
        raise InputError(f"{wanted}, but has {f'{len(counts):,}' if len(counts) < rows else 'more'}.")
    return np.fromiter(counts, dtype=object, count=rows), np.array(sizes, dtype=np.int64).reshape(rows, 2)


def _packed(counts: NDArray[np.object_]) -> tuple[bytes, Ints]:
    texts = counts.tolist()
    return b"".join(texts), np.cumsum([0, *map(len, texts)], dtype=np.int64)
