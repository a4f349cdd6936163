"""A tracker's output frame by frame: supervision's `Detections` or Ultralytics' `Results`, by their shape alone."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.errors import InputError
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import as_array
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

_ORIGIN = Origin("Tracks.from_frames")
# Supervision's name for each column, then Ultralytics'; and what stands for a frame that lacks it.
_COLUMNS = {
    "id": (("tracker_id", "id"), -1),
    "score": (("confidence", "conf"), np.nan),
    "class": (("class_id", "cls"), -1),
}


def read_frames(frames: Iterable[Any] | Mapping[int, Any], start: int, duplicates: Duplicates) -> Rows:
    if not isinstance(frames, Iterable) or isinstance(frames, str) or hasattr(frames, "xyxy"):
        raise InputError(f"{_ORIGIN.name}: give a list with one item for each frame.")
    numbers, sizes, boxes = [], [], [np.empty((0, 4))]
    columns: dict[str, list[NDArray[Any]]] = {name: [] for name in _COLUMNS}
    for number, frame in frames.items() if isinstance(frames, Mapping) else enumerate(frames, start):
        detections = _detections(frame, number)
        corners = np.empty((0, 4)) if detections is None else as_array(detections.xyxy, "xyxy", _ORIGIN)
        numbers.append(number)
        sizes.append(len(corners) if corners.size else 0)
        if not corners.size:
            continue
        if corners.shape[1:] != (4,):
            raise InputError(
                f"{_ORIGIN.name}, frame {number}: xyxy must have 4 columns, not shape {corners.shape}."
            )
        # A tracker may reuse its buffers from frame to frame.
        boxes.append(corners.copy())
        for name, parts in columns.items():
            parts.append(_column(detections, name, len(corners), number))
    joined = {name: np.concatenate(parts) if parts else np.empty(0) for name, parts in columns.items()}
    origin = Origin(_ORIGIN.name, length=len(numbers) if not isinstance(frames, Mapping) else None)
    return build_rows(
        origin,
        frame=np.repeat(numbers, sizes) if numbers else [],
        ids=joined["id"],
        shapes=np.concatenate(boxes),
        form="xyxy",
        score=None if (joined["score"] != joined["score"]).all() else joined["score"],
        label=joined["class"],
        duplicates=duplicates,
        copy=False,
    )


def _detections(frame: Any, number: int) -> Any:
    # Ultralytics' track() returns a list of one result when it is given one image.
    if isinstance(frame, list | tuple) and len(frame) <= 1:
        frame = frame[0] if frame else None
    detections = getattr(frame, "boxes", frame)
    if frame is not None and not hasattr(detections, "xyxy"):
        raise InputError(
            f"{_ORIGIN.name}, frame {number}: expected supervision Detections, Ultralytics Results with "
            f"upright boxes, or None; found {type(frame).__name__}."
        )
    return detections


def _column(detections: Any, name: str, rows: int, number: int) -> NDArray[Any]:
    spellings, absent = _COLUMNS[name]
    given = next((getattr(detections, each) for each in spellings if hasattr(detections, each)), None)
    column = np.full(rows, absent) if given is None else as_array(given, name, _ORIGIN, exact=True).copy()
    if column.shape != (rows,):
        raise InputError(
            f"{_ORIGIN.name}, frame {number}: {rows} boxes, but {name} has shape {column.shape}."
        )
    # Joined with the -1 of an untracked frame, unsigned ids would turn into floats.
    return column.astype(object) if column.dtype == np.uint64 else column
