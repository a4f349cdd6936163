"""Tracks frame by frame: dicts, or supervision's `Detections` and Ultralytics' `Results`, by their shape alone."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.formats.tools.frame_dicts import frame_of_dict, names_shapes
from trackscore.formats.tools.frame_masks import run_lengths
from trackscore.formats.tools.frame_rows import Frame, FrameSeries, copied, frame_number
from trackscore.tracks.columns import as_array
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import MASKS, POSES, seen_nodes

_NAME = "Tracks.from_frames"
# Supervision's name for each column, then Ultralytics'.
_COLUMNS = {"id": ("tracker_id", "id"), "score": ("confidence", "conf"), "label": ("class_id", "cls")}


def read_frames(frames: Iterable[Any] | Mapping[int, Any], start: int, duplicates: Duplicates) -> Rows:
    is_one_frame = hasattr(frames, "xyxy") or hasattr(frames, "boxes") or names_shapes(frames)
    if not isinstance(frames, Iterable) or isinstance(frames, str) or is_one_frame:
        raise InputError(f"{_NAME}: give a list with one item for each frame.")
    series = FrameSeries()
    first = frame_number(start, _NAME)
    for key, frame in frames.items() if isinstance(frames, Mapping) else enumerate(frames, first):
        if (number := frame_number(key, _NAME)) in series.frames:
            raise InputError(f"{_NAME}: frame {number} is given twice.")
        series.add(number, read_frame(frame, number, f"{_NAME}, frame {number}", series, duplicates))
    origin = Origin(_NAME)
    if not isinstance(frames, Mapping):
        # Any other start places a clip within a longer video.
        origin = Origin(_NAME, length=len(series.frames), first_frame=first if first in (0, 1) else None)
    return series.rows(origin, duplicates)


def read_frame(
    given: Any, number: int, where: str, series: FrameSeries, duplicates: Duplicates
) -> Frame | None:
    """A checked copy of one frame that fits the series, or None if it is empty. `where` begins any message."""
    # Ultralytics' track() returns a list of one result when it is given one image.
    if isinstance(given, list | tuple) and len(given) <= 1:
        given = given[0] if given else None
    if given is None:
        return None
    origin = Origin(where)
    frame = frame_of_dict(given, origin) if isinstance(given, Mapping) else _frame_of_object(given, origin)
    return frame and series.checked(number, frame, origin, duplicates)


def _frame_of_object(frame: Any, origin: Origin) -> Frame | None:
    detections = _detections(frame, origin.name)
    corners = copied(detections.xyxy, "xyxy", origin)
    if not corners.size:
        return None
    if corners.shape[1:] != (4,):
        raise InputError(f"{origin.name}: xyxy must have 4 columns, not shape {corners.shape}.")
    columns = {
        name: column
        for name in _COLUMNS
        if (column := _column(detections, name, len(corners), origin)) is not None
    }
    names = _class_names(frame, columns.get("label"), origin)
    spare = {POSES: _poses(frame, origin), MASKS: _masks(frame, origin)}
    for noun, items in (("class names", names), ("poses", spare[POSES]), ("masks", spare[MASKS])):
        if items is not None and len(items) != len(corners):
            raise InputError(f"{origin.name}: there are {len(corners)} boxes, but {len(items)} {noun}.")
    return Frame(
        "xyxy", corners, columns, class_names=names, spare={k: items for k, items in spare.items() if items}
    )


def _detections(frame: Any, where: str) -> Any:
    is_oriented = hasattr(frame, "xyxyxyxy") or "xyxyxyxy" in _data(frame)
    if is_oriented or getattr(frame, "obb", None) is not None:
        raise InputError(
            f"{where}: these are oriented (rotated) boxes, and only upright boxes can be scored. Track with a model "
            "that is not an OBB model, or give the upright boxes around them to Tracks(xyxy=...)."
        )
    detections = getattr(frame, "boxes", frame)
    if not hasattr(detections, "xyxy"):
        raise InputError(
            f"{where}: expected supervision Detections, Ultralytics Results with upright boxes, a dict such as "
            "{'id': ids, 'xyxy': boxes}, or None; "
            f"found {type(frame).__name__}."
        )
    return detections


def _data(frame: Any) -> Mapping[str, Any]:
    """Supervision's further columns."""
    data = getattr(frame, "data", None)
    return data if isinstance(data, Mapping) else {}


def _column(detections: Any, name: str, rows: int, origin: Origin) -> NDArray[Any] | None:
    given = next((getattr(detections, each) for each in _COLUMNS[name] if hasattr(detections, each)), None)
    if given is None:
        return None
    if (column := copied(given, name, origin)).shape != (rows,):
        raise InputError(f"{origin.name}: {rows} boxes, but {name} has shape {column.shape}.")
    return column


def _class_names(frame: Any, numbers: NDArray[Any] | None, origin: Origin) -> list[Any] | None:
    if (names := _data(frame).get("class_name")) is not None:
        return list(as_array(names, "class_name", origin).ravel().tolist())
    if numbers is None or not isinstance(names := getattr(frame, "names", None), Mapping | list):
        return None
    by_number = dict(names if isinstance(names, Mapping) else enumerate(names))
    return [by_number.get(number, number) for number in numbers.tolist()]


def _poses(frame: Any, origin: Origin) -> list[Floats] | None:
    if (keypoints := getattr(frame, "keypoints", None)) is None:
        return None
    nodes = as_array(keypoints.data if hasattr(keypoints, "data") else keypoints.xy, "keypoints", origin)
    if nodes.ndim != 3 or nodes.shape[2] not in (2, 3) or nodes.dtype.kind not in "iuf":
        raise InputError(
            f"{origin.name}: keypoints must have shape (boxes, nodes, 2 or 3), not {nodes.shape}."
        )
    return list(seen_nodes(nodes.astype(np.float64)))


def _masks(frame: Any, origin: Origin) -> list[dict[str, Any]] | None:
    masks, size = getattr(frame, "mask", None), None
    if (held := getattr(frame, "masks", None)) is not None:
        masks = as_array(held.data, "masks", origin)
        size = getattr(held, "orig_shape", None) or getattr(frame, "orig_shape", None)
    if masks is None:
        return None
    if len(getattr(masks, "shape", ())) not in (0, 3):
        raise InputError(
            f"{origin.name}: masks must have shape (boxes, height, width), not {tuple(masks.shape)}."
        )
    # One at a time, since supervision's compact masks are unpacked on request.
    return [run_lengths(as_array(masks[at], "a mask", origin), size) for at in range(len(masks))]
