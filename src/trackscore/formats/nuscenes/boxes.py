"""A box as nuScenes writes it, on either side."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Ints
from trackscore.errors import InputError
from trackscore.formats.files.json_document import LIST, Objects, require_numbers
from trackscore.formats.nuscenes.facts import FORMAT
from trackscore.tracks.origin import Origin
from trackscore.wording import quoted

_SAMPLES_A_SECOND = 2.0
PARTS = {"translation": 3, "size": 3, "rotation": 4}


def written_boxes(objects: Objects) -> Floats:
    """(objects, 10) x, y and z; width, length and height; and the quaternion w, x, y, z."""
    return np.hstack(
        [vectors(objects.column(key, LIST), key, width, objects.at) for key, width in PARTS.items()]
    )


def vectors(rows: Sequence[Any], key: str, width: int, at: Callable[[int], str]) -> Floats:
    described = f'{width} finite numbers as "{key}"'
    require_numbers(rows, width, described, at)
    try:
        values = np.fromiter(chain.from_iterable(rows), np.float64, width * len(rows)).reshape(-1, width)
    except OverflowError:
        values = np.array(rows, dtype=object)
    if not (fit := (np.abs(values) <= limits.COORDINATE).all(axis=1)).all():
        index = int(fit.argmin())
        raise InputError(f"{at(index)}: expected {described}; found {quoted(rows[index])}.")
    return values


def upright(written: Floats) -> Floats:
    """As `Boxes3D` holds them. The yaw is that of the box's length, seen from above."""
    w, x, y, z = written[:, 6:].T
    yaw = np.arctan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
    return np.column_stack([written[:, [0, 1, 2, 4, 3, 5]], yaw])


def scene_origin(file: str, scene: str, tokens: Sequence[str], facts: dict[str, Any]) -> Origin:
    """A row's `source_line` is its frame, which messages give as the sample's token."""
    return Origin(
        file,
        format=FORMAT,
        length=len(tokens),
        frame_rate=_SAMPLES_A_SECOND,
        title=scene,
        first_frame=0,
        facts=facts,
        places=tuple(f"sample {token}" for token in tokens),
    )


def rows_of_each(group: Ints, groups: int) -> list[Ints]:
    """The rows of each group, in their order."""
    return np.split(np.argsort(group, kind="stable"), np.bincount(group, minlength=groups).cumsum()[:-1])
