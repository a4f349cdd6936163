"""DeepLabCut's tables: a row for each frame, and a column for each individual, body part and coordinate."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Index
from trackscore.errors import InputError
from trackscore.formats.deeplabcut.format import LEVELS, UNIQUE_PARTS
from trackscore.formats.deeplabcut.pandas_hdf import Label, stored_frame
from trackscore.formats.deeplabcut.pickled_data import NotPlainDataError
from trackscore.formats.files.hdf import open_hdf
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.dense import mean_score
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

Heading = tuple[str, str, str]  # individual, body part, coordinate

ONLY_ANIMAL = "animal"  # the id in a single-animal table, which names none
_UNIQUE_INDIVIDUAL = "single"
_COORDINATES = ("x", "y", "z", "likelihood")
_IMAGE = re.compile(r"(?:.*/)?([^/]*)/[^/]*?([0-9]+)\.[a-zA-Z]+")


def read_hdf(input_path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    with open_hdf(input_path, "a DeepLabCut table") as file:
        try:
            table = stored_frame(file, str(input_path))
        except NotPlainDataError as error:
            raise InputError(
                f"{input_path}: this holds a pickle that asks for {error}, and code from a file is never run. "
                "Use DeepLabCut's CSV of the same table."
            ) from None
        if table is None or not all(level in table.levels for level in LEVELS):
            raise InputError(
                f"{input_path}: this is not a DeepLabCut table. Save other tables as CSV or Parquet."
            )
        headings = _headings(table.levels, table.labels)
    index = list(map("/".join, table.index))
    return _read_columns(headings, table.columns.__getitem__, index, options, str(input_path))


def scorer_of_hdf(input_path: InputPath) -> str:
    """Empty for any other file, whose faults are named if it comes to be read."""
    with suppress(InputError), open_hdf(input_path, "a DeepLabCut table") as file:
        table = stored_frame(file, str(input_path))
        if table and "scorer" in table.levels:
            return table.labels[0][table.levels.index("scorer")]
    return ""


def read_data_frame(table: Any, options: ReadOptions, where: str) -> dict[str, Rows]:
    headings = _headings(table.columns.names, [tuple(map(str, label)) for label in table.columns])
    index = ["/".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in table.index]
    return _read_columns(headings, lambda at: table.iloc[:, at].to_numpy(), index, options, where)


def _headings(levels: Sequence[Any], labels: Sequence[Label]) -> list[Heading]:
    named = [dict(zip(levels, label, strict=True)) for label in labels]
    return [(each.get("individuals", ONLY_ANIMAL), each["bodyparts"], each["coords"]) for each in named]


def _read_columns(
    headings: Sequence[Heading],
    column: Callable[[int], Any],
    index: Sequence[str],
    options: ReadOptions,
    where: str,
) -> dict[str, Rows]:
    columns = Columns(Origin(where, "row", "deeplabcut"), np.arange(len(index), dtype=np.int32), copy=False)
    return read_poses(
        headings, lambda at: columns.floats(column(at), "a coordinate"), index, columns, options
    )


def read_poses(
    headings: Sequence[Heading],
    column: Callable[[int], Floats],
    index: Sequence[str],
    columns: Columns,
    options: ReadOptions,
) -> dict[str, Rows]:
    """`index` holds each row's frame number, or the path of its labelled image."""
    origin = replace(columns.origin, first_frame=0, pictures_from_zero=True)
    _refuse_odd_headings(headings, origin.name)
    individuals = list(dict.fromkeys(individual for individual, _, _ in headings))
    # Unique body parts are landmarks that nothing tracks, so they would only add easy matches.
    animals = [name for name in individuals if name != _UNIQUE_INDIVIDUAL] or individuals
    nodes = list(dict.fromkeys(part for individual, part, _ in headings if individual in animals))
    axes = [axis for axis in _COORDINATES[:3] if any(axis == heading[2] for heading in headings)]
    limits.refuse_past(limits.CELLS, len(index) * len(animals) * len(nodes) * len(axes), "cells", origin.name)
    values = np.full((len(index), len(animals), len(nodes), len(axes) + 1), np.nan)
    has_landmarks = np.zeros(len(index), dtype=np.bool_)
    for at, (individual, part, axis) in enumerate(headings):
        if individual in animals:
            slot = axes.index(axis) if axis in axes else -1
            values[:, animals.index(individual), nodes.index(part), slot] = column(at)
        elif axis == "x":
            has_landmarks |= ~np.isnan(column(at))
    # DeepLabCut 3 fills the columns of an animal that it did not find with -1.
    values[np.isnan(values[..., :-1]).any(axis=-1) | (values[..., -1] == -1)] = np.nan
    frames, videos = _frames(index, columns)
    sequences = {}
    for video, rows in videos.items():
        poses = values[rows].reshape(-1, *values.shape[2:])
        landmarks = int(has_landmarks[rows].sum())
        sequences[video] = build_rows(
            replace(origin, skipped=((UNIQUE_PARTS, landmarks),) if landmarks else ()),
            frame=frames[rows].repeat(len(animals)),
            ids=np.tile(np.array(animals, dtype=object), len(rows)),
            shapes=poses[..., :-1],
            form="keypoints",
            skeleton=Skeleton.of(nodes, (), origin.name),
            node_scores=poses[..., -1],
            score=mean_score(poses[..., -1]),
            source_line=columns.source_line[rows].repeat(len(animals)),
            duplicates=options.duplicates,
            copy=False,
        )
    return sequences


def _refuse_odd_headings(headings: Sequence[Heading], where: str) -> None:
    seen: set[Heading] = set()
    for individual, part, axis in headings:
        if axis not in _COORDINATES or not individual or not part:
            raise InputError(
                f"{where}: each column needs an individual, a body part and one of x, y, z and likelihood; "
                f"found {quoted(individual)}, {quoted(part)} and {quoted(axis)}."
            )
        if (individual, part, axis) in seen:
            raise InputError(
                f"{where}: two columns give {axis} of {quoted(part)} of {quoted(individual)}. Keep one scorer's."
            )
        seen.add((individual, part, axis))
    if not seen:
        raise InputError(f"{where}: the table has no body parts.")
    for individual, part, _ in headings:
        if lacking := [axis for axis in "xy" if (individual, part, axis) not in seen]:
            raise InputError(
                f"{where}: no column gives {lacking[0]} of {quoted(part)} of {quoted(individual)}."
            )


def _frames(index: Sequence[str], columns: Columns) -> tuple[Any, dict[str, Index]]:
    """Each row's frame, and each video's rows. Labelled images are saved as <video>/img<frame>.png."""
    if not index or not re.search(r"\.[a-zA-Z]+$", index[0]):
        return np.array(index, dtype=object), {"": np.arange(len(index), dtype=np.int32)}
    frames, videos = [], dict[str, list[int]]()
    for row, path in enumerate(index):
        image = _IMAGE.fullmatch("/" + path.replace("\\", "/"))
        if image is None:
            cause = "an image's name must end in its frame number, as img0042.png does"
            raise columns.error(row, np.array(index, dtype=object), cause)
        frames.append(image[2])
        videos.setdefault(image[1] or "images", []).append(row)
    return np.array(frames, dtype=object), {
        name: np.array(rows, dtype=np.int32) for name, rows in videos.items()
    }
