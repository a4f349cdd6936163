"""Label Studio's video rectangles, exported as JSON or JSON-MIN: keyframes in percent, with frames from 1."""

import re
from collections import Counter
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.arrays import Floats, Ints
from trackscore.errors import InputError
from trackscore.formats.declaration import JSON_FILE, FolderLayout, Format, Sequences, always, marked_by
from trackscore.formats.files.json_document import FLAG, LIST, NUMBER, OBJECT, WHOLE, Objects, read_document
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import storable

_VIDEO = re.compile(r"([^/\\=]+)\.(?:mp4|webm|mov|avi|mkv|m4v|ogv)(?:[?&#].*)?$", re.IGNORECASE)
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-(?=.)")
_BOX = ("x", "y", "width", "height")


@immutable_value
class _Annotation:
    """One person's work on one task."""

    task: str
    video: str
    regions: list[dict[str, Any]]  # each with its "sequence" of keyframes, and perhaps "id" and "labels"
    is_ground_truth: bool


def read_label_studio(path: InputPath, options: ReadOptions) -> Sequences:
    document = read_document(path)
    tasks = Objects.numbered([document] if isinstance(document, dict) else document, str(path), "task")
    limits.refuse_past(limits.SEQUENCES, len(tasks), "tasks", str(path))
    if tasks.has("data") or tasks.has("annotations"):
        annotations = _of_full_export(tasks, "annotations") or _of_full_export(tasks, "predictions")
    else:
        annotations = _of_minimal_export(tasks)
    if not any(each.regions for each in annotations):
        raise InputError(
            f"{path}: this is a Label Studio export without video rectangles, so it holds no tracks. Label the "
            "video with the Video Object Tracking template, submit it, and export it as JSON."
        )
    by_task: dict[str, list[_Annotation]] = {}
    for each in annotations:
        by_task.setdefault(each.task, []).append(each)
    chosen = [_only_one(rivals, path) for rivals in by_task.values()]
    uses = Counter(each.video for each in chosen)
    return {
        each.video if uses[each.video] == 1 else f"{each.video}-{each.task}": _rows(each, path, options)
        for each in chosen
    }


def _of_full_export(tasks: Objects, key: str) -> list[_Annotation]:
    annotations = []
    for index, held in enumerate(tasks.column(key, LIST, optional=True)):
        task = tasks.items[index]
        task_id = str(task.get("id", index + 1))
        # An export may give predictions by their ids alone.
        for each in (each for each in held or () if isinstance(each, dict) and not each.get("was_cancelled")):
            results = Objects.numbered(each.get("result") or [], tasks.at(index), "result")
            values = [value or {} for value in results.column("value", OBJECT, optional=True)]
            ids = [str(result.get("id") or f"region-{n}") for n, result in enumerate(results.items, start=1)]
            # A region's class may be a result of its own, under the same id.
            labels = {
                key: value["labels"] for key, value in zip(ids, values, strict=True) if value.get("labels")
            }
            regions = {
                key: {**value, "id": key, "labels": labels.get(key)}
                for key, value in zip(ids, values, strict=True)
                if "sequence" in value
            }
            video = _video_name(task.get("data"), task_id)
            annotations.append(
                _Annotation(task_id, video, [*regions.values()], bool(each.get("ground_truth")))
            )
    return annotations


def _of_minimal_export(records: Objects) -> list[_Annotation]:
    """A record holds the task's data, and one annotation's regions under the name of the tag that drew them."""
    annotations = []
    for number, record in enumerate(records.items, start=1):
        task_id = str(record.get("id", number))
        listed = (each for value in record.values() if isinstance(value, list) for each in value)
        regions = [each for each in listed if isinstance(each, dict) and "sequence" in each]
        # A task that was skipped has a record too, and nothing tells it from a video without objects.
        if regions:
            video = _video_name(record, task_id)
            annotations.append(_Annotation(task_id, video, regions, bool(record.get("ground_truth"))))
    return annotations


def _video_name(data: Any, task_id: str) -> str:
    from urllib.parse import unquote

    for value in data.values() if isinstance(data, dict) else ():
        if isinstance(value, str) and (match := _VIDEO.search(unquote(value[:2048]))):
            return storable(_UPLOAD_PREFIX.sub("", match[1]) if "upload/" in value else match[1])
    return storable(f"task-{task_id}")


def _only_one(rivals: list[_Annotation], path: InputPath) -> _Annotation:
    preferred = [each for each in rivals if each.is_ground_truth] or rivals
    if len(preferred) > 1:
        raise InputError(
            f"{path}: task {rivals[0].task} ({rivals[0].video}) has {len(rivals)} annotations, each of the whole "
            'video. Set "ground_truth": true on just the one to score, or delete the others.'
        )
    return preferred[0]


def _rows(annotation: _Annotation, path: InputPath, options: ReadOptions) -> Rows:
    where = f"{path}, task {annotation.task}"
    regions = Objects.numbered(annotation.regions, where, "region")
    keyframes = [
        Objects.numbered(sequence, regions.at(index), "keyframe")
        for index, sequence in enumerate(regions.column("sequence", LIST))
    ]
    counts = [
        count for count in regions.column("framesCount", NUMBER, True) if 0 < (count or 0) < limits.FRAME
    ]
    length = int(max(counts, default=0)) or None
    last = length or max((frame for each in keyframes for frame in each.column("frame", WHOLE)), default=0)
    tracks, total = [], 0
    for index, each in enumerate(keyframes):
        tracks.append(_interpolated(each, last, regions.at(index)))
        total += len(tracks[-1][0])
        limits.refuse_past(limits.LOOSE_ROWS, total, "boxes", where)
    region = np.repeat(np.arange(len(tracks)), [len(frames) for frames, _ in tracks])
    ids = [each.get("id", number) for number, each in enumerate(regions.items, start=1)]
    labels = [str(each[0]) if each else "" for each in regions.column("labels", LIST, optional=True)]
    return build_rows(
        Origin(where, "region number", "label-studio", length, first_frame=1, normalised=True),
        frame=np.concatenate([np.empty(0, dtype=np.int64), *(frames for frames, _ in tracks)]),
        ids=np.array([str(each) for each in ids], dtype=object)[region],
        shapes=np.concatenate([np.empty((0, 4)), *(boxes for _, boxes in tracks)]) / 100,
        label=np.array(labels, dtype=object)[region],
        source_line=(region + 1).astype(np.int32),
        duplicates=options.duplicates,
    )


def _interpolated(keyframes: Objects, last: int, region: str) -> tuple[Ints, Floats]:
    """A region's frames and boxes. From an enabled keyframe it moves on to the next, or stays until `last`."""
    if not len(keyframes):
        return np.empty(0, dtype=np.int64), np.empty((0, 4))
    for index, rotation in enumerate(keyframes.column("rotation", NUMBER, optional=True)):
        if (rotation or 0) % 360:
            raise InputError(
                f"{keyframes.at(index)}: the box is rotated, and only upright boxes can be scored. Set its "
                "rotation to 0 and export again."
            )
    columns = Columns(Origin(region, "keyframe number"), np.arange(1, len(keyframes) + 1, dtype=np.int32))
    keys = columns.frames(np.array(keyframes.column("frame", WHOLE), dtype=object))
    keyframes.index_by(keys.tolist(), "frame")
    sides = [keyframes.column(key, NUMBER) for key in _BOX]
    boxes = columns.coordinates(list(zip(*sides, strict=True)), "box", (4,), "a box")
    enabled = np.array([each is None or bool(each) for each in keyframes.column("enabled", FLAG, True)])
    order = keys.argsort()
    keys, boxes, enabled = keys[order], boxes[order], enabled[order]
    stop = max(int(keys[-1]), min(last, limits.FRAME)) + 1
    spans = np.where(enabled, np.diff(keys, append=stop), 1)
    limits.refuse_past(limits.LOOSE_ROWS, sum(spans.tolist()), "boxes", region)
    frames = np.repeat(keys - (spans.cumsum() - spans), spans) + np.arange(spans.sum())
    return frames, np.column_stack([np.interp(frames, keys, side) for side in boxes.T])


LABEL_STUDIO = Format(
    "label-studio",
    "Label Studio's JSON",
    file_types=(JSON_FILE,),
    claim=marked_by(
        rb'"(?:videorectangle|rectanglelabels)"|"(?:completed_by|file_upload)"\s*:'
        rb'|"sequence"\s*:\s*\[\s*\{[^{}]*"enabled"'
    ),
    read=read_label_studio,
    may_name_sequences=always,
    layout=FolderLayout(one_file_for_all=True),
)
