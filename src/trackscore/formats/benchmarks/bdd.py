"""BDD100K's JSON, which is Scalabel's: a list of frames, each with its labels. Keys have two spellings."""

from collections import Counter
from dataclasses import replace
from itertools import chain, compress
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import NOT_A_BOX, Table, with_frames
from trackscore.formats.declaration import JSON_FILE, FolderLayout, Format, always, marked_by
from trackscore.formats.files.json_document import (
    FLAG,
    LIST,
    NAME,
    NUMBER,
    OBJECT,
    TEXT,
    WHOLE,
    Objects,
    read_document,
)
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import storable

INCLUSIVE = (
    "inclusive-corners"  # among `Origin.facts`, of boxes that came from Scalabel by way of another format
)
ONLY_IGNORED = "only-ignored"  # a flag of the regions that are no crowds


def read_bdd(path: InputPath, options: ReadOptions) -> dict[str, Rows]:
    document, file = read_document(path), str(path)
    frames = Objects.numbered(
        document.get("frames") if isinstance(document, dict) else document, file, "image"
    )
    videos = [storable(name or "") for name in frames.column("videoName video_name", TEXT, optional=True)]
    if any(videos) and not all(videos):
        raise InputError(
            f'{frames.at(videos.index(""))}: "videoName" is missing, though other images have it.'
        )
    numbers = frames.column("frameIndex index", WHOLE)
    frames.index_by(zip(videos, numbers, strict=True), "frame index")
    listed: dict[str, list[int]] = {}
    for video, number in zip(videos, numbers, strict=True):
        listed.setdefault(video, []).append(number)
    limits.refuse_past(limits.SEQUENCES, len(listed), "videos", file)
    listed = listed or {"": []}
    code_of = {name: code for code, name in enumerate(listed)}
    table, without_box = _labels(frames, numbers, [code_of[video] for video in videos], file)
    origins = []
    for code, (name, held) in enumerate(listed.items()):
        skipped = ((NOT_A_BOX, without_box[code]),) if without_box[code] else ()
        origins.append(
            with_frames(Origin(file, "image number", "bdd100k", title=name, skipped=skipped), held)
        )
    return dict(zip(listed, table.split(origins, options), strict=True))


def has_inclusive_corners(rows: Rows) -> bool:
    """To Scalabel, x2 and y2 are the last pixels inside a box. They are read as they stand, as TrackEval does."""
    is_scalabels = rows.origin.format == "bdd100k" or INCLUSIVE in rows.origin.facts
    return is_scalabels and isinstance(rows.geometry, Boxes)


def with_far_corners_moved(rows: Rows, pixels: int) -> Rows:
    """1 turns Scalabel's corners into those of every other format, and -1 turns them back."""
    return replace(rows, geometry=Boxes(rows.boxes.corners + np.array([0, 0, pixels, pixels]), "xyxy"))


def _labels(frames: Objects, numbers: list[int], videos: list[int], file: str) -> tuple[Table, Counter[int]]:
    """The boxes, and how many labels of each video have none."""
    held = [each or () for each in frames.column("labels", LIST, optional=True)]
    limits.refuse_past(limits.LOOSE_ROWS, sum(map(len, held)), "labels", file)
    frame_of = np.repeat(np.arange(len(held)), np.fromiter(map(len, held), dtype=np.int64, count=len(held)))

    def among_all(row: int) -> str:
        return (
            f"{frames.at(int(frame_of[row]))}, label number {row - frame_of.searchsorted(frame_of[row]) + 1}"
        )

    every = Objects(list(chain.from_iterable(held)), among_all)
    box2d = every.column("box2d", OBJECT, optional=True)
    has_box = [box is not None for box in box2d]
    boxed = np.flatnonzero(has_box)
    if len(every) and not len(boxed):
        raise InputError(
            f'{among_all(0)}: no label has a "box2d". Scalabel\'s polygons, masks and 3D boxes are not read, so '
            "give each label its box."
        )

    def at(row: int) -> str:
        return among_all(int(boxed[row]))

    owner = frame_of[boxed]
    labels, boxes = (Objects(list(compress(each, has_box)), at) for each in (every.items, box2d))
    attributes = Objects([each or {} for each in labels.column("attributes", OBJECT, optional=True)], at)
    columns: dict[str, Any] = {
        "frame": np.array(numbers, dtype=object)[owner],
        "ids": labels.column("id", NAME),
        "shapes": np.array([boxes.column(key, NUMBER) for key in ("x1", "y1", "x2", "y2")]).T,
        "label": labels.column("category", NAME),
    }
    if labels.has("score"):
        columns["score"] = labels.column("score", NUMBER, optional=True)
    # Scalabel's own scorer treats an ignored label as it does a crowd.
    crowd, ignored = (
        np.array(attributes.column(keys, FLAG, optional=True), dtype=np.bool_)
        for keys in ("Crowd crowd", "ignored Ignored")
    )
    flags = {
        name: rows
        for name, rows in (("region", crowd | ignored), (ONLY_IGNORED, ignored & ~crowd))
        if rows.any()
    }
    video_of = np.array(videos, dtype=np.int32)[frame_of]
    table = Table(video_of[boxed], owner + 1, "xyxy", columns, flags)
    return table, Counter(np.delete(video_of, boxed).tolist())


BDD100K = Format(
    "bdd100k",
    "BDD100K's JSON",
    file_types=(JSON_FILE,),
    claim=marked_by(
        rb'(?s)\A(?=.*"(?:frameIndex|index|box2d)"\s*:)(?=.*"(?:labels|videoName)"\s*:)'
        rb'[^\[{]*(?:\[|\{.*?"frames"\s*:\s*\[)'
        # A long list of categories may come before the first frame.
        rb'|\A[^\[{]*\{\s*"config"\s*:\s*\{.*"(?:categories|imageSize)"\s*:'
    ),
    read=read_bdd,
    may_name_sequences=always,
    layout=FolderLayout(one_file_for_all=True),
)
