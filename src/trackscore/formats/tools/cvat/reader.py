"""CVAT's XML, of a job, a task or a project. Frames are those of the video, counted from 0."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import NOT_A_BOX, covering
from trackscore.formats.declaration import Sequences
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tools.cvat.attributes import attribute_columns
from trackscore.formats.tools.cvat.parser import EXPORT_FOR_VIDEO, Box, Export, parse_export
from trackscore.formats.tools.cvat.tasks import Task, tasks_of
from trackscore.tracks.building import build_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

_ID_ATTRIBUTE = re.compile(r"(?:track|object|instance)[ _-]?id|track|id", re.IGNORECASE)


def read_cvat(path: InputPath, options: ReadOptions) -> Sequences:
    export = parse_export(path)
    if not export.boxes and (export.images or export.other_shapes):
        held = "shapes without tracks" if export.images else "tracks of other shapes"
        raise InputError(f"{path}: this holds {held}, but no tracks of boxes. {EXPORT_FOR_VIDEO}")
    _take_ids_from_attributes(export.boxes, path)
    tasks = tasks_of(export.tasks, export.is_project)
    by_task: dict[str, list[Box]] = defaultdict(list)
    for box in export.boxes:
        by_task[box.task].append(box)
    if not export.is_project and len(by_task) < 2:
        return {"": _rows(export.boxes, tasks[0] if tasks else Task(), export, path, options)}
    listed = {task.id for task in tasks}
    if unlisted := next((boxes[0] for task, boxes in by_task.items() if task not in listed), None):
        raise InputError(
            f"{path}, line {unlisted.line}: this is a project of several videos, but its header does not list "
            f"the task {quoted(unlisted.task)}. Export each task by itself."
        )
    # A task without a box has most likely not been labelled yet.
    labelled = [task for task in tasks if task.id in by_task] or tasks
    uses = Counter(task.name for task in labelled)
    return {
        task.name if uses[task.name] == 1 else f"{task.name}-{task.id}": _rows(
            by_task[task.id], task, export, path, options
        )
        for task in labelled
    } or {"": _rows([], Task(), export, path, options)}


def _take_ids_from_attributes(boxes: list[Box], path: InputPath) -> None:
    """An export "for images" has no tracks, but its boxes may name their object in an attribute."""
    loose = [box for box in boxes if box.track is None]
    names = {name for box in loose for name in box.attributes if _ID_ATTRIBUTE.fullmatch(name)}
    if loose and not names and len(loose) == len(boxes):
        raise InputError(
            f"{path}: this holds shapes without tracks. {EXPORT_FOR_VIDEO} If the boxes were drawn one by one, "
            "join them into tracks first, or give each an attribute called track_id."
        )
    chosen = min(names, key=lambda name: ("track" not in name.lower(), -len(name), name), default="")
    for box in loose:
        box.track = box.attributes.pop(chosen, "")


def _rows(boxes: list[Box], task: Task, export: Export, path: InputPath, options: ReadOptions) -> Rows:
    others = export.other_shapes[task.id] if export.is_project else export.other_shapes.total()
    images = [image for image in export.images if not export.is_project or image.task == task.id]
    sizes = {image.size for image in images}
    origin = Origin(
        str(path),
        "line",
        "cvat",
        first_frame=0,
        length=task.length,
        image_size=task.image_size or (sizes.pop() if len(sizes) == 1 else None),
        skipped=((NOT_A_BOX, others),) if others else (),
    )
    rows = build_rows(
        origin,
        frame=[box.frame for box in boxes],
        ids=[box.track or "" for box in boxes],
        shapes=np.array([box.corners for box in boxes]).reshape(-1, 4),
        form="xyxy",
        label=[box.label for box in boxes],
        **attribute_columns([box.attributes for box in boxes]),
        source_line=np.array([box.line for box in boxes], dtype=np.int32),
        duplicates=options.duplicates,
        copy=False,
    )
    rows = replace(rows, frame=rows.frame - task.offset)
    # The list of images also shows which frames were deleted.
    covered = np.unique([image.frame - task.offset for image in images]) if images else task.frames()
    if covered is not None and np.isin(rows.frames(), covered).all():
        return replace(rows, origin=covering(origin, covered))
    if task.offset:
        raise InputError(
            f"{path}: the boxes of the task {quoted(task.name)} lie outside the frames that the project's header "
            "gives it. Export the task by itself."
        )
    # Scripts write headers that their boxes contradict. No frame is left out on the word of such a header.
    return rows
