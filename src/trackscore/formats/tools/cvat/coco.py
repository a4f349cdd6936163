"""CVAT's COCO export: still images, with each annotation's track among its attributes."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import covering
from trackscore.formats.files.json_document import NAME, NUMBER, OBJECT, TEXT, Objects
from trackscore.formats.files.paths import InputPath
from trackscore.formats.tools.cvat.attributes import ROTATED, attribute_columns
from trackscore.tracks.columns import Columns
from trackscore.tracks.rows import Rows

_VIDEO_FRAME = re.compile(r"(?:.*/)?frame_([0-9]{1,15})(?:\.\w+)?")
_INTERNAL = ("track_id", "keyframe", "rotation")


def has_cvat_tracks(document: dict[str, Any]) -> bool:
    annotations = document.get("annotations")
    if document.get("videos") is not None or not isinstance(annotations, list):
        return False
    attributes = (each.get("attributes") for each in annotations if isinstance(each, dict))
    return any(isinstance(each, dict) and "track_id" in each for each in attributes)


def as_coco_video(document: dict[str, Any], path: InputPath) -> dict[str, Any]:
    """The same annotations as one video."""
    images = Objects.numbered(document.get("images"), str(path), "image")
    objects = Objects.numbered(document["annotations"], str(path), "annotation")
    attributes = Objects([each or {} for each in objects.column("attributes", OBJECT, True)], objects.at)
    for row, rotation in enumerate(attributes.column("rotation", NUMBER, optional=True)):
        if (rotation or 0) % 180:
            raise InputError(f"{objects.at(row)}: {ROTATED}")
    annotations = [
        # CVAT sets "iscrowd" on every mask that it stores as RLE, though a track is one object.
        {
            **each,
            "track_id": track,
            "iscrowd": each.get("iscrowd") if track is None or not _is_rle(each) else 0,
        }
        for each, track in zip(objects.items, attributes.column("track_id", NAME, True), strict=True)
    ]
    frames = zip(images.items, _frames(images), strict=True)
    return document | {
        "videos": [{"id": 1, "name": path.stem}],
        "images": [{**image, "video_id": 1, "frame_index": frame} for image, frame in frames],
        "annotations": annotations,
    }


def with_cvat_details(rows: Rows, video: dict[str, Any]) -> Rows:
    """`rows` were read from `video`, which `as_coco_video` made."""
    given = (video["annotations"][line - 1].get("attributes") or {} for line in rows.source_line.tolist())
    columns = attribute_columns([{k: v for k, v in each.items() if k not in _INTERNAL} for each in given])
    flags = dict(rows.flags)
    if "visibility" in columns:
        flags["visibility"] = columns["visibility"]
    if "ignore" in columns:
        flags["ignore"] = flags["ignore"] | Columns(rows.origin, rows.source_line).flags(
            columns["ignore"], "ignored"
        )
    frames = np.unique([image["frame_index"] for image in video["images"]])
    length = len(frames) if frames[-1] == len(frames) - 1 else None
    origin = covering(replace(rows.origin, format="cvat", first_frame=0, length=length), frames)
    return replace(rows, origin=origin, flags=flags, attributes=columns["attributes"])


def _is_rle(annotation: dict[str, Any]) -> bool:
    return isinstance(annotation.get("segmentation"), dict)


def _frames(images: Objects) -> list[int]:
    """CVAT names a video's frames after their numbers. Images that were uploaded one by one are in their order."""
    named = [_VIDEO_FRAME.fullmatch(name or "") for name in images.column("file_name", TEXT, optional=True)]
    numbers = [int(match[1]) for match in named if match]
    if len(numbers) == len(images):
        return numbers
    places = {image: place for place, image in enumerate(sorted(images.column("id", NUMBER)))}
    return [places[image["id"]] for image in images.items]
