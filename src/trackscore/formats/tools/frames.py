"""A tracker's output frame by frame: supervision's `Detections` or Ultralytics' `Results`, by their shape alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.formats.tools.frame_masks import run_lengths
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import as_array
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import CLASS_NUMBERS, MASKS, POSES, seen_nodes, spare_column

_NAME = "Tracks.from_frames"
# Supervision's name for each column, then Ultralytics'; and what stands for a frame that lacks it.
_COLUMNS = {
    "id": (("tracker_id", "id"), -1),
    "score": (("confidence", "conf"), np.nan),
    "class": (("class_id", "cls"), -1),
}


@dataclass(frozen=True, eq=False)
class Frame:
    """A copy of one frame's output, since a tracker may reuse its buffers."""

    corners: NDArray[Any]  # (rows, 4)
    columns: dict[str, NDArray[Any]] = field(
        default_factory=dict
    )  # as in `_COLUMNS`; none if there are no rows
    class_names: list[Any] | None = None
    spare: dict[str, list[Any]] = field(default_factory=dict)  # each row's pose or mask


def read_frames(frames: Iterable[Any] | Mapping[int, Any], start: int, duplicates: Duplicates) -> Rows:
    is_one_frame = hasattr(frames, "xyxy") or hasattr(frames, "boxes")
    if not isinstance(frames, Iterable) or isinstance(frames, str) or is_one_frame:
        raise InputError(f"{_NAME}: give a list with one item for each frame.")
    numbered = frames.items() if isinstance(frames, Mapping) else enumerate(frames, start)
    read = [(number, read_frame(frame, f"{_NAME}, frame {number}")) for number, frame in numbered]
    origin = Origin(_NAME)
    if not isinstance(frames, Mapping):
        # Any other start places a clip within a longer video.
        origin = Origin(_NAME, length=len(read), first_frame=start if start in (0, 1) else None)
    return rows_of_frames(read, origin, duplicates)


def read_frame(frame: Any, where: str) -> Frame:
    """One `Detections`, one `Results` or None. `where` begins any message."""
    origin = Origin(where)
    # Ultralytics' track() returns a list of one result when it is given one image.
    if isinstance(frame, list | tuple) and len(frame) <= 1:
        frame = frame[0] if frame else None
    detections = _detections(frame, where)
    corners = np.empty((0, 4)) if detections is None else as_array(detections.xyxy, "xyxy", origin)
    if not corners.size:
        return Frame(np.empty((0, 4)))
    if corners.shape[1:] != (4,):
        raise InputError(f"{where}: xyxy must have 4 columns, not shape {corners.shape}.")
    columns = {name: _column(detections, name, len(corners), origin) for name in _COLUMNS}
    names = _class_names(frame, columns["class"], origin)
    spare = {POSES: _poses(frame, origin), MASKS: _masks(frame, origin)}
    for noun, items in (("class names", names), ("poses", spare[POSES]), ("masks", spare[MASKS])):
        if items is not None and len(items) != len(corners):
            raise InputError(f"{where}: there are {len(corners)} boxes, but {len(items)} {noun}.")
    return Frame(corners.copy(), columns, names, {name: items for name, items in spare.items() if items})


def rows_of_frames(numbered: Sequence[tuple[int, Frame]], origin: Origin, duplicates: Duplicates) -> Rows:
    frames = [frame for _, frame in numbered if len(frame.corners)]
    joined = {
        name: np.concatenate([frame.columns[name] for frame in frames] or [np.empty(0)]) for name in _COLUMNS
    }
    flags = {
        name: spare_column([item for frame in frames for item in frame.spare[name]])
        for name in (POSES, MASKS)
        if frames and all(name in frame.spare for frame in frames)
    }
    if len({pose.shape for pose in flags.get(POSES, ())}) > 1:
        raise InputError(f"{origin.name}: the frames differ in their number of keypoints.")
    if (names := _named_classes(frames)) and (joined["class"] != -1).all():
        flags[CLASS_NUMBERS] = joined["class"].astype(object)
    sizes = [len(frame.corners) for _, frame in numbered]
    return build_rows(
        origin,
        frame=np.repeat([number for number, _ in numbered], sizes) if numbered else [],
        ids=joined["id"],
        shapes=np.concatenate([np.empty((0, 4)), *(frame.corners for frame in frames)]),
        form="xyxy",
        score=None if (joined["score"] != joined["score"]).all() else joined["score"],
        label=spare_column(names) if names else joined["class"],
        flags=flags,
        duplicates=duplicates,
        copy=False,
    )


def _detections(frame: Any, where: str) -> Any:
    is_oriented = hasattr(frame, "xyxyxyxy") or "xyxyxyxy" in _data(frame)
    if is_oriented or getattr(frame, "obb", None) is not None:
        raise InputError(
            f"{where}: these are oriented (rotated) boxes, and only upright boxes can be scored. Track with a model "
            "that is not an OBB model, or give the upright boxes around them to Tracks(xyxy=...)."
        )
    detections = getattr(frame, "boxes", frame)
    if frame is not None and not hasattr(detections, "xyxy"):
        raise InputError(
            f"{where}: expected supervision Detections, Ultralytics Results with upright boxes, or None; "
            f"found {type(frame).__name__}."
        )
    return detections


def _data(frame: Any) -> Mapping[str, Any]:
    """Supervision's further columns."""
    data = getattr(frame, "data", None)
    return data if isinstance(data, Mapping) else {}


def _column(detections: Any, name: str, rows: int, origin: Origin) -> NDArray[Any]:
    spellings, absent = _COLUMNS[name]
    given = next((getattr(detections, each) for each in spellings if hasattr(detections, each)), None)
    column = np.full(rows, absent) if given is None else as_array(given, name, origin, exact=True).copy()
    if column.shape != (rows,):
        raise InputError(f"{origin.name}: {rows} boxes, but {name} has shape {column.shape}.")
    # Joined with the -1 of an untracked frame, unsigned ids would turn into floats.
    return column.astype(object) if column.dtype == np.uint64 else column


def _class_names(frame: Any, numbers: NDArray[Any], origin: Origin) -> list[Any] | None:
    if (names := _data(frame).get("class_name")) is not None:
        return list(as_array(names, "class_name", origin).ravel().tolist())
    if not isinstance(names := getattr(frame, "names", None), Mapping | list):
        return None
    by_number = dict(names if isinstance(names, Mapping) else enumerate(names))
    return [by_number.get(number, number) for number in numbers.tolist()]


def _named_classes(frames: Sequence[Frame]) -> list[Any] | None:
    """A frame without names, as when a tracker has rebuilt its detections, borrows those of the others."""
    known: dict[Any, Any] = {}
    for frame in frames:
        known.update(zip(frame.columns["class"].tolist(), frame.class_names or (), strict=False))
    if not known:
        return None
    known.pop(-1, None)
    return [
        name
        for frame in frames
        for name in frame.class_names
        or [known.get(number, number) for number in frame.columns["class"].tolist()]
    ]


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
